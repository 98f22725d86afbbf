"""Writes the kind of snapshot that holds a stream's block files, as NATS 2.10 makes it and every later NATS reads it.

Only a snapshot can give a message the position that it had. NATS 2.15's own kind would not do: 2.10 cannot read it, and
2.15 stores it with an fsync for each message, and calls the restore stalled ("closed pipe") if a megabyte takes 5 s.
"""

import hashlib
import json
import struct
import tarfile
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from inktable.infra.store.backup.messages import Message
from inktable.infra.store.backup.nats_formats import s2
from inktable.infra.store.backup.nats_formats.highway_hash import highway_hashes

_BLOCK_BYTES = 1024 * 1024
# NATS indexes every position between a block's first and last, also those of deleted messages.
_BLOCK_POSITIONS = 100_000
# Each record has its size, position, time and subject's size before it, and its hash after it.
_RECORD_OVERHEAD = 30
_HAS_HEADERS = 1 << 31
_TOMBSTONE = 1 << 62


def snapshot_of(config: dict[str, Any], messages: Iterable[Message], last_position: int) -> Iterator[bytes]:
    """Yields a stream's snapshot, as whole S2 frames."""
    name, meta = config["name"], json.dumps(config).encode()
    yield s2.IDENTIFIER + _tar_member("meta.inf", meta)
    yield _tar_member("meta.sum", highway_hashes(_key(name), [meta])[0].hex().encode())
    for number, block in enumerate(_blocks(messages, last_position), start=1):
        yield _tar_member(f"msgs/{number}.blk", _block_file(_key(f"{name}-{number}"), block))
    yield s2.framed(bytes(2 * tarfile.BLOCKSIZE))


def _blocks(messages: Iterable[Message], last_position: int) -> Iterator[list[Message]]:
    block: list[Message] = []
    size = 0
    for message in messages:
        if block and (size >= _BLOCK_BYTES or message.position - block[0].position >= _BLOCK_POSITIONS):
            yield block
            block, size = [], 0
        block.append(message)
        size += _RECORD_OVERHEAD + len(message.subject) + len(message.headers) + len(message.data)
    if block:
        yield block
    if last_position > (block[-1].position if block else 0):
        # A block that has only a tombstone keeps the stream from giving out its last positions again.
        yield [Message(last_position | _TOMBSTONE, block[-1].time_ns if block else 0, "", b"", b"")]


def _block_file(key: bytes, messages: Sequence[Message]) -> bytes:
    records, hashed = [], []
    for position, time_ns, subject, headers, data in messages:
        stamp, name = struct.pack("<Qq", position, time_ns), subject.encode()
        body = name + (struct.pack("<I", len(headers)) + headers if headers else b"") + data
        size = _RECORD_OVERHEAD + len(body) | (_HAS_HEADERS if headers else 0)
        records.append(struct.pack("<I16sH", size, stamp, len(name)) + body)
        hashed.append(stamp + name + headers + data)
    return b"".join(record + checksum for record, checksum in zip(records, highway_hashes(key, hashed), strict=True))


def _tar_member(name: str, data: bytes) -> bytes:
    member = tarfile.TarInfo(name)
    member.size = len(data)
    return s2.framed(member.tobuf() + data + bytes(-len(data) % tarfile.BLOCKSIZE))


def _key(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()

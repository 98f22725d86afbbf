"""Offsets in the feed, and the cursors that carry them.

An offset names the next entry to read, by its batch's position and its index there. The offset after a batch's last
entry is in the next batch, so it stays valid when its own expires.
"""

import re
from collections.abc import Iterator

from inktable.infra.store.feed import StoredBatch
from inktable.internal.v1.feed_pb2 import FeedEntry
from inktable.protocol.refusal import Refusal, invalid

# More than a batch can have entries.
_STRIDE = 4096
_CURSOR = re.compile(r"([0-9a-f]{8})-([0-9a-f]{1,15})")


def start_of(position: int) -> int:
    return position * _STRIDE


def end_of(stored: StoredBatch) -> int:
    return start_of(stored.position + 1)


def position_at(offset: int) -> int:
    return offset // _STRIDE


def entries_from(stored: StoredBatch, offset: int) -> Iterator[tuple[int, FeedEntry]]:
    """Yields a batch's entries from an offset on, each with the offset that follows it."""
    start, entries = start_of(stored.position), stored.batch.entries
    for index in range(max(offset - start, 0), len(entries)):
        yield (start + index + 1 if index + 1 < len(entries) else end_of(stored)), entries[index]


def cursor_of(epoch: str, offset: int) -> str:
    return f"{epoch}-{offset:x}"


def offset_in(epoch: str, cursor: str) -> int:
    if (found := _CURSOR.fullmatch(cursor)) is None or (offset := int(found[2], 16)) < _STRIDE:
        raise not_a_cursor()
    if found[1] != epoch:
        message = "The cursor is from before a restore, or from another server. Start again without it."
        raise Refusal("CURSOR_EXPIRED", message, why="restored")
    return offset


def not_a_cursor() -> Refusal:
    return invalid("cursor", "be one that the feed gave")


def too_old() -> Refusal:
    message = "The events after this cursor are older than the server keeps. Start again without it."
    return Refusal("CURSOR_EXPIRED", message, why="too_old")

"""S2, the extension of Snappy's framing format that wraps every snapshot."""

from collections.abc import Iterator
from typing import IO

import numpy as np
from numpy.typing import NDArray

# The frame that starts a stream. A reader skips it anywhere else.
IDENTIFIER = b"\xff\x06\x00\x00S2sTwO"
# The size of the frames that are written, which is that of a tar's blocks.
FRAME_BYTES = 512

_COMPRESSED, _UNCOMPRESSED = 0, 1
_CASTAGNOLI = np.uint32(0x82F63B78)
_MAX_BLOCK_BYTES = 4 * 1024 * 1024
# For a repeat's length code: how many bytes of length follow, and what is added to them.
_LONG_REPEATS = {5: (1, 8), 6: (2, 260), 7: (3, 65540)}


def _crc_table() -> NDArray[np.uint32]:
    table = np.arange(256, dtype=np.uint32)
    for _ in range(8):
        table = (table >> 1) ^ (table & 1) * _CASTAGNOLI
    return table


_CRC_TABLE = _crc_table()


def framed(data: bytes) -> bytes:
    """Puts data, whose size is a multiple of `FRAME_BYTES`, into frames without compressing it."""
    bodies = np.frombuffer(data, np.uint8).reshape(-1, FRAME_BYTES)
    crcs = np.full(len(bodies), 0xFFFFFFFF, np.uint32)
    for column in bodies.T:
        crcs = _CRC_TABLE[(crcs ^ column) & 0xFF] ^ (crcs >> 8)
    crcs = ~crcs
    heads = np.empty((len(bodies), 2), "<u4")
    heads[:, 0] = _UNCOMPRESSED | (FRAME_BYTES + 4) << 8
    heads[:, 1] = (crcs >> 15 | crcs << 17) + 0xA282EAD8
    return np.hstack([heads.view(np.uint8), bodies]).tobytes()


def frames(source: IO[bytes]) -> Iterator[bytes]:
    while head := source.read(4):
        size = int.from_bytes(head[1:], "little")
        if len(frame := head + source.read(size)) != 4 + size:
            raise ValueError("a frame is cut short")
        yield frame


def decompressed(source: IO[bytes]) -> Iterator[bytes]:
    """Yields each frame's data. It skips the frames' checksums, since a backup's ZIP has its own."""
    for frame in frames(source):
        if frame[0] == _COMPRESSED:
            yield _block_in(frame)
        elif frame[0] == _UNCOMPRESSED:
            yield frame[8:]


def _block_in(frame: bytes) -> bytes:
    out, at, distance = bytearray(), 8, 0

    def number(size: int) -> int:
        nonlocal at
        at += size
        return int.from_bytes(frame[at - size : at], "little")

    while number(1) >= 0x80:  # The block starts with its size, as a varint.
        pass
    while at < len(frame):
        code, kind = divmod(number(1), 4)
        if kind == 0:
            size = (code if code < 60 else number(code - 59)) + 1
            out += frame[at : at + size]
            at += size
            continue
        if kind > 1:
            size, distance = code + 1, number(2 if kind == 2 else 4)
        elif near := (code >> 3) << 8 | number(1):
            size, distance = (code & 7) + 4, near
        else:  # A distance of 0 repeats the previous one.
            extra_bytes, least = _LONG_REPEATS.get(code, (0, code + 4))
            size = least + number(extra_bytes)
        if not 0 < distance <= len(out) or len(out) + size > _MAX_BLOCK_BYTES:
            raise ValueError("a frame cannot be decompressed")
        start = len(out) - distance
        out += out[start : start + size] if size <= distance else (out[start:] * (size // distance + 1))[:size]
    return bytes(out)

"""The kernel in Python, for an install that had no C compiler. Protobuf's own parser reads the ink."""

import struct

from inktable.protocol import limits, wire
from inktable.protocol.codecs import decode_binary
from inktable.protocol.ink.encoded_chunks import EncodedChunk, check_and_encode, encode_chunks
from inktable.protocol.refusal import Refusal
from inktable.v1.ink_pb2 import InkBatch
from inktable.v1.live_pb2 import FollowRequest

__all__ = ["frame", "read_batch", "read_ink", "read_ink_frame", "take_frame"]

_INK = wire.tag(FollowRequest.INK_FIELD_NUMBER)
_LENGTH_BYTES = {126: 2, 127: 8}


def frame(first_byte: int, payload: bytes) -> bytes:
    """Encodes a server's WebSocket frame: RFC 6455, section 5.2."""
    if (size := len(payload)) < 126:
        return struct.pack("!BB", first_byte, size) + payload
    if size < 65_536:
        return struct.pack("!BBH", first_byte, 126, size) + payload
    return struct.pack("!BBQ", first_byte, 127, size) + payload


def take_frame(received: bytearray) -> tuple[int, bytes] | None:
    """Removes the first WebSocket frame from `received`, and returns its first byte and its unmasked payload.

    Returns None if the frame has not all come. Raises `ValueError` if it is over `TRANSPORT_BYTES`.
    """
    if len(received) < 2:
        return None
    first_byte, mask_bytes, size, start = received[0], received[1] >> 7 << 2, received[1] & 0x7F, 2
    if size >= 126:
        start += _LENGTH_BYTES[size]
        if len(received) < start:
            return None
        if (size := int.from_bytes(received[2:start])) > limits.TRANSPORT_BYTES:
            raise ValueError("the frame is too large")
    if len(received) < (end := start + mask_bytes + size):
        return None
    payload = bytes(received[start + mask_bytes : end])
    if mask_bytes:
        payload = _unmasked(payload, bytes(received[start : start + mask_bytes]))
    del received[:end]
    return first_byte, payload


def read_ink_frame(received: bytes) -> tuple[str, list[EncodedChunk]] | None:
    """Does what `read_ink` does, if `received` is exactly one masked binary frame of less than 64 KiB."""
    if len(received) < 8 or received[0] != 0x82:
        return None
    size, start = received[1] - 0x80, 6
    if size == 126:
        size, start = received[2] << 8 | received[3], 8
    if received[1] == 0xFF or len(received) != start + size:
        return None
    return read_ink(_unmasked(received[start:], received[start - 4 : start]))


def read_ink(request: bytes) -> tuple[str, list[EncodedChunk]] | None:
    """The game's id and the checked chunks of a binary `FollowRequest`.

    This is only a short cut for valid ink. For anything else it returns None, and the caller parses the request.
    """
    if not request.startswith(_INK):
        return None
    try:
        ink = decode_binary(FollowRequest, request).ink
        return ink.game_id, check_and_encode(ink.chunks)
    except Refusal:
        return None


def read_batch(encoded: bytes) -> tuple[int, list[EncodedChunk]]:
    """The round and the chunks of an `InkBatch` that a gateway has already checked."""
    batch = InkBatch.FromString(encoded)
    return batch.round, encode_chunks(batch.chunks)


def _unmasked(payload: bytes, mask: bytes) -> bytes:
    # One XOR of two long integers is much cheaper than one for each byte.
    size = len(payload)
    return (int.from_bytes(payload) ^ int.from_bytes((mask * (size // 4 + 1))[:size])).to_bytes(size)

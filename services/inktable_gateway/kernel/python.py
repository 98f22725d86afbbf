"""The kernel in Python, for an install that had no C compiler. Protobuf's own parser reads the ink."""

import re
import struct
from collections.abc import Callable, Sequence

from google.protobuf.message import DecodeError

from inktable.protocol import limits, wire
from inktable.protocol.codecs import decode_binary
from inktable.protocol.ink.encoded_chunks import EncodedChunk, check_and_encode, checked_points, encode_chunks
from inktable.protocol.refusal import Refusal
from inktable.v1.ink_pb2 import InkBatch, InkChunk, InkKey, SendInkRequest, StrokePart
from inktable.v1.live_pb2 import FollowRequest

__all__ = ["Pen", "frame", "read_batch", "read_ink", "take_frame"]

_INK = wire.tag(FollowRequest.INK_FIELD_NUMBER)
_CHUNKS, _STROKE = wire.tag(SendInkRequest.CHUNKS_FIELD_NUMBER), wire.tag(InkChunk.STROKE_FIELD_NUMBER)
# The end of a chunk: a sequence number of one or two bytes, and a stroke with its tag and length.
_SEQUENCE_AND_STROKE = re.compile(rb"([\x80-\xff]?[\x01-\x7f])\x22.(.*)", re.DOTALL)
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


class Pen:
    """Leave to go on drawing on one canvas, up to an allowance. Most chunks only continue what came a moment before.

    The relayer lends a pen once it has checked the drawer's right to the canvas, and that the whole allowance fits
    every limit. So a chunk needs only a higher key than the one before, which shows that it is new. The relayer takes
    the pen back before anything else touches the canvas, and only then records all that it drew.
    """

    def __init__(
        self, game_id: str, last: EncodedChunk, allowance: int, unrelayed: list[EncodedChunk], wake: Callable[[], None]
    ) -> None:
        """`last` has the highest key on its canvas. Chunks are added to `unrelayed`, and the first of those wakes."""
        self._game_id, self._unrelayed, self._wake = game_id, unrelayed, wake
        self._canvas_id, self._pen_epoch, self._sequence = last.canvas_id, last.pen_epoch, last.sequence
        # What is left, counted as the rate limit counts ink.
        self.allowance = allowance
        self._drawn: list[EncodedChunk] | None = []
        # How this pen's requests begin, up to their chunk, and how its keys do, up to the sequence number.
        self._opening = SendInkRequest(game_id=game_id).SerializeToString() + _CHUNKS
        self._key_start = InkKey(canvas_id=last.canvas_id, pen_epoch=last.pen_epoch, sequence=1).SerializeToString()[
            :-1
        ]

    def draw(self, game_id: str, chunks: Sequence[EncodedChunk]) -> bool:
        """Takes all of the checked chunks, or returns False and takes none."""
        allowance, sequence = self.allowance, self._sequence
        for chunk in chunks:
            if chunk.sequence <= sequence or chunk.pen_epoch != self._pen_epoch or chunk.canvas_id != self._canvas_id:
                return False
            allowance, sequence = allowance - chunk.points - limits.INK_CHUNK_COST, chunk.sequence
        if allowance < 0 or self._drawn is None or game_id != self._game_id:
            return False
        self.allowance, self._sequence = allowance, sequence
        self._drawn += chunks
        if not self._unrelayed:
            self._wake()
        self._unrelayed += chunks
        return True

    def draw_frame(self, received: bytes) -> bool:
        """Does what `draw` does, if `received` is exactly one masked binary frame of valid ink, under 64 KiB."""
        if len(received) < 8 or received[0] != 0x82 or received[1] == 0xFF:
            return False
        size, start = received[1] - 0x80, 6
        if size == 126:
            size, start = received[2] << 8 | received[3], 8
        if len(received) != start + size:
            return False
        request = _unmasked(received[start:], received[start - 4 : start])
        if (chunk := self._lone_stroke(request)) is not None:
            return self.draw(self._game_id, (chunk,))
        return (ink := read_ink(request)) is not None and self.draw(ink[0], ink[1])

    def take_back(self) -> list[EncodedChunk]:
        """Returns what the pen drew. It draws no more."""
        drawn, self._drawn = self._drawn or [], None
        return drawn

    def _lone_stroke(self, request: bytes) -> EncodedChunk | None:
        """Reads the usual request, which has one short stroke by this pen. Parsing only the stroke is quicker.

        The pattern merely guesses where the stroke is. The guess counts if encoding it again gives the very request.
        """
        if len(request) > 0x7F:  # Up to here, each length takes one byte.
            return None
        if (found := _SEQUENCE_AND_STROKE.match(request.partition(self._key_start)[2])) is None:
            return None
        number, stroke = found.groups()
        try:
            (part := StrokePart.FromString(stroke)).DiscardUnknownFields()
            points = checked_points(part)
        except (DecodeError, Refusal):
            return None
        key = self._key_start + number
        if part.SerializeToString() != stroke:
            return None
        encoded = b"%c%b%b%c%b" % (len(key) + 2 + len(stroke), key, _STROKE, len(stroke), stroke)
        if request != b"%b%c%b%b" % (_INK, len(request) - 2, self._opening, encoded):
            return None
        sequence = number[0] if len(number) == 1 else number[0] & 0x7F | number[1] << 7
        return EncodedChunk(self._canvas_id, self._pen_epoch, sequence, points, encoded, b"%c%b" % (len(key), key))


def _unmasked(payload: bytes, mask: bytes) -> bytes:
    # One XOR of two long integers is much cheaper than one for each byte.
    size = len(payload)
    return (int.from_bytes(payload) ^ int.from_bytes((mask * (size // 4 + 1))[:size])).to_bytes(size)

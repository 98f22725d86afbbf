"""Chunks as a gateway holds them: each is checked, read and encoded once, however often it is passed on."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from inktable.protocol import limits, wire
from inktable.protocol.fields import check_range
from inktable.protocol.ink.chunks import in_parts
from inktable.protocol.refusal import invalid
from inktable.v1.ink_pb2 import InkBatch, InkChunk, StrokePart, Tool

_TOOLS = frozenset(Tool.values())
_IN_BATCH = wire.tag(InkBatch.CHUNKS_FIELD_NUMBER)
# An encoded chunk begins with the three varint fields of its key, which have the same numbers in an `InkKey`.
_KEY_FIELDS = re.compile(rb"(?:[\x08\x10\x18][\x80-\xff]*[\x00-\x7f])*")


@dataclass(slots=True)
class EncodedChunk:
    canvas_id: int
    pen_epoch: int
    sequence: int
    points: int
    # The chunk and its `InkKey`, each with its length prefix, ready to follow a field's tag.
    encoded: bytes
    encoded_key: bytes


def encode_chunks(chunks: Iterable[InkChunk]) -> list[EncodedChunk]:
    """Encodes chunks that a gateway has already checked."""
    return [_encode(chunk, len(chunk.stroke.x)) for chunk in chunks]


def check_and_encode(chunks: Sequence[InkChunk]) -> list[EncodedChunk]:
    """Checks and encodes the chunks of one client request."""
    chunks = chunks[:]  # Protobuf slices faster than it iterates.
    if not 1 <= len(chunks) <= limits.CHUNKS_PER_REQUEST:
        raise invalid("chunks", f"have 1 to {limits.CHUNKS_PER_REQUEST} entries", min=1, max=limits.CHUNKS_PER_REQUEST)
    encoded = []
    for chunk in chunks:
        if (kind := chunk.WhichOneof("kind")) is None:
            raise invalid("chunks", "each hold a stroke, an undo or a clear")
        encoded.append(_encode(chunk, checked_points(chunk.stroke) if kind == "stroke" else 0))
    return encoded


def parts_of(chunks: Iterable[EncodedChunk]) -> list[list[EncodedChunk]]:
    return in_parts(chunks, lambda chunk: len(chunk.encoded))


def encoded_batch(chunks: Sequence[EncodedChunk], round_number: int, at_ms: int = 0) -> bytes:
    opening = InkBatch(round=round_number, at_ms=at_ms).SerializeToString()
    return opening + wire.repeated(_IN_BATCH, [chunk.encoded for chunk in chunks])


def _encode(chunk: InkChunk, points: int) -> EncodedChunk:
    key = _KEY_FIELDS.match(encoded := chunk.SerializeToString())
    assert key is not None
    return EncodedChunk(
        chunk.canvas_id, chunk.pen_epoch, chunk.sequence, points, wire.sized(encoded), wire.sized(key[0])
    )


def checked_points(part: StrokePart) -> int:
    """Checks part of a stroke, and returns how many points it has."""
    x, y, t_ms = part.x[:], part.y[:], part.t_ms[:]
    if not 1 <= len(x) == len(y) == len(t_ms) <= limits.POINTS_PER_CHUNK:
        raise invalid("stroke", f"have 1 to {limits.POINTS_PER_CHUNK} points, each with its x, y and t_ms")
    # The calls are needed only to name what is wrong.
    if max(x) >= limits.CANVAS_WIDTH or max(y) >= limits.CANVAS_HEIGHT or max(t_ms) > limits.LONGEST_PHASE_MS:
        check_range("x", max(x), 0, limits.CANVAS_WIDTH - 1)
        check_range("y", max(y), 0, limits.CANVAS_HEIGHT - 1)
        check_range("t_ms", max(t_ms), 0, limits.LONGEST_PHASE_MS)
    check_range("width", part.width, 1, limits.STROKE_WIDTH)
    check_range("colour", part.colour, 0, 0xFFFFFF)
    if part.tool not in _TOOLS:
        raise invalid("tool", "be a pen or an eraser")
    return len(x)

"""Keys and checks of single chunks."""

from collections.abc import Iterable, Sequence

from inktable import limits
from inktable.fields import check_range
from inktable.refusal import invalid
from inktable.v1.ink_pb2 import InkChunk, InkKey, StrokePart, Tool

Key = tuple[int, int, int]

_TOOLS = frozenset(Tool.values())


def key_of(chunk: InkChunk | InkKey) -> Key:
    """Chunks apply in the order of their keys."""
    return chunk.canvas_id, chunk.pen_epoch, chunk.sequence


def keys_of(chunks: Iterable[InkChunk]) -> list[InkKey]:
    return [InkKey(canvas_id=chunk.canvas_id, pen_epoch=chunk.pen_epoch, sequence=chunk.sequence) for chunk in chunks]


def in_order(chunks: Iterable[InkChunk]) -> list[InkChunk]:
    """One chunk for each key, the first that came."""
    by_key: dict[Key, InkChunk] = {}
    for chunk in chunks:
        by_key.setdefault(key_of(chunk), chunk)
    return [by_key[key] for key in sorted(by_key)]


def in_parts(chunks: Iterable[InkChunk]) -> list[list[InkChunk]]:
    """Splits chunks into lists that each fit one request or frame, in JSON too."""
    parts: list[list[InkChunk]] = []
    size = 0
    for chunk in chunks:
        if not parts or size > limits.REQUEST_BYTES // 8 or len(parts[-1]) == limits.CHUNKS_PER_REQUEST:
            parts.append([])
            size = 0
        parts[-1].append(chunk)
        size += chunk.ByteSize()
    return parts


def check_chunks(chunks: Sequence[InkChunk]) -> None:
    if not 1 <= len(chunks) <= limits.CHUNKS_PER_REQUEST:
        raise invalid("chunks", f"have 1 to {limits.CHUNKS_PER_REQUEST} entries", min=1, max=limits.CHUNKS_PER_REQUEST)
    for chunk in chunks:
        kind = chunk.WhichOneof("kind")
        if kind is None:
            raise invalid("chunks", "each hold a stroke, an undo or a clear")
        if kind == "stroke":
            _check_stroke(chunk.stroke)


def _check_stroke(part: StrokePart) -> None:
    if not 1 <= len(part.x) == len(part.y) == len(part.t_ms) <= limits.POINTS_PER_CHUNK:
        raise invalid("stroke", f"have 1 to {limits.POINTS_PER_CHUNK} points, each with its x, y and t_ms")
    check_range("x", max(part.x), 0, limits.CANVAS_WIDTH - 1)
    check_range("y", max(part.y), 0, limits.CANVAS_HEIGHT - 1)
    check_range("t_ms", max(part.t_ms), 0, limits.LONGEST_PHASE_MS)
    check_range("width", part.width, 1, limits.STROKE_WIDTH)
    check_range("colour", part.colour, 0, 0xFFFFFF)
    if part.tool not in _TOOLS:
        raise invalid("tool", "be a pen or an eraser")

"""Turns ink chunks into the strokes that a canvas shows."""

from collections.abc import Iterable

from inktable.protocol.ink.chunks import in_order
from inktable.v1.ink_pb2 import InkChunk, StrokePart


def strokes_on(canvas_id: int, chunks: Iterable[InkChunk]) -> list[StrokePart]:
    """Returns the strokes that were not undone or cleared, each with all of its points, oldest first."""
    done: list[StrokePart | None] = []  # None marks a clear, which can be undone like a stroke.
    for chunk in in_order(chunk for chunk in chunks if chunk.canvas_id == canvas_id):
        part, latest = chunk.stroke, done[-1] if done else None
        if chunk.HasField("undo"):
            del done[-1:]
        elif chunk.HasField("clear"):
            done.append(None)
        elif not chunk.HasField("stroke"):
            continue  # A later release may add kinds.
        elif part.continues and latest is not None:
            latest.x.extend(part.x)
            latest.y.extend(part.y)
            latest.t_ms.extend(part.t_ms)
        else:
            done.append(
                StrokePart(x=part.x, y=part.y, t_ms=part.t_ms, colour=part.colour, width=part.width, tool=part.tool)
            )
    last_clear = max((index for index, stroke in enumerate(done) if stroke is None), default=-1)
    return [stroke for stroke in done[last_clear + 1 :] if stroke is not None]

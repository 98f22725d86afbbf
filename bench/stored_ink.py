"""Puts much ink on a table's canvases in a moment, by unary calls."""

from collections.abc import Sequence

from inktable.load.pictomania.generator import Generator, for_each
from inktable.load.pictomania.table import Table
from inktable.protocol import limits
from inktable.v1.ink_pb2 import InkChunk, SendInkRequest, SendInkResponse, StrokePart
from inktable.v1.table_pb2 import Canvas

# The chunks that one player sends in 20 s of drawing.
CHUNKS_A_PLAYER = 400


async def store_ink(
    generator: Generator, tables: Sequence[Table], strokes: Sequence[StrokePart], chunks_each: int, at_once: int
) -> int:
    """Stores `chunks_each` chunks on every canvas, and returns how many that is in all."""
    parts = [
        (table, canvas, range(first, min(first + limits.CHUNKS_PER_REQUEST, chunks_each)))
        for table in tables
        for first in range(0, chunks_each, limits.CHUNKS_PER_REQUEST)
        for canvas in table.view.public.table.canvases
    ]

    async def send(part: tuple[Table, Canvas, range]) -> None:
        table, canvas, numbers = part
        seat, request = canvas.pen_seat, SendInkRequest(game_id=table.view.game_id)
        for number in numbers:
            stroke, epoch = strokes[(seat * chunks_each + number) % len(strokes)], table.links[seat].pen_epoch
            request.chunks.append(InkChunk(canvas_id=canvas.id, pen_epoch=epoch, sequence=number, stroke=stroke))
        await generator.calls.call(table.tokens[seat], request, SendInkResponse)

    await for_each(parts, send, at_once)
    return sum(len(numbers) for *_, numbers in parts)

"""Draws one of the sketchbook's drawings on a canvas, the way a hand would."""

import asyncio
import itertools
import math
import random
from collections.abc import Sequence

from inktable.bots.sketches import Stroke
from inktable.client import Live
from inktable.client.pen import stroke_chunks
from inktable.protocol import limits
from inktable.v1.ink_pb2 import InkChunk, StrokePart

_SIZE = 2400
_WIDTH = 24
_UNITS_PER_MS = 1.5
_LIFT_MS = 280
# As often as the web app sends a pen's points.
_SEND_EVERY_MS = 50
_LONGEST_STEP = 90
_COLOURS = (0x1B1B1F, 0xD7263D, 0x1B6CD1, 0x1E9E5A)

Line = list[tuple[int, int]]


async def draw(live: Live, canvas_id: int, drawing: Sequence[Stroke], pace: float, within_ms: float) -> None:
    """Draws a drawing, resuming if the canvas already shows its start, and otherwise clearing the canvas first.

    `pace` scales every duration. The hand hurries if it would take longer than `within_ms`.
    """
    lines, colour = [_on_canvas(stroke) for stroke in drawing if stroke], _COLOURS[live.view.seat % len(_COLOURS)]
    shown = [point for stroke in live.strokes(canvas_id) for point in zip(stroke.x, stroke.y, strict=True)]
    if shown != [point for line in lines for point in line][: len(shown)]:
        await live.clear(canvas_id)
        shown = []
    length = sum(math.dist(*step) for line in lines for step in itertools.pairwise(line))
    scale = min(pace, within_ms / (length / _UNITS_PER_MS + len(lines) * _LIFT_MS))
    done, clock = len(shown), _Clock()
    for line in lines:
        if done < len(line):
            await clock.pass_ms(_LIFT_MS * scale * random.uniform(0.6, 1.4))
            await _stroke(live, canvas_id, line, done, colour, scale, clock)
        done = max(done - len(line), 0)


def at_once(canvas_id: int, seat: int, drawing: Sequence[Stroke]) -> list[InkChunk]:
    """Returns a whole drawing as chunks that have no epoch or sequence yet."""
    style, chunks = StrokePart(colour=_COLOURS[seat % len(_COLOURS)], width=_WIDTH), []
    for line in map(_on_canvas, filter(None, drawing)):
        lengths = itertools.accumulate((math.dist(*step) for step in itertools.pairwise(line)), initial=0.0)
        points = [(x, y, round(length / _UNITS_PER_MS)) for (x, y), length in zip(line, lengths, strict=True)]
        chunks += stroke_chunks(canvas_id, points, style)
    return chunks


class _Clock:
    """Keeps to a schedule, so that many short waits on a busy machine do not add up to a slow hand."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._due = self._loop.time()

    async def pass_ms(self, ms: float) -> None:
        self._due += ms / 1000
        await asyncio.sleep(self._due - self._loop.time())


async def _stroke(live: Live, canvas_id: int, line: Line, start: int, colour: int, scale: float, clock: _Clock) -> None:
    at_ms = sent_ms = 0.0
    points = []
    for index in range(start, len(line)):
        at_ms += math.dist(line[max(index - 1, 0)], line[index]) / _UNITS_PER_MS * scale
        points.append((*line[index], round(at_ms)))
        if at_ms - sent_ms >= _SEND_EVERY_MS or index == len(line) - 1:
            await clock.pass_ms(at_ms - sent_ms)
            await live.draw(canvas_id, points, colour=colour, width=_WIDTH, continues=index >= len(points))
            points, sent_ms = [], at_ms


def _on_canvas(stroke: Stroke) -> Line:
    """Scales a stroke to the middle of the canvas, and cuts its long straight parts into short steps."""
    left, top = (limits.CANVAS_WIDTH - _SIZE) / 2, (limits.CANVAS_HEIGHT - _SIZE) / 2
    corners = [(left + x * _SIZE, top + y * _SIZE) for x, y in stroke]
    line = corners[:1]
    for (x0, y0), (x1, y1) in itertools.pairwise(corners):
        steps = math.ceil(math.dist((x0, y0), (x1, y1)) / _LONGEST_STEP)
        line += [(x0 + (x1 - x0) * step / steps, y0 + (y1 - y0) * step / steps) for step in range(1, steps + 1)]
    return [(round(x), round(y)) for x, y in line]

"""Paints a canvas's strokes as a Pillow image, the way the web app paints them.

This is the only module of the SDK that needs Pillow, and nothing imports it until a picture is asked for.
"""

import asyncio
import itertools
import math
import threading
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import CancelledError

from inktable.protocol import limits
from inktable.protocol.ink.drawing import strokes_on
from inktable.v1.ink_pb2 import TOOL_ERASER, InkChunk, StrokePart

try:
    from PIL import Image, ImageDraw
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        'Pictures need Pillow, which the extra "pictures" installs. In a clone of Inktable, run '
        '`pip install "./clients/python[pictures]"` for the SDK alone, or `pip install ".[pictures]"` for the server.',
        name=error.name,
    ) from error

_Point = tuple[float, float]

_PAPER = (255, 255, 255)
# Pillow draws hard edges. So ink is painted on a finer grid, with at least this many samples along each side of a
# pixel and this many across the canvas, and then averaged.
_SAMPLES_PER_PIXEL, _SAMPLES_ACROSS = 4, 1024
# A larger grid is painted band by band, which limits the memory that it takes.
_SAMPLES_PER_BAND = 4 * 1024 * 1024
# How far, in samples, a straight piece may stray from the curve that it stands for.
_TOLERANCE = 0.5
# Pillow holds the interpreter's lock while it draws, so a call is given only this many pieces.
_PIECES_PER_CALL = 8
# Anyone may fill a canvas with ink that covers it thousands of times. So that this takes seconds and not minutes, a
# picture has about this many pieces at most, and its grid is made coarser if it would paint more samples than this,
# or than so many coats of the whole grid.
_PIECES, _SAMPLES, _COATS = 240_000, 2_000_000_000, 40
# A thinner line costs about as much as one of this width.
_CHEAPEST_WIDTH = 64
# A line thins in steps as the pen hurries, by the same rule as in the web app's `canvas/marker.ts`.
_STEPS, _SHARE_PER_STEP, _STEPS_PER_SPEED = 14, 0.03, 1.5


def picture_of(strokes: Sequence[StrokePart], width: int = 512) -> Image.Image:
    """Returns the strokes on white paper, as an RGB image that is `width` pixels wide and three quarters as high."""
    return _paint(strokes, width, threading.Event())


async def picture_in_thread(canvas_id: int, chunks: Iterable[InkChunk], width: int) -> Image.Image:
    """Paints a canvas's chunks, as they are now, off the event loop. Cancelling this also stops the painting."""
    held, cancelled = list(chunks), threading.Event()
    try:
        return await asyncio.to_thread(lambda: _paint(strokes_on(canvas_id, held), width, cancelled))
    finally:
        cancelled.set()


def growing_pictures(marks: Sequence[StrokePart | None], counts: Iterable[int], width: int) -> Iterator[Image.Image]:
    """Yields the picture of each rising count of points, and paints no point twice.

    None stands for a clear, which counts as one point. A picture that has not changed is the same object again.
    """
    strokes = [mark for mark in marks if mark is not None]
    affordable = limits.CANVAS_WIDTH * math.sqrt(_SAMPLES / max(1, sum(map(_inked_area, strokes))))
    across = int(min(affordable, width * math.ceil(_SAMPLES_ACROSS / width)))
    scale, most_steps = across / limits.CANVAS_WIDTH, max(1, _PIECES // max(1, sum(len(each.x) for each in strokes)))
    size = width, width * limits.CANVAS_HEIGHT // limits.CANVAS_WIDTH
    grid = Image.new("RGB", (across, round(limits.CANVAS_HEIGHT * scale)), _PAPER)
    draw, picture, painted = ImageDraw.Draw(grid), Image.new("RGB", size, _PAPER), 0
    # Each point as its mark's index, its place and the line's thickness there. No line is thinner than a pixel.
    points: list[tuple[int, _Point, float]] = []
    for index, mark in enumerate(marks):
        each_point = zip(mark.x, mark.y, _widths(mark), strict=True) if mark is not None else [(0, 0, 0.0)]
        points += [(index, (x * scale, y * scale), max(wide * scale, across / width)) for x, y, wide in each_point]
    for count in counts:
        if count > painted:
            # A stroke goes on from its last painted point.
            start = painted - 1 if painted and points[painted - 1][0] == points[painted][0] else painted
            for index, part in itertools.groupby(points[start:count], lambda point: point[0]):
                if (mark := marks[index]) is None:
                    grid.paste(_PAPER, (0, 0, *grid.size))
                    continue
                _, places, thicknesses = zip(*part, strict=True)
                for run, thickness in _runs(_curve(places, thicknesses, most_steps)):
                    _draw(draw, run, thickness, _colour_of(mark))
            resampling = Image.Resampling.BOX if across >= width else Image.Resampling.BILINEAR
            picture, painted = grid.resize(size, resampling), count
        yield picture


def _colour_of(stroke: StrokePart) -> tuple[int, ...]:
    return _PAPER if stroke.tool == TOOL_ERASER else tuple(stroke.colour.to_bytes(3))


def _paint(strokes: Sequence[StrokePart], width: int, cancelled: threading.Event) -> Image.Image:
    if not isinstance(width, int) or not 1 <= width <= limits.PICTURE_WIDTH:
        raise ValueError(f"a picture's width must be a whole number from 1 to {limits.PICTURE_WIDTH}, not {width!r}")
    # Halves round up, as they do in the web app.
    height = int(width * limits.CANVAS_HEIGHT / limits.CANVAS_WIDTH + 0.5)
    finest = max(_SAMPLES_PER_PIXEL, math.ceil(_SAMPLES_ACROSS / width))
    budget = max(_SAMPLES, _COATS * width * height * finest**2)
    affordable = limits.CANVAS_WIDTH * math.sqrt(budget / max(1, sum(map(_inked_area, strokes))))
    if affordable < width:
        coarse = _paint_on_grid(strokes, int(affordable), int(affordable * height / width), 1, cancelled)
        return coarse.resize((width, height), Image.Resampling.BILINEAR)
    return _paint_on_grid(strokes, width, height, min(finest, int(affordable / width)), cancelled)


def _inked_area(stroke: StrokePart) -> float:
    """Roughly how much of the canvas is painted for a stroke, counting what is painted twice."""
    length = sum(itertools.starmap(math.dist, itertools.pairwise(zip(stroke.x, stroke.y, strict=True))))
    return (length + len(stroke.x) * stroke.width) * max(stroke.width, _CHEAPEST_WIDTH)


def _paint_on_grid(
    strokes: Sequence[StrokePart], width: int, height: int, samples: int, cancelled: threading.Event
) -> Image.Image:
    most_steps = max(1, _PIECES // max(1, sum(len(stroke.x) for stroke in strokes)))
    scale_x, scale_y = width * samples / limits.CANVAS_WIDTH, height * samples / limits.CANVAS_HEIGHT
    rows = max(1, _SAMPLES_PER_BAND // (width * samples * samples))
    bands = range(0, height, rows)
    # Each band's pieces of strokes, in the order in which they are painted.
    pieces: list[list[tuple[list[_Point], float, tuple[int, ...]]]] = [[] for _ in bands]
    for stroke in strokes:
        colour = _colour_of(stroke)
        points = [(x * scale_x, y * scale_y) for x, y in zip(stroke.x, stroke.y, strict=True)]
        thicknesses = [each * scale_x for each in _widths(stroke)]
        for run, thickness in _runs(_curve(points, thicknesses, most_steps)):
            _check(cancelled)
            top, bottom = min(y for _, y in run) - thickness / 2 - 1, max(y for _, y in run) + thickness / 2 + 1
            for band in pieces[max(0, int(top) // (rows * samples)) : int(bottom) // (rows * samples) + 1]:
                band.append((run, thickness, colour))
    picture = Image.new("RGB", (width, height), _PAPER)
    for row, in_band in zip(bands, pieces, strict=True):
        if in_band:
            grid = Image.new("RGB", (width * samples, min(rows, height - row) * samples), _PAPER)
            draw = ImageDraw.Draw(grid)
            for run, thickness, colour in in_band:
                _check(cancelled)
                _draw(draw, [(x, y - row * samples) for x, y in run], thickness, colour)
            picture.paste(grid.reduce(samples), (0, row))
    return picture


def _check(cancelled: threading.Event) -> None:
    if cancelled.is_set():
        raise CancelledError


def _widths(stroke: StrokePart) -> Iterator[float]:
    """Yields the width at each point. Every half a width, it takes one step towards the width for the pen's speed."""
    step, travelled = 0, 0.0
    times = itertools.chain(stroke.t_ms, itertools.repeat(0))
    measured_at_ms = next(times)
    yield stroke.width
    for (x, y), (next_x, next_y) in itertools.pairwise(zip(stroke.x, stroke.y, strict=True)):
        travelled += math.sqrt((next_x - x) ** 2 + (next_y - y) ** 2)
        t_ms = next(times)
        if stroke.tool != TOOL_ERASER and travelled >= stroke.width / 2 and t_ms > measured_at_ms:
            wanted = min(_STEPS, math.floor(_STEPS_PER_SPEED * travelled / (t_ms - measured_at_ms)))
            step += (wanted > step) - (wanted < step)
            travelled, measured_at_ms = 0.0, t_ms
        yield stroke.width * (1 - _SHARE_PER_STEP * step)


def _curve(points: Sequence[_Point], thicknesses: Sequence[float], most_steps: int) -> Iterator[tuple[_Point, float]]:
    """Yields points along the web app's curves, which pass through the midpoints between a stroke's points.

    Each comes with the thickness of the line that leads to it.
    """
    if not points:
        return
    from_x, from_y = points[0]
    yield points[0], thicknesses[0]
    for ((x, y), (next_x, next_y)), thickness in zip(itertools.pairwise(points[1:]), thicknesses[2:], strict=True):
        to_x, to_y = (x + next_x) / 2, (y + next_y) / 2
        # A quadratic curve strays from its chord by a quarter of `bend`, and from n chords by n² times less.
        bend_x, bend_y = from_x - 2 * x + to_x, from_y - 2 * y + to_y
        steps = min(most_steps, math.ceil(math.sqrt(math.hypot(bend_x, bend_y) / (4 * _TOLERANCE))))
        for step in range(1, steps):
            t = step / steps
            along = from_x + t * (2 * (x - from_x) + t * bend_x), from_y + t * (2 * (y - from_y) + t * bend_y)
            yield along, thickness
        yield (to_x, to_y), thickness
        from_x, from_y = to_x, to_y
    if len(points) > 1:
        yield points[-1], thicknesses[-1]


def _runs(points: Iterable[tuple[_Point, float]]) -> Iterator[tuple[list[_Point], float]]:
    """Splits a line into short ones of one thickness, each of which begins where the last ended."""
    run: list[_Point] = []
    thickness = 0.0
    for point, next_thickness in points:
        if len(run) > _PIECES_PER_CALL or (run and next_thickness != thickness):
            yield run, thickness
            run = run[-1:]
        run.append(point)
        thickness = next_thickness
    if run:
        yield run, thickness


def _draw(draw: ImageDraw.ImageDraw, line: list[_Point], thickness: float, colour: tuple[int, ...]) -> None:
    """Draws a line with a disc at each of its points, which makes its caps and joins round."""
    across = max(1, round(thickness))
    corners = [(math.floor(x - (across - 1) / 2), math.floor(y - (across - 1) / 2)) for x, y in line]
    draw.line([(math.floor(x), math.floor(y)) for x, y in line], colour, across)
    if across == 1:
        draw.point(corners, colour)
    else:
        for left, top in corners:
            draw.ellipse((left, top, left + across - 1, top + across - 1), colour)

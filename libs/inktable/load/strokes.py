"""What the drawers draw: strokes cut into the chunks that a pen sends."""

import cmath
import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from inktable.bots.sketches.quickdraw import MOST_FILES, read_folder
from inktable.bots.sketches.strokes import Stroke, fitted, to_strokes
from inktable.protocol import limits
from inktable.v1.ink_pb2 import StrokePart

CHUNK_S = 0.05
# A pen that reports 60 times a second.
POINTS_PER_CHUNK = 3
MOST_CHUNKS = 20_000
_DRAWINGS_A_WORD = 2
_POINT_MS = 1000 * CHUNK_S / POINTS_PER_CHUNK


def read_chunks(sketches: Path | None) -> list[StrokePart]:
    """Returns chunks cut from a folder of Quick, Draw! files, or else generated ones. Raises `SketchesError`."""
    return list(islice(cut(_generated() if sketches is None else _drawn(sketches)), MOST_CHUNKS))


def cut(strokes: Iterable[Stroke]) -> Iterator[StrokePart]:
    """Cuts strokes in the unit square into chunks. A very long stroke restarts its clock, as if the pen were lifted."""
    side = limits.CANVAS_HEIGHT - 1
    for stroke in strokes:
        for start in range(0, len(stroke), POINTS_PER_CHUNK):
            points = stroke[start : start + POINTS_PER_CHUNK]
            first = start % (1000 * POINTS_PER_CHUNK)
            yield StrokePart(
                continues=first > 0,
                x=[round(x * side) for x, _ in points],
                y=[round(y * side) for _, y in points],
                t_ms=[round((first + index) * _POINT_MS) for index in range(len(points))],
                colour=0x202020,
                width=24,
            )


def _drawn(folder: Path) -> Iterator[Stroke]:
    for sketch in read_folder(folder, _DRAWINGS_A_WORD, MOST_CHUNKS + _DRAWINGS_A_WORD * MOST_FILES):
        yield from to_strokes(fitted(sketch.drawing))


def _generated() -> Iterator[Sequence[tuple[float, float]]]:
    """Yields random wandering curves that stay within the unit square."""
    rng = random.Random(0)
    while True:
        at, heading, stroke = complex(rng.random(), rng.random()), rng.uniform(0, cmath.tau), []
        for _ in range(rng.randint(5, 75)):
            heading += rng.gauss(0, 0.3)
            at += cmath.rect(0.01, heading)
            stroke.append((min(max(at.real, 0), 1), min(max(at.imag, 0), 1)))
        yield stroke

"""Applies erasers to the strokes under them, for a format that has only lines."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from inktable.protocol import limits
from inktable.v1.ink_pb2 import TOOL_ERASER, StrokePart

# Three rows: x, y and time.
Line = NDArray[np.int64]
_Mask = NDArray[np.bool_]

# What has been erased is tracked in square cells of this size, in the canvas's units.
_CELL = 8
_PAPER = 0xFFFFFF
# A longer stroke is sampled more coarsely.
_MOST_SAMPLES = 500_000


def visible_lines(strokes: Sequence[StrokePart]) -> list[Line]:
    """Returns the pen's strokes, less where a later eraser covers their middle. A white pen is an eraser too."""
    erased: _Mask | None = None
    lines: list[Line] = []
    for stroke in reversed(strokes):
        line = np.array([stroke.x, stroke.y, stroke.t_ms], np.int64)
        if stroke.tool == TOOL_ERASER or stroke.colour == _PAPER:
            if erased is None:
                erased = np.zeros((limits.CANVAS_WIDTH // _CELL, limits.CANVAS_HEIGHT // _CELL), np.bool_)
            _cover(erased, line, stroke.width)
        else:
            lines += [line] if erased is None else reversed(_uncovered(erased, line))
    return lines[::-1]


def _cover(erased: _Mask, line: Line, width: int) -> None:
    """Marks the cells that an eraser passes over. It covers at least the cells that its middle is in."""
    radius, points = max(width / 2 / _CELL, 0.71), (line[:2].T / _CELL - 0.5).tolist()
    for (x0, y0), (x1, y1) in pairwise([points[0], *points]):
        xs, ys = _cells(x0, x1, radius, erased.shape[0]), _cells(y0, y1, radius, erased.shape[1])
        x, y = np.arange(xs.start, xs.stop)[:, None] - x0, np.arange(ys.start, ys.stop)[None, :] - y0
        dx, dy = x1 - x0, y1 - y0
        along = np.clip((x * dx + y * dy) / (dx * dx + dy * dy or 1), 0, 1)
        erased[xs, ys] |= (x - along * dx) ** 2 + (y - along * dy) ** 2 <= radius**2


def _cells(one: float, other: float, radius: float, count: int) -> slice:
    return slice(max(0, int(min(one, other) - radius)), min(count, int(max(one, other) + radius) + 1))


def _uncovered(erased: _Mask, line: Line) -> list[Line]:
    """Cuts a line where it is erased, which may be between two of its points. The pieces gain only their ends."""
    lengths = np.hypot(*np.diff(line[:2]))
    steps = np.ceil(lengths / max(_CELL / 2, lengths.sum() / _MOST_SAMPLES)).clip(1).astype(np.int64)
    originals = np.concatenate([[0], np.cumsum(steps)])
    numbers = np.arange(originals[-1] + 1)
    samples = np.array([np.interp(numbers, originals, row) for row in line]).round().astype(np.int64)
    is_visible = ~erased[samples[0] // _CELL, samples[1] // _CELL]
    edges = np.flatnonzero(np.diff(is_visible, prepend=False, append=False))
    return [
        samples[:, np.union1d([start, end - 1], originals[slice(*np.searchsorted(originals, [start, end]))])]
        for start, end in edges.reshape(-1, 2)
    ]

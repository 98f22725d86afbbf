"""A drawing as arrays. A point is the complex number x + yi, with y down, so that rotation is multiplication."""

import random
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Stroke = Sequence[tuple[float, float]]
Line = NDArray[np.complex128]
Drawing = list[Line]

_PEN_STEP = 0.025
_MARGIN = 0.02


def to_strokes(drawing: Drawing) -> list[Stroke]:
    return [list(zip(line.real.tolist(), line.imag.tolist(), strict=True)) for line in drawing]


def fitted(drawing: Drawing) -> Drawing:
    """Returns the drawing centred in the unit square, and scaled as large as fits."""
    points = np.concatenate(drawing)
    low, high = complex(points.real.min(), points.imag.min()), complex(points.real.max(), points.imag.max())
    scale = (1 - 2 * _MARGIN) / (max((high - low).real, (high - low).imag) or 1)
    return [(line - (low + high) / 2) * scale + (0.5 + 0.5j) for line in drawing]


def wobbled(drawing: Drawing, rng: random.Random) -> Drawing:
    """The drawing in the unit square as an unsteady pen would do it: stretched, tilted, bent and a little shaky."""
    stretch, tilt = rng.uniform(0.9, 1.1), np.exp(1j * rng.gauss(0, 0.035))
    lines = []
    bend = [(_offset(rng, 3), _offset(rng, 0.012), rng.uniform(0, 7)) for _ in range(3)]
    for line in map(_in_short_steps, fitted(drawing)):
        along = np.concatenate([[0], np.abs(np.diff(line)).cumsum()])
        bent = sum(size * np.sin((line * wave).real + phase) for wave, size, phase in bend)
        shake = sum(_offset(rng, 0.002) * np.sin(along * rng.uniform(8, 30) + rng.uniform(0, 7)) for _ in range(2))
        moved = line + bent + shake + _offset(rng, 0.003)
        lines.append((moved.real * stretch + 1j * moved.imag) * tilt)
    return fitted(lines)


def _offset(rng: random.Random, spread: float) -> complex:
    return complex(rng.gauss(0, spread), rng.gauss(0, spread))


def _without_close_points(line: Line) -> Line:
    """Thins out points that are close together, of which a recorded pen leaves many where it moves slowly."""
    buckets = np.abs(np.diff(line, prepend=line[0])).cumsum() // (_PEN_STEP / 4)
    kept = np.diff(buckets, prepend=-1) > 0
    kept[-1] = True
    return np.compress(kept, line)


def _in_short_steps(line: Line) -> Line:
    """Adds points to long segments, and keeps the corners."""
    line = _without_close_points(line)
    steps = np.ceil(np.abs(np.diff(line)) / _PEN_STEP)
    at = np.concatenate([[0], steps.cumsum()])
    return np.asarray(np.interp(np.arange(at[-1] + 1), at, line), np.complex128)

"""Describes a drawing by where its lines run in each direction, where they bend, and where they end."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from inktable.bots.sketches.strokes import Drawing, Line, Stroke

Floats = NDArray[np.float32]
# A drawing cut into dashes: equal lengths of ink, in the order drawn. Row 0 has their midpoints, in units of that
# length, and row 1 their directions. Several drawings stack along a first axis.
Dashes = NDArray[np.complex64]

DASHES = 192
GRID = 10
_DIRECTIONS = 6
# A description (feature vector) has one grid for each direction, one for bends to each of four sides, and one for the
# ends of strokes.
LAYERS = _DIRECTIONS + 4 + 1
_GROUPS = ((slice(0, _DIRECTIONS), 1.0), (slice(_DIRECTIONS, LAYERS - 1), 0.35), (slice(LAYERS - 1, LAYERS), 0.1))

# The centres of the grid's cells, in standard deviations of the ink from its middle.
_CELLS = np.linspace(-2.05, 2.05, GRID, dtype=np.float32)[:, None]
_BLUR = 0.29
# How far a thin drawing is stretched towards a square.
_SQUARING = 0.68
_BEND_DASHES = 5
_ANGLES = np.exp(-2j * np.pi * np.arange(_DIRECTIONS) / _DIRECTIONS).astype(np.complex64)[:, None]
_BATCH = 32
_ENOUGH_POINTS = 8000


def dashes(drawing: Drawing) -> Dashes | None:
    """Cuts a drawing into dashes, or returns None if the pen never moved."""
    return _cut(np.concatenate(drawing), [len(line) for line in drawing])


def dashes_of_strokes(strokes: Sequence[Stroke]) -> Dashes | None:
    if (step := sum(map(len, strokes)) // _ENOUGH_POINTS) > 1:
        strokes = [[*stroke[:-1:step], stroke[-1]] if len(stroke) > step else stroke for stroke in strokes]
    points = np.fromiter(chain.from_iterable(chain.from_iterable(strokes)), np.float64).view(np.complex128)
    return _cut(points, [len(stroke) for stroke in strokes if len(stroke)])


def _cut(points: Line, sizes: list[int]) -> Dashes | None:
    with np.errstate(invalid="ignore", over="ignore"):
        lengths = np.nan_to_num(np.abs(np.diff(points)), posinf=0)
        lengths[np.cumsum(sizes[:-1], dtype=int) - 1] = 0
        along = np.concatenate([[0], lengths.cumsum()])
    if not 1e-12 < (dash := along[-1] / DASHES) < np.inf:
        return None
    at = (np.arange(DASHES) + 0.5) * dash
    index = np.searchsorted(along, at, side="right") - 1
    direction = (points[index + 1] - points[index]) / lengths[index]
    middle = (points[index] - points[index[0]] + direction * (at - along[index])) / dash
    return np.array([middle, direction], np.complex64)


def describe(stack: Dashes) -> Floats:
    """Returns a unit feature vector for each drawing, independent of its position and size.

    The more alike two drawings are, the larger the dot product of their vectors.
    """
    return np.concatenate([_describe(stack[start : start + _BATCH]) for start in range(0, len(stack), _BATCH)])


def _describe(stack: Dashes) -> Floats:
    middle = stack[:, 0]
    (x, wide), (y, high) = _centred(middle.real), _centred(middle.imag)
    both = (1 - _SQUARING) * (wide**2 + high**2) / 2 + 1e-6
    wide, high = np.sqrt(_SQUARING * wide**2 + both), np.sqrt(_SQUARING * high**2 + both)
    lifts = np.abs(np.diff(middle)) > 1.3
    direction = stack[:, 1].real / wide + 1j * (stack[:, 1].imag / high)
    # Squaring a direction makes a line the same whichever way it was drawn.
    agreement = (1 + ((direction / np.abs(direction))[:, None] ** 2 * _ANGLES).real) / 2
    layers = np.concatenate([np.square(np.square(np.square(agreement))), _bends(middle, lifts), _ends(lifts)], axis=1)
    rows = (layers[:, :, None] * _near(y / high)[:, None]).reshape(len(stack), LAYERS * GRID, -1)
    grids = np.sqrt(rows @ _near(x / wide).transpose(0, 2, 1)).reshape(len(stack), LAYERS, -1)
    groups = [(grids[:, group].reshape(len(stack), -1), weight) for group, weight in _GROUPS]
    return unit(np.hstack([unit(each - each.mean(1, keepdims=True)) * weight**0.5 for each, weight in groups]))


def unit(rows: Floats) -> Floats:
    return np.asarray(rows / (np.linalg.norm(rows, axis=-1, keepdims=True) + 1e-3), np.float32)


def _centred(values: Floats) -> tuple[Floats, Floats]:
    """Returns the values minus their centre, and their spread.

    Centre and spread are each a blend of the ink's own and its bounding box's.
    """
    low, high = values.min(1, keepdims=True), values.max(1, keepdims=True)
    middle = 0.6 * values.mean(1, keepdims=True) + 0.4 * (low + high) / 2
    return values - middle, 0.6 * values.std(1, keepdims=True) + 0.4 * (high - low) / 3.4


def _bends(middle: Dashes, lifts: NDArray[np.bool_]) -> Floats:
    reach = _BEND_DASHES
    stroke = np.zeros(middle.shape, int)
    stroke[:, 1:] = lifts.cumsum(1)
    bend = np.zeros_like(middle)
    bend[:, reach:-reach] = middle[:, 2 * reach :] + middle[:, : -2 * reach] - 2 * middle[:, reach:-reach]
    bend[:, reach:-reach] *= stroke[:, 2 * reach :] == stroke[:, : -2 * reach]
    # The floor keeps rounding errors in a straight line from counting as its bends.
    return np.asarray(np.maximum(np.stack([bend.real, -bend.real, bend.imag, -bend.imag], axis=1) - 0.05, 0))


def _ends(lifts: NDArray[np.bool_]) -> Floats:
    ends = np.ones((len(lifts), 1, lifts.shape[1] + 1), np.float32)
    ends[:, 0, 1:-1] = lifts[:, 1:] | lifts[:, :-1]
    return ends


def _near(positions: Floats) -> Floats:
    # The cap keeps products out of the denormal range, where arithmetic is slow.
    return np.asarray(np.exp(-np.minimum(((positions[:, None] - _CELLS) / _BLUR) ** 2 / 2, 15)))

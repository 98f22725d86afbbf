"""Describes a drawing by how much ink runs in each direction in each part of it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from inktable.sketches.strokes import Drawing

Floats = NDArray[np.float32]
# A drawing as equal lengths of ink, in the order drawn: row 0 has their middles, and row 1 their directions.
Dashes = NDArray[np.complex64]

DASHES = 192
GRID = 10
DIRECTIONS = 4

_CELLS = np.linspace(-1.8, 1.8, GRID, dtype=np.float32)
_BLUR = 0.25
_ANGLES = np.exp(-2j * np.pi * np.arange(DIRECTIONS) / DIRECTIONS).astype(np.complex64)


def dashes(drawing: Drawing) -> Dashes | None:
    """None if the pen never moved."""
    points = np.concatenate(drawing)
    lengths = np.abs(np.diff(points))
    lengths[np.cumsum([len(line) for line in drawing[:-1]], dtype=int) - 1] = 0
    along = np.concatenate([[0], lengths.cumsum()])
    if not 0 < along[-1] < np.inf:
        return None
    at = (np.arange(DASHES) + 0.5) * along[-1] / DASHES
    index = np.searchsorted(along, at, side="right") - 1
    direction = (points[index + 1] - points[index]) / lengths[index]
    middle = points[index] + direction * (at - along[index])
    return np.array([(middle - middle.mean()) / along[-1], direction], np.complex64)


def describe(many: Dashes | Sequence[Dashes]) -> Floats:
    stack = np.asarray(many)
    middle, direction = stack[:, 0], stack[:, 1]
    middle = middle - middle.mean(1, keepdims=True)
    wide, high = middle.real.var(1, keepdims=True), middle.imag.var(1, keepdims=True)
    both = (wide + high) / 2 + 1e-12
    across = _near(middle.real / np.sqrt(0.75 * wide + 0.25 * both))
    down = _near(middle.imag / np.sqrt(0.75 * high + 0.25 * both))
    ways = (1 + ((direction**2)[:, None, :] * _ANGLES[:, None]).real) ** 2
    rows = (ways[:, :, None, :] * down[:, None, :, :]).reshape(len(stack), DIRECTIONS * GRID, -1)
    ink = np.sqrt(rows @ across.transpose(0, 2, 1)).reshape(len(stack), -1)
    ink -= ink.mean(1, keepdims=True)
    return np.asarray(ink / np.linalg.norm(ink, axis=1, keepdims=True), np.float32)


def _near(positions: Floats) -> Floats:
    return np.asarray(np.exp(-np.minimum(((positions[:, None, :] - _CELLS[:, None]) / _BLUR) ** 2 / 2, 20)))

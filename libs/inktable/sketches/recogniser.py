"""Scores ink against the drawings of some words."""

from collections.abc import Sequence

import numpy as np

from inktable.sketches import features
from inktable.sketches.features import Dashes, Floats

_SHARPNESS = 25
_TILTS = np.exp(1j * np.radians([0, -12, 12])).astype(np.complex64)


def learn(drawings: Sequence[Dashes]) -> Floats:
    return features.describe(drawings)


def probabilities(ink: Dashes, words: Sequence[Floats]) -> list[float]:
    views = features.describe([side * tilt for side in (ink, -ink.conj()) for tilt in _TILTS])
    scores = np.array([(examples @ views.T).max() for examples in words], np.float64)
    odds = np.exp(_SHARPNESS * (scores - scores.max()))
    return [float(each) for each in odds / odds.sum()]

"""Scores ink against each word's examples: by the nearest example, and by how well it can be warped to fit."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inktable.bots.sketches.features import DASHES, GRID, LAYERS, Dashes, Floats, describe, unit

# Each drawing is also learnt unfinished. This maps each share of its ink to the handicap on a match with that stage.
_STAGES = {1.0: 0.0, 0.7: 0.05, 0.4: 0.08}
_TILTS = np.exp(1j * np.radians([0, -15, 15])).astype(np.complex64)[:, None, None]
# An example that resembles many drawings would match too much. Its handicap is this share of its mean similarity to the
# `_CROWD` nearest built-in drawings.
_CROWDING = 0.35
_CROWD = 20
# People's drawings of a word are merged into at most this many examples for each stage, which bounds a look's cost.
_MERGED = (12, 3, 3)
_MERGED_FROM = 16
_MERGE_SOFTNESS = 0.2
# People's drawings match any person's ink better than built-in ones do. Without this handicap, words that have them
# would swamp the words that have none.
_HUMAN_HANDICAP = 0.11
_FULL_HANDICAP_FROM = 8
_ELASTIC_SHARE = 0.6
_ELASTIC_WORDS = 48
_SHARPNESS = 13


class Examples(NamedTuple):
    descriptions: Floats
    # What is subtracted from the score of a match with each example.
    handicaps: Floats

    def joined(self, other: "Examples") -> "Examples":
        return Examples(*(np.concatenate(both) for both in zip(self, other, strict=True)))


class ExampleBuilder:
    """Turns drawings into examples.

    It is given the built-in drawings, grouped by thing, because they are the reference for which shapes are common.
    """

    def __init__(self, things: Sequence[Sequence[Dashes]]) -> None:
        stack = np.array([ink for thing in things for ink in thing])
        stages = [describe(_start(stack, part)) for part in _STAGES]
        self._crowd = stages[0]
        every = self._examples(stages)
        owners = np.tile(np.repeat(np.arange(len(things)), [len(thing) for thing in things]), len(_STAGES))
        self.built_in = [Examples(*(each[owners == thing] for each in every)) for thing in range(len(things))]

    def learn(self, drawings: Sequence[Dashes], built_in: Examples | None) -> Examples:
        """Returns all the examples of a word: any built-in ones, and those made from people's drawings of it."""
        stack = np.array(drawings)
        stages = [_merged(_start(stack, part), most) for part, most in zip(_STAGES, _MERGED, strict=True)]
        descriptions, handicaps = built_in.joined(self._examples(stages)) if built_in else self._examples(stages)
        return Examples(descriptions, handicaps + _HUMAN_HANDICAP * min(1, len(stack) / _FULL_HANDICAP_FROM))

    def _examples(self, stages: list[Floats]) -> Examples:
        descriptions = np.concatenate(stages)
        crowding = np.partition(descriptions @ self._crowd.T, -_CROWD)[:, -_CROWD:].mean(1)
        by_stage = np.repeat(list(_STAGES.values()), [len(stage) for stage in stages])
        return Examples(descriptions, np.asarray(_CROWDING * crowding + by_stage, np.float32))


def probabilities(ink: Dashes, words: Sequence[Examples]) -> list[float]:
    views = describe(np.concatenate([ink * _TILTS, _mirrored(ink) * _TILTS]))
    nearest, seen_as, scores = [], [], []
    for descriptions, handicaps in words:
        matches = descriptions @ views.T - handicaps[:, None]
        example, view = divmod(int(matches.argmax()), len(views))
        nearest.append(descriptions[example])
        seen_as.append(view)
        scores.append(matches[example, view])
    leaders = np.argsort(scores)[-_ELASTIC_WORDS:]
    measured = _misfit(views[np.array(seen_as)[leaders]], np.array([nearest[word] for word in leaders]))
    misfits = np.full(len(words), measured.max(), np.float64)
    misfits[leaders] = measured
    total = np.array(scores) - _ELASTIC_SHARE * misfits
    odds = np.exp(_SHARPNESS * (total - total.max()))
    return [float(each) for each in odds / odds.sum()]


def _start(stack: Dashes, part: float) -> Dashes:
    return stack[..., : round(DASHES * part)]


def _mirrored(ink: Dashes) -> Dashes:
    return -ink.conj()


def _merged(stack: Dashes, most: int) -> Floats:
    """Picks the drawings that best represent the rest, and averages each with its nearest, mirrored if need be."""
    sides = np.stack([describe(stack), describe(_mirrored(stack))])
    by_side = sides[0] @ sides.transpose(0, 2, 1)
    likeness, side = by_side.max(0), by_side.argmax(0)
    covered = np.zeros(len(stack))
    merged = []
    for _ in range(min(most, len(stack))):
        pick = np.maximum(likeness, covered).sum(1).argmax()
        covered = np.maximum(covered, likeness[pick])
        near = np.argsort(-likeness[pick])[:_MERGED_FROM]
        merged.append(np.exp(likeness[pick, near] / _MERGE_SOFTNESS) @ sides[side[pick, near], near])
    return unit(np.array(merged))


def _misfit(first: Floats, second: Floats) -> Floats:
    """For each pair, the squared distance left when every patch of 3 x 3 cells may shift by a cell to fit the other."""
    ours, theirs = (np.ascontiguousarray(each.T).reshape(LAYERS, GRID, GRID, -1) for each in (first, second))
    padded = np.pad(theirs, ((0, 0), (1, 1), (1, 1), (0, 0)), mode="edge")
    ours_left = np.full(ours.shape[1:], np.inf, np.float32)
    theirs_left = np.full(padded.shape[1:], np.inf, np.float32)
    for down in range(3):
        for across in range(3):
            window = np.s_[..., down : down + GRID, across : across + GRID, :]
            gap = ours - padded[window]
            patches = _patch_means(np.einsum("lyxn,lyxn->yxn", gap, gap))
            np.minimum(ours_left, patches, out=ours_left)
            np.minimum(theirs_left[window], patches, out=theirs_left[window])
    return np.asarray((ours_left + theirs_left[1:-1, 1:-1]).sum((0, 1)) / 2)


def _patch_means(cells: Floats) -> Floats:
    for _ in range(2):
        sums = cells.copy()
        sums[1:] += cells[:-1]
        sums[:-1] += cells[1:]
        cells = sums.swapaxes(0, 1)
    return np.asarray(cells / 9)

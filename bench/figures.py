"""Medians and spreads of a row's runs."""

import statistics
from collections.abc import Sequence
from typing import Any, NamedTuple


class Figure(NamedTuple):
    median: float
    low: float
    high: float

    def text(self, unit: str = "", digits: int = 1) -> str:
        median, low, high = (f"{value:,.{digits}f}" for value in self)
        return f"{median} {unit}".rstrip() + ("" if low == high else f" ({low} to {high})")


def figure(runs: Sequence[Any], *path: str) -> Figure:
    """The median, the lowest and the highest of the value that each run has under this path of keys."""
    values = list(runs)
    for key in path:
        values = [value[key] for value in values]
    return Figure(statistics.median(values), min(values), max(values))


def ratio(tops: Sequence[float], bottoms: Sequence[float]) -> Figure:
    """The ratio of two series. It is taken run by run, since a machine's speed drifts."""
    return figure([top / bottom for top, bottom in zip(tops, bottoms, strict=True)])

"""A player's skill. It is apart from the model, so that reading one does not load `openskill`."""

from typing import NamedTuple


class Skill(NamedTuple):
    mu: float
    sigma: float
    games: int
    wins: int

    @property
    def rating(self) -> float:
        return self.mu - 3 * self.sigma

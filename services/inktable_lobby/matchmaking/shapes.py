"""The tables that quick match forms of each game, and how parties are split into their sides."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache


@dataclass(frozen=True)
class Shape:
    fewest: int
    most: int
    # Whether the players form two teams, whose sizes differ by one at most.
    in_teams: bool


SHAPES = {"pictomania": Shape(3, 6, in_teams=False), "no-limite": Shape(4, 8, in_teams=True)}


@cache
def fits(shape: Shape, sizes: tuple[int, ...]) -> bool:
    """Whether parties of these sizes make a table."""
    if not shape.fewest <= sum(sizes) <= shape.most:
        return False
    return not shape.in_teams or any(_splits(_blocks(shape, [[0.0] * size for size in sizes])))


def sides_of(shape: Shape, parties: Sequence[Sequence[float]]) -> list[list[int]]:
    """Given the skills of parties that fit, the fairest sides. A player is their index in all the parties in a row."""
    skills = [skill for party in parties for skill in party]
    if not shape.in_teams:
        return [[player] for player in range(len(skills))]

    def gap(teams: list[list[int]]) -> float:
        first, second = (sum(skills[player] for player in team) for team in teams)
        return abs(first - second)

    return min(_splits(_blocks(shape, parties)), key=gap)


def _blocks(shape: Shape, parties: Sequence[Sequence[float]]) -> list[list[int]]:
    """Those who must share a team. A party that is larger than any team is split freely."""
    numbers, blocks = itertools.count(), []
    for party in parties:
        players = [next(numbers) for _ in party]
        blocks += [players] if len(players) <= shape.most // 2 else [[player] for player in players]
    return blocks


def _splits(blocks: Sequence[list[int]]) -> Iterator[list[list[int]]]:
    for choice in itertools.product((0, 1), repeat=len(blocks) - 1):
        teams: list[list[int]] = [[], []]
        for team, block in zip((0, *choice), blocks, strict=True):
            teams[team] += block
        if abs(len(teams[0]) - len(teams[1])) <= 1:
            yield teams

"""The tables that quick match forms of each game, and how parties are split into their sides."""

import itertools
from collections.abc import Iterator, Sequence
from functools import cache

from inktable.domain.engine.definition import QuickMatchPreset
from inktable.games.registry import GAMES

# The presets by game name. A game without a preset has no queue.
PRESETS = {name: game.quick_match for name, game in GAMES.items() if game.quick_match}


@cache
def fits(preset: QuickMatchPreset, sizes: tuple[int, ...]) -> bool:
    """Whether parties of these sizes make a table."""
    if not preset.fewest <= sum(sizes) <= preset.most:
        return False
    return not preset.in_teams or any(_splits(_blocks(preset, [[0.0] * size for size in sizes])))


def sides_of(preset: QuickMatchPreset, parties: Sequence[Sequence[float]]) -> list[list[int]]:
    """The fairest sides, given the skills of parties that fit.

    Players are numbered from 0 through all the parties, in order.
    """
    skills = [skill for party in parties for skill in party]
    if not preset.in_teams:
        return [[player] for player in range(len(skills))]

    def gap(teams: list[list[int]]) -> float:
        first, second = (sum(skills[player] for player in team) for team in teams)
        return abs(first - second)

    return min(_splits(_blocks(preset, parties)), key=gap)


def _blocks(preset: QuickMatchPreset, parties: Sequence[Sequence[float]]) -> list[list[int]]:
    """The groups of players who must share a team. A party that is larger than any team is split freely."""
    numbers, blocks = itertools.count(), []
    for party in parties:
        players = [next(numbers) for _ in party]
        blocks += [players] if len(players) <= preset.most // 2 else [[player] for player in players]
    return blocks


def _splits(blocks: Sequence[list[int]]) -> Iterator[list[list[int]]]:
    for choice in itertools.product((0, 1), repeat=len(blocks) - 1):
        teams: list[list[int]] = [[], []]
        for team, block in zip((0, *choice), blocks, strict=True):
            teams[team] += block
        if abs(len(teams[0]) - len(teams[1])) <= 1:
            yield teams

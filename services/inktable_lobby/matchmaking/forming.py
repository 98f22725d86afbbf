"""Forms tables from the tickets of one queue."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from inktable.domain.engine.definition import QuickMatchPreset
from inktable.internal.v1.matching_pb2 import Entry
from inktable_lobby.matchmaking.shapes import fits

# A table that is not full waits this long for more players.
GATHER_MS = 3_000
# Skills are OpenSkill's mu, which starts at 25.
FIRST_REACH = 3.0
REACH_PER_S = 0.5
ANYONE_AFTER_MS = 60_000


class Formed(NamedTuple):
    # The ticket that has waited longest comes first.
    entries: list[Entry]
    bots: int


def reach(waited_ms: int) -> float:
    """How far from a ticket's skill the others at its table may be."""
    return math.inf if waited_ms >= ANYONE_AFTER_MS else FIRST_REACH + REACH_PER_S * max(waited_ms, 0) / 1000


def form_tables(preset: QuickMatchPreset, entries: Sequence[Entry], now_ms: int, spare_bots: int) -> list[Formed]:
    """Forms tables.

    Each ticket in turn, oldest first, gets the largest one that later tickets in its reach can make.
    """
    waiting = sorted(entries, key=lambda entry: entry.joined_at_ms)
    skills, sizes = [entry.skill for entry in waiting], [len(entry.player_ids) for entry in waiting]
    free, tables = dict.fromkeys(range(len(waiting))), []
    for first, entry in enumerate(waiting):
        if first not in free:
            continue
        del free[first]
        waited_ms = now_ms - entry.joined_at_ms
        furthest, gaps = reach(waited_ms), {other: abs(skills[other] - skills[first]) for other in free}
        near = sorted((other for other, gap in gaps.items() if gap <= furthest), key=gaps.__getitem__)
        # A party queues to meet others, so it gets a table of its own only if it fills every seat.
        legal = (
            group
            for group in _groups(first, near, sizes, preset.most)
            if fits(preset, _sizes(group, sizes)) and (len(group) > 1 or sizes[first] == preset.most)
        )
        group, bots = _best(legal, sizes, gaps), 0
        if group and sum(_sizes(group, sizes)) < preset.most and waited_ms < GATHER_MS and not entry.bots_accepted:
            continue
        if not group and entry.bots_accepted:
            willing = [other for other in near if waiting[other].bots_accepted]
            groups = _groups(first, willing, sizes, preset.most)
            group = _best((g for g in groups if _bots_for(preset, _sizes(g, sizes)) <= spare_bots), sizes, gaps)
            bots = int(_bots_for(preset, _sizes(group, sizes))) if group else 0
        if group:
            spare_bots -= bots
            tables.append(Formed([waiting[each] for each in group], bots))
            for other in group[1:]:
                del free[other]
    return tables


def _groups(first: int, near: Sequence[int], sizes: Sequence[int], seats: int) -> Iterator[list[int]]:
    """The candidate groups for `first`: one for each mix of party sizes that fits in the seats.

    Each is made of the parties of those sizes that are nearest in skill.
    """
    groups = [([first], seats - sizes[first])]
    for size in range(1, seats):
        alike = [other for other in near if sizes[other] == size][: seats // size]
        groups = [
            ([*group, *alike[:count]], left - count * size)
            for group, left in groups
            for count in range(min(len(alike), left // size) + 1)
        ]
    return (group for group, _ in groups)


def _best(groups: Iterator[list[int]], sizes: Sequence[int], gaps: dict[int, float]) -> list[int]:
    def merit(group: list[int]) -> tuple[int, float]:
        return sum(_sizes(group, sizes)), -max((gaps[other] for other in group[1:]), default=0)

    return max(groups, key=merit, default=[])


def _sizes(group: Sequence[int], sizes: Sequence[int]) -> tuple[int, ...]:
    return tuple(sorted(sizes[each] for each in group))


def _bots_for(preset: QuickMatchPreset, sizes: tuple[int, ...]) -> float:
    """The fewest bots that make a table with these parties."""
    return next((bots for bots in range(1, preset.most) if fits(preset, (1,) * bots + sizes)), math.inf)

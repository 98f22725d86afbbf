"""Rotation: all the rounds are planned together, for the fewest repeats and then the fewest clubmates at a table."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, islice

import numpy as np

from inktable.organizing.tournaments.seating.designs import Round, round_robin, transversal
from inktable.organizing.tournaments.seating.field import Field, Seating, next_byes
from inktable.organizing.tournaments.seating.pairs import Array, TieBreaker, club_numbers, clubmates, grouped, meetings
from inktable.organizing.tournaments.seating.schedule import Schedule

_STEPS = 12_000
_STALL_LIMIT = 4_000
_FINISHING_STEPS = 4_000
_FINISHING_STALL_LIMIT = 1_000
_RENAMING_STEPS = 3_000
# A random start is tried only up to this many seats over all rounds. Beyond that, the search has too few steps to make
# it as good as a design.
_MOST_SEATS_FOR_RANDOM_START = 2_000


def rotation(field: Field, rounds: int) -> list[Seating]:
    """Plans the next `rounds` rounds. The order of the field does not matter."""
    if rounds < 1:
        return []
    field = _by_club(field)
    tables = len(field.table_sizes(len(field.competitors)))
    met, clubs = meetings(field), club_numbers(field)
    cost, table = _fewest_repeats(field, rounds, tables, met)
    if clubs.any() and not field.history:
        table = _renamed(table, Schedule(table, tables, met).meetings(), clubs)
    if clubs.any() or cost:
        _, table = Schedule(table, tables, met, clubmates(clubs)).improved(_FINISHING_STEPS, _FINISHING_STALL_LIMIT)
    seated = [grouped(field.competitors, row, tables + 1) for row in table.tolist()]
    return [Seating(sorted(map(sorted, groups[:-1])), sorted(groups[-1])) for groups in seated]


def _by_club(field: Field) -> Field:
    """Sorts the field by club, so that clubmates share a row of a design, whose points are the last to meet."""
    field = replace(field, competitors=sorted(field.competitors))
    clubs = dict(zip(field.competitors, club_numbers(field).tolist(), strict=True))
    return replace(field, competitors=sorted(clubs, key=lambda each: (not clubs[each], clubs[each])))


def _fewest_repeats(field: Field, rounds: int, tables: int, met: Array) -> tuple[int, Array]:
    results = []
    for start in _starts(field, rounds, tables):
        schedule = Schedule(_fitted(start, field), tables, met)
        results.append(schedule.improved(_STEPS, _STALL_LIMIT))
        if results[-1][0] <= schedule.floor or tables == 1:
            break
    return min(results, key=lambda result: result[0])


def _starts(field: Field, rounds: int, tables: int) -> Iterator[list[Round]]:
    """Yields the schedules to start the search from, the most promising first."""
    count, tie_breaker = len(field.competitors), TieBreaker()
    if rest := _rest_of_first_plan(field, rounds):
        yield rest
    if field.most == 2:
        yield list(islice(cycle(round_robin(count)), rounds))
    else:
        seated = count - field.byes_needed(count)
        design = [row + [tables] * (count - seated) for row in transversal(seated, tables, rounds)]
        yield list(islice(cycle(design), rounds))
    if count * rounds <= _MOST_SEATS_FOR_RANDOM_START:
        yield [[tie_breaker.below(tables) for _ in range(count)] for _ in range(rounds)]


def _rest_of_first_plan(field: Field, rounds: int) -> list[Round]:
    """Rebuilds the plan for the first round's competitors, and returns its remaining rounds as a starting point.

    The search alone seldom recovers the rest of a design from its first rounds.
    """
    if not field.history:
        return []
    played, first = len(field.history), field.history[0]
    began = [each for table in [*first.tables, first.byes] for each in table]
    tables_then, tables_now = (len(field.table_sizes(len(each))) for each in (began, field.competitors))
    if not tables_then or abs(tables_then - tables_now) > 1:
        return []
    # Those who joined later take the seats of those who left.
    seat_of = dict(zip(sorted({*field.competitors} - {*began}), sorted({*began} - {*field.competitors}), strict=False))
    plan = rotation(replace(field, competitors=began, history=()), played + rounds)[played:]
    seats = [seat_of.get(each, each) for each in field.competitors]
    taken, rest = set(seats), []
    for seating in plan:
        fullest = sorted(map(taken.intersection, seating.tables), key=len, reverse=True)
        table_of = {seat: number for number, table in enumerate(fullest) for seat in table}
        rest.append([table_of.get(seat, tables_now) for seat in seats])
    return rest


def _fitted(start: list[Round], field: Field) -> Array:
    """Adjusts a starting schedule as little as it can, so that tables have legal sizes and byes are taken in turn."""
    count, so_far = len(field.competitors), field.byes_so_far()
    sizes = field.table_sizes(count)
    table = np.full((len(start), count), len(sizes))
    for row, wanted in zip(table, start, strict=True):
        unseated_first = sorted(range(count), key=lambda each: (wanted[each] < len(sizes), -each))
        byes = next_byes([field.competitors[each] for each in unseated_first], count - sum(sizes), so_far)
        so_far.update(byes)
        playing = [each for each in range(count) if field.competitors[each] not in byes]
        groups = sorted(grouped(playing, [wanted[each] for each in playing], len(sizes)), key=len, reverse=True)
        staying = {each for group, size in zip(groups, sizes, strict=True) for each in group[:size]}
        loose = (each for each in playing if each not in staying)
        for number, (group, size) in enumerate(zip(groups, sizes, strict=True)):
            row[[*group[:size], *islice(loose, max(0, size - len(group)))]] = number
    return table


def _renamed(table: Array, met: Array, clubs: Array) -> Array:
    """Swaps competitors' whole schedules, which separates clubmates without adding a repeat."""
    tie_breaker, points = TieBreaker(), np.arange(len(clubs))
    holder, club_at = points.copy(), clubs.copy()
    # How often each point meets each club.
    visits = np.array([met[club_at == club].sum(axis=0) * (club > 0) for club in range(clubs.max() + 1)])
    best, least = holder.copy(), visits[club_at, points].sum()
    for _ in range(_RENAMING_STEPS):
        own = visits[club_at, points]
        if own.sum() < least:
            best, least = holder.copy(), own.sum()
        if not least or (club_at == club_at[0]).all():
            break
        one = tie_breaker.least(own == 0)
        change = visits[club_at[one]] + visits[club_at, one] - own - own[one] - met[one] * (1 + (club_at > 0))
        other = tie_breaker.least(np.where(club_at == club_at[one], np.iinfo(change.dtype).max, change))
        visits[club_at[one]] += met[other] - met[one]
        visits[club_at[other]] += (met[one] - met[other]) * (club_at[other] > 0)
        for values in (holder, club_at):
            values[[one, other]] = values[[other, one]]
    return table[:, np.argsort(best)]

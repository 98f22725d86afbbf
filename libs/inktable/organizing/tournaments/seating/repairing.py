"""Makes a seating legal again after people have come or gone."""

from dataclasses import replace

import numpy as np

from inktable.organizing.tournaments.seating.field import Field, Seating, even_sizes, next_byes
from inktable.organizing.tournaments.seating.pairs import club_numbers, clubmates, grouped, meetings
from inktable.organizing.tournaments.seating.separating import REPEAT, Separation


def repair(seating: Seating, field: Field) -> Seating:
    """Seats exactly the field's competitors, and moves as few as it can. The tables that remain keep their order."""
    byes = _byes(seating, field)
    playing = set(field.competitors).difference(byes)
    if not playing:
        return Seating([], byes)
    tables = [[each for each in table if each in playing] for table in seating.tables]
    sizes = _sizes([len(table) for table in tables], len(playing), field)
    tables += [[] for _ in sizes[len(tables) :]]
    kept = [(table, size) for table, size in zip(tables, sizes, strict=True) if size]
    return Seating(_filled(kept, [each for each in field.competitors if each in playing], field), byes)


def _byes(seating: Seating, field: Field) -> list[int]:
    """Chooses the repaired seating's byes, keeping the existing ones where it can."""
    present, seated = set(field.competitors), {each for table in seating.tables for each in table}
    kept = [each for each in seating.byes if each in present]
    needed = field.byes_needed(len(present))
    if seated and present == seated.union(kept) and not field.byes_needed(len(seated)):
        return kept if needed or len(kept) == len(seating.byes) else []
    # Byes that the head count forced are kept only while it still forces them. A knockout bracket gives more byes than
    # the count forces, and those are not cut back for that reason.
    were_forced = len(seating.byes) <= field.byes_needed(len(seated) + len(seating.byes))
    if were_forced or not needed or len(present) - len(kept) < field.fewest:
        kept = next_byes(kept, needed, field.byes_so_far())
    playing = present.difference(kept)
    company = {each: len(playing.intersection(table)) for table in seating.tables for each in table}
    candidates = [each for each in reversed(field.competitors) if each in playing]
    candidates.sort(key=lambda each: company.get(each, 0))
    return kept + next_byes(candidates, field.byes_needed(len(playing)), field.byes_so_far())


def _sizes(present: list[int], count: int, field: Field) -> list[int]:
    """Returns the new size of each existing table, or 0 if it closes, followed by the sizes of the tables to open."""
    counts = range(-(-count // field.most), count // field.fewest + 1)
    present = present + [0] * (counts[-1] - len(present))
    fullest = sorted(range(len(present)), key=lambda table: -present[table])
    heads = np.array([present[table] for table in fullest])
    best = max(counts, key=lambda tables: np.minimum(heads[:tables], even_sizes(count, tables)).sum())
    size_of = dict(zip(fullest, even_sizes(count, best), strict=False))
    return [size_of.get(table, 0) for table in range(len(present))]


def _filled(tables: list[tuple[list[int], int]], playing: list[int], field: Field) -> list[list[int]]:
    """Gives the free seats to those without one, away from earlier opponents and clubmates where possible."""
    staying = {each: number for number, (table, size) in enumerate(tables) for each in table[:size]}
    movers = [each for each in playing if each not in staying]
    free = [number for number, (table, size) in enumerate(tables) for _ in range(size - len(table))]
    field = replace(field, competitors=[*staying, *movers])
    separation = Separation([*staying.values(), *free], tiers=[*range(1, len(staying) + 1), *[0] * len(movers)])
    if len(set(free)) > 1:
        weights = (meetings(field) > 0) * np.int16(REPEAT) + clubmates(club_numbers(field))
        weights[: len(staying), : len(staying)] = 0
        separation.separate(weights)
    return grouped(field.competitors, separation.tables(), len(tables))

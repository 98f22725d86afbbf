"""The formats that seat one round by rank: Swiss and knockout."""

from dataclasses import replace

import numpy as np

from inktable.organizing.tournaments.seating.field import Field, Seating, next_byes, snake
from inktable.organizing.tournaments.seating.pairs import Array, club_numbers, clubmates, grouped, meetings
from inktable.organizing.tournaments.seating.separating import REPEAT, Separation

# How many tables from their place in the standings a competitor may be moved to avoid a clubmate.
CLUB_REACH = 2


def swiss(field: Field) -> Seating:
    """Seats neighbours in the standings together, except in the first round, which spreads the seeds."""
    byes = next_byes(field.competitors[::-1], field.byes_needed(len(field.competitors)), field.byes_so_far())
    playing = _without(field, byes)
    if not field.history:
        return Seating(_snaked(playing), byes)
    sizes = field.table_sizes(len(playing.competitors))
    have_met, clubs = meetings(playing) > 0, clubmates(club_numbers(playing))
    home = [table for table, size in enumerate(sizes) for _ in range(size)]
    separation = Separation(home, start=_from_the_top(sizes, have_met, clubs))
    separation.separate(have_met)
    if clubs.any():
        separation.separate(have_met * np.int16(REPEAT) + clubs, CLUB_REACH)
    return Seating(grouped(playing.competitors, separation.tables(), len(sizes)), byes)


def knockout(field: Field) -> Seating:
    """Seats the best with the worst. At tables of two, the top seeds get byes so that a power of two remains."""
    count = len(field.competitors)
    if field.most == 2:
        byes = list(field.competitors[: (1 << (count - 1).bit_length()) - count])
    else:
        byes = next_byes(field.competitors, field.byes_needed(count), field.byes_so_far())
    return Seating(_snaked(_without(field, byes)), byes)


def _from_the_top(sizes: list[int], have_met: Array, clubs: Array) -> list[int]:
    """Returns each competitor's table, filling the tables in order with the best who have met nobody there.

    Sets of competitors are held as bit masks.
    """
    opponents, mates = (
        [int.from_bytes(row, "little") for row in np.packbits(pairs, axis=1, bitorder="little")]
        for pairs in (have_met, clubs)
    )
    table_of, left = [0] * len(mates), (1 << len(mates)) - 1
    for table, size in enumerate(sizes):
        near = (1 << sum(sizes[: table + CLUB_REACH + 1])) - 1
        met = in_club = 0
        for _ in range(size):
            choices = left & ~met & ~in_club & near or left & ~met or left
            best = (choices & -choices).bit_length() - 1
            table_of[best], left = table, left ^ 1 << best
            met, in_club = met | opponents[best], in_club | mates[best]
    return table_of


def _without(field: Field, byes: list[int]) -> Field:
    resting = set(byes)
    return replace(field, competitors=[each for each in field.competitors if each not in resting])


def _snaked(field: Field) -> list[list[int]]:
    """Seats the field in snake order. Clubmates are separated only by swaps within one pass of the snake."""
    count = len(field.competitors)
    tables = len(field.table_sizes(count))
    separation = Separation(snake(count, tables), tiers=[rank // tables for rank in range(count)])
    separation.separate(clubmates(club_numbers(field)))
    return grouped(field.competitors, separation.tables(), tables)

"""Facts about each pair of competitors, as square arrays indexed by position in the field."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inktable.organizing.tournaments.seating.field import Field

Array = NDArray[Any]


class TieBreaker:
    """A linear congruential generator with a fixed seed, which only breaks ties."""

    def __init__(self) -> None:
        self._state = 1

    def below(self, bound: int) -> int:
        self._state = (self._state * 6364136223846793005 + 1442695040888963407) % 2**64
        return (self._state >> 32) % bound

    def least(self, values: Array) -> int:
        """Returns the flat index of the smallest value, breaking a tie at random."""
        ties = (values.ravel() == values.min()).nonzero()[0]
        return int(ties[self.below(len(ties))])


def meetings(field: Field) -> Array:
    """Returns how often each pair has met."""
    count = len(field.competitors)
    index = {each: position for position, each in enumerate(field.competitors)}
    met = np.zeros((count + 1, count + 1), np.int16)
    for seating in field.history:
        for size in set(map(len, seating.tables)):
            seated = chain.from_iterable(table for table in seating.tables if len(table) == size)
            if seats := [index.get(each, count) for each in seated]:
                add_meetings(met, np.reshape(seats, (-1, size)))
    np.fill_diagonal(met, 0)
    return met[:count, :count]


def add_meetings(met: Array, tables: Array) -> None:
    met[tables[:, :, None], tables[:, None, :]] += 1


def club_numbers(field: Field) -> Array:
    """Numbers each competitor's club from 1, largest club first. A competitor with no clubmate in the field gets 0."""
    clubs = [field.clubs.get(each, "") for each in field.competitors]
    shared = [club for club, members in Counter(clubs).most_common() if club and members > 1]
    numbers = {club: number for number, club in enumerate(shared, start=1)}
    return np.array([numbers.get(club, 0) for club in clubs], np.int16)


def clubmates(clubs: Array) -> Array:
    together: Array = (clubs[:, None] == clubs) & (clubs > 0)
    np.fill_diagonal(together, False)
    return together


def grouped(members: Sequence[int], table_of: Sequence[int], tables: int) -> list[list[int]]:
    """Groups the members by table, leaving out those whose table number is past the last, which means a bye."""
    groups: list[list[int]] = [[] for _ in range(tables)]
    for member, table in zip(members, table_of, strict=True):
        if table < tables:
            groups[table].append(member)
    return groups

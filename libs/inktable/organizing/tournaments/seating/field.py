"""What every format starts from: the competitors, the sizes of their tables, and whose turn it is for a bye."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple


class Seating(NamedTuple):
    tables: list[list[int]]
    byes: list[int]


@dataclass(frozen=True)
class Field:
    # The competitors to seat, best first.
    competitors: Sequence[int]
    # The smallest and largest legal sizes of a table.
    fewest: int
    most: int
    # Each competitor's club. A competitor who is missing from the mapping, or has "", has no club.
    clubs: Mapping[int, str]
    # The earlier rounds, which may name competitors who have left.
    history: Sequence[Seating]

    def table_sizes(self, count: int) -> list[int]:
        """Returns the sizes of the fewest legal tables that seat as many of `count` as possible, largest first."""
        for seated in range(count, self.fewest - 1, -1):
            tables = -(-seated // self.most)
            if seated // tables >= self.fewest:
                return even_sizes(seated, tables)
        return []

    def byes_needed(self, count: int) -> int:
        return count - sum(self.table_sizes(count))

    def byes_so_far(self) -> Counter[int]:
        return Counter(each for seating in self.history for each in seating.byes)


def even_sizes(count: int, parts: int) -> list[int]:
    size, larger = divmod(count, parts)
    return [size + 1] * larger + [size] * (parts - larger)


def next_byes(candidates: Sequence[int], count: int, so_far: Counter[int]) -> list[int]:
    """Picks the `count` candidates with the fewest byes so far. Ties go to the earlier candidate."""
    return sorted(candidates, key=so_far.__getitem__)[:count]


def snake(count: int, parts: int) -> list[int]:
    """Deals ranks into parts in snake order, and returns each rank's part: 0, 1, 2, 2, 1, 0, 0, 1..."""
    return [parts - 1 - rank % parts if rank // parts % 2 else rank % parts for rank in range(count)]


def repeats(rounds: Sequence[Seating]) -> int:
    """Counts the meetings beyond each pair's first."""
    pairs = [pair for seating in rounds for table in seating.tables for pair in combinations(sorted(table), 2)]
    return len(pairs) - len(set(pairs))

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
    # Best first.
    competitors: Sequence[int]
    # The legal sizes of a table.
    fewest: int
    most: int
    # Equal texts are one club. A competitor who is absent, or has "", has none.
    clubs: Mapping[int, str]
    # The earlier rounds, which may name competitors who have left.
    history: Sequence[Seating]

    def table_sizes(self, count: int) -> list[int]:
        """As few tables as seat as many of `count` as can be seated, the larger first."""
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
    """The first of those who have had the fewest."""
    return sorted(candidates, key=so_far.__getitem__)[:count]


def snake(count: int, parts: int) -> list[int]:
    """The part of each rank, dealt there and back: 0, 1, 2, 2, 1, 0, 0, 1..."""
    return [parts - 1 - rank % parts if rank // parts % 2 else rank % parts for rank in range(count)]


def repeats(rounds: Sequence[Seating]) -> int:
    """The meetings beyond each pair's first."""
    pairs = [pair for seating in rounds for table in seating.tables for pair in combinations(sorted(table), 2)]
    return len(pairs) - len(set(pairs))

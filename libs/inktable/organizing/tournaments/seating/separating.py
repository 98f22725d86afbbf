"""Separates competitors who should not share a table in one round, by swaps that move them as little as possible."""

import numpy as np

from inktable.organizing.tournaments.seating.pairs import Array, TieBreaker

# A repeated meeting weighs more than all the clubmates that one swap can separate.
REPEAT = 16

_STEPS = 500
_STEPS_WITHOUT_GAIN = 150
_TABU_STEPS = 3
_NEVER = np.float32(1e30)


class Separation:
    """A local search over one round's seating.

    Competitors are identified by position in the field. They stay near their `home` tables, and swap only within a
    tier.
    """

    def __init__(self, home: list[int], *, start: list[int] | None = None, tiers: list[int] | None = None) -> None:
        self._home = np.array(home)
        self._tiers = None if tiers is None else np.array(tiers)
        self._everyone = np.arange(len(home))
        self._table = np.array(start or home)
        self._tie_breaker = TieBreaker()
        self._steps = _STEPS

    def tables(self) -> list[int]:
        self._return_home()
        return [int(table) for table in self._table]

    def separate(self, weights: Array, reach: int | None = None) -> None:
        """Swaps competitors to reduce the total weight of the pairs who share a table.

        With a `reach`, no swap takes anyone more than that many tables from home, or further than they already are.
        """
        self._weights = weights.astype(np.int16, copy=False)
        self._reach = None if reach is None else np.maximum(abs(self._table - self._home), reach)
        self._seat(self._table)
        self._descend()
        self._escape_local_minimum()

    def _seat(self, table: Array) -> None:
        self._table = table
        # Each competitor's total weight against each table's occupants. `_own` is that at their own table.
        self._loads = np.zeros((table.max() + 1, len(table)), np.int16)
        for each, row in zip(table.tolist(), self._weights, strict=True):
            self._loads[each] += row
        self._own = self._loads[table, self._everyone]

    def _descend(self) -> None:
        """Hill climbing: for each table from the first, makes the swap with the best gain for the distance moved."""
        has_gained = True
        while has_gained:
            has_gained = False
            for table in np.unique(self._table[self._own > 0]).tolist():
                movers = ((self._table == table) & (self._own > 0)).nonzero()[0]
                if len(movers) and self._steps > 0:
                    change, distance = self._swaps(movers)
                    price = np.where(change < 0, (np.maximum(distance, 0) + 1) / np.maximum(-change, 1), _NEVER)
                    row, other = divmod(int(price.argmin()), len(self._table))
                    if change[row, other] < 0:
                        self._swap(movers[row], other)
                        has_gained = True

    def _escape_local_minimum(self) -> None:
        """Escapes a local minimum with swaps that need not gain, and keeps the best seating that it sees."""
        best, least, idle = self._table.copy(), self._own.sum(), 0
        tabu_until = np.zeros(len(best), int)
        for step in range(self._steps):
            if not least or idle > _STEPS_WITHOUT_GAIN:
                break
            in_conflict = self._own.nonzero()[0]
            mover = in_conflict[self._tie_breaker.below(len(in_conflict))]
            change, distance = self._swaps(np.array([mover]))
            price = np.where(tabu_until > step, _NEVER, change[0] + (distance[0] > 4 + idle) / 2)
            other = self._tie_breaker.least(price)
            idle += 1
            if price[other] < _NEVER:
                self._swap(mover, other)
                tabu_until[[mover, other]] = step + 1 + self._tie_breaker.below(_TABU_STEPS)
                if self._own.sum() < least:
                    best, least, idle = self._table.copy(), self._own.sum(), 0
        if idle:
            self._seat(best)

    def _return_home(self) -> None:
        """Moves competitors back towards home where that adds no weight, which undoes needless swaps."""
        has_gained = True
        while has_gained:
            has_gained = False
            away = abs(self._table - self._home)
            for mover in np.argsort(-away, kind="stable")[: np.count_nonzero(away)]:
                if self._steps <= 0:
                    return
                change, distance = self._swaps(np.array([mover]))
                price = np.where(change[0] <= 0, distance[0], _NEVER)
                if price[other := int(price.argmin())] < 0:
                    self._swap(mover, other)
                    has_gained = True

    def _swaps(self, movers: Array) -> tuple[Array, Array]:
        """Returns the change in weight and in distance for swapping each mover with each other competitor.

        The movers must share a table. A competitor's distance is the square of the number of tables from home. A
        fraction for the ranks between the two breaks ties.
        """
        self._steps -= 1
        table, home, column = self._table, self._home, movers[:, None]
        here = table[movers[0]]
        change = self._loads[:, movers].T.take(table, axis=1) - 2 * self._weights[movers]
        change += self._loads[here] - self._own - self._own[column]
        barred = table == here
        if self._tiers is not None:
            barred = barred | (self._tiers != self._tiers[column])
        if self._reach is not None:
            barred = barred | (abs(home - here) > self._reach) | (abs(table - home[column]) > self._reach[column])
        ranks_apart = abs(self._everyone - column) / len(table)
        return np.where(barred, _NEVER, change), 2 * (table - here) * (home - home[column]) + ranks_apart

    def _swap(self, one: int, other: int) -> None:
        table, difference = self._table, self._weights[other] - self._weights[one]
        self._loads[table[one]] += difference
        self._loads[table[other]] -= difference
        table[one], table[other] = table[other], table[one]
        self._own = self._loads[table, self._everyone]

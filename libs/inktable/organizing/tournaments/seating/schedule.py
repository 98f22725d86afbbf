"""Improves several rounds at once by tabu search, which swaps seats within a round and may accept a worse cost."""

import numpy as np

from inktable.organizing.tournaments.seating.pairs import Array, TieBreaker, add_meetings

# The costs, in order of priority: a repeat outweighs any number of clubmates at a table, and clubmates outweigh the
# surcharge for repeats that fall on the same pair.
REPEAT = 1 << 40
_CLUBMATES = 1 << 22
_NEVER = 1 << 60

# One step looks at about this many seats, which keeps its time much the same at any size.
_SEATS_PER_STEP = 6000
_TABU_STEPS = 12


class Schedule:
    """A schedule under search. Its byes and the sizes of its tables never change.

    `table[round, competitor]` is a table's number, or `tables` for a bye. Without `clubmates`, only repeats have a
    cost. An empty seat holds a dummy competitor, whose meetings cost nothing.
    """

    def __init__(self, table: Array, tables: int, met_before: Array, clubmates: Array | None = None) -> None:
        rounds, count = table.shape
        self.table = table.copy()
        self._count, self._tables = count, tables
        self._seats = np.full((rounds, tables + 1, np.bincount(table[0])[:tables].max()), count)
        self._met = np.pad(met_before, (0, 1)).astype(np.int64)
        for seats, row in zip(self._seats, table, strict=True):
            order = np.argsort(row, kind="stable")[: np.count_nonzero(row < tables)]
            seats[row[order], np.arange(len(order)) - np.searchsorted(row[order], row[order])] = order
            add_meetings(self._met, seats)
        self._is_pair = np.pad(~np.eye(count, dtype=bool), (0, 1))
        self._met *= self._is_pair
        self._clubmates = np.pad(np.zeros_like(met_before) if clubmates is None else clubmates, (0, 1)).astype(bool)
        # What a pair's n-th meeting costs.
        earlier = np.arange(-1, self._met.max() + rounds + 1)
        self._price = np.where(earlier > 0, REPEAT + (clubmates is not None) * (earlier - 1), 0)
        self._next, self._last = self._prices(np.s_[:, :])
        totals, before = self._price.cumsum(), np.pad(met_before, (0, 1))
        self.cost = int(
            (totals[self._met] - totals[before] + (self._met - before) * self._clubmates * _CLUBMATES).sum()
        )
        self.cost //= 2
        new_meetings = int((self._met - before).sum()) // 2
        strangers = int((self._is_pair & (before == 0)).sum()) // 2
        # A lower bound on the cost: the repeats that remain even if every pair that has not met does so.
        self.floor = max(0, new_meetings - strangers) * REPEAT

    def meetings(self) -> Array:
        return self._met[:-1, :-1]

    def improved(self, steps: int, stall_limit: int) -> tuple[int, Array]:
        """Returns the lowest cost that it finds, and that schedule. Stops after `stall_limit` steps with no gain."""
        tie_breaker, (rounds, count) = TieBreaker(), self.table.shape
        best, least, gained_at = self.table.copy(), self.cost, 0
        # The step until which a competitor may not return to a table, in each round.
        tabu = np.zeros((rounds, count, self._tables + 1), np.int32)
        window = min(rounds, max(1, _SEATS_PER_STEP // self._seats[0].size // 2))
        for step in range(steps):
            if least <= self.floor or step - gained_at > stall_limit:
                break
            self._step((np.arange(window) + step * window) % rounds, step, tabu, least, tie_breaker)
            if self.cost < least:
                best, least, gained_at = self.table.copy(), self.cost, step
        return least, best

    def _step(self, rounds: Array, step: int, tabu: Array, least: int, tie_breaker: TieBreaker) -> None:
        """Makes the best swap within these rounds that is not tabu, or that beats the lowest cost so far."""
        count, everyone = self._count, np.arange(self._count)
        mates = self._seats[rounds[:, None], self.table[rounds]]
        own = self._last.take(mates + everyone[:, None] * (count + 1)).sum(axis=2)
        within, movers = own.nonzero()
        if not len(movers):
            return
        if len(movers) > (most := max(1, _SEATS_PER_STEP // (count * mates.shape[2]))):
            chosen = (np.arange(most) * len(movers) // most + tie_breaker.below(len(movers))) % len(movers)
            within, movers = within[chosen], movers[chosen]
        turn, row = rounds[within], np.arange(len(movers))[:, None]
        theirs, here = self.table[turn], self.table[turn, movers][:, None]
        meeting = self._next[movers]
        change = meeting[row[:, :, None], self._seats[turn]].sum(axis=2)[row, theirs] - 2 * meeting[:, :-1]
        change += self._next[mates[within, movers]].sum(axis=1)[:, :-1] - own[within] - own[within, movers][:, None]
        is_tabu = (tabu[turn, movers][row, theirs] > step) | (tabu[turn, :, here[:, 0]] > step)
        change[(theirs == here) | (theirs == self._tables) | (is_tabu & (change >= least - self.cost))] = _NEVER
        index, other = divmod(tie_breaker.least(change), count)
        if change[index, other] < _NEVER:
            for each in (movers[index], other):
                tabu[turn[index], each, self.table[turn[index], each]] = step + 2 + tie_breaker.below(_TABU_STEPS)
            self._swap(turn[index], movers[index], other)
            self.cost += int(change[index, other])

    def _swap(self, turn: int, one: int, other: int) -> None:
        table = self.table[turn]
        first, second = self._seats[turn, table[one]], self._seats[turn, table[other]]
        self._count_meetings(first, second, -1)
        first[first == one], second[second == other] = other, one
        table[one], table[other] = table[other], table[one]
        self._count_meetings(first, second, 1)
        both = np.concatenate([first, second])
        pairs = both[:, None], both
        self._next[pairs], self._last[pairs] = self._prices(pairs)

    def _count_meetings(self, first: Array, second: Array, change: int) -> None:
        tables = np.array([first, second])
        pairs = tables[:, :, None], tables[:, None, :]
        self._met[pairs] += self._is_pair[pairs] * change

    def _prices(self, pairs: tuple[slice, slice] | tuple[Array, Array]) -> tuple[Array, Array]:
        """Returns the cost of one more meeting of each of these pairs, and the cost of their latest one."""
        met, clubs = self._met[pairs], self._clubmates[pairs] * _CLUBMATES
        return self._price[met + 1] + clubs, self._price[met] + clubs

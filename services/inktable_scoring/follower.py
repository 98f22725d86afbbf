"""Keeps a projection up with the results stream."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping
from contextlib import aclosing, suppress
from typing import TypeVar

from prometheus_client import Gauge

from inktable.infra.redis.projection import Projection, ProjectionConflict
from inktable.infra.store.side_streams import Results
from inktable.protocol.refusal import Refusal, unavailable
from inktable.v1.score_pb2 import Amendment, Scoreboard
from inktable.v1.table_pb2 import OUTCOME_ABANDONED, Standing

T = TypeVar("T")

_RESULTS_PER_WRITE = 200
_READ_TRIES = 3


class ProjectionFollower(ABC):
    def __init__(self, results: Results, projection: Projection, lag: Gauge) -> None:
        self._results = results
        self._projection = projection
        self._lag = lag
        self._position_seen = 0
        self._folding = asyncio.Lock()

    async def catch_up(self) -> int:
        """Folds in every result so far, and returns the position reached.

        It starts from the position stored in Redis, which after a flush is the beginning.
        """
        async with self._folding:
            last = await self._results.last_position()
            while (start := await self._position(last)) < last:
                self._lag.set(last - start)
                end = min(last, start + _RESULTS_PER_WRITE)
                with suppress(ProjectionConflict):
                    await self._fold(start, end, await self._changed(start, end))
            self._lag.set(0)
            return last

    async def _position(self, last: int) -> int:
        """Reads the projection's position. While Redis is down, the lag is counted from the last position seen."""
        try:
            self._position_seen = await self._projection.position()
        except Refusal:
            self._lag.set(max(0, last - self._position_seen))
            raise
        return self._position_seen

    @abstractmethod
    async def _fold(self, start: int, end: int, results: Mapping[int, Scoreboard]) -> None:
        """Moves the projection from `start` to `end`, given the new and amended results as they stand at `end`.

        Each result is keyed by the position at which it first came. One at `start` or before was amended, and replaces
        what was folded then.
        """

    async def _current(self, read: Callable[[], Awaitable[tuple[int, T]]]) -> T:
        """Returns what `read` finds once every result so far is folded in.

        `read` returns the projection's position too, which reveals a flush between catching up and reading.
        """
        for _ in range(_READ_TRIES):
            needed = await self.catch_up()
            position, found = await read()
            if position >= needed:
                return found
        raise unavailable("Redis")

    async def _changed(self, start: int, end: int) -> dict[int, Scoreboard]:
        results: dict[str, tuple[int, Scoreboard]] = {}
        amendments: dict[str, tuple[int, Amendment]] = {}
        async with aclosing(self._results.read(start, end)) as messages:
            async for position, message in messages:
                if isinstance(message, Amendment):
                    amendments[message.game_id] = position, message  # A game's revisions only rise.
                else:
                    results[message.game_id] = position, message
        for game_id, (position, amendment) in amendments.items():
            found = results.get(game_id) or await self._results.find(game_id)
            if found and found[0] < position:
                amend(found[1], amendment)
                results[game_id] = found
        return dict(results.values())


def amend(result: Scoreboard, amendment: Amendment) -> None:
    """Applies an amendment's places to a result.

    An abandoned game stays as it is. An amendment that does not place every side voids the game.
    """
    ending, places = result.ending, amendment.places
    if ending.outcome == OUTCOME_ABANDONED:
        return
    del ending.standings[:], ending.winner_seats[:]
    if len(places) == len(result.sides) and all(places):
        best_first = sorted(range(len(places)), key=places.__getitem__)
        ending.standings.extend(Standing(side=side, place=places[side]) for side in best_first)
        ending.winner_seats.extend(
            number for number, seat in enumerate(result.seats) if places[seat.side] == 1 and not seat.removed
        )

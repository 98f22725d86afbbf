"""Folds the results stream into each player's history."""

import asyncio
from contextlib import aclosing

from prometheus_client import Gauge

from inktable.api.paging import number_in, page_size
from inktable.refusal import unavailable
from inktable.store.histories import Histories
from inktable.store.side_streams import Results
from inktable.v1.player_pb2 import Actor
from inktable.v1.score_pb2 import HistoryEntry, ListHistoryRequest, ListHistoryResponse, Scoreboard

LAG = Gauge("inktable_history_lag_results", "Results that are not yet in the players' histories.")

_RESULTS_PER_WRITE = 200
_READ_TRIES = 3


class History:
    def __init__(self, results: Results, histories: Histories) -> None:
        self._results = results
        self._histories = histories
        self._folding = asyncio.Lock()

    async def catch_up(self) -> int:
        """Starts from wherever Redis says it is, which after a flush is the beginning. Returns the position reached."""
        async with self._folding:
            last = await self._results.last_position()
            while (position := await self._histories.position()) < last:
                LAG.set(last - position)
                await self._fold(position, last)
            LAG.set(0)
            return last

    async def list_history(self, caller: Actor, request: ListHistoryRequest) -> ListHistoryResponse:
        before, size = number_in(request.page_token), page_size(request.page_size)
        for _ in range(_READ_TRIES):
            needed = await self.catch_up()
            position, found = await self._histories.page(caller.player_id, before, size + 1)
            if position >= needed:
                token = str(found[size - 1][0]) if len(found) > size else ""
                return ListHistoryResponse(entries=[entry for _, entry in found[:size]], next_page_token=token)
        raise unavailable("Redis")

    async def _fold(self, start: int, last: int) -> None:
        end, entries = min(last, start + _RESULTS_PER_WRITE), []
        async with aclosing(self._results.read(start)) as results:
            async for position, result in results:
                if position > end:
                    break
                entries += [(seat.player_id, position, _entry(result, n)) for n, seat in enumerate(result.seats)]
        await self._histories.extend(start, end, entries)


def _entry(result: Scoreboard, seat: int) -> HistoryEntry:
    side = result.seats[seat].side
    return HistoryEntry(
        game_id=result.game_id,
        game=result.game,
        ended_at_ms=result.ended_at_ms,
        outcome=result.ending.outcome,
        score=result.sides[side].score,
        place=next((standing.place for standing in result.ending.standings if standing.side == side), 0),
        side_count=len(result.sides),
        won=seat in result.ending.winner_seats,
    )

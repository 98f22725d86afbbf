"""Folds the results stream into each player's history."""

from collections.abc import Mapping

from prometheus_client import Gauge

from inktable.domain.engine.table import is_api_key
from inktable.infra.redis.histories import Histories
from inktable.infra.rpc.paging import number_in, page_size
from inktable.infra.store.side_streams import Results
from inktable.protocol.fields import is_id
from inktable.protocol.refusal import Refusal, invalid
from inktable.protocol.scopes import Scope
from inktable.v1.player_pb2 import Actor
from inktable.v1.score_pb2 import HistoryEntry, ListHistoryRequest, ListHistoryResponse, Scoreboard
from inktable_scoring.follower import ProjectionFollower

LAG = Gauge("inktable_history_lag_results", "Results that are not yet in the players' histories.")


class History(ProjectionFollower):
    def __init__(self, results: Results, histories: Histories) -> None:
        super().__init__(results, histories, LAG)
        self._histories = histories

    async def list_history(self, caller: Actor, request: ListHistoryRequest) -> ListHistoryResponse:
        before, size = number_in(request.page_token), page_size(request.page_size)
        player_id = _whose(caller, request)
        found = await self._current(lambda: self._histories.page(player_id, before, size + 1))
        token = str(found[size - 1][0]) if len(found) > size else ""
        return ListHistoryResponse(entries=[entry for _, entry in found[:size]], next_page_token=token)

    async def _fold(self, start: int, end: int, results: Mapping[int, Scoreboard]) -> None:
        entries = [
            (seat.player_id, position, _entry(result, number))
            for position, result in results.items()
            for number, seat in enumerate(result.seats)
        ]
        await self._histories.extend(start, end, entries)


def _whose(caller: Actor, request: ListHistoryRequest) -> str:
    if is_api_key(caller):
        if not is_id(request.player_id):
            raise invalid("player_id", "be a player's id, since an API key has no history of its own")
        return request.player_id
    if request.player_id not in ("", caller.player_id):
        message = f"Another player's history needs an API key with the scope `{Scope.moderation}`."
        raise Refusal("MISSING_SCOPE", message, scope=Scope.moderation)
    return caller.player_id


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
        practice=result.practice,
    )

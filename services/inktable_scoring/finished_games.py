"""Lists finished games for API keys. Redis says which results are on a page, and JetStream gives all the rest."""

import asyncio
import re
from collections.abc import Mapping

from prometheus_client import Gauge

from inktable.infra.redis.finished_games import LATEST_MS, Entry, FinishedGames
from inktable.infra.rpc.paging import fitting, page_size
from inktable.infra.rpc.user_ids import UserIds
from inktable.infra.store.store import Store
from inktable.protocol import limits
from inktable.protocol.fields import check_range, is_id
from inktable.protocol.refusal import invalid
from inktable.v1.platform_pb2 import FinishedGame, ListFinishedGamesRequest, ListFinishedGamesResponse
from inktable.v1.player_pb2 import Actor
from inktable.v1.score_pb2 import Scoreboard
from inktable.v1.table_pb2 import OUTCOME_ABANDONED
from inktable_scoring.eligibility import as_rated
from inktable_scoring.follower import ProjectionFollower, amend
from inktable_scoring.game_names import GAME_NAMES, check_game_name

LAG = Gauge("inktable_finished_games_lag_results", "Results that are not yet in the list of finished games.")

# Each game takes several reads, whose answers share the event loop with running games under `inktable serve`.
_GAMES_AT_ONCE = 8


class FinishedGameList(ProjectionFollower):
    def __init__(self, store: Store, index: FinishedGames, user_ids: UserIds) -> None:
        super().__init__(store.results, index, LAG)
        self._store, self._index, self._user_ids = store, index, user_ids

    async def list_finished_games(self, caller: Actor, request: ListFinishedGamesRequest) -> ListFinishedGamesResponse:
        if request.game:
            check_game_name(request.game)
        check_range("since_ms", request.since_ms, 0, LATEST_MS)
        check_range("until_ms", request.until_ms, 0, LATEST_MS)
        games, player_id = [request.game] if request.game else GAME_NAMES, self._player_in(request)
        since, until = Entry(request.since_ms), Entry(request.until_ms or LATEST_MS)
        before = _entry_in(request.page_token) if request.page_token else until
        size = page_size(request.page_size, limits.GAME_PAGE_SIZE)
        entries, total = await self._current(lambda: self._index.page(games, player_id, since, until, before, size + 1))
        turns = asyncio.Semaphore(_GAMES_AT_ONCE)

        async def read(entry: Entry) -> FinishedGame:
            async with turns:
                return await self._game_at(entry.position)

        found = fitting(await asyncio.gather(*map(read, entries[:size])), limits.GAME_PAGE_BYTES)
        token = "{}-{}".format(*entries[len(found) - 1]) if len(entries) > len(found) else ""
        return ListFinishedGamesResponse(games=found, next_page_token=token, total=total)

    async def _fold(self, start: int, end: int, results: Mapping[int, Scoreboard]) -> None:
        await self._index.extend(start, end, results)

    def _player_in(self, request: ListFinishedGamesRequest) -> str:
        if request.HasField("user_id"):
            return self._user_ids.player_id_of(request.user_id)
        if request.HasField("player_id") and not is_id(request.player_id):
            raise invalid("player_id", "be a player's id")
        return request.player_id

    async def _game_at(self, position: int) -> FinishedGame:
        store, revision = self._store, 0
        result = await store.results.at(position)
        assert isinstance(result, Scoreboard)
        is_amendable = result.tournament_id and result.ending.outcome != OUTCOME_ABANDONED
        if is_amendable and (amendment := await store.results.amendment(result.game_id, after=position)) is not None:
            amend(result, amendment)
            revision = amendment.revision
        player_ids = [seat.player_id for seat in result.seats]
        return FinishedGame(
            scoreboard=as_rated(result),
            players=await store.players.get_all(player_ids),
            revision=revision,
            metadata=await store.game_metadata.get(result.game_id),
            references=await store.references.of(player_ids),
            expired=await store.games.first(result.game_id) is None,
        )


def _entry_in(page_token: str) -> Entry:
    if (found := re.fullmatch("([0-9]{1,15})-([0-9]{1,15})", page_token)) is None:
        raise invalid("page_token", "be the one that the previous page gave")
    return Entry(int(found[1]), int(found[2]))

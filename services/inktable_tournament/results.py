"""Brings the results of tournaments' games into their logs."""

import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from inktable.domain.engine.machine import SERVER
from inktable.infra.runtime.tasks import Tasks, retrying
from inktable.infra.store.store import Store
from inktable.organizing.tournaments.events import all_games
from inktable.organizing.tournaments.rulings import ending_of
from inktable.protocol.refusal import Refusal
from inktable.v1.score_pb2 import Scoreboard
from inktable.v1.tournament_log_pb2 import TournamentCommand
from inktable_tournament.processor import TournamentProcessor


class ResultsFollower:
    def __init__(self, store: Store, processor: TournamentProcessor) -> None:
        self._store, self._processor = store, processor

    async def start(self, tasks: Tasks) -> None:
        """Follows the results from now on, then looks up those of the games that were running, so none is missed."""
        tasks.spawn(self._store.results.follow(await self._store.results.last_position(), self._on_result))
        tasks.spawn(self._look_up_all(await self._store.tournaments.active_index.keys()))

    async def _on_result(self, result: Scoreboard) -> None:
        if result.tournament_id:
            await _until_done(partial(self._record, result))

    async def _look_up_all(self, tournament_ids: list[str]) -> None:
        for tournament_id in tournament_ids:
            await _until_done(partial(self._look_up, tournament_id))

    async def _look_up(self, tournament_id: str) -> None:
        for _, _, game in all_games((await self._processor.load(tournament_id)).public):
            if not game.outcome and (result := await self._store.results.get(game.game_id)):
                await self._record(result)

    async def _record(self, result: Scoreboard) -> None:
        await self._processor.submit(result.tournament_id, SERVER, "", TournamentCommand(game_ended=ending_of(result)))


async def _until_done(work: Callable[[], Awaitable[None]]) -> None:
    with suppress(Refusal):  # A log enters the active index before its first commit, so it may not exist.
        await retrying(work, tries=sys.maxsize)

"""Itemised scoreboards: a finished game's result, or what a running game's log holds so far."""

from inktable.domain.engine.scoreboard import scoreboard_of
from inktable.domain.engine.table import game_not_found, is_api_key
from inktable.domain.engine.table_events import evolve_table
from inktable.infra.store.store import Store
from inktable.protocol.fields import is_id
from inktable.v1.game_log_pb2 import GameCommit, GameState
from inktable.v1.player_pb2 import Actor
from inktable.v1.score_pb2 import GetScoreboardRequest, GetScoreboardResponse, Scoreboard
from inktable_scoring.eligibility import as_rated


class Scoreboards:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def get_scoreboard(self, caller: Actor, request: GetScoreboardRequest) -> GetScoreboardResponse:
        if not is_id(request.game_id):
            raise game_not_found()
        scoreboard = await self._store.results.get(request.game_id) or await self._so_far(request.game_id)
        players = await self._store.players.get_all(seat.player_id for seat in scoreboard.seats)
        response = GetScoreboardResponse(scoreboard=as_rated(scoreboard), players=players)
        if is_api_key(caller):
            response.metadata.update(await self._store.game_metadata.get(request.game_id))
            response.references.update(await self._store.references.of(player.id for player in players))
        return response

    async def _so_far(self, game_id: str) -> Scoreboard:
        """A running game's scoreboard, from its log.

        Points are in the table's events, so the game's own events are used only to tell which game it is.
        """
        state = GameState()
        async for _, data in self._store.games.read(game_id):
            commit = GameCommit.FromString(data)
            state.at_ms = commit.at_ms
            for logged in commit.events:
                if logged.event.HasField("table"):
                    evolve_table(state, logged.event.table)
                else:
                    getattr(state.public, str(logged.event.WhichOneof("kind"))).SetInParent()
        if not state.at_ms:
            raise game_not_found()
        return scoreboard_of(game_id, state)

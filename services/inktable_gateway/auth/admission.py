"""Refuses new games while the server has all the games that it takes."""

import asyncio
import time
from collections.abc import Mapping
from typing import Any

from google.protobuf.message import Message

from inktable.infra.nats.records import Records
from inktable.infra.rpc.handlers import Handler
from inktable.protocol.refusal import Refusal
from inktable.v1.match_pb2 import JoinQueueRequest
from inktable.v1.platform_pb2 import CreateGameRequest
from inktable.v1.player_pb2 import Actor
from inktable.v1.room_pb2 import CreatePracticeRoomRequest, CreateRoomRequest, StartGameRequest
from inktable.v1.tournament_pb2 import CreateTournamentRequest
from inktable_gateway.auth.meters import REFUSALS

STARTS: tuple[type[Message], ...] = (StartGameRequest, CreateGameRequest, CreatePracticeRoomRequest)
LEAD_TO_GAMES: tuple[type[Message], ...] = (CreateRoomRequest, JoinQueueRequest, CreateTournamentRequest)
_COUNT_KEPT_S = 1.0
# Counting takes NATS longer the more games there are, and more gateways ask. So a larger count is kept longer.
_COUNT_KEPT_S_PER_GAME = 1 / 5_000
# The longest wait that the Python SDK sits out before it tries again.
SHORT_RETRY_MS = 5_000


class Admission:
    def __init__(self, most_games: int, active_index: Records) -> None:
        self._most_games, self._active_index = most_games, active_index
        self._games, self._counted_at = 0, float("-inf")
        self._counting = asyncio.Lock()

    def around(self, handlers: Mapping[type[Message], Handler]) -> dict[type[Message], Handler]:
        return {**handlers, **{kind: self._admitted(handlers[kind]) for kind in (*STARTS, *LEAD_TO_GAMES)}}

    def _admitted(self, handler: Handler) -> Handler:
        async def handle(caller: Actor, request: Any) -> Message:
            if await self._live_games() >= self._most_games:
                raise overloaded("max_live_games", "has all the games that it takes")
            response = await handler(caller, request)
            self._games += isinstance(request, STARTS)
            return response

        return handle

    async def _live_games(self) -> int:
        """The number of live games, counted at most once a second.

        While one call counts them, the others use the previous count.
        """
        kept_s = max(_COUNT_KEPT_S, self._games * _COUNT_KEPT_S_PER_GAME)
        if time.monotonic() - self._counted_at > kept_s and not self._counting.locked():
            async with self._counting:
                self._games, self._counted_at = await self._active_index.count(), time.monotonic()
        return self._games


def overloaded(limit: str, state: str, retry_after_ms: int = SHORT_RETRY_MS) -> Refusal:
    REFUSALS.labels(limit).inc()
    return Refusal("OVERLOADED", f"The server {state}. Try again soon.", limit=limit, retry_after_ms=retry_after_ms)

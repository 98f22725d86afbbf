"""Refuses new games while the server is full or behind, so that running ones go on."""

import asyncio
import time
from collections.abc import Callable, Mapping
from typing import Any

from google.protobuf.message import Message
from prometheus_client import Gauge

from inktable.infra.nats.records import Records
from inktable.infra.rpc.handlers import Handler
from inktable.protocol import limits
from inktable.protocol.refusal import Refusal
from inktable.v1.game_pb2 import PlayRequest
from inktable.v1.match_pb2 import JoinQueueRequest
from inktable.v1.platform_pb2 import CreateGameRequest
from inktable.v1.player_pb2 import Actor
from inktable.v1.room_pb2 import CreateRoomRequest, StartGameRequest
from inktable.v1.tournament_pb2 import CreateTournamentRequest
from inktable_gateway.auth.meters import REFUSALS

SHEDDING = Gauge("inktable_shedding", "Whether this gateway refuses new games because it is behind.")

OVERLOAD_CHECK_EVERY_S = 1.0
_FEWEST_MOVES_SAMPLED = 5
_COUNT_KEPT_S = 1.0
_RETRY_AFTER_MS = 5_000
_STARTS = (StartGameRequest, CreateGameRequest)
_LEAD_TO_GAMES = (CreateRoomRequest, JoinQueueRequest, CreateTournamentRequest)


class OverloadDetector:
    """Decides whether the server is behind, which takes several late seconds in a row.

    A stall or a failover is late only once. A backlog is late second after second.
    """

    def __init__(self, late_ms: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._late_s, self._clock = late_ms / 1000 or float("inf"), clock
        self._checked_at = clock()
        self._moves = self._late_moves = self._late_in_a_row = 0

    @property
    def is_behind(self) -> bool:
        return self._late_in_a_row >= limits.LATE_SECONDS_TO_SHED

    def note_move(self, took_s: float) -> None:
        self._moves += 1
        self._late_moves += took_s > self._late_s

    async def check(self) -> None:
        """Closes one second's count.

        The second is late if most of its moves were slow, or if this check itself ran late.
        """
        now = self._clock()
        slow_moves = self._moves >= _FEWEST_MOVES_SAMPLED and self._late_moves * 2 > self._moves
        slow_loop = now - self._checked_at - OVERLOAD_CHECK_EVERY_S > self._late_s
        self._late_in_a_row = self._late_in_a_row + 1 if slow_moves or slow_loop else 0
        self._checked_at, self._moves, self._late_moves = now, 0, 0
        SHEDDING.set(self.is_behind)


class Admission:
    def __init__(self, most_games: int, active_index: Records, overload: OverloadDetector) -> None:
        self._most_games, self._active_index, self._overload = most_games, active_index, overload
        self._games, self._counted_at = 0, float("-inf")
        self._counting = asyncio.Lock()

    def around(self, handlers: Mapping[type[Message], Handler]) -> dict[type[Message], Handler]:
        kinds: tuple[type[Message], ...] = (*_STARTS, *_LEAD_TO_GAMES)
        admitted = {kind: self._admitted(handlers[kind]) for kind in kinds}
        return {**handlers, **admitted, PlayRequest: self._timed(handlers[PlayRequest])}

    def _admitted(self, handler: Handler) -> Handler:
        async def handle(caller: Actor, request: Any) -> Message:
            if self._overload.is_behind:
                raise _overloaded("shed_after_ms", "is too busy for new games")
            if await self._live_games() >= self._most_games:
                raise _overloaded("max_live_games", "has all the games that it takes")
            response = await handler(caller, request)
            self._games += isinstance(request, _STARTS)
            return response

        return handle

    def _timed(self, handler: Handler) -> Handler:
        async def handle(caller: Actor, request: Any) -> Message:
            started = time.monotonic()
            response = await handler(caller, request)
            self._overload.note_move(time.monotonic() - started)
            return response

        return handle

    async def _live_games(self) -> int:
        """The number of live games, counted at most once a second.

        While one call counts them, the others use the previous count.
        """
        if time.monotonic() - self._counted_at > _COUNT_KEPT_S and not self._counting.locked():
            async with self._counting:
                self._games, self._counted_at = len(await self._active_index.keys()), time.monotonic()
        return self._games


def _overloaded(limit: str, state: str) -> Refusal:
    REFUSALS.labels(limit).inc()
    return Refusal("OVERLOADED", f"The server {state}. Try again soon.", limit=limit, retry_after_ms=_RETRY_AFTER_MS)

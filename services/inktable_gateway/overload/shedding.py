"""Refuses newcomers while the gateway is busy or behind, so that running games go on."""

import time
from collections.abc import Mapping
from typing import Any

from google.protobuf.message import Message
from prometheus_client import Gauge

from inktable.infra.rpc.handlers import Handler
from inktable.infra.runtime.logs import RareWarning
from inktable.infra.runtime.tasks import Tasks
from inktable.protocol import limits
from inktable.v1.player_pb2 import Actor, CreateGuestRequest
from inktable_gateway.auth.admission import LEAD_TO_GAMES, SHORT_RETRY_MS, STARTS, overloaded
from inktable_gateway.connections.scheduler import Scheduler
from inktable_gateway.live.feeds import Feeds
from inktable_gateway.live.game_feed import GameFeed
from inktable_gateway.overload.signals import CoreLoad, Lateness
from inktable_gateway.overload.starting_games import StartingGames

SHEDDING = Gauge("inktable_shedding", "Whether this gateway refuses newcomers because it is busy or behind.")

_SAMPLE_EVERY_S = 0.25
# A game is in play if it has changed or had ink within this time.
_IN_PLAY_S = 2.0
# Once the core has been busy for longer than a burst takes, callers are told to wait longer, so that their tries
# add less to its load. Late moves alone may be an outage, which is soon over.
_BURST_S, _LONG_RETRY_MS = 3.0, 10_000


class Shedding:
    def __init__(self, lateness: Lateness, games: Feeds[GameFeed], scheduler: Scheduler, tasks: Tasks) -> None:
        self._games, self._scheduler = games, scheduler
        self._core, self._lateness, self._starting = CoreLoad(), lateness, StartingGames(games)
        self._warn = RareWarning()
        SHEDDING.set_function(lambda: self._is_shedding)
        tasks.every(_SAMPLE_EVERY_S, self._sample_load)
        tasks.every(1.0, self._lateness.sample, aligned=False)

    def around(self, handlers: Mapping[type[Message], Handler]) -> dict[type[Message], Handler]:
        return {
            **handlers,
            **{kind: self._start(handlers[kind]) for kind in STARTS},
            **{kind: self._lead_to_game(handlers[kind]) for kind in LEAD_TO_GAMES},
            CreateGuestRequest: self._new_guest(handlers[CreateGuestRequest]),
        }

    @property
    def _is_shedding(self) -> bool:
        return self._core.is_busy or self._lateness.is_behind

    async def _sample_load(self) -> None:
        since = time.monotonic() - _IN_PLAY_S
        in_play = sum(feed.inked_at > since or feed.changed_at > since for feed in self._games.all())
        self._core.sample(in_play, self._scheduler.stayed_behind())
        self._scheduler.is_busy = self._core.is_busy
        self._starting.sample()
        if self._is_shedding:
            share, is_behind = round(self._core.share, 2), self._lateness.is_behind
            self._warn("refusing newcomers", core_share=share, games_in_play=in_play, moves_are_late=is_behind)

    def _check_not_shedding(self) -> None:
        if self._is_shedding:
            retry_after_ms = _LONG_RETRY_MS if self._core.busy_for_s > _BURST_S else SHORT_RETRY_MS
            raise overloaded("shed_after_ms", "is too busy for new games", retry_after_ms)

    def _check_room_for_game(self) -> None:
        self._check_not_shedding()
        if self._core.share + self._starting.share >= limits.BUSY_SHARE:
            raise overloaded("starting_games", "has just started all the games that it has room for")

    def _new_guest(self, handler: Handler) -> Handler:
        """Starting games do not keep a guest out, who may only want to join a room."""

        async def handle(caller: Actor, request: Any) -> Message:
            self._check_not_shedding()
            return await handler(caller, request)

        return handle

    def _lead_to_game(self, handler: Handler) -> Handler:
        async def handle(caller: Actor, request: Any) -> Message:
            self._check_room_for_game()
            return await handler(caller, request)

        return handle

    def _start(self, handler: Handler) -> Handler:
        async def handle(caller: Actor, request: Any) -> Message:
            self._check_room_for_game()
            with self._starting.starting():
                response = await handler(caller, request)
            self._starting.add(response.room)  # type: ignore[attr-defined]
            return response

        return handle

"""Puts the timer service together."""

import itertools
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from google.protobuf.message import Message

from inktable.eventlog.router import Router
from inktable.infra.nats import subjects
from inktable.infra.nats.bus import Bus
from inktable.infra.runtime.service import Service
from inktable.infra.runtime.settings import Settings
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.store import open_store
from inktable.internal.v1.hosts_pb2 import Sightings
from inktable.internal.v1.rooms_pb2 import RoomCommand
from inktable.v1.game_log_pb2 import GameCommand
from inktable_timer.deadlines import Watchlist
from inktable_timer.presence import Attendance

_ROLL_CALL_EVERY_S = 0.25
# A log's version is announced every second, and once it has been quiet this long, every so many seconds.
_QUIET_AFTER_S, _QUIET_TURNS = 5.0, 5


class Timer:
    def __init__(self, bus: Bus, games: Watchlist, rooms: Watchlist, rules: Router, tasks: Tasks) -> None:
        self._bus = bus
        self._games = games
        self._lists: list[tuple[Watchlist, Callable[..., Message]]] = [(games, GameCommand), (rooms, RoomCommand)]
        self._rules = rules
        self._tasks = tasks
        self._attendance = Attendance(time.monotonic())
        self._called_roll_at = time.monotonic()
        self._turns = itertools.cycle(range(_QUIET_TURNS))
        self._telling: set[str] = set()

    async def announce_versions(self) -> None:
        """By these a gateway notices that it missed a change."""
        lately, turn = time.monotonic() - _QUIET_AFTER_S, next(self._turns)
        for watchlist, _ in self._lists:
            for log_id, watched in list(watchlist.watched.items()):
                if watched.grew_at > lately or hash(log_id) % _QUIET_TURNS == turn:
                    await self._bus.publish(subjects.news(watchlist.kind, log_id, "version"), b"%d" % watched.version)

    def hear(self, subject: str, data: bytes) -> None:
        for place in Sightings.FromString(data).places:
            game = self._games.watched.get(place.id)
            room_id = game.watch.room_id if game and game.watch else place.id
            self._attendance.see(room_id, place.connected_player_ids, place.calling_player_ids, time.monotonic())

    async def call_roll(self) -> None:
        now = time.monotonic()
        # Rules replicas speak four times a second. Silence means that they, NATS or this process stood still.
        if max(self._rules.silence_s, now - self._called_roll_at) > 1.5:
            self._attendance.start_afresh(now)
        self._called_roll_at = now
        for watchlist, command_type in self._lists:
            for log_id, watched in watchlist.watched.items():
                if now < watched.settled_until or not watched.watch or watched.watch.ended or log_id in self._telling:
                    continue
                if not watched.watch.away_player_ids:
                    watched.settled_until = self._attendance.settled_until(watched.watch, watched.present_since)
                if presence := self._attendance.changes(watched.watch, watched.present_since, now):
                    self._telling.add(log_id)
                    telling = self._tasks.spawn(watchlist.send(log_id, command_type(presence=presence)))
                    telling.add_done_callback(lambda _, log_id=log_id: self._telling.discard(log_id))  # type: ignore[misc]

    async def forget_old(self) -> None:
        watches = [watched.watch for watchlist, _ in self._lists for watched in watchlist.watched.values()]
        self._attendance.forget_old({watch.room_id for watch in watches if watch}, time.monotonic())


@asynccontextmanager
async def open_timer(settings: Settings) -> AsyncIterator[Service]:
    async with open_store(settings) as store, Tasks() as tasks:
        rules = await Router.open(store.bus, "game")
        games = Watchlist(store.games, rules, tasks)
        rooms = Watchlist(store.rooms, await Router.open(store.bus, "room"), tasks)
        tournaments = Watchlist(store.tournaments, await Router.open(store.bus, "tournament"), tasks)
        timer = Timer(store.bus, games, rooms, rules, tasks)
        await store.bus.subscribe(subjects.SIGHTINGS, timer.hear)
        for watchlist in (games, rooms, tournaments):
            await watchlist.start()
        tasks.every(1.0, timer.announce_versions)
        tasks.every(_ROLL_CALL_EVERY_S, timer.call_roll)
        tasks.every(60.0, timer.forget_old)

        async def is_ready() -> bool:
            return store.bus.is_connected

        try:
            yield Service(is_ready=is_ready)
        finally:
            for watchlist in (games, rooms, tournaments):
                watchlist.stop()

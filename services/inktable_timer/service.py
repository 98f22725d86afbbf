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
from inktable.internal.v1.hosts_pb2 import PresenceReport
from inktable.internal.v1.rooms_pb2 import RoomCommand
from inktable.v1.game_log_pb2 import GameCommand
from inktable_timer.deadlines import DeadlineTracker
from inktable_timer.presence import PresenceTracker

_CHECK_PRESENCE_EVERY_S = 0.25
# A log's version is announced every second. Once the log has been quiet for 5 s, it is announced only every 5 s, in one
# of five slots that spread the quiet logs out. A gateway's `_TRUSTED_S` must be longer than that interval.
_QUIET_AFTER_S, _QUIET_SLOTS = 5.0, 5


class Timer:
    def __init__(self, bus: Bus, games: DeadlineTracker, rooms: DeadlineTracker, rules: Router, tasks: Tasks) -> None:
        self._bus = bus
        self._games = games
        self._trackers: list[tuple[DeadlineTracker, Callable[..., Message]]] = [
            (games, GameCommand),
            (rooms, RoomCommand),
        ]
        self._rules = rules
        self._tasks = tasks
        self._presence = PresenceTracker(time.monotonic())
        self._presence_checked_at = time.monotonic()
        self._slots = itertools.cycle(range(_QUIET_SLOTS))
        self._sending: set[str] = set()

    async def announce_versions(self) -> None:
        """Publishes live games' and rooms' versions.

        Notifications can be lost, and a gateway that hears of a version above its own reloads.
        """
        lately, slot = time.monotonic() - _QUIET_AFTER_S, next(self._slots)
        for tracker, _ in self._trackers:
            for log_id, tracked in list(tracker.tracked.items()):
                if tracked.grew_at > lately or hash(log_id) % _QUIET_SLOTS == slot:
                    await self._bus.publish(
                        subjects.notifications(tracker.kind, log_id, "version"), b"%d" % tracked.version
                    )

    def on_presence_report(self, subject: str, data: bytes) -> None:
        for place in PresenceReport.FromString(data).places:
            game = self._games.tracked.get(place.id)
            room_id = game.summary.room_id if game and game.summary else place.id
            self._presence.see(room_id, place.connected_player_ids, place.calling_player_ids, time.monotonic())

    async def check_presence(self) -> None:
        now = time.monotonic()
        # Rules replicas announce themselves four times a second. Silence means that they, NATS or this process stood
        # still.
        if max(self._rules.silence_s, now - self._presence_checked_at) > 1.5:
            self._presence.start_afresh(now)
        self._presence_checked_at = now
        for tracker, command_type in self._trackers:
            for log_id, tracked in tracker.tracked.items():
                if (
                    now < tracked.unchanged_until
                    or not tracked.summary
                    or tracked.summary.ended
                    or log_id in self._sending
                ):
                    continue
                if not tracked.summary.away_player_ids:
                    tracked.unchanged_until = self._presence.unchanged_until(tracked.summary, tracked.present_since)
                if presence := self._presence.changes(tracked.summary, tracked.present_since, now):
                    self._sending.add(log_id)
                    sending = self._tasks.spawn(tracker.send(log_id, command_type(presence=presence)))
                    sending.add_done_callback(lambda _, log_id=log_id: self._sending.discard(log_id))  # type: ignore[misc]

    async def forget_old(self) -> None:
        summaries = [tracked.summary for tracker, _ in self._trackers for tracked in tracker.tracked.values()]
        self._presence.forget_old({summary.room_id for summary in summaries if summary}, time.monotonic())


@asynccontextmanager
async def open_timer(settings: Settings) -> AsyncIterator[Service]:
    async with open_store(settings) as store, Tasks() as tasks:
        rules, lobby = await Router.open(store.bus, "game"), await Router.open(store.bus, "room")
        games = DeadlineTracker(store.games, rules, tasks, lobby)
        rooms = DeadlineTracker(store.rooms, lobby, tasks)
        tournaments = DeadlineTracker(store.tournaments, await Router.open(store.bus, "tournament"), tasks)
        timer = Timer(store.bus, games, rooms, rules, tasks)
        await store.bus.subscribe(subjects.PRESENCE_REPORTS, timer.on_presence_report)
        for tracker in (games, rooms, tournaments):
            await tracker.start()
        tasks.every(1.0, timer.announce_versions)
        tasks.every(_CHECK_PRESENCE_EVERY_S, timer.check_presence)
        tasks.every(60.0, timer.forget_old)

        async def is_ready() -> bool:
            return store.bus.is_healthy

        try:
            yield Service(is_ready=is_ready, is_storage_full=store.quota.is_full)
        finally:
            for tracker in (games, rooms, tournaments):
                tracker.stop()

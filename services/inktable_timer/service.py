"""Puts the timer service together."""

import itertools
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from cachetools import TTLCache
from prometheus_client import Gauge

from inktable.eventlog.router import Router
from inktable.infra.nats import subjects
from inktable.infra.nats.bus import Bus
from inktable.infra.nats.following import FOLLOWER
from inktable.infra.runtime.service import Service
from inktable.infra.runtime.settings import Settings
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.logs import SHARDS
from inktable.infra.store.store import open_store
from inktable.internal.v1.timers_pb2 import TimerAnnouncement, UpcomingDeadlines
from inktable.protocol.refusal import Refusal
from inktable_timer.deadlines import UPCOMING_S, DeadlineTracker
from inktable_timer.reports import ReportListener
from inktable_timer.shares import ANNOUNCE_EVERY_S, Shares

LIVE = Gauge("inktable_live", "Games, rooms and tournaments that have not ended.", ["kind"])
OVERDUE = Gauge("inktable_deadlines_overdue", "Deadlines that passed over a second ago, and are not applied.", ["kind"])
HELD = Gauge("inktable_timer_shards", "Shards of the logs that this timer replica holds and has loaded.")

# A log's version is announced every second. Once the log has been quiet for 5 s, it is announced only every 5 s. A
# gateway's `_TRUSTED_S` must be longer than that interval. Each log has a tick of its own, which spreads the work out.
_TICKS_PER_S, _QUIET_S = 4, 5
_TICKS = _TICKS_PER_S * _QUIET_S


class Timer:
    def __init__(
        self, bus: Bus, games: DeadlineTracker, rooms: DeadlineTracker, tournaments: DeadlineTracker, tasks: Tasks
    ) -> None:
        self._bus = bus
        self._trackers, self._attended = (games, rooms, tournaments), (games, rooms)
        self._reports = ReportListener(bus, games, rooms.router, tasks)
        games.on_attendance = rooms.on_attendance = self._reports.attend
        self._shares = Shares()
        self._held = 0
        # The other replicas' upcoming deadlines by subject. They are parsed only if their replica goes.
        self._upcoming: TTLCache[str, bytes] = TTLCache(SHARDS * len(self._trackers), UPCOMING_S)
        self._ticks = itertools.cycle(range(_TICKS))

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Takes a share of the work for the length of the block, and then tells the others to take it over."""
        await self._reports.start()
        self._announce(if_unheard=self._shares.start_alone)
        await self._bus.subscribe(subjects.announcements("timer"), self._on_announcement)
        await self._bus.subscribe(subjects.upcoming_deadlines("*", "*"), self._upcoming.__setitem__)
        with suppress(Refusal):
            await self._bus.flush()  # NATS says before this returns if nobody has heard the announcement.
        try:
            async with Tasks() as tasks:
                tasks.every(ANNOUNCE_EVERY_S, self._keep_share)
                tasks.every(1 / _TICKS_PER_S, self._tick)
                tasks.every(60.0, self._reports.forget_old)
                yield
        finally:
            self._share_upcoming()
            self._announce(leaving=True)
            for tracker in self._trackers:
                tracker.hold(0)

    @property
    def _loaded(self) -> int:
        games, rooms, tournaments = self._trackers
        return games.loaded & rooms.loaded & tournaments.loaded

    def _on_announcement(self, subject: str, data: bytes) -> None:
        self._shares.hear(TimerAnnouncement.FromString(data))

    async def _keep_share(self) -> None:
        self._announce(leaving=any(part.endswith(FOLLOWER) for part in self._bus.health.problems))
        if not self._shares.is_settled(self._loaded):
            self._reports.miss_calls()
        if (wanted := self._shares.wanted(self._held)) == self._held:
            return
        await self._reports.hold(wanted)
        self._held = wanted
        for tracker in self._trackers:
            tracker.hold(wanted)
        for subject, data in list(self._upcoming.items()):
            _, replica_id, kind = subject.split(".")
            for tracker in self._trackers:
                if tracker.kind == kind and replica_id not in (self._shares.replica_id, *self._shares.peers):
                    tracker.expect(UpcomingDeadlines.FromString(data))

    def _announce(self, *, leaving: bool = False, if_unheard: Callable[[], None] | None = None) -> None:
        announcement = self._shares.announcement(self._held, self._loaded, self._counts(), leaving=leaving)
        self._bus.post(subjects.announcements("timer"), announcement.SerializeToString(), if_unheard=if_unheard)

    def _counts(self) -> list[TimerAnnouncement.Count]:
        return [
            TimerAnnouncement.Count(kind=tracker.kind, live=len(tracker.tracked), overdue=tracker.count_overdue())
            for tracker in self._trackers
        ]

    async def _tick(self) -> None:
        tick = next(self._ticks)
        self._repeat_what_may_be_lost(tick)
        self._reports.check()
        if tick % _TICKS_PER_S == 0:
            self._share_upcoming()
            self._set_metrics()

    def _repeat_what_may_be_lost(self, tick: int) -> None:
        """Publishes live games' and rooms' versions, and hands on their attendances again.

        A gateway that hears of a version above its own reloads. An attendance in which someone is away is repeated
        every second, so that a replica that has just taken over its room can let them back.
        """
        lately, post = time.monotonic() - _QUIET_S, self._bus.post
        for tracker in self._attended:
            for log_id, tracked in tracker.tracked.items():
                if (hash(log_id) - tick) % _TICKS_PER_S or tracked.attendance is None:
                    continue
                is_own_tick = hash(log_id) % _TICKS == tick
                if is_own_tick or tracked.grew_at > lately:
                    post(subjects.notifications(tracker.kind, log_id, "version"), b"%d" % tracked.version)
                if is_own_tick or tracked.has_away:
                    self._reports.attend(log_id, tracked)

    def _share_upcoming(self) -> None:
        for tracker in self._trackers if self._shares.peers else ():
            subject = subjects.upcoming_deadlines(self._shares.replica_id, tracker.kind)
            self._bus.post(subject, tracker.upcoming().SerializeToString())

    def _set_metrics(self) -> None:
        """Every replica gives the whole deployment's counts."""
        counts = [*self._counts(), *(count for peer in self._shares.peers.values() for count in peer.counts)]
        for tracker in self._trackers:
            LIVE.labels(tracker.kind).set(sum(count.live for count in counts if count.kind == tracker.kind))
            OVERDUE.labels(tracker.kind).set(sum(count.overdue for count in counts if count.kind == tracker.kind))
        HELD.set(self._loaded.bit_count())


@asynccontextmanager
async def open_timer(settings: Settings) -> AsyncIterator[Service]:
    async with open_store(settings) as store, Tasks() as tasks:
        lobby = await Router.open(store.bus, "room")
        games = DeadlineTracker(store.games, await Router.open(store.bus, "game"), tasks, lobby)
        rooms = DeadlineTracker(store.rooms, lobby, tasks)
        tournaments = DeadlineTracker(store.tournaments, await Router.open(store.bus, "tournament"), tasks)

        async def is_ready() -> bool:
            return store.bus.is_healthy

        async with Timer(store.bus, games, rooms, tournaments, tasks).running():
            yield Service(is_ready=is_ready, is_storage_full=store.quota.is_full)

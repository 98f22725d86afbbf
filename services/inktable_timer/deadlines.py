"""Tracks the live logs of one kind in this replica's shards, and has each deadline applied when it comes."""

import asyncio
import heapq
import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from prometheus_client import Histogram

from inktable.eventlog.router import Router
from inktable.eventlog.timer_summary import TimerSummary
from inktable.infra.rpc.faults import as_refusal
from inktable.infra.runtime.clock import now_ms
from inktable.infra.runtime.logs import RareWarning
from inktable.infra.runtime.tasks import Tasks, retrying
from inktable.infra.store.logs import Logs, shard_of
from inktable.internal.v1.hosts_pb2 import CommandReply, LogEntry
from inktable.internal.v1.timers_pb2 import UpcomingDeadlines
from inktable.protocol.refusal import Refusal
from inktable_timer.follower import ShardFollower
from inktable_timer.presence import attendance_in

LATENESS = Histogram("inktable_deadline_lateness_seconds", "From a deadline until it was applied.", ["kind"])

_OVERDUE_AFTER_MS = 1_000
# Loading shards takes only some of the requests, so that a deadline never waits behind it.
_REQUESTS_AT_ONCE, _LOADS_AT_ONCE = 128, 64
_MISSING = ("_NOT_FOUND", "_EXPIRED")
_FIRST_RETRY_S = 0.02
_SLOWEST_RETRY_S = 1.0
# A replica that takes over has this long to load its new shards before it could miss a deadline.
UPCOMING_S = 10
# This many fit in one NATS message.
_MOST_UPCOMING = 20_000


@dataclass(slots=True)
class TrackedLog:
    """A log's timer summary is kept in plain fields, since a parsed one would keep its whole entry in memory."""

    version: int = 0
    deadline_ms: int = 0
    ended: bool = False
    room_id: str = ""
    # See `attendance_in`. None until a log entry or the command processor has given a timer summary.
    attendance: bytes | None = None
    has_away: bool = False
    # When the log last grew, on the monotonic clock.
    grew_at: float = 0.0
    alarm: asyncio.TimerHandle | None = None

    @property
    def is_due(self) -> bool:
        return self.ended or (self.deadline_ms <= now_ms() if self.deadline_ms else self.attendance is None)


class DeadlineTracker:
    def __init__(self, logs: Logs, router: Router, tasks: Tasks, rooms: Router | None = None) -> None:
        """`rooms` is for a tracker of games, which has a game's room look into a log that has gone missing."""
        self.kind = logs.kind
        self.router = router
        self.tracked: dict[str, TrackedLog] = {}
        # The held shards whose live logs have all been asked about.
        self.loaded = 0
        # Called when a log's attendance has changed.
        self.on_attendance: Callable[[str, TrackedLog], None] = lambda log_id, tracked: None
        self._logs, self._rooms, self._tasks = logs, rooms, tasks
        self._held = 0
        self._follower = ShardFollower(logs, self._read)
        self._holding: asyncio.Task[None] | None = None
        # The logs whose deadlines are being asked for.
        self._applying: dict[str, TrackedLog] = {}
        self._warn = RareWarning()
        self._request_slots = asyncio.Semaphore(_REQUESTS_AT_ONCE)

    def hold(self, shards: int) -> None:
        """Tracks the logs of these shards from now on, and no others."""
        if self._holding is not None:
            self._holding.cancel()
        if self._held & ~shards:
            for log_id in [log_id for log_id in self.tracked if not shards >> shard_of(log_id) & 1]:
                self._drop(log_id)
        self._held, self.loaded = shards, self.loaded & shards
        self._follower.keep_only(shards)
        self._holding = self._tasks.spawn(self._follow_and_load(shards)) if shards else None

    def upcoming(self) -> UpcomingDeadlines:
        until_ms = now_ms() + UPCOMING_S * 1000
        soon = [(log.deadline_ms, log_id) for log_id, log in self.tracked.items() if 0 < log.deadline_ms < until_ms]
        if len(soon) > _MOST_UPCOMING:
            soon = heapq.nsmallest(_MOST_UPCOMING, soon)
        return UpcomingDeadlines(log_ids=[log_id for _, log_id in soon], deadlines_ms=[at_ms for at_ms, _ in soon])

    def expect(self, upcoming: UpcomingDeadlines) -> None:
        """Takes over another replica's deadlines in the held shards, so that they need not wait for the loading."""
        for log_id, deadline_ms in zip(upcoming.log_ids, upcoming.deadlines_ms, strict=True):
            if log_id not in self.tracked and (self._held & ~self.loaded) >> shard_of(log_id) & 1:
                tracked = self.tracked[log_id] = TrackedLog(deadline_ms=deadline_ms)
                self._arm(log_id, tracked)

    def count_overdue(self) -> int:
        before_ms = now_ms() - _OVERDUE_AFTER_MS
        return sum(0 < tracked.deadline_ms < before_ms for tracked in self._applying.values())

    async def _follow_and_load(self, shards: int) -> None:
        """Follows the shards, and then reads the active index for those that are new.

        In that order no live log is missed, and no finished one is read.
        """
        async with Tasks() as following:
            await self._follower.start(shards, following)
            if new := shards & ~self.loaded:
                await retrying(partial(self._load, new), tries=math.inf)
            self.loaded = shards
            await asyncio.Future()

    async def _load(self, shards: int) -> None:
        async def load_from(log_ids: Iterator[str]) -> None:
            for log_id in log_ids:
                tracked = self.tracked.setdefault(log_id, TrackedLog())
                if tracked.attendance is None and log_id not in self._applying:
                    tracked.deadline_ms, self._applying[log_id] = 0, tracked
                    try:
                        await self._apply_once(log_id, tracked)
                    finally:
                        self._stop_applying(log_id, tracked)

        live = (log_id for log_id in await self._logs.active_index.keys() if shards >> shard_of(log_id) & 1)
        await asyncio.gather(*(load_from(live) for _ in range(_LOADS_AT_ONCE)))

    def _read(self, log_id: str, entry: LogEntry) -> None:
        tracked = self.tracked.get(log_id) or self.tracked.setdefault(log_id, TrackedLog())
        if entry.HasField("watch"):
            self._learn(log_id, tracked, entry.version, entry.watch)
        elif tracked.attendance is None:
            self._arm(log_id, tracked)
        elif (version := entry.version) > tracked.version:
            tracked.version, tracked.grew_at = version, time.monotonic()

    def _learn(self, log_id: str, tracked: TrackedLog, version: int, summary: TimerSummary) -> None:
        if version < tracked.version:
            return
        tracked.version, tracked.grew_at, tracked.deadline_ms = version, time.monotonic(), summary.deadline_ms
        if (attendance := attendance_in(summary)) != tracked.attendance:
            tracked.attendance, tracked.room_id, tracked.ended = attendance, summary.room_id, summary.ended
            tracked.has_away = bool(summary.away_player_ids)
            self.on_attendance(log_id, tracked)
        self._arm(log_id, tracked)

    def _arm(self, log_id: str, tracked: TrackedLog) -> None:
        if tracked.alarm is not None:
            tracked.alarm.cancel()
            tracked.alarm = None
        if log_id in self._applying:
            return
        if tracked.is_due:
            self._applying[log_id] = tracked
            self._tasks.spawn(self._apply_deadlines(log_id, tracked))
        elif tracked.deadline_ms:
            wait_s = (tracked.deadline_ms - now_ms()) / 1000
            tracked.alarm = asyncio.get_running_loop().call_later(wait_s, self._arm, log_id, tracked)

    def _drop(self, log_id: str) -> None:
        self._applying.pop(log_id, None)
        if (alarm := self.tracked.pop(log_id).alarm) is not None:
            alarm.cancel()

    def _stop_applying(self, log_id: str, tracked: TrackedLog) -> None:
        if self.tracked.get(log_id) is tracked:
            del self._applying[log_id]
            self._arm(log_id, tracked)

    async def _apply_deadlines(self, log_id: str, tracked: TrackedLog) -> None:
        """Asks the command processor to apply the log's deadlines, and retries.

        It stops once the log shows a later deadline, has ended and has no work left, or is another replica's.
        """
        retry_s = _FIRST_RETRY_S
        while self.tracked.get(log_id) is tracked and tracked.is_due:
            if not await self._apply_once(log_id, tracked):
                await asyncio.sleep(retry_s)
                retry_s = min(retry_s * 2, _SLOWEST_RETRY_S)
        self._stop_applying(log_id, tracked)

    async def _apply_once(self, log_id: str, tracked: TrackedLog) -> bool:
        """Returns whether that got anywhere."""
        version, deadline_ms = tracked.version, tracked.deadline_ms
        try:
            async with self._request_slots:
                reply = await self._ask(log_id, tracked)
        except Exception as error:
            self._warn("deadlines not applied", kind=self.kind, id=log_id, reason=as_refusal(error).reason)
            return False
        if self.tracked.get(log_id) is not tracked or (reply is None and tracked.version != version):
            return True
        if reply is None:
            self._drop(log_id)
            return True
        next_ms = reply.watch.deadline_ms
        self._learn(log_id, tracked, reply.version, reply.watch)
        if reply.watch.ended and not next_ms:
            self._drop(log_id)
        elif deadline_ms and next_ms != deadline_ms:
            LATENESS.labels(self.kind).observe((now_ms() - deadline_ms) / 1000)
        return next_ms != deadline_ms

    async def _ask(self, log_id: str, tracked: TrackedLog) -> CommandReply | None:
        """Asks for the deadlines once. Returns None if there is no such log.

        It has expired, or has been lost, or entered the active index before its first commit, which `_read` will bring.
        """
        try:
            return await self.router.apply_deadlines(log_id)
        except Refusal as refusal:
            if not refusal.reason.endswith(_MISSING):
                raise
        if self._rooms is not None and tracked.room_id:
            try:
                await self._rooms.apply_deadlines(tracked.room_id)
            except Refusal as refusal:
                if not refusal.reason.endswith(_MISSING):
                    raise
        return None

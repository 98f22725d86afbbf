"""Tracks every live log of one kind, and asks its command processor to apply each deadline when it comes."""

import asyncio
import time
from dataclasses import dataclass, field

from google.protobuf.message import Message
from prometheus_client import Gauge, Histogram

from inktable.eventlog.router import Router
from inktable.eventlog.timer_summary import TimerSummary
from inktable.infra.rpc.faults import as_refusal
from inktable.infra.runtime.clock import now_ms
from inktable.infra.runtime.logs import RareWarning
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.logs import Logs
from inktable.internal.v1.hosts_pb2 import CommandReply, LogEntry
from inktable.protocol.refusal import Refusal

LIVE = Gauge("inktable_live", "Games, rooms and tournaments that have not ended.", ["kind"])
LATENESS = Histogram("inktable_deadline_lateness_seconds", "From a deadline until it was applied.", ["kind"])
OVERDUE = Gauge("inktable_deadlines_overdue", "Deadlines that passed over a second ago, and are not applied.", ["kind"])

_OVERDUE_AFTER_MS = 1_000
_REQUESTS_AT_ONCE = 64
_MISSING = ("_NOT_FOUND", "_EXPIRED")
_FIRST_RETRY_S = 0.02
_SLOWEST_RETRY_S = 1.0


@dataclass
class TrackedLog:
    version: int = 0
    # None until a log entry or the command processor has given one.
    summary: TimerSummary | None = None
    # When each player who is present became so, on the monotonic clock.
    present_since: dict[str, float] = field(default_factory=dict)
    # On the monotonic clock: when the log last grew, and until when checking its players' presence would find no
    # change.
    grew_at: float = 0.0
    unchanged_until: float = 0.0
    alarm: asyncio.TimerHandle | None = None
    is_applying: bool = False

    @property
    def is_due(self) -> bool:
        return self.summary is None or self.summary.ended or 0 < self.summary.deadline_ms <= now_ms()


class DeadlineTracker:
    def __init__(self, logs: Logs, router: Router, tasks: Tasks, rooms: Router | None = None) -> None:
        """`rooms` is for a tracker of games, which has a game's room look into a log that has gone missing."""
        self.kind = logs.kind
        self.tracked: dict[str, TrackedLog] = {}
        self._logs = logs
        self._router, self._rooms = router, rooms
        self._warn = RareWarning()
        self._tasks = tasks
        self._request_slots = asyncio.Semaphore(_REQUESTS_AT_ONCE)
        LIVE.labels(self.kind).set_function(lambda: len(self.tracked))
        OVERDUE.labels(self.kind).set_function(self._count_overdue)

    async def start(self) -> None:
        """Follows the logs from now on, and then reads the active index.

        In that order no live log is missed, and no finished one is read.
        """
        for stream in self._logs.streams:
            self._tasks.spawn(self._logs.follow(stream, await stream.last_position(), self._read))
        for log_id in await self._logs.active_index.keys():
            self._arm(log_id, self.tracked.setdefault(log_id, TrackedLog()))

    def stop(self) -> None:
        for tracked in self.tracked.values():
            if tracked.alarm is not None:
                tracked.alarm.cancel()
        self.tracked.clear()

    async def send(self, log_id: str, command: Message) -> None:
        reply = await self._router.send(log_id, command)
        if (tracked := self.tracked.get(log_id)) is not None:
            self._learn(log_id, tracked, reply.version, reply.watch)

    def _count_overdue(self) -> int:
        # Metrics are read in another thread, so this works on a copy.
        summaries, before_ms = (
            [tracked.summary for tracked in list(self.tracked.values())],
            now_ms() - _OVERDUE_AFTER_MS,
        )
        return sum(0 < summary.deadline_ms < before_ms for summary in summaries if summary is not None)

    def _read(self, log_id: str, entry: LogEntry) -> None:
        tracked = self.tracked.setdefault(log_id, TrackedLog())
        self._learn(log_id, tracked, entry.version, entry.watch if entry.HasField("watch") else tracked.summary)

    def _learn(self, log_id: str, tracked: TrackedLog, version: int, summary: TimerSummary | None) -> None:
        if summary is not None and version >= tracked.version:
            tracked.version, tracked.grew_at = version, time.monotonic()
            if summary is tracked.summary:
                return
            tracked.summary, tracked.unchanged_until, now = summary, 0, tracked.grew_at
            tracked.present_since = {
                player: tracked.present_since.get(player, now) for player in summary.present_player_ids
            }
        self._arm(log_id, tracked)

    def _arm(self, log_id: str, tracked: TrackedLog) -> None:
        if tracked.alarm is not None:
            tracked.alarm.cancel()
        if tracked.is_applying:
            return
        if tracked.is_due:
            tracked.is_applying = True
            self._tasks.spawn(self._apply_deadlines(log_id, tracked))
        elif tracked.summary is not None and tracked.summary.deadline_ms:
            wait_s = (tracked.summary.deadline_ms - now_ms()) / 1000
            tracked.alarm = asyncio.get_running_loop().call_later(wait_s, self._arm, log_id, tracked)

    async def _apply_deadlines(self, log_id: str, tracked: TrackedLog) -> None:
        """Asks the command processor to apply the log's deadlines, and retries.

        It stops once the log shows a later deadline, or has ended and has no work left.
        """
        retry_s = _FIRST_RETRY_S
        while tracked.is_due:
            version, deadline_ms = tracked.version, tracked.summary.deadline_ms if tracked.summary else 0
            try:
                async with self._request_slots:
                    reply = await self._ask(log_id, tracked)
            except Exception as error:
                self._warn("deadlines not applied", kind=self.kind, id=log_id, reason=as_refusal(error).reason)
            else:
                if reply is None and tracked.version != version:
                    continue
                if reply is None or (reply.watch.ended and not reply.watch.deadline_ms):
                    self.tracked.pop(log_id, None)
                    return
                self._learn(log_id, tracked, reply.version, reply.watch)
                if reply.watch.deadline_ms != deadline_ms:
                    if deadline_ms:
                        LATENESS.labels(self.kind).observe((now_ms() - deadline_ms) / 1000)
                    continue
            await asyncio.sleep(retry_s)
            retry_s = min(retry_s * 2, _SLOWEST_RETRY_S)
        tracked.is_applying = False
        self._arm(log_id, tracked)

    async def _ask(self, log_id: str, tracked: TrackedLog) -> CommandReply | None:
        """Asks for the deadlines once. Returns None if there is no such log.

        It has expired, or has been lost, or entered the active index before its first commit, which `_read` will bring.
        """
        try:
            return await self._router.apply_deadlines(log_id)
        except Refusal as refusal:
            if not refusal.reason.endswith(_MISSING):
                raise
        if self._rooms is not None and tracked.summary is not None:
            try:
                await self._rooms.apply_deadlines(tracked.summary.room_id)
            except Refusal as refusal:
                if not refusal.reason.endswith(_MISSING):
                    raise
        return None

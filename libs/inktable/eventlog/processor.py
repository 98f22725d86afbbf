"""Decides commands and appends their commits to the logs of one kind: games, rooms or tournaments.

Any replica may process any log at any time. There are no locks: each append names the position that it expects to
follow, and fails if the log has moved on.
"""

import asyncio
import time
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections import deque
from collections.abc import AsyncGenerator, Iterable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any, Generic

from prometheus_client import Counter

from inktable.domain.engine.machine import SERVER, C, K, Machine, S, version_made_by
from inktable.eventlog.timer_summary import TimerSummary
from inktable.infra.nats.stream import Conflict
from inktable.infra.redis.state_cache import StateCache
from inktable.infra.runtime.clock import now_ms
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.logs import Logs
from inktable.internal.v1.hosts_pb2 import LogEntry
from inktable.protocol import limits
from inktable.protocol.fields import is_id
from inktable.protocol.refusal import Refusal, unavailable
from inktable.v1.player_pb2 import Actor

COMMITS = Counter("inktable_commits", "Commits appended.", ["kind"])
CONFLICTS = Counter("inktable_append_conflicts", "Appends that found the log longer than expected.", ["kind"])

# A stream takes one append per fsync, so the commands that are waiting on a log share one message, up to this many.
_COMMANDS_PER_APPEND = 32
# A commit larger than this is appended alone. The limit leaves room for the change notification, which carries the
# state as well and must also fit in one NATS message.
_BYTES_PER_APPEND = 256 * 1024
_TRIES = 8
_KEPT_IDLE_S = 60.0
# States are written behind to Redis this often, so no command waits for Redis. A replica that takes over a log reads
# the newer commits from the log itself.
_CACHE_EVERY_S = 1.0


@dataclass
class _Job(Generic[S, K, C]):
    actor: Actor
    request_id: str
    # None for a job that only brings the state up to date and applies overdue deadlines.
    command: K | None
    arrived_ms: int
    done: "asyncio.Future[tuple[S, C | int | None]]"


@dataclass
class _Slot(Generic[S, K, C]):
    """One log's state and waiting commands. `state` is replaced, never mutated, so callers may keep it."""

    state: S
    position: int = 0
    # Timer summary of `state`, computed lazily.
    summary: TimerSummary | None = None
    # Whether the log may have commits that `state` lacks.
    stale: bool = True
    busy: bool = False
    used_at: float = 0.0
    queue: deque[_Job[S, K, C]] = field(default_factory=deque)


class CommandProcessor(ABC, Generic[S, K, C]):
    def __init__(self, machine: Machine[S, K, C], logs: Logs, cache: StateCache, tasks: Tasks) -> None:
        self.machine = machine
        self.logs = logs
        self._cache = cache
        self._tasks = tasks
        self._commits = COMMITS.labels(logs.kind)
        self._slots: dict[str, _Slot[S, K, C]] = {}
        tasks.every(_CACHE_EVERY_S, cache.write)
        tasks.every(_KEPT_IDLE_S / 2, self._forget_idle)

    @abstractmethod
    def not_found(self) -> Refusal: ...

    @abstractmethod
    def timer_summary(self, state: S) -> TimerSummary: ...

    @abstractmethod
    async def publish(self, log_id: str, state: S, commits: Sequence[C]) -> None:
        """Notifies the gateways of a state. `commits` led up to it, and is empty when it is only being sent again."""

    @abstractmethod
    async def finish(self, log_id: str, state: S) -> S:
        """Does the work that the state still calls for outside this log, such as its outbox. Must be idempotent."""

    def answer(self, state: S, commit: C) -> bytes:
        """Returns the encoded reply for the player whose command made this commit."""
        return b""

    async def show(self, log_id: str, state: S, actor: Actor) -> bytes:
        """Returns the encoded reply for a gateway that reads the state on this actor's behalf."""
        return b""

    async def context(self, state: S, command: K | None) -> Any:
        """Returns what the machine needs besides the state to decide this command, such as a game's deck."""
        return None

    async def timing(self, state: S, arrived_ms: int) -> tuple[int, int]:
        """Returns the time at which to decide a command, and the time lost to outages since the last commit."""
        return arrived_ms, 0

    def last_known(self, log_id: str) -> S | None:
        """Returns the state that this replica holds in memory, without checking it against the log."""
        return slot.state if (slot := self._slots.get(log_id)) else None

    async def load(self, log_id: str) -> S:
        """Returns the current state, checked against the log, with overdue deadlines applied."""
        state, _ = await self.submit(log_id, SERVER, "", None)
        return state

    async def submit(self, log_id: str, actor: Actor, request_id: str, command: K | None) -> tuple[S, C | None]:
        """Queues a command, and returns the state and its commit once that is in the log.

        A repeated request returns the commit that it made the first time.
        """
        if not is_id(log_id):
            raise self.not_found()
        slot = self._slots.get(log_id) or self._slots.setdefault(log_id, _Slot(self.machine.state_type()))
        if len(slot.queue) >= limits.QUEUED_COMMANDS_PER_LOG:
            raise Refusal("UNAVAILABLE", f"This {self.logs.kind} is too busy. Send the same request again.")
        job: _Job[S, K, C] = _Job(actor, request_id, command, now_ms(), asyncio.get_running_loop().create_future())
        slot.queue.append(job)
        if not slot.busy:
            # The work has a task of its own, so that a caller who gives up cannot interrupt an append.
            slot.busy = True
            self._tasks.spawn(self._drain_queue(log_id, slot))
        state, outcome = await job.done
        if not isinstance(outcome, int):
            return state, outcome
        async with aclosing(self.commits(log_id, after_version=outcome - 1)) as commits:
            first = await anext(commits)
        if first.command != command:
            raise Refusal("REQUEST_ID_REUSED", "You already used this request_id for something else.")
        await self.publish(log_id, state, [])
        return state, first

    async def commits(self, log_id: str, after_version: int = 0) -> AsyncGenerator[C]:
        async with aclosing(self.logs.read(log_id, after_version)) as stored:
            async for _, data in stored:
                yield self._parse(data)

    async def _drain_queue(self, log_id: str, slot: _Slot[S, K, C]) -> None:
        while slot.queue:
            jobs = [slot.queue.popleft() for _ in range(min(len(slot.queue), _COMMANDS_PER_APPEND))]
            outcomes: Sequence[C | int | Exception | None]
            try:
                outcomes = await self._commit(log_id, slot, jobs)
            except Exception as error:
                slot.stale = True
                outcomes = [error] * len(jobs)
            for job, outcome in zip(jobs, outcomes, strict=True):
                if job.done.cancelled():
                    continue
                if isinstance(outcome, Exception):
                    job.done.set_exception(outcome)
                else:
                    job.done.set_result((slot.state, outcome))
        slot.busy, slot.used_at = False, time.monotonic()
        if not slot.state.version:
            del self._slots[log_id]

    async def _commit(
        self, log_id: str, slot: _Slot[S, K, C], jobs: Sequence[_Job[S, K, C]]
    ) -> Sequence[C | int | Exception | None]:
        """Decides a batch of jobs and appends their commits. After a conflict it reads the tail and decides again."""
        confirmed = False
        for _ in range(_TRIES):
            if slot.stale:
                await self._read_tail(log_id, slot)
                confirmed = True
            state, commits, outcomes = await self._decide(slot.state, jobs)
            if not commits:
                # With no append, nothing has checked that the state was current, so read the log's tail.
                if confirmed or not await self._read_tail(log_id, slot):
                    return outcomes
                confirmed = True
                continue
            try:
                await self._append(log_id, slot, state, commits)
            except Conflict:
                CONFLICTS.labels(self.logs.kind).inc()
                slot.stale = True
                continue
            return outcomes
        raise unavailable("The log")

    async def _append(self, log_id: str, slot: _Slot[S, K, C], final: S, commits: Sequence[C]) -> None:
        """Appends the commits, in as many messages as their size needs, and publishes each change.

        A failure part way is as safe as a lost reply: a retry finds the commits that were stored.
        """
        encoded = [commit.SerializeToString() for commit in commits]
        while commits:
            count = max(1, bisect_right(list(accumulate(map(len, encoded))), _BYTES_PER_APPEND))
            state = final if count == len(commits) else self._state_after(slot.state, commits[:count])
            entry = LogEntry(version=state.version, commits=encoded[:count])
            if (summary := self.timer_summary(state)) != (slot.summary or self.timer_summary(slot.state)):
                entry.watch.CopyFrom(summary)
            position = await self.logs.append(log_id, entry, slot.position)
            self._commits.inc(count)
            self._set_state(log_id, slot, state, position)
            slot.summary = summary
            await self.publish(log_id, state, commits[:count])
            commits, encoded = commits[count:], encoded[count:]

    def _state_after(self, before: S, commits: Iterable[C]) -> S:
        state = self.machine.state_type()
        state.CopyFrom(before)
        for commit in commits:
            self.machine.apply(state, commit)
        return state

    async def _decide(
        self, state: S, jobs: Sequence[_Job[S, K, C]]
    ) -> tuple[S, list[C], list[C | int | Exception | None]]:
        """Decides the jobs in order, and returns the new state, the commits to append, and each job's outcome.

        An outcome is the job's commit, the version that a repeated request made before, an exception, or None if there
        was nothing to commit.
        """
        commits: list[C] = []
        outcomes: list[C | int | Exception | None] = []
        for job in jobs:
            try:
                context = await self.context(state, job.command)
            except Exception as error:
                if isinstance(error, Refusal) and error.reason == "UNAVAILABLE":
                    raise  # The store is not answering, and each further job would wait for it in turn.
                outcomes.append(version_made_by(state, job.actor, job.request_id) or error)
                continue
            at_ms, lost_ms = await self.timing(state, job.arrived_ms)
            state, overdue = self.machine.catch_up(state, at_ms, lost_ms, context)
            commits += overdue
            if job.command is None:
                outcomes.append(None if state.version else self.not_found())
            elif (version := version_made_by(state, job.actor, job.request_id)) is not None:
                outcomes.append(version)
            else:
                try:
                    after, commit = self.machine.commit(state, job.actor, job.request_id, job.command, at_ms, context)
                    if commit is not None and len(commit.SerializeToString()) > limits.COMMIT_BYTES:
                        raise Refusal("TOO_LARGE", "That change is too large to store. Make it in smaller parts.")
                    state = after
                except Exception as error:  # A refusal or a bug fails only this command, not the batch.
                    outcomes.append(error)
                    continue
                outcomes.append(commit)
                commits += [] if commit is None else [commit]
        return state, commits, outcomes

    async def _read_tail(self, log_id: str, slot: _Slot[S, K, C]) -> bool:
        """Brings the slot up to the log's end, and returns whether that took any commits from the log.

        An empty slot starts from the state cached in Redis, if there is one.
        """
        if not slot.position and (cached := await self._cache.get(log_id)):
            slot.state, slot.position = self.machine.state_type(), cached.position
            slot.state.MergeFromString(cached.state)
        tail = [stored async for stored in self.logs.read(log_id, slot.state.version, slot.position)]
        slot.stale = False
        if tail:
            self._set_state(
                log_id, slot, self._state_after(slot.state, (self._parse(data) for _, data in tail)), tail[-1][0]
            )
        return bool(tail)

    def _set_state(self, log_id: str, slot: _Slot[S, K, C], state: S, position: int) -> None:
        slot.state, slot.position, slot.summary = state, position, None
        self._cache.put(log_id, state.version, position, state.SerializeToString)

    def _parse(self, data: bytes) -> C:
        commit = self.machine.commit_type()
        commit.MergeFromString(data)
        return commit

    async def _forget_idle(self) -> None:
        oldest = time.monotonic() - _KEPT_IDLE_S
        self._slots = {log_id: slot for log_id, slot in self._slots.items() if slot.busy or slot.used_at > oldest}

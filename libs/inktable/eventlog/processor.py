"""Decides commands and appends their commits to the logs of one kind: games, rooms or tournaments.

Any replica may process any log at any time. There are no locks: each append names the position that it expects to
follow, and fails if the log has moved on.
"""

import asyncio
import time
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import AsyncGenerator, Callable, Iterable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate
from typing import Any, Generic

from google.protobuf.message import Message
from prometheus_client import Counter

from inktable.domain.engine.machine import SERVER, C, K, Machine, S, version_made_by
from inktable.eventlog.checkpoints import Checkpoints
from inktable.eventlog.timer_summary import TimerSummary
from inktable.infra.nats.stream import Conflict
from inktable.infra.redis.state_cache import StateCache
from inktable.infra.runtime.clock import now_ms
from inktable.infra.runtime.tasks import Tasks, in_slices, resolve
from inktable.infra.store.logs import Logs
from inktable.infra.tracing import spans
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
# A state that has not been used for this long is kept encoded, which takes a fraction of the memory.
_KEPT_PARSED_S = 0.5

# Takes the state and the command's commit, or the error. It must not raise, because other commands wait behind it.
OnDone = Callable[[tuple[S, C | None] | Exception], None]


@dataclass(slots=True)
class _Job(Generic[S, K, C]):
    actor: Actor
    request_id: str
    # None for a job that only brings the state up to date and applies overdue deadlines.
    command: K | None
    arrived_ms: int
    on_done: OnDone[S, C]
    # The spans that the job is done for.
    parents: Sequence[spans.Span]


@dataclass(slots=True)
class _Slot(Generic[S, K, C]):
    """One log's state and waiting commands."""

    # The state is replaced, never mutated, so callers may keep it. It is encoded while the slot is idle.
    state: S | bytes = b""
    position: int = 0
    # The encoded timer summary of `state`, computed lazily.
    summary: bytes | None = None
    # Whether the log may have commits that `state` lacks.
    stale: bool = True
    busy: bool = False
    used_at: float = 0.0
    queue: list[_Job[S, K, C]] = field(default_factory=list)
    checkpoints: Checkpoints = field(default_factory=Checkpoints)


def _work_for(jobs: Iterable[_Job[S, K, C]]) -> None:
    spans.work_for([parent for job in jobs for parent in job.parents])


class CommandProcessor(ABC, Generic[S, K, C]):
    def __init__(self, machine: Machine[S, K, C], logs: Logs, cache: StateCache, tasks: Tasks) -> None:
        self.machine = machine
        self.logs = logs
        self._cache = cache
        self._tasks = tasks
        self._commits = COMMITS.labels(logs.kind)
        self._slots: dict[str, _Slot[S, K, C]] = {}
        tasks.every(_CACHE_EVERY_S, cache.write)
        tasks.every(_CACHE_EVERY_S, self._shrink_idle)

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

    def answer(self, log_id: str, state: S, commit: C) -> bytes:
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

    def may_change_timer_summary(self, before: S, after: S) -> bool:
        """A quick test that spares most commits the work of computing a timer summary."""
        return True

    def keeps_checkpoints(self, state: S) -> bool:
        return False

    def note_created(self, log_id: str, state: S) -> None:
        """Called in the one replica whose append began the log."""

    async def explain(self, log_id: str, state: S, command: K | None, refusal: Refusal) -> Refusal:
        """Returns the refusal to give in place of this one. `state` is the last that this replica knew."""
        return refusal

    async def load(self, log_id: str) -> S:
        """Returns the current state, checked against the log, with overdue deadlines applied."""
        state, _ = await self.submit(log_id, SERVER, "", None)
        return state

    async def submit(self, log_id: str, actor: Actor, request_id: str, command: K | None) -> tuple[S, C | None]:
        """Queues a command, and returns the state and its commit once that is in the log.

        A repeated request returns the commit that it made the first time.
        """
        done: asyncio.Future[tuple[S, C | None]] = asyncio.get_running_loop().create_future()
        self.enqueue(log_id, actor, request_id, command, partial(resolve, done))
        return await done

    def enqueue(self, log_id: str, actor: Actor, request_id: str, command: K | None, on_done: OnDone[S, C]) -> None:
        """Like `submit`, but calls `on_done` once with the outcome, maybe at once."""
        if (slot := self._slots.get(log_id)) is None:
            if not is_id(log_id):
                on_done(self.not_found())
                return
            slot = self._slots[log_id] = _Slot()
        if len(slot.queue) >= limits.QUEUED_COMMANDS_PER_LOG:
            on_done(Refusal("UNAVAILABLE", f"This {self.logs.kind} is too busy. Send the same request again."))
            return
        slot.queue.append(_Job(actor, request_id, command, now_ms(), on_done, spans.current() if spans.is_on else ()))
        if not slot.busy:
            # The work has a task of its own, so that a caller who gives up cannot interrupt an append.
            slot.busy = True
            self._tasks.spawn(self._drain_queue(log_id, slot))

    async def commits(self, log_id: str, after_version: int = 0) -> AsyncGenerator[C]:
        async with aclosing(self.logs.read(log_id, after_version)) as stored:
            async for _, data in stored:
                yield self.machine.commit_type.FromString(data)

    async def _drain_queue(self, log_id: str, slot: _Slot[S, K, C]) -> None:
        while slot.queue:
            jobs, slot.queue = slot.queue[:_COMMANDS_PER_APPEND], slot.queue[_COMMANDS_PER_APPEND:]
            outcomes: Sequence[C | int | Exception | None]
            if spans.is_on:
                _work_for(jobs)
            try:
                outcomes = await self._commit(log_id, slot, jobs)
            except Exception as error:
                slot.stale = True
                outcomes = [error] * len(jobs)
            state = self._state_of(slot)
            for job, outcome in zip(jobs, outcomes, strict=True):
                if isinstance(outcome, (int, Exception)):
                    self._tasks.spawn(self._conclude(log_id, state, job, outcome))
                else:
                    job.on_done((state, outcome))
        slot.busy, slot.used_at = False, time.monotonic()
        if not slot.position:
            del self._slots[log_id]

    async def _conclude(self, log_id: str, state: S, job: _Job[S, K, C], outcome: int | Exception) -> None:
        """Answers a job that failed or was a repeat. That may take a read, for which the log's queue does not wait."""
        done: tuple[S, C] | Exception
        if spans.is_on:
            _work_for([job])
        try:
            if isinstance(outcome, int):
                done = state, await self._repeat(log_id, state, job.command, outcome)
            elif isinstance(outcome, Refusal):
                done = await self.explain(log_id, state, job.command, outcome)
            else:
                done = outcome
        except Exception as error:
            done = error
        job.on_done(done)

    async def _repeat(self, log_id: str, state: S, command: K | None, version: int) -> C:
        """Returns the commit that a repeated request made, and publishes the state again in case that was lost too."""
        async with aclosing(self.commits(log_id, after_version=version - 1)) as commits:
            first = await anext(commits)
        if first.command != command:
            raise Refusal("REQUEST_ID_REUSED", "You already used this request_id for something else.")
        await self.publish(log_id, state, [])
        return first

    async def _commit(
        self, log_id: str, slot: _Slot[S, K, C], jobs: Sequence[_Job[S, K, C]]
    ) -> Sequence[C | int | Exception | None]:
        """Decides a batch of jobs and appends their commits. After a conflict it reads the tail and decides again."""
        confirmed = False
        for _ in range(_TRIES):
            if slot.stale:
                await self._read_tail(log_id, slot)
                confirmed = True
            state, commits, encoded, outcomes = await self._decide(self._state_of(slot), jobs)
            if not commits:
                # With no append, nothing has checked that the state was current, so read the log's tail.
                if confirmed or not await self._read_tail(log_id, slot):
                    return outcomes
                confirmed = True
                continue
            if spans.is_on:
                # If no job has a commit of its own, the commits are of deadlines that the jobs found overdue.
                _work_for([job for job, made in zip(jobs, outcomes, strict=True) if isinstance(made, Message)] or jobs)
            try:
                await self._append(log_id, slot, state, commits, encoded)
            except Conflict:
                CONFLICTS.labels(self.logs.kind).inc()
                slot.stale = True
                continue
            return outcomes
        raise unavailable("The log")

    async def _append(
        self, log_id: str, slot: _Slot[S, K, C], final: S, commits: list[C], encoded: list[bytes]
    ) -> None:
        """Appends the commits, in as many messages as their size needs, and publishes each change.

        A failure part way is as safe as a lost reply: a retry finds the commits that were stored.
        """
        while commits:
            count = bisect_right(list(accumulate(map(len, encoded))), _BYTES_PER_APPEND) or 1
            before, summary = self._state_of(slot), slot.summary
            state = final if count == len(commits) else self._state_after(before, commits[:count])
            entry = LogEntry(version=state.version, commits=encoded[:count])
            if self.may_change_timer_summary(before, state):
                summary = self.timer_summary(state).SerializeToString()
                if summary != (slot.summary or self.timer_summary(before).SerializeToString()):
                    entry.watch.MergeFromString(summary)
            if self.keeps_checkpoints(state):
                slot.checkpoints.add_to(entry, state)
            position = await self.logs.append(log_id, entry, slot.position)
            if not slot.position:
                self.note_created(log_id, state)
            slot.checkpoints.note_stored(entry, position)
            self._commits.inc(count)
            self._set_state(log_id, slot, state, position)
            slot.summary = summary
            await self.publish(log_id, state, commits[:count])
            commits, encoded = commits[count:], encoded[count:]

    def _state_of(self, slot: _Slot[S, K, C]) -> S:
        if isinstance(slot.state, bytes):
            slot.state = self.machine.state_type.FromString(slot.state)
        return slot.state

    def _state_after(self, before: S, commits: Iterable[C]) -> S:
        state = self.machine.state_type()
        state.CopyFrom(before)
        self.machine.apply(state, *commits)
        return state

    async def _decide(
        self, state: S, jobs: Sequence[_Job[S, K, C]]
    ) -> tuple[S, list[C], list[bytes], list[C | int | Exception | None]]:
        """Decides the jobs in order, and returns the new state, the commits, their encodings and each job's outcome.

        An outcome is the job's commit, the version that a repeated request made before, an exception, or None if there
        was nothing to commit.
        """
        commits: list[C] = []
        encoded: list[bytes] = []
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
            encoded += [commit.SerializeToString() for commit in overdue]
            if job.command is None:
                outcomes.append(None if state.version else self.not_found())
            elif (version := version_made_by(state, job.actor, job.request_id)) is not None:
                outcomes.append(version)
            else:
                try:
                    after, commit = self.machine.commit(state, job.actor, job.request_id, job.command, at_ms, context)
                    if commit is not None and len(data := commit.SerializeToString()) > limits.COMMIT_BYTES:
                        raise Refusal("TOO_LARGE", "That change is too large to store. Make it in smaller parts.")
                    state = after
                except Exception as error:  # A refusal or a bug fails only this command, not the batch.
                    outcomes.append(error)
                    continue
                outcomes.append(commit)
                if commit is not None:
                    commits.append(commit)
                    encoded.append(data)
        return state, commits, encoded, outcomes

    async def _read_tail(self, log_id: str, slot: _Slot[S, K, C]) -> bool:
        """Brings the slot up to the log's end, and returns whether that took any commits from the log.

        An empty slot starts from the state cached in Redis, or else from the log's latest checkpoint.
        """
        if not slot.position and (start := await self._cache.get(log_id) or await self.logs.checkpoint(log_id)):
            slot.position, slot.state = start
        state = self._state_of(slot)
        tail = [stored async for stored in self.logs.read(log_id, state.version, slot.position)]
        slot.stale = False
        if tail:
            commits = (self.machine.commit_type.FromString(data) for _, data in tail)
            self._set_state(log_id, slot, self._state_after(state, commits), tail[-1][0])
        return bool(tail)

    def _set_state(self, log_id: str, slot: _Slot[S, K, C], state: S, position: int) -> None:
        slot.state, slot.position, slot.summary = state, position, None
        self._cache.put(log_id, state.version, position, state.SerializeToString)

    async def _shrink_idle(self) -> None:
        """Encodes the states that are not in use, and forgets those that have been idle for long."""
        async for log_ids in in_slices(self._slots, 32):
            now = time.monotonic()
            for log_id in log_ids:
                if (slot := self._slots.get(log_id)) is None or slot.busy:
                    continue
                if now - slot.used_at > _KEPT_IDLE_S:
                    del self._slots[log_id]
                elif now - slot.used_at > _KEPT_PARSED_S and not isinstance(slot.state, bytes):
                    slot.state = slot.state.SerializeToString()

"""Derives the feed from the logs, the results and the reports.

Nothing that writes those knows of the feed, and it is not derived until somebody first reads it. Any replica may
append, with no lease: a batch names the position that it follows, and says how far the origins have been read.
"""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import AsyncExitStack, aclosing, suppress
from typing import NamedTuple

import structlog
from prometheus_client import Counter

from inktable.infra.nats.following import SKIPPED
from inktable.infra.nats.stream import Conflict, Stored
from inktable.infra.runtime.clock import days_in_ms, now_ms
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.feed import Origin, StoredBatch, key_of
from inktable.infra.store.quota import Level
from inktable.infra.store.store import Store
from inktable.internal.v1.feed_pb2 import FeedBatch, FeedEntry
from inktable.protocol import webhook_types
from inktable.protocol.refusal import Refusal
from inktable_scoring.feed.entries import Entries

log = structlog.get_logger()

EVENTS = Counter("inktable_feed_events", "Events that this replica added to the feed.")
SKIPPED.labels("feed")  # An alert sees a series rise only if it was there before.

# With no reader, a feed that has been used is still brought up to date this often, so that logs can expire.
KEEP_UP_EVERY_S = 5.0
# A batch is stored once it has this many entries or bytes. One more message's entries come on top.
_BATCH_ENTRIES, _BATCH_BYTES = 200, 128 * 1024
# Progress through messages without events is stored at most this often. Losing it only means reading them again.
_STORE_PROGRESS_EVERY_MS = 4_000
# An origin that has no events reports its progress after this many messages.
_MESSAGES_PER_STEP = 2_000
# Expiry waits until this share of the retention is overdue, so that purges are rare.
_EXPIRY_SLACK = 0.01


class _Step(NamedTuple):
    """An origin's progress up to a message, and that message's entries."""

    at_ms: int
    position: int
    entries: list[FeedEntry]


class FeedWriter:
    def __init__(self, store: Store, keep_days: float, tasks: Tasks) -> None:
        self._store, self._feed, self._tasks = store, store.feed, tasks
        self._keep_ms = days_in_ms(keep_days)
        self._entries = Entries(store)
        # The latest batch that this replica knows of.
        self.last: StoredBatch | None = None
        # How far this replica knows that each origin has no events but the stored ones.
        self._positions: dict[str, int] = {}
        self._one_pass = asyncio.Lock()
        self._next_pass: asyncio.Task[None] | None = None

    async def catch_up(self, wait_s: float | None) -> bool:
        """Returns whether all that happened before this call is in the feed. After `wait_s` the work goes on alone."""
        if self._next_pass is None:
            self._next_pass = self._tasks.spawn(self._pass())
        done, _ = await asyncio.wait([shared := self._next_pass], timeout=wait_s)
        if done:
            shared.result()
        return bool(done)

    async def keep_up(self) -> None:
        if self.last is not None or await self._feed.last() is not None:
            await self._feed.expire(now_ms() - self._keep_ms, round(self._keep_ms * _EXPIRY_SLACK))
            with suppress(Refusal):  # The pass has logged it.
                await self.catch_up(None)

    async def _pass(self) -> None:
        """Serves all who asked while the pass before it was running."""
        async with self._one_pass:
            self._next_pass = None
            while True:
                with suppress(Conflict):
                    await self._derive()
                    return

    async def _derive(self) -> None:
        """Reads each origin up to its present end, and merges their entries by the time at which they were stored."""
        origins = self._feed.origins
        last, ends = await asyncio.gather(
            self._feed.last(), asyncio.gather(*(origin.stream.last_position() for origin in origins))
        )
        self.last = last or await self._begin()
        for key, position in self.last.batch.positions.items():
            self._positions[key] = max(position, self._positions.get(key, 0))
        batch, size = FeedBatch(positions=self._positions), 0
        async with AsyncExitStack() as stack:
            readers = {
                origin.key: await stack.enter_async_context(aclosing(self._read(origin, end)))
                for origin, end in zip(origins, ends, strict=True)
                if end > batch.positions[origin.key]
            }
            steps = {key: await anext(reader) for key, reader in readers.items()}
            while steps:
                key = await self._next_origin(steps, batch)
                batch.positions[key] = steps[key].position
                batch.entries.extend(steps[key].entries)
                size += sum(entry.ByteSize() for entry in steps[key].entries)
                if len(batch.entries) >= _BATCH_ENTRIES or size >= _BATCH_BYTES or self._is_progress_due():
                    await self._append(batch)
                    batch, size = FeedBatch(positions=self._positions), 0
                if (step := await anext(readers[key], None)) is None:
                    del steps[key]
                else:
                    steps[key] = step
        if batch.entries or (self._is_progress_due() and batch.positions != self.last.batch.positions):
            await self._append(batch)
        self._positions = dict(batch.positions)

    async def _begin(self) -> StoredBatch:
        """Starts the feed as far back as it would have kept events."""
        self._store.quota.check(Level.NO_NEW_GAMES)
        since_ms = now_ms() - self._keep_ms
        batch = FeedBatch(totals=[0] * len(webhook_types.ALL))
        for origin in self._feed.origins:
            batch.positions[origin.key] = await origin.stream.position_before(since_ms)
        position = await self._feed.append(batch, after=0)
        log.info("the feed of events is in use from now on")
        return StoredBatch(position, batch, now_ms())

    async def _next_origin(self, steps: dict[str, _Step], batch: FeedBatch) -> str:
        """Picks the oldest step. A game's result waits for the game's log, since streams' clocks may differ."""
        key = min(steps, key=lambda key: (steps[key].at_ms, _is_standings(steps[key])))
        for entry in steps[key].entries:
            if entry.event.type == webhook_types.GAME_ENDED:
                stream, position = await self._store.games.end_of(entry.event.game_id)
                if batch.positions[key_of(stream)] < position:
                    if key_of(stream) not in steps:
                        raise Conflict  # The game ended between two of the questions for the streams' ends.
                    return key_of(stream)
        return key

    async def _read(self, origin: Origin, end: int) -> AsyncGenerator[_Step]:
        """Yields a step for each message that has entries, and always a last one that reaches the end."""
        stream, position, at_ms, quiet = origin.stream, self._positions.get(origin.key, 0), 0, 0
        messages = stream.read_up_to(origin.subjects, position, Stored("", end, b""), end - position)
        async with aclosing(messages):
            while position < end:
                try:
                    stored = await anext(messages, None)
                except Refusal:
                    # A long read also fails if the messages at its end have been deleted.
                    if (stored := await stream.next(origin.subjects, position)) and stored.position <= end:
                        raise
                if stored is None or stored.position > end:
                    break
                position, at_ms, quiet = stored.position, stored.at_ms, quiet + 1
                if (entries := await self._entries_of(origin, stored)) or quiet == _MESSAGES_PER_STEP:
                    quiet = 0
                    yield _Step(at_ms, position, entries)
        yield _Step(at_ms, end, [])

    async def _entries_of(self, origin: Origin, stored: Stored) -> list[FeedEntry]:
        """Every replica reads the same messages, so one that can never be handled would stop the feed for good."""
        try:
            return await self._entries.of(origin.kind, stored)
        except Exception as error:
            if isinstance(error, Refusal) and error.is_retryable:
                raise
            SKIPPED.labels("feed").inc()
            log.exception("the feed skipped a message", stream=origin.stream.name, position=stored.position)
            return []

    def _is_progress_due(self) -> bool:
        assert self.last is not None
        return now_ms() - self.last.at_ms >= _STORE_PROGRESS_EVERY_MS

    async def _append(self, batch: FeedBatch) -> None:
        assert self.last is not None
        batch.totals.extend(self.last.batch.totals)
        batch.totals.extend([0] * (len(webhook_types.ALL) - len(batch.totals)))
        for entry in batch.entries:
            batch.totals[webhook_types.ALL.index(entry.event.type)] += 1
        self.last = StoredBatch(await self._feed.append(batch, self.last.position), batch, now_ms())
        self._positions = dict(batch.positions)
        EVENTS.inc(len(batch.entries))


def _is_standings(step: _Step) -> bool:
    """Final standings are among the results, but follow from the tournament's log."""
    return any(entry.event.type == webhook_types.TOURNAMENT_FINISHED for entry in step.entries)

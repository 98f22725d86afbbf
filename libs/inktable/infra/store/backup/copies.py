"""A copy of a stream that keeps up with it, and can tell whether it is exactly what the stream held at a moment."""

import asyncio
import sqlite3
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from inktable.infra.nats.bus import Bus
from inktable.infra.nats.stream import Stream
from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.backup.api import stream_info
from inktable.infra.store.backup.consumer import consume
from inktable.infra.store.backup.deletions import Deletions
from inktable.infra.store.backup.file import StreamInfo
from inktable.infra.store.backup.messages import Message
from inktable.infra.store.backup.scratch import MessageTable
from inktable.protocol.refusal import Refusal

# After this long with no delivery, the leader is asked whether the messages that are awaited still exist.
_LULL_S = 0.05
# A consumer may live on a follower that is stuck, so one that delivers nothing for this long is replaced.
_REPLACE_AFTER_S = 5.0
_GIVE_UP_AFTER_S = 60.0
_RETRY_PAUSE_S = 0.25
# A copy whose count is wrong this many times in a row has missed a deletion, and starts again.
_MISCOUNTS = 100
# A copy holds back no more than this. Each message counts for its data and for the objects around it.
_HELD_BYTES, _MESSAGE_OVERHEAD_BYTES = 8 * 1024 * 1024, 400


class StreamCopy:
    def __init__(self, bus: Bus, name: str, info: StreamInfo, database: sqlite3.Connection, tasks: Tasks) -> None:
        self.name = name
        # What the leader said when it was last observed.
        self.info = info
        self.table = MessageTable(database, name, info.config["max_msgs_per_subject"])
        self._bus, self._stream, self._tasks = bus, Stream(bus, name), tasks
        # Every message up to `_received` has arrived or is gone. Those past `_copied` are held back from the table.
        self._received = self._copied = 0
        self._held: deque[Message] | None = None
        self._held_bytes = 0
        self._count_may_mislead = False
        self._arrival = asyncio.Event()
        self._miscounts = 0
        self._following: asyncio.Task[None] | None = None
        self._failure: Exception | None = None
        self.deletions = Deletions(self._stream, self.table, lambda: self._copied)

    @property
    def is_astray(self) -> bool:
        return self._miscounts >= _MISCOUNTS

    @property
    def _is_paused(self) -> bool:
        return self._held_bytes > _HELD_BYTES

    def start(self) -> None:
        """Copies the stream from its beginning."""
        self.table.delete_before(self._received + 1)
        self._received = self._copied = self._miscounts = self._held_bytes = 0
        self._held = None
        self._follow()

    async def catch_up(self) -> None:
        """Waits until every message up to the observed end has arrived or is gone, or no more can be held back."""
        end, waiting_since, replaced_at = self.info.state.last_seq, time.monotonic(), time.monotonic()
        while self._received < end and not self._is_paused:
            if self._failure is not None:
                raise self._failure
            self._arrival.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(_LULL_S):
                    await self._arrival.wait()
                waiting_since = replaced_at = time.monotonic()
                continue
            with suppress(Refusal):
                if not (following := await self._stream.next(">", self._received)) or following.position > end:
                    self._received = max(self._received, end)
                    return
            if time.monotonic() > waiting_since + _GIVE_UP_AFTER_S:
                raise StartupError(f"NATS sent nothing of {self.name} for {_GIVE_UP_AFTER_S:g} s; try again")
            if time.monotonic() > replaced_at + _REPLACE_AFTER_S:
                replaced_at = time.monotonic()
                self._follow()

    async def observe(self) -> None:
        """Asks the leader for the stream's state, and holds new messages back until `release`."""
        await self.deletions.apply()
        self._held, self._copied, asked_at = deque(), self._received, time.monotonic()
        self.info = await stream_info(self._bus, self.name)
        self.deletions.note_end(self.info.state.last_seq, asked_at)
        # If a subject at its limit lost a message and then gained one, the table has dropped its oldest instead.
        self._count_may_mislead = bool(self.deletions) and self.info.config["max_msgs_per_subject"] > 1

    async def matches(self) -> bool:
        """Brings the table up to the observed state, and returns whether it is exactly what the stream then held.

        The table lacks nothing if every message arrived that was stored during the observation, and it has only dropped
        what was gone before. So it has nothing extra if its count is the leader's.
        """
        await self.catch_up()
        state, held, missing = self.info.state, self._held, self.info.state.last_seq - self._copied
        while held and held[0].position <= state.last_seq:
            self._copy(held.popleft())
            missing -= 1
        if missing:
            return False
        self.table.delete_before(state.first_seq)  # Messages that age out go without a request.
        self._miscounts = 0 if self.table.count == state.messages else self._miscounts + 1
        return not (self._miscounts or self._count_may_mislead)

    def release(self) -> None:
        held, self._held = self._held, None
        for message in held or ():
            self._copy(message)
        if self._is_paused:
            self._follow()
        self._copied, self._held_bytes = self._received, 0

    def _follow(self) -> None:
        async def follow() -> None:
            try:
                while True:
                    with suppress(Refusal, StartupError):
                        await consume(self._bus, self.name, self._received, self._receive)
                    await asyncio.sleep(_RETRY_PAUSE_S)
            except sqlite3.Error as error:
                self._failure = error

        if self._following is not None:
            self._following.cancel()
        self._following = self._tasks.spawn(follow())

    def _receive(self, message: Message) -> None:
        if message.position > self._received and not self._is_paused:
            if self._held is None:
                self._copy(message)
            else:
                self._held.append(message)
                self._held_bytes += len(message.data) + _MESSAGE_OVERHEAD_BYTES
            self._received = message.position
            self._arrival.set()
            if self._is_paused and self._following is not None:
                self._following.cancel()

    def _copy(self, message: Message) -> None:
        self.table.add(message)
        self._copied = message.position


@asynccontextmanager
async def copying(
    bus: Bus, streams: dict[str, StreamInfo], database: sqlite3.Connection
) -> AsyncIterator[list[StreamCopy]]:
    """Keeps a copy of each stream for the length of the block."""
    async with Tasks() as tasks, AsyncExitStack() as subscriptions:
        copies = [StreamCopy(bus, name, info, database, tasks) for name, info in streams.items()]
        for copy in copies:
            for action in ("MSG.DELETE", "PURGE"):
                requests = f"$JS.API.STREAM.{action}.{copy.name}"
                subscriptions.push_async_callback(await bus.subscribe(requests, copy.deletions.overhear))
        await bus.flush()
        for copy in copies:
            copy.start()
        yield copies

"""A live connection over a gRPC `Follow` stream."""

import asyncio
import time
from contextlib import suppress

import grpc

from inktable.infra.rpc.grpc_server import Context
from inktable.infra.runtime.tasks import Tasks
from inktable.v1.live_pb2 import FollowRequest, Heartbeat
from inktable_gateway.connections.connection import MESSAGES_PER_TURN, Connection
from inktable_gateway.connections.outgoing import Outgoing
from inktable_gateway.connections.scheduler import Scheduler

_HEARTBEAT = FollowRequest(heartbeat=Heartbeat()).SerializeToString()
# No more of the stream is read while this much waits for the scheduler.
_RECEIVED_BYTES = 32 * 1024


class GrpcStream(Connection):
    """grpcio reads and writes only in coroutines, so a stream has a task for each direction.

    gRPC's keepalive ends a stream whose client is gone, unless a proxy answers in its place. So a client that has sent
    a heartbeat is judged by its own messages from then on. One that sends none is alive while its stream is open.
    """

    def __init__(self, scheduler: Scheduler, context: Context) -> None:
        super().__init__(scheduler)
        self._context = context
        self._heard_at: float | None = None
        self._received: list[bytes] = []
        self._all_taken = asyncio.Event()
        # The messages of each write, and at last None.
        self._writes: asyncio.Queue[list[Outgoing] | None] = asyncio.Queue()
        self._ended = asyncio.Event()

    async def run(self) -> None:
        """Returns when the stream is over."""
        try:
            async with Tasks() as tasks:
                tasks.spawn(self._read_stream())
                tasks.spawn(self._write_stream())
                await self._ended.wait()
        finally:
            self._mark_gone()

    def silent_s(self) -> float:
        return 0 if self._heard_at is None else self._scheduler.now - self._heard_at

    async def _read_stream(self) -> None:
        try:
            # After the end of its requests, a client may go on listening.
            while isinstance(data := await self._context.read(), bytes):
                if self._heard_at is not None or data == _HEARTBEAT:
                    self._heard_at = time.monotonic()
                self._received.append(data)
                self._scheduler.read_soon(self)
                if len(self._received) >= MESSAGES_PER_TURN or sum(map(len, self._received)) > _RECEIVED_BYTES:
                    self._all_taken.clear()
                    await self._all_taken.wait()
        except grpc.aio.BaseError:
            self.abort()

    def read(self) -> None:
        while self._received and not (self._is_paused or self.is_closed):
            self._deliver(self._received.pop(0), True)
        if not self._received:
            self._all_taken.set()

    def _send(self, messages: list[Outgoing]) -> None:
        self._is_full = True
        self._writes.put_nowait(messages)

    async def _write_stream(self) -> None:
        try:
            with suppress(grpc.aio.BaseError):
                while (messages := await self._writes.get()) is not None:
                    for message in messages:
                        await self._context.write(message.binary)
                    self._is_full = False
                    if self._waiting or self._backlog:
                        self._write_on()
        finally:
            self.abort()

    def _finish(self) -> None:
        self._writes.put_nowait(None)

    def abort(self) -> None:
        self._ended.set()

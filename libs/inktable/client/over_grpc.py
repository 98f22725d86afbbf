"""The SDK's transport over native gRPC."""

import asyncio
import time
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import grpc
from google.protobuf.message import Message

from inktable.client.renewable import Renewable
from inktable.client.tracing import InjectTrace, trace_context
from inktable.client.transport import CALL_TIMEOUT_S, answer_wait_s
from inktable.protocol import grpc_client
from inktable.protocol.methods import FOLLOW, FOLLOW_FEED
from inktable.protocol.refusal import Refusal, unavailable
from inktable.v1.feed_pb2 import FollowFeedRequest, FollowFeedResponse
from inktable.v1.live_pb2 import FollowRequest, FollowResponse, Heartbeat

_HEARTBEAT = FollowRequest(heartbeat=Heartbeat())
_HEARTBEAT_AFTER_S = 1.0


class StreamChannel:
    def __init__(self, stream: Any) -> None:
        self._stream = stream
        self._one_write_at_a_time = asyncio.Lock()
        self._has_sent = asyncio.Event()
        self._sent_at = 0.0

    async def send_heartbeats(self) -> None:
        """Sends a heartbeat after the hello, and then in each lull. Unlike a ping, no proxy sends one for us."""
        await self._has_sent.wait()
        with suppress(Refusal):
            while True:
                await self.send(_HEARTBEAT)
                while (wait_s := self._sent_at + _HEARTBEAT_AFTER_S - time.monotonic()) > 0:  # noqa: ASYNC110
                    await asyncio.sleep(wait_s + 0.01)  # A timer can fire a little early.

    async def send(self, request: FollowRequest) -> None:
        try:
            async with self._one_write_at_a_time:
                await self._stream.write(request.SerializeToString())
            self._sent_at = time.monotonic()
            self._has_sent.set()
        except (grpc.aio.AioRpcError, asyncio.InvalidStateError) as error:
            raise unavailable("The server") from error
        except asyncio.CancelledError:
            # gRPC also raises this when the stream closes during a write, so check whether the task was cancelled.
            if (task := asyncio.current_task()) is not None and task.cancelling():
                raise
            raise unavailable("The server") from None

    async def receive(self) -> FollowResponse:
        try:
            data = await self._stream.read()
        except grpc.aio.AioRpcError as error:
            raise grpc_client.refusal_in(error, "The server") from None
        if data is grpc.aio.EOF:
            raise unavailable("The server")
        return FollowResponse.FromString(data)


class GrpcTransport:
    def __init__(self, address: str, *, secure: bool = False, inject_trace: InjectTrace | None = None) -> None:
        self._inject_trace = inject_trace
        self._channels = Renewable(lambda: grpc_client.open_channel(address, secure=secure), lambda old: old.close())

    async def call(self, request: Message, token: str) -> Message:
        metadata = [("authorization", f"Bearer {token}"), *trace_context(self._inject_trace).items()]
        wait_s, started_at = answer_wait_s(request), time.monotonic()
        try:
            async with self._channels.use_until_renewed() as channel:
                return await grpc_client.call(channel, "The server", request, metadata, wait_s)
        except Refusal:
            # gRPC would send the next try on the same silent connection.
            if time.monotonic() - started_at >= wait_s:
                self.forget_connections()
            raise

    @asynccontextmanager
    async def open_channel(self) -> AsyncIterator[StreamChannel]:
        async with self._channels.use() as channel:
            stream: Any = channel.stream_stream(FOLLOW.path)()
            opened = StreamChannel(stream)
            beating = asyncio.create_task(opened.send_heartbeats())
            try:
                yield opened
            finally:
                beating.cancel()
                stream.cancel()

    async def follow_feed(self, request: FollowFeedRequest, token: str) -> AsyncGenerator[FollowFeedResponse]:
        async with self._channels.use() as channel:
            call: Any = channel.unary_stream(FOLLOW_FEED.path)
            stream = call(request.SerializeToString(), metadata=(("authorization", f"Bearer {token}"),))
            try:
                while (data := await asyncio.wait_for(stream.read(), CALL_TIMEOUT_S)) is not grpc.aio.EOF:
                    yield FollowFeedResponse.FromString(data)
            except grpc.aio.AioRpcError as error:
                raise grpc_client.refusal_in(error, "The server") from None
            except TimeoutError:
                self.forget_connections()  # Even a lull has its messages, so this gateway is frozen or cut off.
            finally:
                stream.cancel()
        raise unavailable("The server")

    def forget_connections(self) -> None:
        self._channels.renew()

    async def close(self) -> None:
        await self._channels.close()

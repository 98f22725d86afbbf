"""The SDK's transport over native gRPC."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import grpc
from google.protobuf.message import Message

from inktable.client.renewable import Renewable
from inktable.client.transport import CALL_TIMEOUT_S
from inktable.protocol import grpc_client
from inktable.protocol.methods import FOLLOW
from inktable.protocol.refusal import unavailable
from inktable.v1.live_pb2 import FollowRequest, FollowResponse


class StreamChannel:
    def __init__(self, stream: Any) -> None:
        self._stream = stream
        self._one_write_at_a_time = asyncio.Lock()

    async def send(self, request: FollowRequest) -> None:
        try:
            async with self._one_write_at_a_time:
                await self._stream.write(request.SerializeToString())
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
    def __init__(self, address: str, *, secure: bool = False) -> None:
        self._channels = Renewable(lambda: grpc_client.open_channel(address, secure=secure), lambda old: old.close())

    async def call(self, request: Message, token: str) -> Message:
        metadata = [("authorization", f"Bearer {token}")]
        async with self._channels.use_until_renewed() as channel:
            return await grpc_client.call(channel, "The server", request, metadata, CALL_TIMEOUT_S)

    @asynccontextmanager
    async def open_channel(self) -> AsyncIterator[StreamChannel]:
        async with self._channels.use() as channel:
            stream: Any = channel.stream_stream(FOLLOW.path)()
            try:
                yield StreamChannel(stream)
            finally:
                stream.cancel()

    def forget_connections(self) -> None:
        self._channels.renew()

    async def close(self) -> None:
        await self._channels.close()

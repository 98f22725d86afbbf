"""gRPC clients, against a server that takes a stream and never reads it."""

import asyncio

import grpc
import pytest

from inktable.client.over_grpc import GrpcTransport
from inktable.infra.rpc.grpc_server import add_method
from inktable.protocol.methods import FOLLOW
from inktable.v1.live_pb2 import FollowRequest, FollowResponse
from tests.support.game import refused


@pytest.fixture
async def transport():
    async def follow(requests, context):
        await context.write(FollowResponse(heartbeat={}).SerializeToString())
        await asyncio.Event().wait()

    server = grpc.aio.server()
    add_method(server, FOLLOW, grpc.stream_stream_rpc_method_handler(follow))
    transport = GrpcTransport(f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}")
    await server.start()
    yield transport
    await transport.close()
    await server.stop(0)


async def test_giving_up_on_a_channel_does_not_cancel_whoever_was_writing_to_it(transport):
    async with transport.open_channel() as channel:
        await channel.receive()
        writing = asyncio.create_task(channel.send(FollowRequest(chat={"text": "x" * 32 * 1024**2})))
        await asyncio.sleep(0)
    await asyncio.wait([writing])
    assert not writing.cancelled()
    with refused("UNAVAILABLE"):
        await writing

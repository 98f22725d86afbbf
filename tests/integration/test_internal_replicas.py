"""Calls between services, against real gRPC servers that can report trouble or stop."""

import socket
from collections import Counter
from contextlib import asynccontextmanager

import grpc
import pytest
from grpc_health.v1 import health, health_pb2_grpc
from grpc_health.v1.health_pb2 import HealthCheckResponse

from inktable.infra.rpc.grpc_server import add_method
from inktable.infra.rpc.internal import internal_api, open_upstream
from inktable.infra.rpc.replicas import open_replicas
from inktable.infra.runtime.ports import free_port
from inktable.infra.runtime.settings import Settings
from inktable.protocol.methods import PUBLIC_UNARY, method_of
from inktable.protocol.refusal import unavailable
from inktable.v1.player_pb2 import Actor, CreateGuestRequest, CreateGuestResponse
from tests.support.game import refused
from tests.support.process import SIGNING_KEY
from tests.support.waiting import eventually


@asynccontextmanager
async def replica(name):
    async def answer(request, context):
        return CreateGuestResponse(token=name).SerializeToString()

    server, port = grpc.aio.server(), free_port()
    server.health, server.address = health.aio.HealthServicer(), f"localhost:{port}"
    health_pb2_grpc.add_HealthServicer_to_server(server.health, server)
    add_method(server, method_of(CreateGuestRequest), grpc.unary_unary_rpc_method_handler(answer))
    server.add_insecure_port(f"127.0.0.1:{port}")
    await server.start()
    yield server
    await server.stop(0)


@pytest.fixture
async def pair(held):
    a, b = await held(replica("a")), await held(replica("b"))
    replicas = await held(open_replicas(f"{a.address}, {b.address}"))

    async def answerers():
        return Counter([(await replicas.call("It", CreateGuestRequest(), [], 30)).token for _ in range(4)])

    async def until(**counts):
        async def reached():
            return await answerers() == counts

        await eventually(reached)

    await eventually(replicas.any_serving)
    await until(a=2, b=2)
    return a, b, replicas, answerers, until


async def test_a_replica_that_reports_trouble_is_left_out_unless_all_do(pair):
    a, b, replicas, _, until = pair
    await a.health.set("", HealthCheckResponse.NOT_SERVING)
    await until(b=4)
    await b.health.set("", HealthCheckResponse.NOT_SERVING)
    await until(a=2, b=2)
    assert not await replicas.any_serving()
    await a.health.set("", HealthCheckResponse.SERVING)
    await until(a=4)


async def test_no_call_fails_while_any_replica_is_up(pair):
    a, b, _, answerers, _ = pair
    await a.stop(0)
    assert await answerers() == {"b": 4}
    await b.stop(0)
    with refused("UNAVAILABLE"):
        await answerers()


async def test_a_frozen_replica_is_passed_over_even_for_one_that_reports_trouble(held):
    troubled = await held(replica("troubled"))
    await troubled.health.set("", HealthCheckResponse.NOT_SERVING)
    with socket.create_server(("127.0.0.1", 0)) as frozen:  # It takes connections, and never answers.
        replicas = await held(open_replicas(f"127.0.0.1:{frozen.getsockname()[1]},{troubled.address}"))
        await eventually(lambda: replicas._unchecked[1].get_state() is grpc.ChannelConnectivity.READY)
        answers = [await replicas.call("It", CreateGuestRequest(), [], 5) for _ in range(4)]
    assert [answer.token for answer in answers] == ["troubled"] * 4


async def test_a_services_own_refusal_is_not_sent_to_it_again(held):
    calls = []

    async def too_busy(caller, request):
        calls.append(request)
        raise unavailable("The room")

    server, address = grpc.aio.server(), f"127.0.0.1:{free_port()}"
    settings = Settings(signing_key=SIGNING_KEY, lobby_address=address)
    internal_api("lobby", settings, {CreateGuestRequest: too_busy})(server)
    server.add_insecure_port(address)
    await server.start()
    lobby = await held(open_upstream("lobby", settings))
    await eventually(lobby.is_ready)
    with refused("UNAVAILABLE"):
        await lobby.forward(Actor(), CreateGuestRequest())
    await server.stop(0)
    assert len(calls) == 1


def test_every_public_request_finds_its_method():
    assert [method_of(method.request_type) for method in PUBLIC_UNARY] == PUBLIC_UNARY

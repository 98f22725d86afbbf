"""Calls between services, against real gRPC servers that can report trouble or stop."""

from collections import Counter
from contextlib import asynccontextmanager

import grpc
import pytest
from grpc_health.v1 import health, health_pb2_grpc
from grpc_health.v1.health_pb2 import HealthCheckResponse

from inktable.infra.rpc.grpc_server import add_method
from inktable.infra.rpc.replicas import open_replicas
from inktable.infra.runtime.ports import free_port
from inktable.protocol.methods import PUBLIC_UNARY, method_of
from inktable.v1.player_pb2 import CreateGuestRequest, CreateGuestResponse
from tests.support.game import refused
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


def test_every_public_request_finds_its_method():
    assert [method_of(method.request_type) for method in PUBLIC_UNARY] == PUBLIC_UNARY

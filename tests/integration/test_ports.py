"""The time limits of the HTTP and gRPC ports, made short."""

import asyncio
from contextlib import suppress

import grpc
import pytest
from aiohttp import web

from inktable.infra.runtime.ports import LOOPBACK, listen
from inktable.infra.runtime.serving import connection_limits
from inktable.infra.runtime.serving.grpc_port import new_grpc_server
from inktable.infra.runtime.serving.http_port import read_body, serving_http
from inktable.protocol import grpc_client

WAIT_S = 0.5


@pytest.fixture(autouse=True)
def short_limits(monkeypatch):
    for name in ("REQUEST_WAIT_S", "IDLE_CONNECTION_S"):
        monkeypatch.setattr(connection_limits, name, WAIT_S)


@pytest.fixture
async def connection(held):
    async def count(request):
        try:
            return web.Response(text=f"{len(await read_body(request))} bytes")
        except TimeoutError:
            return web.Response(status=408)

    async def slow(request):
        await asyncio.sleep(2 * WAIT_S)
        return web.Response(text="at last")

    listener = listen(LOOPBACK, 0, "")
    await held(serving_http(listener, [web.post("/count", count), web.get("/slow", slow)]))
    reader, writer = await asyncio.open_connection(*listener.getsockname())
    yield reader, writer
    writer.close()


async def answer_to(connection, start, parts=()):
    """Sends the parts, several in each `WAIT_S`, and returns all that comes until the server closes the connection."""
    reader, writer = connection

    async def send():
        writer.write(start)
        for part in parts:
            writer.write(part)
            await asyncio.sleep(WAIT_S / 10)

    sending, answer = asyncio.create_task(send()), b""
    with suppress(ConnectionError):
        while data := await asyncio.wait_for(reader.read(1024), 30):
            answer += data
    sending.cancel()
    return answer


def post(size):
    return b"POST /count HTTP/1.1\r\nhost: x\r\ncontent-length: %d\r\n\r\n" % size


async def test_a_header_that_trickles_is_cut_off(connection):
    assert await answer_to(connection, b"GET /slow HTTP/1.1\r\nhost: ", [b"x"] * 1000) == b""


async def test_a_body_that_trickles_is_cut_off(connection):
    assert (await answer_to(connection, post(1000), [b"x"] * 1000)).startswith(b"HTTP/1.1 408")


async def test_a_body_that_keeps_coming_may_take_longer(connection):
    assert (await answer_to(connection, post(20 * 1024), [b"x" * 1024] * 20)).endswith(b"20480 bytes")


async def test_a_slow_handler_is_not_cut_off_but_half_a_second_request_is(connection):
    answer = await answer_to(connection, b"GET /slow HTTP/1.1\r\nhost: x\r\n\r\nGET /sl")
    assert answer.endswith(b"at last")


async def test_a_grpc_client_that_answers_keepalives_cannot_hold_a_call_or_a_connection(held):
    async def echo(request, context):
        return request

    server = new_grpc_server(public=True)
    handlers = {"Echo": grpc.unary_unary_rpc_method_handler(echo)}
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler("Test", handlers)])
    channel = await held(grpc_client.open_channel(f"{LOOPBACK}:{server.add_insecure_port(f'{LOOPBACK}:0')}"))
    await server.start()
    try:
        async with asyncio.timeout(15):
            assert await channel.unary_unary("/Test/Echo")(b"hello", wait_for_ready=True) == b"hello"
            assert await channel.stream_unary("/Test/Echo")().code() == grpc.StatusCode.DEADLINE_EXCEEDED
            await channel.wait_for_state_change(grpc.ChannelConnectivity.READY)
    finally:
        await server.stop(None)

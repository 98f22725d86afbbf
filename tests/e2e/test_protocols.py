"""What the specifications of Connect and of gRPC reflection ask of a server."""

import asyncio
import gzip
import zlib

import aiohttp
import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from grpc_reflection.v1alpha.reflection_pb2 import ServerReflectionRequest, ServerReflectionResponse

from inktable.protocol import grpc_client, limits

ANA = b'{"name": "Ana"}'


async def call(url, body, headers, method="PlayerService/CreateGuest"):
    headers = {"content-type": "application/json"} | headers
    async with (
        aiohttp.ClientSession() as session,
        session.post(f"{url}/inktable.v1.{method}", data=body, headers=headers) as reply,
    ):
        return reply, await reply.json()


@pytest.mark.parametrize(
    ("encoding", "body"),
    [
        ("identity", ANA),
        ("gzip", gzip.compress(ANA)),
        ("deflate", zlib.compress(ANA)),
        ("deflate", zlib.compress(ANA, wbits=-15)),
    ],
    ids=["identity", "gzip", "deflate", "raw-deflate"],
)
async def test_a_request_may_be_compressed(server, encoding, body):
    _, answer = await call(server.url, body, {"content-encoding": encoding, "connect-timeout-ms": "9999999999"})
    assert answer["player"]["name"] == "Ana"


@pytest.mark.parametrize("encoding", ["br", "zstd", "snappy"])
async def test_an_unknown_encoding_is_unimplemented_and_the_known_ones_are_named(server, encoding):
    reply, error = await call(server.url, ANA, {"content-encoding": encoding})
    assert (reply.status, error["code"]) == (501, "unimplemented")
    assert reply.headers["accept-encoding"] == "gzip, deflate, identity"
    assert "gzip, deflate, identity" in error["message"]


@pytest.mark.parametrize(
    ("headers", "body", "status", "code"),
    [
        ({"content-encoding": "gzip"}, ANA, 400, "invalid_argument"),
        ({"content-encoding": "gzip"}, gzip.compress(ANA)[:-9], 400, "invalid_argument"),
        ({"content-encoding": "deflate"}, zlib.compress(ANA)[:-9], 400, "invalid_argument"),
        ({"content-encoding": "gzip"}, gzip.compress(b" " * (limits.REQUEST_BYTES + 1)), 429, "resource_exhausted"),
        ({"content-encoding": "deflate"}, zlib.compress(b" " * (limits.REQUEST_BYTES + 1)), 429, "resource_exhausted"),
        ({"connect-protocol-version": "2"}, ANA, 400, "invalid_argument"),
        ({"connect-timeout-ms": "soon"}, ANA, 400, "invalid_argument"),
        ({"connect-timeout-ms": "1" * 11}, ANA, 400, "invalid_argument"),
        ({"connect-timeout-ms": "0"}, ANA, 504, "deadline_exceeded"),
    ],
    ids=lambda value: "body" if isinstance(value, bytes) else str(value),
)
async def test_a_request_that_breaks_the_protocol_is_refused(server, headers, body, status, code):
    reply, error = await call(server.url, body, headers)
    assert (reply.status, error["code"]) == (status, code)


async def test_a_call_ends_when_its_timeout_has_passed(server):
    async def half_a_body():
        yield ANA[:5]
        await asyncio.Event().wait()

    reply, error = await call(server.url, half_a_body(), {"connect-timeout-ms": "100"})
    assert (reply.status, error["code"]) == (504, "deadline_exceeded")


@pytest.mark.parametrize("version", ["v1", "v1alpha"])
async def test_reflection_describes_every_service_that_it_lists(server, held, version):
    name = f"grpc.reflection.{version}.ServerReflection"
    stream = (await held(grpc_client.open_channel(server.grpc_address))).stream_stream(
        f"/{name}/ServerReflectionInfo"
    )()

    async def ask(**request):
        await stream.write(ServerReflectionRequest(**request).SerializeToString())
        return ServerReflectionResponse.FromString(await stream.read())

    listed = [service.name for service in (await ask(list_services="")).list_services_response.service]
    assert {name, "inktable.v1.LiveService"} < set(listed)
    for service in listed:
        found = (await ask(file_containing_symbol=service)).file_descriptor_response
        file = FileDescriptorProto.FromString(found.file_descriptor_proto[0])
        assert service in [f"{file.package}.{each.name}" for each in file.service]
    await stream.done_writing()

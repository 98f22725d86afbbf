"""gRPC server reflection, as `v1` and as `v1alpha`. grpcio has only `v1alpha`, and the two differ only in name."""

import asyncio
from collections.abc import AsyncIterator, Set
from typing import Any

import grpc
from google.protobuf import descriptor_pool
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from grpc_reflection.v1alpha import reflection, reflection_pb2

from inktable.infra.runtime.serving import connection_limits

_V1ALPHA, _V1 = "grpc.reflection.v1alpha", "grpc.reflection.v1"
_SERVICES = {f"{package}.ServerReflection" for package in (_V1, _V1ALPHA)}


def add_reflection(server: grpc.aio.Server, services: Set[str]) -> None:
    descriptor_pool.Default().AddSerializedFile(_v1_file().SerializeToString())
    servicer: Any = reflection.aio.ReflectionServicer(services | _SERVICES)

    async def describe(requests: object, context: Any) -> None:
        async for response in servicer.ServerReflectionInfo(_until_idle(context), context):
            async with asyncio.timeout(connection_limits.IDLE_CONNECTION_S):
                await context.write(response)

    handler = grpc.stream_stream_rpc_method_handler(
        describe,
        reflection_pb2.ServerReflectionRequest.FromString,
        reflection_pb2.ServerReflectionResponse.SerializeToString,
    )
    server.add_generic_rpc_handlers(
        [grpc.method_handlers_generic_handler(service, {"ServerReflectionInfo": handler}) for service in _SERVICES]
    )


async def _until_idle(context: Any) -> AsyncIterator[Any]:
    """Yields a stream's requests, until it ends or is idle. Tools open another when they have more to ask."""
    while True:
        try:
            async with asyncio.timeout(connection_limits.IDLE_CONNECTION_S):
                request = await context.read()
        except TimeoutError:
            return
        if request is grpc.aio.EOF:
            return
        yield request


def _v1_file() -> FileDescriptorProto:
    """The descriptor of `v1`, for the tools that describe every listed service."""
    file = FileDescriptorProto.FromString(reflection_pb2.DESCRIPTOR.serialized_pb)
    file.name, file.package = "grpc/reflection/v1/reflection.proto", _V1
    file.ClearField("options")
    for message in file.message_type:
        for field in message.field:
            if field.type_name:
                field.type_name = field.type_name.replace(_V1ALPHA, _V1)
    for method in file.service[0].method:
        method.input_type = method.input_type.replace(_V1ALPHA, _V1)
        method.output_type = method.output_type.replace(_V1ALPHA, _V1)
    return file

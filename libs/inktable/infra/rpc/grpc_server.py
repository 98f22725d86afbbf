"""Serves handlers over gRPC."""

from functools import partial
from typing import Any, NoReturn

import grpc
from google.protobuf.message import Message
from grpc_status import rpc_status

from inktable.infra.rpc.handlers import Handlers
from inktable.protocol.codecs import decode_binary
from inktable.protocol.methods import Method
from inktable.protocol.refusal import Refusal
from inktable.protocol.status import to_status

Trailers = tuple[tuple[str, str], ...]
Context = grpc.aio.ServicerContext[bytes, bytes]


async def abort(context: Context, refusal: Refusal, trailers: Trailers = ()) -> NoReturn:
    status: Any = rpc_status.to_status(to_status(refusal))
    await context.abort(status.code, status.details, (*status.trailing_metadata, *trailers))


def headers_of(context: Context) -> dict[str, str]:
    metadata: Any = context.invocation_metadata() or ()
    return {key: value for key, value in metadata if isinstance(value, str)}


def add_method(server: grpc.aio.Server, method: Method, handler: Any) -> None:
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(method.service, {method.name: handler})])


def add_handlers(server: grpc.aio.Server, handlers: Handlers, refusal_trailers: Trailers = ()) -> None:
    for method in handlers.by_path.values():
        answer = partial(answer_unary, handlers, method, refusal_trailers=refusal_trailers)
        add_method(server, method, grpc.unary_unary_rpc_method_handler(answer))


async def answer_unary(
    handlers: Handlers, method: Method, data: bytes, context: Context, refusal_trailers: Trailers = ()
) -> bytes:
    async def read() -> Message:
        return decode_binary(method.request_type, data)

    try:
        return (await handlers.serve(method, "grpc", headers_of(context), read)).SerializeToString()
    except Refusal as refusal:
        await abort(context, refusal, refusal_trailers)

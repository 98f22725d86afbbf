"""Serves handlers over gRPC."""

from collections.abc import Awaitable, Callable
from typing import Any, NoReturn

import grpc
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


def add_method(server: grpc.aio.Server, method: Method, handler: Any) -> None:
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(method.service, {method.name: handler})])


def add_handlers(server: grpc.aio.Server, handlers: Handlers, refusal_trailers: Trailers = ()) -> None:
    for method in handlers.by_path.values():
        add_method(server, method, grpc.unary_unary_rpc_method_handler(_adapt(handlers, method, refusal_trailers)))


def _adapt(
    handlers: Handlers, method: Method, refusal_trailers: Trailers
) -> Callable[[bytes, Context], Awaitable[bytes]]:
    async def handle(data: bytes, context: Context) -> bytes:
        metadata: Any = context.invocation_metadata() or ()
        try:
            headers = {key: value for key, value in metadata if isinstance(value, str)}
            caller = await handlers.identify(method, headers)
            response = await handlers.call(caller, decode_binary(method.request_type, data))
        except Refusal as refusal:
            await abort(context, refusal, refusal_trailers)
        return response.SerializeToString()

    return handle

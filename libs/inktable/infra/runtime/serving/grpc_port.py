"""A gRPC server on which no client can hold a connection or a call by being slow."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

import grpc

from inktable.infra.runtime.serving import connection_limits
from inktable.protocol import limits
from inktable.protocol.methods import method_of
from inktable.v1.ink_pb2 import SendInkRequest
from inktable.v1.replay_pb2 import PlayBackRequest
from inktable.v1.room_pb2 import ImportDeckRequest, PreviewDeckRequest
from inktable.v1.tournament_pb2 import AddEntrantsRequest, PreviewRosterRequest

_OPTIONS = {
    "grpc.so_reuseport": 0,
    "grpc.max_receive_message_length": limits.TRANSPORT_BYTES,
    # An open stream can keep its seat present, so keepalives must detect a dead connection.
    "grpc.keepalive_time_ms": 2_000,
    "grpc.keepalive_timeout_ms": 5_000,
    "grpc.http2.ping_timeout_ms": 5_000,
    "grpc.http2.max_pings_without_data": 0,
    "grpc.http2.min_ping_interval_without_data_ms": 1_000,
    "grpc.keepalive_permit_without_calls": 1,
}
# A caller resolves a service's name again only when a connection ends, so this is how soon a new replica gets calls.
_INTERNAL_OPTIONS = {"grpc.max_connection_age_ms": 20_000}
# gRPC does not show how much of a message has come, so the calls that can be large get the time for the largest.
_UPLOADS = {
    method_of(kind).path
    for kind in (
        ImportDeckRequest,
        PreviewDeckRequest,
        AddEntrantsRequest,
        PreviewRosterRequest,
        PlayBackRequest,
        SendInkRequest,
    )
}


def new_grpc_server(*, public: bool) -> grpc.aio.Server:
    waits = {
        "grpc.server_handshake_timeout_ms": round(connection_limits.REQUEST_WAIT_S * 1000),
        "grpc.max_connection_idle_ms": round(connection_limits.IDLE_CONNECTION_S * 1000),
    }
    options = _OPTIONS | waits | ({} if public else _INTERNAL_OPTIONS)
    return grpc.aio.server(options=list(options.items()), interceptors=[_RequestDeadline()])


class _RequestDeadline(grpc.aio.ServerInterceptor):
    """Limits the wait for a call's one request.

    gRPC waits for it without limit before it runs a handler, so each such call is served as a stream of requests.
    """

    def __init__(self) -> None:
        self._by_path: dict[str, Any] = {}

    async def intercept_service(
        self, continuation: Callable[[grpc.HandlerCallDetails], Awaitable[Any]], details: grpc.HandlerCallDetails
    ) -> Any:
        if details.method not in self._by_path:
            if (handler := await continuation(details)) is None:
                return None
            self._by_path[details.method] = handler if handler.request_streaming else _limited(details.method, handler)
        return self._by_path[details.method]


def _limited(path: str, handler: Any) -> Any:
    upload_s = limits.REQUEST_BYTES / connection_limits.SLOWEST_BYTES_PER_S if path in _UPLOADS else 0
    wait_s = connection_limits.REQUEST_WAIT_S + upload_s

    async def handle(requests: object, context: Any) -> Any:
        try:
            async with asyncio.timeout(wait_s):
                request = await context.read()
        except TimeoutError:
            await context.abort(grpc.StatusCode.DEADLINE_EXCEEDED, f"The request did not come within {wait_s:g} s.")
        if request is grpc.aio.EOF:
            await context.abort(grpc.StatusCode.INVALID_ARGUMENT, "The call has no request.")
        return await (handler.unary_unary or handler.unary_stream)(request, context)

    make = grpc.stream_stream_rpc_method_handler if handler.response_streaming else grpc.stream_unary_rpc_method_handler
    return make(handle, handler.request_deserializer, handler.response_serializer)

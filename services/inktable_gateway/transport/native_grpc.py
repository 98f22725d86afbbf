"""The public API over native gRPC, with reflection."""

import asyncio
import time
from functools import partial
from typing import Any

import grpc
from grpc_health.v1 import health

from inktable.infra.rpc.grpc_server import Context, abort, add_method
from inktable.infra.rpc.handlers import Handlers
from inktable.protocol import limits
from inktable.protocol.codecs import decode_binary
from inktable.protocol.methods import FOLLOW, PUBLIC_UNARY, Method
from inktable.protocol.refusal import Refusal
from inktable.v1.live_pb2 import FollowRequest
from inktable_gateway.auth.addresses import Addresses
from inktable_gateway.live.send_queue import Outgoing
from inktable_gateway.live.session import HEARD_WITHIN_S
from inktable_gateway.live.sessions import Sessions
from inktable_gateway.transport.reflection import add_reflection


class StreamLink:
    """A `Follow` stream.

    gRPC's keepalive ends a stream whose client is gone, unless a proxy answers in its place. So a client that has sent
    a heartbeat is judged by its own messages from then on. One that sends none is alive while its stream is open.
    """

    def __init__(self, context: Context) -> None:
        self._context = context
        self._heard_at: float | None = None

    def is_alive(self) -> bool:
        return self._silent_s() < HEARD_WITHIN_S

    def _silent_s(self) -> float:
        return 0 if self._heard_at is None else time.monotonic() - self._heard_at

    async def receive(self) -> FollowRequest:
        try:
            data: Any = await self._context.read()
        except grpc.aio.BaseError as error:
            raise ConnectionError from error
        if data is grpc.aio.EOF:
            await asyncio.Event().wait()  # A client with nothing more to say may go on listening.
        request = decode_binary(FollowRequest, data)
        if self._heard_at is not None or request.HasField("heartbeat"):
            self._heard_at = time.monotonic()
        return request

    def send_now(self, message: Outgoing, now: float) -> bool:
        return False

    async def send(self, message: Outgoing) -> None:
        if self._silent_s() > limits.UNREAD_S:
            raise Refusal("TOO_SLOW", "Your heartbeats stopped. Connect again.")
        try:
            await self._context.write(message.binary)
        except grpc.aio.BaseError as error:
            raise ConnectionError from error


def add_public_api(server: grpc.aio.Server, handlers: Handlers, sessions: Sessions, addresses: Addresses) -> None:
    def note_source(context: Context) -> dict[str, str]:
        """Notes the address that the call comes from, and returns the call's headers."""
        metadata: Any = context.invocation_metadata() or ()
        addresses.note_grpc(context.peer(), metadata)
        return {key: value for key, value in metadata if isinstance(value, str)}

    async def call(method: Method, data: bytes, context: Context) -> bytes:
        try:
            caller = await handlers.identify(method, note_source(context))
            return (await handlers.call(caller, decode_binary(method.request_type, data))).SerializeToString()
        except Refusal as refusal:
            await abort(context, refusal)

    async def follow(requests: object, context: Context) -> None:
        note_source(context)
        if (refusal := await sessions.serve(StreamLink(context))) is not None:
            await abort(context, refusal)

    for method in handlers.by_path.values():
        add_method(server, method, grpc.unary_unary_rpc_method_handler(partial(call, method)))
    add_method(server, FOLLOW, grpc.stream_stream_rpc_method_handler(follow))
    add_reflection(server, {method.service for method in (*PUBLIC_UNARY, FOLLOW)} | {health.SERVICE_NAME})

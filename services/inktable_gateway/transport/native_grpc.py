"""The public API over native gRPC, with reflection."""

import asyncio
from functools import partial
from typing import Any

import grpc
from grpc_health.v1 import health
from grpc_reflection.v1alpha import reflection

from inktable.infra.rpc.grpc_server import Context, abort, add_method
from inktable.infra.rpc.handlers import Handlers
from inktable.protocol.codecs import decode_binary
from inktable.protocol.methods import FOLLOW, PUBLIC_UNARY, Method
from inktable.protocol.refusal import Refusal
from inktable.v1.live_pb2 import FollowRequest
from inktable_gateway.auth.addresses import Addresses
from inktable_gateway.live.send_queue import Outgoing
from inktable_gateway.live.sessions import Sessions


class StreamLink:
    def __init__(self, context: Context) -> None:
        self._context = context

    def is_alive(self) -> bool:
        """Always true, because gRPC's own keepalive ends a stream whose client is gone."""
        return True

    async def receive(self) -> FollowRequest:
        try:
            data: Any = await self._context.read()
        except grpc.aio.BaseError as error:
            raise ConnectionError from error
        if data is grpc.aio.EOF:
            await asyncio.Event().wait()  # A client with nothing more to say may go on listening.
        return decode_binary(FollowRequest, data)

    def send_now(self, message: Outgoing, now: float) -> bool:
        return False

    async def send(self, message: Outgoing) -> None:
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
    services = {method.service for method in (*PUBLIC_UNARY, FOLLOW)} | {health.SERVICE_NAME, reflection.SERVICE_NAME}
    reflection.enable_server_reflection(sorted(services), server)

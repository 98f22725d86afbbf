"""The public API over native gRPC, with reflection."""

from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any

import grpc
from grpc_health.v1 import health

from inktable.infra.rpc.faults import as_refusal
from inktable.infra.rpc.grpc_server import Context, abort, add_method, answer_unary, headers_of
from inktable.infra.rpc.handlers import Handlers
from inktable.protocol.codecs import decode_binary
from inktable.protocol.methods import FOLLOW, FOLLOW_FEED, PUBLIC_UNARY, Method
from inktable.v1.feed_pb2 import FollowFeedRequest, FollowFeedResponse
from inktable_gateway.auth.addresses import Addresses
from inktable_gateway.connections.grpc_stream import GrpcStream
from inktable_gateway.connections.scheduler import Scheduler
from inktable_gateway.live.sessions import Sessions
from inktable_gateway.transport.reflection import add_reflection

# Takes a stream's headers, a function that gives its request, and one that sends a message.
ServeFeed = Callable[
    [Mapping[str, str], Callable[[], FollowFeedRequest], Callable[[FollowFeedResponse], Awaitable[None]]],
    Awaitable[None],
]


def add_public_api(
    server: grpc.aio.Server,
    handlers: Handlers,
    sessions: Sessions,
    serve_feed: ServeFeed,
    scheduler: Scheduler,
    addresses: Addresses,
) -> None:
    def note_source(context: Context) -> None:
        metadata: Any = context.invocation_metadata() or ()
        addresses.note_grpc(context.peer(), metadata)

    async def call(method: Method, data: bytes, context: Context) -> bytes:
        note_source(context)
        return await answer_unary(handlers, method, data, context)

    async def follow(requests: object, context: Context) -> None:
        note_source(context)
        sessions.open(stream := GrpcStream(scheduler, context))
        await stream.run()
        if stream.refusal is not None:
            await abort(context, stream.refusal)

    async def follow_feed(data: bytes, context: Context) -> None:
        note_source(context)
        try:
            # The first write would carry these, and gRPC fails to end a stream in the middle of such a write.
            await context.send_initial_metadata(())
            await serve_feed(
                headers_of(context),
                partial(decode_binary, FollowFeedRequest, data),
                lambda page: context.write(page.SerializeToString()),
            )
        except grpc.aio.BaseError:
            return  # The reader has gone.
        except Exception as error:
            await abort(context, as_refusal(error))

    for method in handlers.by_path.values():
        add_method(server, method, grpc.unary_unary_rpc_method_handler(partial(call, method)))
    add_method(server, FOLLOW, grpc.stream_stream_rpc_method_handler(follow))
    add_method(server, FOLLOW_FEED, grpc.unary_stream_rpc_method_handler(follow_feed))
    add_reflection(server, {method.service for method in (*PUBLIC_UNARY, FOLLOW)} | {health.SERVICE_NAME})

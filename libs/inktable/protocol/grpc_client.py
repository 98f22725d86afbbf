"""Makes gRPC calls, and turns their errors into refusals."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import grpc
from google.protobuf.message import Message
from google.rpc.status_pb2 import Status

from inktable.protocol.codecs import too_large
from inktable.protocol.methods import method_of
from inktable.protocol.refusal import Refusal, unavailable
from inktable.protocol.status import from_status

_OPTIONS = {
    "grpc.initial_reconnect_backoff_ms": 100,
    "grpc.max_reconnect_backoff_ms": 500,
    "grpc.keepalive_time_ms": 5_000,
    "grpc.keepalive_timeout_ms": 5_000,
    # Without this, an `http_proxy` variable would divert even the calls between services on loopback.
    "grpc.enable_http_proxy": 0,
    "grpc.use_local_subchannel_pool": 1,
}


def open_channel(
    address: str, *, secure: bool = False, options: Mapping[str, object] | None = None
) -> grpc.aio.Channel:
    arguments = list({**_OPTIONS, **(options or {})}.items())
    if secure:
        # Python's own TLS reads a private certificate authority from this variable, so use it for gRPC too.
        roots = Path(file).read_bytes() if (file := os.environ.get("SSL_CERT_FILE")) else None
        return grpc.aio.secure_channel(address, grpc.ssl_channel_credentials(roots), options=arguments)
    return grpc.aio.insecure_channel(address, options=arguments)


class Unimplemented(Refusal):
    """The peer is of an earlier release, which lacks the call. In an upgrade, the next try may reach a newer one."""


def refusal_in(error: grpc.aio.AioRpcError, peer: str) -> Refusal:
    details: Any = (error.trailing_metadata() or grpc.aio.Metadata()).get("grpc-status-details-bin")
    if details and (refusal := from_status(Status.FromString(details))):
        return refusal
    if error.code() == grpc.StatusCode.UNIMPLEMENTED:
        return Unimplemented("UNAVAILABLE", unavailable(peer).message)
    return too_large() if error.code() == grpc.StatusCode.RESOURCE_EXHAUSTED else unavailable(peer)


async def call(
    channel: grpc.aio.Channel, peer: str, request: Message, metadata: Sequence[tuple[str, str]], timeout_s: float
) -> Message:
    method = method_of(type(request))
    stub: Any = channel.unary_unary(method.path)
    try:
        return method.response_type.FromString(
            await stub(request.SerializeToString(), metadata=tuple(metadata), timeout=timeout_s)
        )
    except grpc.aio.AioRpcError as error:
        raise refusal_in(error, peer) from None

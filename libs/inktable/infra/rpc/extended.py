"""Keeps a platform's request from a lobby of release 0.1.0, if that would ignore one of its fields."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from google.protobuf.message import Message

from inktable.infra.rpc.handlers import Handler
from inktable.infra.rpc.internal import Upstream
from inktable.internal.v1.platform_pb2 import CreateExtendedGameRequest, MintExtendedTokenRequest
from inktable.protocol.methods import method_of
from inktable.v1.platform_pb2 import CreateGameRequest, MintTokenRequest
from inktable.v1.player_pb2 import Actor

_WRAPPERS: dict[type[Message], Any] = {
    MintTokenRequest: MintExtendedTokenRequest,
    CreateGameRequest: CreateExtendedGameRequest,
}
# Both requests had this many fields in release 0.1.0.
_FIRST_FIELDS = 3


async def forward_extended(lobby: Upstream, caller: Actor, request: Message) -> Message:
    seats_bots = isinstance(request, CreateGameRequest) and any(side.bots for side in request.sides)
    if not seats_bots and all(field.number <= _FIRST_FIELDS for field, _ in request.ListFields()):
        return await lobby.forward(caller, request)
    wrapped: Any = await lobby.forward(caller, _WRAPPERS[type(request)](request=request))
    response: Message = wrapped.response
    return response


def extended_handlers(handlers: Mapping[type[Message], Handler]) -> dict[type[Message], Handler]:
    """The lobby's handlers of the wrapped requests, given those of the public ones."""
    return {wrapper: partial(_unwrapping, handlers[kind]) for kind, wrapper in _WRAPPERS.items()}


async def _unwrapping(handler: Handler, caller: Actor, wrapped: Any) -> Message:
    response_type: Any = method_of(type(wrapped)).response_type
    response: Message = response_type(response=await handler(caller, wrapped.request))
    return response

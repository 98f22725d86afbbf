"""Calls between services. They carry the caller in metadata, with a key that only services hold."""

import hmac
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from functools import partial

from google.protobuf.message import Message

from inktable.infra.rpc.grpc_server import add_handlers
from inktable.infra.rpc.handlers import Handler, Handlers
from inktable.infra.rpc.replicas import Replicas, open_replicas
from inktable.infra.runtime.keys import accepted_keys
from inktable.infra.runtime.settings import Settings
from inktable.infra.tracing import conventions, spans
from inktable.protocol.codecs import M
from inktable.protocol.methods import Method, method_of
from inktable.protocol.refusal import Refusal
from inktable.v1.player_pb2 import Actor

_TIMEOUT_S = 8.0
# A service's own refusal is an answer. If gRPC retried it, a busy service would get twice the calls.
_NO_RETRY = (("grpc-retry-pushback-ms", "-1"),)


def _service_keys(settings: Settings) -> list[str]:
    """The keys that authenticate calls between services, one for each signing key.

    A caller sends all of its keys, so two services work together as long as they have any signing key in common.
    """
    return [key.hex() for key in accepted_keys(settings, "services")]


def internal_api(name: str, settings: Settings, handlers: Mapping[type[Message], Handler]) -> "partial[None]":
    """Returns a function that adds these handlers to a gRPC server."""
    keys = [key.encode() for key in _service_keys(settings)]

    async def identify(method: Method, metadata: Mapping[str, str]) -> Actor:
        shown = metadata.get("inktable-key", "").encode().split()
        if not any(hmac.compare_digest(each, key) for each in shown for key in keys):
            raise Refusal("UNAUTHENTICATED", f"Only a gateway with the same signing key may call the {name} service.")
        return Actor.FromString(bytes.fromhex(metadata["inktable-caller"]))

    return partial(add_handlers, handlers=Handlers(name, identify, handlers), refusal_trailers=_NO_RETRY)


class Upstream:
    """A client of another service."""

    def __init__(self, name: str, replicas: Replicas, key: str) -> None:
        self._name, self._replicas, self._key = name, replicas, key

    async def forward(self, caller: Actor, request: Message) -> Message:
        metadata = [("inktable-key", self._key), ("inktable-caller", caller.SerializeToString().hex())]
        peer = f"The {self._name} service"
        if not spans.is_on:
            return await self._replicas.call(peer, request, metadata, _TIMEOUT_S)
        span, outcome = spans.start_under_current(*conventions.rpc("CLIENT", "grpc", method_of(type(request)))), "OK"
        try:
            return await self._replicas.call(peer, request, [*metadata, *span.carrier().items()], _TIMEOUT_S)
        except BaseException as error:
            outcome = spans.outcome_of(error)
            raise
        finally:
            span.describe(conventions.rpc_status("grpc", outcome))
            span.end(outcome)

    async def call(self, caller: Actor, request: Message, response_type: type[M]) -> M:
        response = await self.forward(caller, request)
        assert isinstance(response, response_type)
        return response

    async def is_ready(self) -> bool:
        return await self._replicas.any_serving()

    @property
    def says_not_ready(self) -> bool:
        return self._replicas.say_not_serving


@asynccontextmanager
async def open_upstream(name: str, settings: Settings) -> AsyncIterator[Upstream]:
    async with open_replicas(settings.required(f"{name}_address")) as replicas:
        yield Upstream(name, replicas, " ".join(_service_keys(settings)))

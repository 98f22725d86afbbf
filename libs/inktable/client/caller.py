"""The interface of `Client` that the SDK's other modules use, which avoids a circular import."""

from collections.abc import AsyncIterator
from typing import Protocol, TypeVar

from google.protobuf.message import Message

from inktable.client.transport import Transport
from inktable.v1.game_pb2 import Event, View

M = TypeVar("M", bound=Message)


class Caller(Protocol):
    transport: Transport
    patience_s: float

    @property
    def token(self) -> str: ...
    async def call(self, request: Message, response_type: type[M]) -> M: ...
    def pages(self, request: Message, response_type: type[M]) -> AsyncIterator[M]: ...
    async def view(self, game_id: str) -> View: ...
    async def events(self, game_id: str, after_version: int = 0) -> list[Event]: ...

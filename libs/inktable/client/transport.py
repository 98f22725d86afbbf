"""The interface of the SDK's transports. Every failure to reach the server is an UNAVAILABLE refusal."""

from collections.abc import AsyncGenerator
from contextlib import AbstractAsyncContextManager
from typing import Protocol

from google.protobuf.message import Message

from inktable.v1.feed_pb2 import FollowFeedRequest, FollowFeedResponse
from inktable.v1.live_pb2 import FollowRequest, FollowResponse

CALL_TIMEOUT_S = 10.0
# The slowest upload that the server waits for.
_SLOWEST_BYTES_PER_S = 2 * 1024


def answer_wait_s(request: Message) -> float:
    """How long one try of a request may take. A large one gets the time to cross a slow network."""
    return CALL_TIMEOUT_S + request.ByteSize() / _SLOWEST_BYTES_PER_S


class Channel(Protocol):
    async def send(self, request: FollowRequest) -> None: ...

    async def receive(self) -> FollowResponse: ...


class Transport(Protocol):
    async def call(self, request: Message, token: str) -> Message: ...

    def open_channel(self) -> AbstractAsyncContextManager[Channel]: ...

    def follow_feed(self, request: FollowFeedRequest, token: str) -> AsyncGenerator[FollowFeedResponse]: ...

    def forget_connections(self) -> None:
        """Fails the calls under way as UNAVAILABLE. Later calls connect anew, and may reach another gateway."""

    async def close(self) -> None: ...

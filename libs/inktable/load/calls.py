"""The unary calls of all the players, over one pool of connections."""

import uuid
from typing import Any, Self, TypeVar, cast

from google.protobuf.message import Message

from inktable.client.backoff import Backoff
from inktable.client.over_http import HttpTransport
from inktable.protocol.refusal import Refusal
from inktable.v1.platform_pb2 import MintTokenRequest, MintTokenResponse
from inktable.v1.player_pb2 import CreateGuestRequest, CreateGuestResponse

M = TypeVar("M", bound=Message)

_RETRY_FOR_S = 20.0
_NAME = "Load"


class Calls:
    def __init__(self, url: str, key: str = "") -> None:
        self.url, self._key = url, key
        self._transport = HttpTransport(url)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._transport.close()

    async def call(self, token: str, request: Any, response_type: type[M]) -> M:
        """Makes a call, retrying retryable refusals.

        Unlike the SDK, it does not wait out a rate limit, since that would silently lighten the load.
        """
        if getattr(request, "request_id", None) == "":
            request.request_id = uuid.uuid4().hex
        backoff = Backoff(_RETRY_FOR_S)
        while True:
            try:
                return cast(M, await self._transport.call(request, token))
            except Refusal as refusal:
                if "limit" in refusal.metadata:
                    raise
                await backoff.wait_or_raise(refusal)

    async def new_player(self) -> str:
        """Returns a new player's token: a guest's, or a minted player's if there is an API key."""
        if self._key:
            request = MintTokenRequest(user_id=f"load-{uuid.uuid4().hex}", name=_NAME)
            return (await self.call(self._key, request, MintTokenResponse)).token
        return (await self.call("", CreateGuestRequest(name=_NAME), CreateGuestResponse)).token

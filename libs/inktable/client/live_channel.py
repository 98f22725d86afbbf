"""What a live room and a live tournament share: a connection that runs inside `async with`, and waiting on it."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Self

from inktable.client.caller import Caller
from inktable.client.connection import Connection, ReplaceToken
from inktable.v1.live_pb2 import FollowResponse, Hello


class LiveChannel(ABC):
    def __init__(
        self, client: Caller, hello: Hello, reconnect_for_s: float, replace_token: ReplaceToken | None
    ) -> None:
        self.player_id = ""
        self._hello = hello
        self._connection = Connection(
            client.transport, hello, self._receive, client.patience_s, reconnect_for_s, replace_token
        )
        self._changed = asyncio.Event()

    async def __aenter__(self) -> Self:
        self._running = asyncio.create_task(self._connection.run())
        self._running.add_done_callback(lambda _: self._wake())
        try:
            await self._wait_until_current()
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        # One cancellation may not be enough: a library's own time-out can swallow one that arrives at the same instant.
        while self._running.cancel():
            await asyncio.wait([self._running], timeout=0.1)

    @property
    def is_connected(self) -> bool:
        return self._connection.is_open

    def use_token(self, token: str) -> None:
        """Sets the token that the channel uses once it reconnects or its own expires. The client calls this."""
        self._hello.token = token

    async def wait_for(self, condition: Callable[[], object]) -> None:
        """Waits until the condition holds, checking after each change. Raises if the channel fails for good first."""
        while not condition():
            if self._connection.failure is not None:
                raise self._connection.failure
            await self._changed.wait()

    @abstractmethod
    async def _wait_until_current(self) -> None:
        """Waits for the first messages, which fill the attributes."""

    @abstractmethod
    async def _receive(self, message: FollowResponse) -> None:
        """Applies a message to the attributes, and calls `_wake` if a condition may have changed."""

    def _wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

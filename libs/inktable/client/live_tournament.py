"""A tournament, kept current over a live channel."""

import asyncio
import math
import time
from collections.abc import Callable
from typing import Self

from inktable.client.caller import Caller
from inktable.client.connection import Connection, ReplaceToken
from inktable.protocol.tournament_updates import apply_update
from inktable.v1.live_pb2 import FollowRequest, FollowResponse, Hello
from inktable.v1.tournament_pb2 import AttendRequest, MyTable
from inktable.v1.tournament_state_pb2 import Tournament


class LiveTournament:
    """The attributes stay current through any number of reconnections. Each change replaces its attribute's object."""

    def __init__(
        self,
        client: Caller,
        tournament_id: str,
        reconnect_for_s: float = math.inf,
        replace_token: ReplaceToken | None = None,
    ) -> None:
        self.player_id = ""
        self.tournament = Tournament()
        # It has no `entrant` if you are not one. In a large tournament it can be a few seconds ahead of `tournament`.
        self.my_table = MyTable()
        self._wait_ends_at: float | None = None
        self._hello = Hello(token=client.token, tournament_id=tournament_id)
        self._connection = Connection(
            client.transport, self._hello, self._receive, client.patience_s, reconnect_for_s, replace_token
        )
        self._changed = asyncio.Event()

    async def __aenter__(self) -> Self:
        self._running = asyncio.create_task(self._connection.run())
        self._running.add_done_callback(lambda _: self._wake())
        try:
            await self.wait_for(lambda: self._wait_ends_at is not None)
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

    @property
    def wait_left_ms(self) -> int:
        """While a round is called: how long until those who have not come forfeit."""
        return max(0, round(((self._wait_ends_at or 0) - time.monotonic()) * 1000))

    def use_token(self, token: str) -> None:
        """Sets the token that the channel uses once it reconnects or its own expires. The client calls this."""
        self._hello.token = token

    async def wait_for(self, condition: Callable[[], object]) -> None:
        """Waits until the condition holds, checking after each change. Raises if the channel fails for good first."""
        while not condition():
            if self._connection.failure is not None:
                raise self._connection.failure
            await self._changed.wait()

    async def attend(self) -> MyTable:
        """Checks you in, and answers the call if your round has been called. `my_table` follows in a moment."""
        request = FollowRequest(attend=AttendRequest(tournament_id=self._hello.tournament_id))
        return (await self._connection.ask(request)).attend.table

    async def _receive(self, message: FollowResponse) -> None:
        match message.WhichOneof("kind"):
            case "welcome":
                self.player_id = message.welcome.player_id
            case "tournament":
                self.tournament = apply_update(self.tournament, message.tournament)
                self._hello.tournament_tag = message.tournament.tag
            case "my_table":
                self.my_table = message.my_table
            case "call_wait":
                self._wait_ends_at = time.monotonic() + message.call_wait.left_ms / 1000
            case _:
                return
        self._wake()

    def _wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

"""A tournament, kept current over a live channel."""

import math
import time

from inktable.client.caller import Caller
from inktable.client.connection import ReplaceToken
from inktable.client.live_channel import LiveChannel
from inktable.protocol.tournament_updates import apply_update
from inktable.v1.live_pb2 import FollowRequest, FollowResponse, Hello
from inktable.v1.tournament_pb2 import AttendRequest, MyTable
from inktable.v1.tournament_state_pb2 import Tournament


class LiveTournament(LiveChannel):
    """The attributes stay current through any number of reconnections. Each change replaces its attribute's object."""

    def __init__(
        self,
        client: Caller,
        tournament_id: str,
        reconnect_for_s: float = math.inf,
        replace_token: ReplaceToken | None = None,
    ) -> None:
        super().__init__(client, Hello(token=client.token, tournament_id=tournament_id), reconnect_for_s, replace_token)
        self.tournament = Tournament()
        # It has no `entrant` if you are not one. In a large tournament it can be a few seconds ahead of `tournament`.
        self.my_table = MyTable()
        self._wait_ends_at: float | None = None

    @property
    def wait_left_ms(self) -> int:
        """While a round is called: how long until those who have not come forfeit."""
        return max(0, round(((self._wait_ends_at or 0) - time.monotonic()) * 1000))

    async def attend(self) -> MyTable:
        """Checks you in, and answers the call if your round has been called. `my_table` follows in a moment."""
        request = FollowRequest(attend=AttendRequest(tournament_id=self._hello.tournament_id))
        return (await self._connection.ask(request)).attend.table

    async def _wait_until_current(self) -> None:
        await self.wait_for(lambda: self._wait_ends_at is not None)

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

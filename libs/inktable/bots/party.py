"""A room full of stand-ins."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field

from inktable.bots.registry import STAND_INS
from inktable.bots.stand_in import StandIn
from inktable.client import Client, Live
from inktable.v1.game_pb2 import View
from inktable.v1.room_pb2 import RoomSettings


@dataclass
class Party:
    """The clients and stand-ins of one room. The lists are indexed by seat, and seat 0 is the host."""

    clients: list[Client]
    lives: list[Live]
    think_s: float
    # The stand-ins of the latest game.
    stand_ins: list[StandIn] = field(default_factory=list)

    async def start(self) -> str:
        """Starts a game, and returns its id once every seat sees it."""
        game_id = await self.clients[0].start_game(self.lives[0].room.id)
        for live in self.lives:
            await live.wait_for(lambda live=live: live.view.game_id == game_id)  # type: ignore[misc]
        return game_id

    async def play(self, game_id: str) -> View:
        """Plays the game to its end, and returns the host's last view."""
        kind = STAND_INS[str(self.lives[0].room.settings.game.WhichOneof("game"))]
        self.stand_ins = [kind(live, self.lives, self.think_s) for live in self.lives]
        playing = [asyncio.create_task(stand_in.play(game_id)) for stand_in in self.stand_ins]
        try:
            return (await asyncio.gather(*playing))[0]
        finally:
            for task in playing:
                task.cancel()


@asynccontextmanager
async def gather_party(
    urls: Sequence[str], settings: RoomSettings, *, think_s: float = 0.0, patience_s: float = 60.0
) -> AsyncIterator[Party]:
    """Signs in one player for each URL, puts them all in a new room, and connects them to it."""
    async with AsyncExitStack() as stack:
        clients = [await stack.enter_async_context(Client(url, patience_s=patience_s)) for url in urls]
        for number, client in enumerate(clients, 1):
            await client.sign_in(f"Player {number}")
        room = await clients[0].create_room(settings)
        for client in clients[1:]:
            await client.join_room(room.code)
        yield Party(clients, [await stack.enter_async_context(client.live(room.id)) for client in clients], think_s)

"""Keeps tables of stand-ins playing, one game after another, and times each thing that they wait for."""

import asyncio
import random
from collections import defaultdict
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import AsyncExitStack
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from chaos.records import GameRecord, Recorder, Records, true_ms
from inktable.bots.party import Party
from inktable.client import Client, Refusal
from inktable.v1.game_pb2 import GameSettings
from inktable.v1.no_limite_pb2 import NoLimiteSettings
from inktable.v1.pictomania_pb2 import PictomaniaSettings
from inktable.v1.room_pb2 import RoomSettings

P = ParamSpec("P")
T = TypeVar("T")

_SEATS = 4
_NO_LIMITE = NoLimiteSettings(falls_ms=[3_000, 6_000, 9_000], review_ms=3_000, guess_interval_ms=10, last_space=6)
# No Limite's clocks are short, so that the timer always has deadlines to fire.
_GAMES = [GameSettings(pictomania=PictomaniaSettings()), GameSettings(no_limite=_NO_LIMITE)]


class Players:
    def __init__(self, urls: Sequence[str], think_s: float) -> None:
        self.records: Records = defaultdict(GameRecord)
        # When each wait for the server began and ended, in Unix milliseconds.
        self.waits: list[tuple[int, int]] = []
        # What the SDK raised to a player.
        self.errors: list[str] = []
        # Each host's token, by the id of their room.
        self.tokens: dict[str, str] = {}
        self.playing = 0
        # The tables start at different moments within this time.
        self.spread_s = min(think_s, 6)
        self._urls, self._think_s = urls, think_s
        self._waiting: set[asyncio.Future[None]] = set()
        self._parties: list[Party] = []
        self._finishing = False

    def finish(self) -> None:
        """Starts no more games, and has the running ones played out with no time for thought."""
        self._finishing, self._think_s = True, 0
        for party in self._parties:
            party.think_s = 0
            for stand_in in party.stand_ins:
                stand_in.think_s = 0

    async def until_answered(self, limit_s: float) -> int:
        """Waits up to `limit_s` for the calls that are in flight now, and returns how many are still unanswered."""
        return len((await asyncio.wait(self._waiting, timeout=limit_s))[1]) if self._waiting else 0

    async def keep_playing(self, number: int, one_at_a_time: asyncio.Semaphore) -> None:
        try:
            async with AsyncExitStack() as stack:
                async with one_at_a_time:
                    party = await self._gather(stack, number)
                self._parties.append(party)
                self.playing += 1
                await asyncio.sleep(random.Random(number).uniform(0, self.spread_s))
                while not self._finishing:
                    self.records[game_id := await self._timed(party.start)()]
                    await party.play(game_id)
        except Refusal as refusal:
            self.errors.append(f"table {number}: {refusal}")

    async def _gather(self, stack: AsyncExitStack, number: int) -> Party:
        """Signs one table's players in, and connects them to a new room.

        The last seat uses gRPC, and the others HTTP.
        """
        clients = [Client(self._urls[seat == _SEATS - 1]) for seat in range(_SEATS)]
        for seat, client in enumerate(clients, 1):
            await stack.enter_async_context(client)
            client.transport = Recorder(client.transport, self.records)
            await client.sign_in(f"Player {seat}")
        room = await clients[0].create_room(RoomSettings(game=_GAMES[number % len(_GAMES)]))
        self.tokens[room.id] = clients[0].token
        for client in clients[1:]:
            await client.join_room(room.code)
        lives = [await stack.enter_async_context(client.live(room.id)) for client in clients]
        for live in lives:
            live.play = self._timed(live.play)  # type: ignore[method-assign]
        return Party(clients, lives, self._think_s / (4 if room.settings.game.HasField("no_limite") else 1))

    def _timed(self, work: Callable[P, Awaitable[T]]) -> Callable[P, Coroutine[Any, Any, T]]:
        @wraps(work)
        async def timed(*arguments: P.args, **options: P.kwargs) -> T:
            began_ms, done = true_ms(), asyncio.get_running_loop().create_future()
            self._waiting.add(done)
            try:
                return await work(*arguments, **options)
            finally:
                self.waits.append((began_ms, true_ms()))
                self._waiting.remove(done)
                done.set_result(None)

        return timed

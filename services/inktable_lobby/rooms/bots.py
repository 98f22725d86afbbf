"""Adds the server's own bots to rooms. The bots service then plays for them."""

import asyncio
import hmac
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

from inktable.bots.names import NAMES
from inktable.domain.engine.chance import Chance
from inktable.eventlog.replica import ANNOUNCE_EVERY_S
from inktable.eventlog.router import Router
from inktable.infra.store.store import Store
from inktable.protocol.refusal import Refusal
from inktable.v1.player_pb2 import Player
from inktable_lobby.rooms.directory import Directory
from inktable_lobby.rooms.routing import Rooms

HOSTED_BOTS = 100
HOSTED_BOTS_PER_PLAYER = 16
# How many announcement intervals to wait for the bots service: enough to hear one that has just restarted.
_LISTEN_TIMES = 12


class BotPool:
    def __init__(self, store: Store, rooms: Rooms, directory: Directory, replicas: Router, key: bytes) -> None:
        self._players, self._hosted, self._replicas, self._key = store.players, store.hosted_bots, replicas, key
        self._store, self._rooms, self._directory = store, rooms, directory
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def id_for(self, request: str) -> str:
        return self._chance(request).new_id()

    async def spare(self) -> int:
        return HOSTED_BOTS - len(await self._hosted.ids()) if self._replicas.has_replica else 0

    @asynccontextmanager
    async def lock_for(self, player_id: str) -> AsyncIterator[None]:
        """Runs a player's calls one at a time. Calls sent together would otherwise all pass `check_spare`."""
        async with self._locks.setdefault(player_id, asyncio.Lock()):
            yield

    async def check_upgraded(self) -> None:
        """Refuses while release 0.1.0 runs, since it would open a table and never call that table's bots."""
        if await self._store.runs_first_release():
            raise Refusal("UNAVAILABLE", "This must wait until the server's upgrade from release 0.1.0 is finished.")

    async def check_running(self) -> None:
        for _ in range(_LISTEN_TIMES):
            if self._replicas.has_replica:
                break
            await asyncio.sleep(ANNOUNCE_EVERY_S)
        else:
            raise Refusal("BOTS_CANNOT_PLAY", "This server's bots are not running.", why="busy")

    async def check_free(self, count: int) -> None:
        await self.check_running()
        if (spare := await self.spare()) < count:
            message = f"Only {spare} of this server's {HOSTED_BOTS} bots are free."
            message = message if spare > 0 else f"All {HOSTED_BOTS} of this server's bots are playing."
            raise Refusal("BOTS_CANNOT_PLAY", message, why="busy", max=HOSTED_BOTS)

    async def check_spare(self, player_id: str) -> None:
        await self.check_free(1)
        if await self._count_with(player_id) >= HOSTED_BOTS_PER_PLAYER:
            message = f"Your rooms have {HOSTED_BOTS_PER_PLAYER} of this server's bots. Remove one, or leave a room."
            raise Refusal("BOTS_CANNOT_PLAY", message, why="yours", max=HOSTED_BOTS_PER_PLAYER)

    async def create_players(self, player_ids: Sequence[str], others: Iterable[str] = ()) -> None:
        """Stores a player for each bot, named unlike the room's `others`.

        Call it before the bots join. The same ids get the same names again.
        """
        taken = {player.name for player in await self._players.get_all(others)}
        for player_id in player_ids:
            name = self._chance(player_id).choice([name for name in NAMES if name not in taken] or NAMES)
            taken.add(name)
            await self._players.add(Player(id=player_id, name=name, bot=True))

    async def start_playing(self, player_ids: Iterable[str], room_id: str) -> None:
        """Hands the bots to the bots service.

        Call it after they have joined, because that service forgets a bot that is not in its room.
        """
        for player_id in player_ids:
            await self._hosted.add(player_id, room_id)

    async def _count_with(self, player_id: str) -> int:
        """Counts the hosted bots in all the rooms that the player is in, whoever added them."""
        hosted, count = set(await self._hosted.ids()), 0
        for room_id in await self._directory.rooms_of(player_id) if hosted else ():
            try:
                members = {member.player_id for member in (await self._rooms.load(room_id)).public.members}
            except Refusal as refusal:
                if refusal.reason != "ROOM_NOT_FOUND":
                    raise
            else:
                count += len(members & hosted) if player_id in members else 0
        return count

    def _chance(self, label: str) -> Chance:
        return Chance(hmac.digest(self._key, f"bot {label}".encode(), "sha256"), "bot")

"""Players' names, kept beside the logs so that a log holds only opaque ids."""

import asyncio
import sys
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterable
from contextlib import aclosing, suppress

from inktable.infra.nats.records import Records
from inktable.infra.nats.stream import Conflict, Stored
from inktable.v1.player_pb2 import Player

KEPT_S = 60.0
_MOST_KEPT = 50_000
_POSITION_BYTES = 8


class _Cache:
    """Recent players' records, each behind its position.

    Every service holds every new player, so an entry is a single byte string. Entries expire a generation at a time.
    """

    def __init__(self) -> None:
        self._newer: dict[str, bytes] = {}
        self._older: dict[str, bytes] = {}

    def __contains__(self, player_id: str) -> bool:
        return player_id in self._newer or player_id in self._older

    def get(self, player_id: str) -> Player | None:
        entry = self._entry(player_id)
        return Player.FromString(entry[_POSITION_BYTES:]) if entry else None

    def put(self, position: int, player: Player) -> Player:
        """Caches the player unless a newer record is cached already, and returns the newer of the two."""
        if (entry := self._entry(player.id)) and position <= int.from_bytes(entry[:_POSITION_BYTES]):
            return Player.FromString(entry[_POSITION_BYTES:])
        if len(self._newer) >= _MOST_KEPT // 2:
            self.age()
        self._older.pop(player.id, None)
        self._newer[sys.intern(player.id)] = position.to_bytes(_POSITION_BYTES) + player.SerializeToString()
        return player

    def age(self) -> None:
        self._older, self._newer = self._newer, {}

    def _entry(self, player_id: str) -> bytes | None:
        return self._newer.get(player_id) or self._older.get(player_id)


class Players:
    def __init__(self, records: Records, stubs: Records, full_names: Records) -> None:
        self._records = records
        # Apart from the players' records, since only a tournament's arbiters may see these.
        self._full_names = full_names
        # Nameless copies, which show that a player exists while their record is being replaced.
        self._stubs = stubs
        self._known = _Cache()
        # That of the latest record that this replica knows of.
        self._last_position = 0
        # Called with each player who is new or renamed, and with a nameless player at the start and the end of an
        # erasure.
        self.on_change: list[Callable[[Player], None]] = []

    async def add(self, player: Player) -> None:
        """Stores a new player. Does nothing if they exist, so a late repeat cannot bring an erased name back."""
        with suppress(Conflict):
            await self._put(player)

    async def replace(self, player: Player, check: Callable[[], Awaitable[None]] | None = None) -> None:
        """Replaces a player's record. The old one is wiped first, since a superseded record stays on disk.

        `check` may refuse. It runs after each reading of the record, so a write that it would forbid is never undone.
        """
        while (stored := await self._records.get(player.id)) is None or Player.FromString(stored.data) != player:
            if check is not None:
                await check()
            if stored is not None:
                await self._stubs.put(player.id, Player(id=player.id, bot=player.bot).SerializeToString())
                await self._records.wipe(stored)
            with suppress(Conflict):
                await self._put(player)
                return

    async def erase(self, player_id: str) -> None:
        """Removes a player's name. Every replica's `on_change` is called, even if the name was already gone."""
        nameless = Player(id=player_id, bot=(await self.find(player_id) or Player()).bot)
        await self.replace(nameless)
        await self.wipe_full_name(player_id)
        await self._records.put(player_id, nameless.SerializeToString())

    async def add_full_name(self, player_id: str, full_name: str) -> None:
        """Keeps an entrant's name as their roster gave it. A late repeat cannot bring an erased name back."""
        await self._full_names.claim(player_id, full_name.encode())
        if not (await self.find(player_id) or Player()).name:
            await self.wipe_full_name(player_id)

    async def full_name(self, player_id: str) -> str:
        """Returns "" for a player whose name is as their roster gave it."""
        stored = await self._full_names.get(player_id)
        return "" if stored is None else stored.data.decode()

    async def wipe_full_name(self, player_id: str) -> None:
        if (stored := await self._full_names.get(player_id)) is not None:
            await self._full_names.wipe(stored)

    async def find(self, player_id: str) -> Player | None:
        """Reads a player from JetStream, bypassing the cache."""
        stored = await self._records.get(player_id) or await self._stubs.get(player_id)
        return None if stored is None else Player.FromString(stored.data)

    async def get(self, player_id: str) -> Player:
        """Returns a player, from the cache if possible. A player without a record comes back with no name."""
        if (known := self._known.get(player_id)) is not None:
            return known
        stored = await self._records.get(player_id)
        return self._known.put(*(_entry(stored) if stored else (0, Player(id=player_id))))

    async def get_all(self, player_ids: Iterable[str]) -> list[Player]:
        player_ids = list(player_ids)
        await asyncio.gather(*(self.get(player_id) for player_id in player_ids if player_id not in self._known))
        return [await self.get(player_id) for player_id in player_ids]

    async def last_position(self) -> int:
        """The position of the latest record. That of another replica counts a moment after it was written."""
        if not self._last_position and (stored := await self._records.get("*")) is not None:
            self._note(stored.position)
        return self._last_position

    async def changes(self, after: int) -> AsyncGenerator[tuple[int, Player]]:
        """Yields the records after a position and up to `last_position`, each with its own. It fills no cache."""
        async with aclosing(self._records.read_up_to(after, await self.last_position())) as records:
            async for stored in records:
                yield _entry(stored)

    async def follow(self, after: int) -> None:
        """Keeps the cache current."""

        async def handle(stored: Stored) -> None:
            self._note(stored.position)
            position, player = _entry(stored)
            self._known.put(position, player)
            for listener in self.on_change:
                listener(player)

        await self._records.follow("names", after, handle)

    async def forget_old(self) -> None:
        """Call this every half of `KEPT_S`."""
        self._known.age()

    async def _put(self, player: Player) -> None:
        position = await self._records.put(player.id, player.SerializeToString(), after=0)
        self._known.put(position, player)
        self._note(position)

    def _note(self, position: int) -> None:
        self._last_position = max(self._last_position, position)


def _entry(stored: Stored) -> tuple[int, Player]:
    return stored.position, Player.FromString(stored.data)

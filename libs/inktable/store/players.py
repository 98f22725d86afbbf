"""Players' names, kept beside the logs so that a log holds only opaque ids."""

import asyncio
from collections.abc import Iterable

from cachetools import LRUCache

from inktable.store.records import Records
from inktable.v1.player_pb2 import Player


class Players:
    def __init__(self, records: Records) -> None:
        self._records = records
        self._known: LRUCache[str, Player] = LRUCache(50_000)

    async def add(self, player: Player) -> None:
        await self._records.put(player.id, player.SerializeToString())

    async def get(self, player_id: str) -> Player:
        """A player without a record has no name."""
        if (player := self._known.get(player_id)) is None:
            stored = await self._records.get(player_id)
            player = self._known[player_id] = Player.FromString(stored.data) if stored else Player(id=player_id)
        return player

    async def get_all(self, player_ids: Iterable[str]) -> list[Player]:
        player_ids = list(player_ids)
        await asyncio.gather(*(self.get(player_id) for player_id in player_ids if player_id not in self._known))
        return [await self.get(player_id) for player_id in player_ids]

"""The platform's own label for each of its users. Only keys and webhooks may be given one."""

import asyncio
import secrets
from collections.abc import Iterable

from inktable.infra.nats.records import Records
from inktable.infra.runtime.tasks import in_slices

_READS_AT_ONCE = 32


class References:
    """A record's key is "<player id>.<random>", and a player's latest record counts.

    A superseded record would stay on disk, so each reference gets a new key and the older ones are wiped. That is done
    afterwards, so that no read finds the player without one.
    """

    def __init__(self, records: Records) -> None:
        self._records = records

    async def get(self, player_id: str) -> str:
        stored = await self._records.get(f"{player_id}.*")
        return "" if stored is None else stored.data.decode()

    async def of(self, player_ids: Iterable[str]) -> dict[str, str]:
        """Returns the references of those of the players who have one, by player id."""
        found: dict[str, str] = {}
        async for some in in_slices(dict.fromkeys(player_ids), _READS_AT_ONCE):
            found.update(zip(some, await asyncio.gather(*map(self.get, some)), strict=True))
        return {player_id: reference for player_id, reference in found.items() if reference}

    async def set(self, player_id: str, reference: str) -> None:
        """Replaces a player's reference. An empty one removes it."""
        if reference == (old := await self.get(player_id)):
            return
        if not reference:
            await self.erase(player_id)
            return
        position = await self._records.put(f"{player_id}.{secrets.token_hex(4)}", reference.encode())
        if old:
            await self._wipe(player_id, position)

    async def erase(self, player_id: str) -> None:
        while (latest := await self._records.get(f"{player_id}.*")) is not None:
            await self._wipe(player_id, latest.position + 1)

    async def _wipe(self, player_id: str, before: int) -> None:
        """The oldest goes first, so that an older reference never counts again."""
        while (stored := await self._records.first(f"{player_id}.*")) is not None and stored.position < before:
            await self._records.wipe(stored)

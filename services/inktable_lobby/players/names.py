"""Renames players, and keeps a platform from bringing back a name that a moderator took away."""

import hmac

from inktable.infra.store.store import Store
from inktable.protocol.fields import name_key
from inktable.v1.player_pb2 import Player


class Names:
    def __init__(self, store: Store, key: bytes) -> None:
        self._store, self._key = store, key

    async def rename(self, player: Player, name: str) -> Player:
        """Renames a player, and their organizers, which may still bear a name that the player has since changed.

        The player comes last, so that a repeat after a crash still knows the old name.
        """
        players = self._store.players
        if name != player.name:
            await self._store.replaced_names.put(self._record_key(player.id, player.name))
            for organizer_id in await self._store.organizers.made_from(player.id):
                organizer = await players.find(organizer_id)
                if organizer is not None and organizer.name and not await self.was_renamed(organizer_id):
                    await players.replace(Player(id=organizer_id, name=name))
        await players.replace(renamed := Player(id=player.id, name=name, bot=player.bot))
        return renamed

    async def was_taken_from(self, player_id: str, name: str) -> bool:
        return await self._store.replaced_names.get(self._record_key(player_id, name)) is not None

    async def was_renamed(self, player_id: str) -> bool:
        """Whether a moderator has ever replaced a name of the player's."""
        return await self._store.replaced_names.get(f"{player_id}.*") is not None

    def _record_key(self, player_id: str, name: str) -> str:
        # The key also hashes user ids, which are UTF-8 and so never start with this byte.
        digest = hmac.digest(self._key, b"\xff" + f"{player_id} {name_key(name)}".encode(), "sha256")
        return f"{player_id}.{digest[:12].hex()}"

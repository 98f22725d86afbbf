"""The bots that the server itself runs, and the room that each is in."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from inktable.infra.store.store import Store

# The kind under which the bots service's replicas announce themselves.
REPLICAS = "bots"


class HostedBots:
    def __init__(self, store: Store) -> None:
        self._records = store.records("hosted-bot")

    async def add(self, player_id: str, room_id: str) -> None:
        await self._records.put(player_id, room_id.encode())

    async def forget(self, player_id: str) -> None:
        await self._records.delete(player_id)

    async def ids(self) -> list[str]:
        return await self._records.keys()

    async def follow(self) -> AsyncGenerator[tuple[str, str]]:
        """Yields each bot's player id and room id: first the existing bots, then each new one."""
        async with aclosing(self._records.follow(0)) as records:
            async for stored in records:
                yield stored.subject.rpartition(".")[2], stored.data.decode()

"""The bots that the server itself runs, and the room that each is in."""

from collections.abc import Awaitable, Callable

from inktable.infra.nats.records import Records

# The kind under which the bots service's replicas announce themselves.
REPLICAS = "bots"


class HostedBots:
    def __init__(self, records: Records) -> None:
        self._records = records

    async def add(self, player_id: str, room_id: str) -> None:
        await self._records.put(player_id, room_id.encode())

    async def forget(self, player_id: str) -> None:
        await self._records.delete(player_id)

    async def ids(self) -> list[str]:
        return await self._records.keys()

    async def follow(self, on_bot: Callable[[str, str], Awaitable[None]]) -> None:
        """Calls `on_bot` with each bot's player id and room id: first the existing bots, then each new one."""
        await self._records.follow(
            "bots", 0, lambda stored: on_bot(stored.subject.rpartition(".")[2], stored.data.decode())
        )

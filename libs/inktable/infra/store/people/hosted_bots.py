"""What the bots service plays: the server's own bots, and the opponents in practice games."""

from collections.abc import Awaitable, Callable

from inktable.infra.nats.records import Records

# The kind under which the bots service's replicas announce themselves.
REPLICAS = "bots"


class Assignments:
    """Work for the bots service. Each piece has an id and a room, and that service forgets it when it is over."""

    def __init__(self, records: Records, follower: str) -> None:
        self._records, self._follower = records, follower

    async def add(self, assignment_id: str, room_id: str) -> None:
        await self._records.put(assignment_id, room_id.encode())

    async def forget(self, assignment_id: str) -> None:
        await self._records.delete(assignment_id)

    async def ids(self) -> list[str]:
        return await self._records.keys()

    async def follow(self, on_added: Callable[[str, str], Awaitable[None]]) -> None:
        """Calls `on_added` with each one's id and room id: first the existing ones, then each new one."""
        await self._records.follow(
            self._follower, 0, lambda stored: on_added(stored.subject.rpartition(".")[2], stored.data.decode())
        )


def practice_assignment(player_id: str, game_id: str) -> str:
    """The id of a practice game's assignment. It names the player, so that one listing can count their games."""
    return f"{player_id}-{game_id}"


def player_and_game(assignment_id: str) -> tuple[str, str]:
    player_id, *_, game_id = assignment_id.split("-")
    return player_id, game_id

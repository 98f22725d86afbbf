"""Places a server time in a game's replay."""

from contextlib import aclosing

from inktable.infra.store.origins import Origin
from inktable.infra.store.store import Store
from inktable.internal.v1.rooms_pb2 import RoomCommit
from inktable.v1.game_log_pb2 import GameCommit


async def game_at(store: Store, room_id: str, at_ms: int) -> tuple[str, int]:
    """The game that a room was playing at that time and how long since it was created, or "" and 0."""
    game_id = ""
    async with aclosing(store.rooms.read(room_id)) as stored:
        async for _, data in stored:
            if (commit := RoomCommit.FromString(data)).at_ms > at_ms:
                break
            for event in commit.events:
                if event.errand_added.command.HasField("create"):
                    game_id = event.errand_added.game_id
    if not game_id or ((result := await store.results.get(game_id)) and result.ended_at_ms < at_ms):
        return "", 0
    created_at_ms = await _created_at_ms(store, game_id)
    return ("", 0) if created_at_ms is None else (game_id, max(0, at_ms - created_at_ms))


async def within_round(store: Store, game_id: str, origin: Origin, at_ms: int) -> int:
    """The moment of the replay nearest to `at_ms` at which a canvas is on the table.

    Ink is stored a moment after it is drawn, which may be after the next round has begun.
    """
    async with aclosing(store.games.read(game_id, origin.version)) as stored:
        async for _, data in stored:
            if (commit := GameCommit.FromString(data)).at_ms > at_ms:
                break
            if any(logged.event.table.HasField("round_started") for logged in commit.events):
                at_ms = commit.at_ms - 1
                break
    return max(origin.elapsed_ms, at_ms - (await _created_at_ms(store, game_id) or at_ms))


async def _created_at_ms(store: Store, game_id: str) -> int | None:
    entry = await store.games.first(game_id)
    return None if entry is None else GameCommit.FromString(entry.commits[0]).at_ms

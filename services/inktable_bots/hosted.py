"""Runs one hosted bot, from connecting to its room until it leaves."""

import asyncio
from contextlib import suppress

from inktable.bots.bot import Bot
from inktable.bots.sketchers.vision import Vision
from inktable.client import Client, Live
from inktable.v1.room_pb2 import Room
from inktable.v1.table_pb2 import GAME_STATUS_ENDED

# A bot leaves a room in which no person has been present for this long.
LEAVE_AFTER_S = 600.0


def is_person_present(room: Room) -> bool:
    """Whether any person is present in the room.

    Spectators do not count, because their presence is not tracked, unless they are the host.
    """
    tracked = (m for m in room.members if not m.spectator or m.player_id == room.host_player_id)
    return any(not member.bot and not member.away for member in tracked)


async def stay(client: Client, room_id: str, vision: Vision, leave_after_s: float = LEAVE_AFTER_S) -> None:
    """Plays in the room, and returns once the bot has left it.

    The bot moves only while a person is present, so that a deserted game goes idle and ends.
    """
    async with client.live(room_id) as live:
        playing = asyncio.create_task(Bot(live, vision, lambda: is_person_present(live.room)).play())
        needless = asyncio.create_task(_until_not_needed(live, leave_after_s))
        try:
            done, _ = await asyncio.wait([playing, needless], return_when=asyncio.FIRST_COMPLETED)
            done.pop().result()
        finally:
            playing.cancel()
            needless.cancel()
            await asyncio.gather(playing, needless, return_exceptions=True)
    await client.leave_room(room_id)


async def _until_not_needed(live: Live, leave_after_s: float) -> None:
    def is_over() -> bool:
        return live.room.fixed_seats and live.view.public.table.status == GAME_STATUS_ENDED

    with suppress(TimeoutError):
        while not is_over():
            await live.wait_for(lambda: is_over() or not is_person_present(live.room))
            async with asyncio.timeout(leave_after_s):
                await live.wait_for(lambda: is_over() or is_person_present(live.room))

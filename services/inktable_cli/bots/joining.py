"""`inktable bots join`: bots that run on this machine."""

import asyncio
import random
from contextlib import AsyncExitStack, suppress
from pathlib import Path

from inktable.bots.bot import Bot
from inktable.bots.names import NAMES
from inktable.bots.sketchers.vision import Vision
from inktable.bots.sketches import Sketchbook, SketchesError
from inktable.client import Client, Refusal
from inktable.infra.runtime.errors import StartupError
from inktable.v1.room_pb2 import Room
from inktable_cli.common.output import printable
from inktable_cli.common.remote import server_info

_GOODBYES = {
    "PLAYER_REMOVED": "was removed",
    "ROOM_CLOSED": "has left: the room has closed",
    "NOT_IN_ROOM": "has left",
}
_LEAVE_WITHIN_S = 3


async def join_and_play(url: str, code: str, count: int, sketches: Path | None) -> None:
    """Has bots join a room and play, until every bot is out of it. If cancelled, the bots leave it first."""
    await server_info(url)
    vision = Vision(Sketchbook.built_in())
    if sketches is not None:
        print("Learning the sketches…", flush=True)
        try:
            await vision.learn(sketches)
        except SketchesError as error:
            raise StartupError(str(error)) from None
    async with AsyncExitStack() as stack:
        bots, room = [], Room()
        try:
            for _ in range(count):
                name = random.choice([n for n in NAMES if all(m.name != n for m in room.members)] or NAMES)
                client = await stack.enter_async_context(Client(url))
                await client.sign_in(name, bot=True)
                room = await client.join_room(code)
                stack.push_async_callback(_leave, client, room.id)
                if room.fixed_seats:
                    raise StartupError("that room's seats are fixed, and a bot could only watch")
                print(f"{name} has joined {room.code}", flush=True)
                bots.append((client, name))
            print(f"The room plays {printable(room.settings.deck)}. Ctrl-C takes the bots out.", flush=True)
            playing = [asyncio.create_task(_play(client, name, room.id, vision)) for client, name in bots]
            for task in playing:
                stack.callback(task.cancel)
            await asyncio.gather(*playing)
        except Refusal as refusal:
            raise StartupError(printable(refusal.message)) from None


async def _play(client: Client, name: str, room_id: str, vision: Vision) -> None:
    try:
        async with client.live(room_id) as live:
            await Bot(live, vision).play()
    except Refusal as refusal:
        if refusal.reason not in _GOODBYES:
            raise
        print(f"{name} {_GOODBYES[refusal.reason]}", flush=True)


async def _leave(client: Client, room_id: str) -> None:
    with suppress(Refusal, TimeoutError):
        async with asyncio.timeout(_LEAVE_WITHIN_S):
            await client.leave_room(room_id)

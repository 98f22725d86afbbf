"""How often the bots guess each other right, in whole games on a running server.

python -m bench.micro.bots [--server URL] [--games N] [--pace P] [--language L]
"""

import argparse
import asyncio
import time
from collections import Counter
from contextlib import AsyncExitStack

from inktable.bots.bot import Bot
from inktable.bots.sketchers.vision import Vision
from inktable.bots.sketches import Sketchbook
from inktable.client import Client
from inktable.v1.game_pb2 import Event
from inktable.v1.room_pb2 import RoomSettings


async def play(url: str, settings: RoomSettings, vision: Vision) -> list[Event]:
    """Has four bots play a game while their host watches, and returns its events."""
    async with AsyncExitStack() as stack:
        host, *clients = [await stack.enter_async_context(Client(url)) for _ in range(5)]
        await host.sign_in("Host")
        room = await host.create_room(settings, spectator=True)
        for client in clients:
            await client.sign_in("Bot", bot=True)
            await client.join_room(room.code)
            live = await stack.enter_async_context(client.live(room.id))
            stack.callback(asyncio.create_task(Bot(live, vision).play()).cancel)
        watching = await stack.enter_async_context(host.live(room.id))
        game_id = await host.start_game(room.id)
        await watching.wait_for(lambda: watching.view.public.table.HasField("ending"))
        return await host.events(game_id)


def tally_of(events: list[Event]) -> Counter[str]:
    tally: Counter[str] = Counter()
    guess_ids = set()
    for event in events:
        reveal, no_limite = event.pictomania.revealed, event.no_limite
        tally["piles"] += len(reveal.hands) * (len(reveal.hands) - 1)
        tally["placed"] += len(reveal.cards)
        tally["right"] += sum(card.number == reveal.hands[card.pile].number for card in reveal.cards)
        tally["won"] += no_limite.HasField("card_won")
        tally["fell"] += no_limite.HasField("card_fell")
        # A wrong guess in ALL PLAY is told only at the review.
        guess_ids |= {guess.id for guess in (no_limite.guessed, *no_limite.revealed.guesses) if guess.id}
    tally["typed"] = len(guess_ids)
    return tally


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--server", default="http://127.0.0.1:8080")
    parser.add_argument("--games", type=int, default=4, help="of each kind, all at once")
    parser.add_argument("--pace", type=float, default=1.0, help="1 is the default clocks")
    parser.add_argument("--language", default="en")
    args = parser.parse_args()
    games = {
        "pictomania": {"pictomania": {"draw_ms": round(150_000 * args.pace)}},
        "no-limite": {
            "no_limite": {
                "falls_ms": [round(ms * args.pace) for ms in (20_000, 40_000, 60_000)],
                "guess_interval_ms": max(round(1000 * args.pace), 10),
                "rounds_per_team": 3,
            }
        },
    }
    rooms = [RoomSettings(game=game, deck=f"{name}-sketchbook-{args.language}") for name, game in games.items()]
    vision, started, cpu = Vision(Sketchbook.built_in()), time.monotonic(), time.process_time()
    seat_seconds = 0.0

    async def timed(room: RoomSettings) -> list[Event]:
        nonlocal seat_seconds
        events = await play(args.server, room, vision)
        seat_seconds += 4 * (time.monotonic() - started)
        return events

    tally: Counter[str] = Counter()
    for events in await asyncio.gather(*(timed(room) for room in rooms for _ in range(args.games))):
        tally += tally_of(events)
    print(f"Pictomania: {tally['right']} of {tally['placed']} cards right; {tally['piles']} could have been placed")
    print(f"No Limite: {tally['won']} of {tally['won'] + tally['fell']} cards won, with {tally['typed']} guesses")
    print(f"CPU: {(time.process_time() - cpu) / seat_seconds:.2%} of a core for each bot")


if __name__ == "__main__":
    asyncio.run(main())

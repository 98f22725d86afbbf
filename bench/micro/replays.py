"""Times paging through a long No Limite game of 64 players, from memory: `.venv/bin/python -m bench.micro.replays`."""

import asyncio
import time
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any, cast

from inktable.formats.archives.frames import FramePage, frame_of
from inktable.infra.store.logs import Logs
from inktable_rules.rewinding import Rewinder
from tests.support.no_limite import made_up_deck, no_limite

ROUNDS = (10, 40)
GUESSES_PER_ROUND = 300


class StoredGame:
    def __init__(self, rounds: int) -> None:
        game: Any = no_limite((16,) * 4, deck=made_up_deck(each=200), last_space=120, guess_interval_ms=10)
        for _ in range(rounds):
            game.start_timer()
            sides = [game.table.sides[game.table.seats[seat].side] for seat in game.public.drawer_seats]
            guessers = [game.names[seat] for side in sides for seat in side.seats if seat not in game.table.muted_seats]
            for number in range(GUESSES_PER_ROUND):
                game.guess(guessers[number % len(guessers)], f"guess {number}")
                game.wait(50)
            game.end_round()
        self.commits = [commit.SerializeToString() for commit in game.commits]

    async def read(self, game_id: str, after_version: int, position: int) -> AsyncGenerator[tuple[int, bytes]]:
        for index in range(position, len(self.commits)):
            if index >= after_version:
                yield index + 1, self.commits[index]


async def page_through(game: StoredGame) -> str:
    rewinder, version, pages = Rewinder(cast(Logs, game)), 0, 0
    while version < len(game.commits):
        page = FramePage()
        async with aclosing(rewinder.after("game", version)) as steps:
            async for state, commit in steps:
                page.add(frame_of("game", state, commit, None))
                if page.is_full:
                    break
        version, pages = version + len(page.frames), pages + 1
        await asyncio.sleep(0)
    return f"{version} frames in {pages} pages"


async def main() -> None:
    for rounds in ROUNDS:
        game = StoredGame(rounds)
        paging, began, longest_s = asyncio.create_task(page_through(game)), time.process_time(), 0.0
        while not paging.done():
            turn_began = time.process_time()
            await asyncio.sleep(0)
            longest_s = max(longest_s, time.process_time() - turn_began)
        spent_s = time.process_time() - began
        print(f"{paging.result()}: {spent_s:.2f} s of CPU, at most {longest_s * 1000:.1f} ms without a break")


if __name__ == "__main__":
    asyncio.run(main())

"""The examples in the docs, to be run as printed."""

import asyncio
import re
from pathlib import Path

from tests.support.process import run

ROOT = Path(__file__).parents[2]


def example(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)[1]


async def assert_three_bots_play_a_whole_game(command, url, host):
    room = await host.create_room("pictomania", spectator=True)
    async with host.live(room.id) as live:
        bots = asyncio.gather(*(run(url, room.code, command=command) for _ in range(3)))
        await live.wait_for(lambda: len(live.room.members) == 4)
        game_id = await host.start_game(room.id)
        results = await bots
    totals = [side.score for side in (await host.view(game_id)).public.table.sides]
    assert [result.stderr for result in results] == [""] * 3
    assert sorted(result.stdout for result in results) == sorted(f"My score: {total}\n" for total in totals)
    assert len((await host.scoreboard(game_id)).rounds) == 5

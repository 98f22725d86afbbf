"""The examples in the docs, to be run as printed."""

import asyncio
import os
import re
import sys
from pathlib import Path

from tests.support.process import run
from tests.support.waiting import eventually

ROOT = Path(__file__).parents[2]
GUIDE = "docs/integrate/clients.md"


def examples(page, heading):
    """The code blocks under one heading."""
    section = re.split(r"^## ", (ROOT / page).read_text().partition(f"\n## {heading}\n")[2], flags=re.MULTILINE)[0]
    return re.findall(r"^```\w+\n(.*?)^```", section, re.DOTALL | re.MULTILINE)


async def shell(script, server, cwd=ROOT, first_on_path=(), **variables):
    """As a reader of `docs/integrate/clients.md` would run it, with the development tools on PATH."""
    path = os.pathsep.join(map(str, [*first_on_path, Path(sys.executable).parent, *os.get_exec_path()]))
    variables |= {"SERVER": server.url, "GRPC": server.grpc_address, "PATH": path}
    set_up = re.search(r"```sh\n(export .*\n)```", (ROOT / GUIDE).read_text())[1]
    command = ["env", *(f"{name}={value}" for name, value in variables.items()), "sh", "-ec"]
    return await run(set_up + script, command=command, cwd=cwd)


def output_of(result):
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


async def assert_three_bots_play_a_whole_game(command, server, host, **where):
    room = await host.create_room("pictomania", spectator=True)
    async with host.live(room.id) as live:
        bots = asyncio.gather(*(shell(command, server, CODE=room.code, **where) for _ in range(3)))
        await eventually(lambda: len(live.room.members) == 4 or bots.done())
        assert not bots.done(), bots.result()
        game_id = await host.start_game(room.id)
        results = await bots
    totals = [side.score for side in (await host.view(game_id)).public.table.sides]
    assert [result.stderr for result in results] == [""] * 3
    assert sorted(result.stdout for result in results) == sorted(f"My score: {total}\n" for total in totals)
    assert len((await host.scoreboard(game_id)).rounds) == 5
    archive = await host.export(game_id)
    assert '"stroke"' in archive
    assert '"guess"' in archive

"""Makes this release's fixtures with a real server: `.venv/bin/python -m tests.compatibility.make_fixtures`.

A set that exists is never made again: it stands for what users have stored. The server starts on the previous release's
data folder, as an upgraded one does, and that is where the games of earlier rulesets come from. Its clock is set years
back, so a set is from its first day as stale as it will ever be, and no test's outcome depends on the date.
"""

import asyncio
import hashlib
import json
import shutil
import sys
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path

from inktable.infra.nats.versions import FALLBACK_NATS
from inktable_launcher.programs.binaries import NATS_SERVER, find_in_range
from tests.compatibility import backdated
from tests.compatibility.making import decks, games, moderation, packing, platform, tournaments
from tests.compatibility.making.scene import Scene
from tests.compatibility.stored import MINUTES_LATER_MS, OLDEST_FIRST, RELEASES, VERSION, facts_of, unpack
from tests.support.process import Process

# In this order. Each step does what users do, and adds what they saw to the facts.
STEPS = (
    platform.sign_in,
    platform.start_feed,
    games.carry_over,
    decks.write_decks,
    tournaments.hold_cup,
    tournaments.hold_league,
    games.play_no_limite,
    moderation.report_and_take_down,
    moderation.sanction,
    games.play_with_a_substitute,
    games.play_practice,
    platform.create_game,
    games.play_pictomania,
    games.leave_one_running,
    platform.note_results,
)


async def make(scratch, out, previous):
    data, server = scratch / "data", Process(scratch, "serve", fork=False)
    unpack(previous, data)
    (out / "blocklist.txt").write_text(moderation.BLOCKLIST, encoding="utf-8")
    server.command = backdated.command(facts_of(previous)["played_until_ms"] + MINUTES_LATER_MS)
    server.settings |= {
        # The oldest NATS that is supported writes the folder, since going back to an earlier one is not promised.
        "nats_server": await find_in_range(NATS_SERVER, FALLBACK_NATS),
        "ink_streams": 4,
        "rated_games": "seated",
        "blocklist": out / "blocklist.txt",
        "webhooks_allow_private": True,
    }
    async with AsyncExitStack() as stack:
        scene = Scene(await stack.enter_async_context(server), stack.enter_async_context, scratch, out, previous)
        for step in STEPS:
            await asyncio.wait_for(step(scene), 120)
        await scene.run("backup", out / "server.backup", "--data-dir", data)
    assert [line for line in server.log_lines() if line["level"] == "error"] == []
    packing.pack(data, out / "data.tar.xz")
    hashes = {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in sorted(out.iterdir())}
    facts = json.dumps(scene.facts | {"sha256": hashes}, ensure_ascii=False)
    (out / "facts.json").write_text(f"{facts}\n", encoding="utf-8")
    packing.assert_names_no_machine(out, scratch)


def main():
    home = RELEASES / VERSION
    if home.exists():
        sys.exit(f"{home.name} has its fixtures, and they are never made again. Raise the version first.")
    with tempfile.TemporaryDirectory() as scratch:
        (out := Path(scratch) / "out").mkdir()
        asyncio.run(make(Path(scratch), out, OLDEST_FIRST[-1]))
        shutil.copytree(out, home, copy_function=shutil.copyfile)


if __name__ == "__main__":
    main()

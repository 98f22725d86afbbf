"""The spectators row: one game's latency alone, and with a crowd. Run as a module, this is the crowd."""

import asyncio
import json
import math
import os
import sys
from collections import Counter
from collections.abc import Iterator, Sequence

from bench.figures import figure, ratio
from bench.harness import WARM_UP_S, Plan, Run, Server, measure, say, scratch, serving
from bench.report import against, caveats
from inktable.load.calls import Calls
from inktable.load.link import Link
from inktable.load.pictomania.generator import Generator, for_each
from inktable.load.pictomania.workloads import Moving
from inktable.protocol import limits
from inktable.v1.live_pb2 import FollowResponse
from inktable.v1.room_pb2 import JoinRoomRequest, JoinRoomResponse
from inktable_cli.common.signals import run_until_stopped
from inktable_launcher.programs.children import spawn, stop
from tests.support.waiting import eventually

SPECTATORS = 1_000
_WATCHING = "watching"


async def take(plan: Plan) -> list[Run]:
    """Measures one game alone and then with a crowd. Its players make six moves a second, and draw as they guess."""
    count = plan.scaled(SPECTATORS)
    async with serving(plan, Moving(draws=True), 1) as (server, generator):
        generator.start()
        alone = await _windows(plan, server, generator)
        with scratch() as folder:
            log, code = folder / "crowd.log", generator.tables[0].room.code
            crowd = spawn([sys.executable, "-m", __name__, server.url, code, str(count)], log=log)
            try:
                await eventually(lambda: _WATCHING in log.read_text() or crowd.poll() is not None, limit_s=180)
                if crowd.poll() is not None:
                    raise RuntimeError(f"the spectators could not connect: {log.read_text()}")
                watched = await _windows(plan, server, generator)
            finally:
                await stop(crowd)
            seen = json.loads(log.read_text().splitlines()[-1])
    return [{"alone": a, "watched": w, "spectators": count, **seen} for a, w in zip(alone, watched, strict=True)]


async def _windows(plan: Plan, server: Server, generator: Generator) -> list[Run]:
    await asyncio.sleep(WARM_UP_S)
    runs = []
    for _ in range(plan.runs):
        measured = await measure(server, generator, plan.seconds)
        found = measured.summary
        p99s = {"move_p99_ms": found.moves.latency.p99_ms, "ink_p99_ms": found.ink.latency.p99_ms}
        say(f"  move p99 {p99s['move_p99_ms']:.1f} ms")
        runs.append(measured.as_run() | p99s)
    return runs


async def _watch(url: str, code: str, count: int) -> None:
    """Opens `count` spectators' connections. A room takes only so many spectators, so each opens several."""
    each = math.ceil(count / limits.SPECTATORS_PER_ROOM)
    firsts, links, lost, frames = range(0, count, each), [], [], Counter[int]()

    async def connect(token: str, room_id: str, number: int) -> None:
        def note(_: bytes) -> None:
            frames[number] += 1

        links.append(link := Link({FollowResponse.INK_FIELD_NUMBER: note}, lost.append))
        await link.open(url, token, room_id)

    async with Calls(url) as calls:

        async def join(first: int) -> None:
            token = await calls.new_player()
            room = (await calls.call(token, JoinRoomRequest(code=code, spectator=True), JoinRoomResponse)).room
            for number in range(first, min(first + each, count)):
                await connect(token, room.id, number)

        await for_each(firsts, join)
    print(_WATCHING, flush=True)
    try:
        await asyncio.Event().wait()
    finally:
        print(json.dumps({"people": len(firsts), "lost": len(lost), "saw_ink": len(frames)}), flush=True)


def tell(runs: Sequence[Run]) -> Iterator[str]:
    alone, watched, crowd = [run["alone"] for run in runs], [run["watched"] for run in runs], runs[0]
    share = figure(watched, "server_cpu_share").median
    yield f"{crowd['spectators']:,} connections of {crowd['people']} spectators; server at {share:.0%} of its core"
    for name, key in (("move", "move_p99_ms"), ("ink", "ink_p99_ms")):
        if not all(run[key] for run in alone + watched):
            yield f"WARNING: a window was too short to hold any {name}"
            continue
        without, within = (figure(case, key).text("ms") for case in (alone, watched))
        yield f"The players' {name} p99: {without} alone, {within} watched"
        yield against("  ratio", ratio([run[key] for run in watched], [run[key] for run in alone]), 2, "×", 2)
    if crowd["lost"] or crowd["saw_ink"] < crowd["spectators"]:
        yield f"WARNING: {crowd['saw_ink']:,} connections saw ink, and {crowd['lost']:,} were cut off"
    yield from caveats(alone + watched)


if __name__ == "__main__":
    # The crowd shares the load's core, and must not keep the players from reading.
    os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
    run_until_stopped(_watch(sys.argv[1], sys.argv[2], int(sys.argv[3])))

"""The late row: how long other games stall while a room's fill of viewers joins a game whose canvases are full."""

import asyncio
import json
import sys
from collections import Counter
from collections.abc import Iterator, Sequence

from bench.figures import figure
from bench.harness import Plan, Run, Server, new_server, playing, say, scratch
from bench.report import Headline, against, problems
from bench.stored_ink import store_ink
from inktable.load.pictomania.generator import Generator
from inktable.load.pictomania.workloads import Drawing, Moving
from inktable.protocol import limits
from inktable.v1.ink_pb2 import StrokePart
from inktable_launcher.programs.children import exited, spawn, stop

STALL_MS = 100
# Together these games move every 20 ms or so. One game that moved so often would end within the window.
_MOVING_GAMES = 8
_ARRIVE_LIMIT_S = 20
_CROWD_LIMIT_S = 90


async def take(plan: Plan) -> list[Run]:
    return [await _once(plan) for _ in range(plan.runs)]


async def _once(plan: Plan) -> Run:
    """The viewers are seated while the canvases are empty, and then leave. Once those are full, all connect at once."""
    count = min(plan.scaled(limits.SPECTATORS_PER_ROOM), limits.SPECTATORS_PER_ROOM)
    async with (
        new_server(plan) as server,
        playing(plan, server, Drawing(), 1) as watched,
        playing(plan, server, Drawing(), 1) as drawing,
        playing(plan, server, Moving(spread=0), _MOVING_GAMES) as moving,
    ):
        room = watched.tables[0].room
        seating = await _probed(server, drawing, moving, act="seat", code=room.code, count=count)
        chunks = await store_ink(watched, watched.tables, _longer_strokes(plan), limits.CHUNKS_PER_CANVAS, at_once=96)
        asked = {"room_id": room.id, "tokens": seating.pop("tokens"), "chunks": chunks, "limit_s": _ARRIVE_LIMIT_S}
        arriving = await _probed(server, drawing, moving, act="arrive", **asked)
    say(f"  stalled for {arriving['stall_ms']:.0f} ms; {arriving['complete']} of {count} viewers got all the ink")
    return {
        "viewers": count,
        "chunks": chunks,
        "seating": seating,
        "arriving": arriving,
        "stall_ms": max(seating["stall_ms"], arriving["stall_ms"]),
        "problems": dict(watched.meter.problems + drawing.meter.problems + moving.meter.problems),
    }


async def _probed(server: Server, drawing: Generator, moving: Generator, **asked: object) -> Run:
    """Has the crowd do something while other games play, and adds their slowest move and chunk to what it found."""
    with scratch() as folder:
        (orders := folder / "orders.json").write_text(json.dumps({"url": server.url, **asked}))
        log, before = folder / "crowd.log", server.cpu_s()
        async with drawing.window() as inked, moving.window() as moved:
            drawing.start()
            moving.start()
            crowd = spawn([sys.executable, "-m", "bench.crowd", str(orders)], log=log)
            try:
                if await asyncio.wait_for(exited(crowd), _CROWD_LIMIT_S):
                    raise RuntimeError(f"the crowd failed: {log.read_text()}")
            finally:
                await stop(crowd, 0)
            drawing.stop()
            moving.stop()
            cpu_s = (server.cpu_s() - before).total()
        found = json.loads(log.read_text().splitlines()[-1])
    ink, moves = inked.summary.ink, moved.summary.moves
    return found | {
        "ink_ms": ink.latency.max_ms,
        "move_ms": moves.latency.max_ms,
        "stall_ms": max(ink.latency.max_ms, moves.latency.max_ms),
        "never_came": ink.missed - ink.late + moves.missed - moves.late,
        "probe_late_ms": max(inked.summary.lateness.max_ms, moved.summary.lateness.max_ms),
        "server_cpu_s": cpu_s,
    }


def _longer_strokes(plan: Plan) -> list[StrokePart]:
    """Strokes cut so that a canvas meets its limits of chunks and of points together."""
    size = limits.POINTS_PER_CANVAS // limits.CHUNKS_PER_CANVAS
    points = [point for chunk in plan.chunks for point in zip(chunk.x, chunk.y, chunk.t_ms, strict=True)]
    parts = (zip(*points[first : first + size], strict=True) for first in range(0, len(points) - size, size))
    return [StrokePart(x=x, y=y, t_ms=sorted(t_ms), colour=0x202020, width=24) for x, y, t_ms in parts]


def tell(runs: Sequence[Run]) -> Iterator[str]:
    viewers, chunks = runs[0]["viewers"], runs[0]["chunks"]
    for step, title in (("seating", f"Seating {viewers} spectators"), ("arriving", f"Giving each {chunks:,} chunks")):
        sent = figure([run[step]["bytes"] / 2**20 for run in runs]).text("MiB")
        took, cpu = (figure(runs, step, key).text("s") for key in ("seconds", "server_cpu_s"))
        move, ink, probe = (figure(runs, step, key).text("ms") for key in ("move_ms", "ink_ms", "probe_late_ms"))
        yield f"{title}: {sent} sent in {took}, with {cpu} of the server's CPU"
        yield f"  the other games' slowest move {move}, and chunk {ink}; their load was late by at most {probe}"
    yield against("The longest stall of another game", figure(runs, "stall_ms"), STALL_MS, "ms")
    dropped = sum((Counter(run["arriving"]["dropped"]) for run in runs), Counter[str]())
    dropped += Counter({"while being seated": sum(run["seating"]["dropped"] for run in runs)})
    reasons = "".join(f", {count} {reason}" for reason, count in dropped.items())
    complete, due = sum(run["arriving"]["complete"] for run in runs), viewers * len(runs)
    verdict = "met" if complete == due and not dropped else "MISSED"
    yield (
        f"Of {due} viewers, {complete} got every chunk within {_ARRIVE_LIMIT_S} s and {dropped.total()} were dropped"
        f"{reasons}; target all and none: {verdict}"
    )
    yield f"The viewers took {figure(runs, 'arriving', 'crowd_cpu_share').median:.0%} of the load's core"
    if missed := sum(run[step]["never_came"] for run in runs for step in ("seating", "arriving")):
        yield f"WARNING: {missed:,} of the other games' chunks and moves never came, so the stall is a lower bound"
    yield from problems(runs)


def headline(runs: Sequence[Run]) -> Headline:
    left_out = sum(run["viewers"] - run["arriving"]["complete"] for run in runs)
    return {"late_stall_ms": figure(runs, "stall_ms"), "late_viewers_left_out": left_out}

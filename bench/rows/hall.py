"""The hall row: what a full tournament's open pages cost, and how its first round starts."""

import asyncio
import json
import sys
import time
from collections import Counter
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from bench.builds import Build
from bench.figures import figure
from bench.hall_pages import OPEN
from bench.harness import WARM_UP_S, Plan, Run, new_server, playing, say, scratch
from bench.report import Headline, against, problems
from inktable.client import Client, Refusal
from inktable.client.tournament import TournamentCalls
from inktable.load.pictomania.generator import wait_for
from inktable.load.pictomania.workloads import Drawing, Moving
from inktable.protocol import limits
from inktable.v1.tournament_state_pb2 import TournamentSettings
from inktable_launcher.programs.children import exited, spawn, stop

IDLE_PERCENT, SEATED_S, STALL_MS = 10, 15, 250
_TITLES = {"pushed": "The web app's pages", "polling": "Pages that poll", "baseline": "The same, on the baseline"}
# Together these games move every 40 ms or so, and none ends within the longest wait.
_MOVING_GAMES, _MOVES_PER_S = 8, 3
_OPEN_LIMIT_S, _SEATED_LIMIT_S = 120, 40


async def take(plan: Plan) -> list[Run]:
    cases = {"pushed": (plan.current, False), "polling": (plan.current, True)}
    if plan.baseline:
        cases["baseline"] = plan.baseline, True
    return [{name: await measure(plan, *case) for name, case in cases.items()} for _ in range(plan.runs)]


async def measure(plan: Plan, build: Build, polls: bool) -> Run:
    """No address is exempt from the limits, so the whole hall counts as one."""
    count = max(4, min(plan.scaled(limits.ENTRANTS_PER_TOURNAMENT), limits.ENTRANTS_PER_TOURNAMENT))
    async with (
        new_server(plan, build, exempt_networks="192.0.2.0/24") as server,
        playing(plan, server, Drawing(), 1) as drawing,
        playing(plan, server, Moving(_MOVES_PER_S, spread=0), _MOVING_GAMES) as moving,
        Client(server.url, patience_s=_SEATED_LIMIT_S) as organizer,
    ):
        await organizer.sign_in("Organizer")
        projectors_token = organizer.token
        desk = await organizer.create_tournament(TournamentSettings(title="Hall", room={"game": {"pictomania": {}}}))
        await desk.add_entrants("\n".join(f"Entrant number {number}" for number in range(count)).encode())
        people = {
            "entrants": [link.token for link in await desk.links()],
            "others": [desk.client.token, projectors_token],
        }
        with scratch() as folder:
            async with _pages(folder, url=server.url, tournament_id=desk.id, polls=polls, **people) as pages:
                await asyncio.sleep(WARM_UP_S)
                before = server.cpu_s().total()
                await asyncio.sleep(plan.seconds)
                idle_s = (before_start := server.cpu_s().total()) - before
                async with drawing.window() as inked, moving.window() as moved:
                    drawing.start()
                    moving.start()
                    found = await _start_round(desk, folder, pages)
                    drawing.stop()
                    moving.stop()
                    cpu_s = server.cpu_s().total() - before_start
    ink, moves = inked.summary.ink, moved.summary.moves
    found |= {
        "entrants": count,
        "idle_percent": 100 * idle_s / plan.seconds,
        "stall_ms": max(ink.latency.max_ms, moves.latency.max_ms),
        "never_came": ink.missed - ink.late + moves.missed - moves.late,
        "server_cpu_s": cpu_s,
        "problems": dict(drawing.meter.problems + moving.meter.problems),
    }
    say(
        "  idle at {idle_percent:.1f}%; {seated} seated in {seated_s:.1f} s; stalled for {stall_ms:.0f} ms".format(
            **found
        )
    )
    return found


@asynccontextmanager
async def _pages(folder: Path, **asked: object) -> AsyncIterator[Any]:
    """The pages' process, once all its pages are open."""
    asked |= {"start_file": str(folder / "start"), "limit_s": _SEATED_LIMIT_S}
    (orders := folder / "orders.json").write_text(json.dumps(asked))
    pages = spawn([sys.executable, "-m", "bench.hall_pages", str(orders)], log=(log := folder / "pages.log"))
    try:
        await wait_for(lambda: OPEN in log.read_text() or pages.poll() is not None, _OPEN_LIMIT_S)
        if OPEN not in log.read_text():
            raise RuntimeError(f"the pages did not open: {log.read_text()}")
        yield pages
    finally:
        await stop(pages, 0)


async def _start_round(desk: TournamentCalls[Client], folder: Path, pages: Any) -> Run:
    """Seats and calls the first round, and returns what the pages found."""
    (draft := folder / "start.new").write_text(str(time.monotonic()))
    draft.rename(folder / "start")
    with suppress(Refusal):  # An overloaded server may never take the call, and then nobody is seated.
        await desk.manage(start_round=1)
    if await asyncio.wait_for(exited(pages), 2 * _SEATED_LIMIT_S):
        raise RuntimeError(f"the pages failed: {(folder / 'pages.log').read_text()}")
    reports = (line for line in (folder / "pages.log").read_text().splitlines() if line.startswith('{"seated"'))
    return dict(json.loads(next(reports)))


def tell(runs: Sequence[Run]) -> Iterator[str]:
    for name in runs[0]:
        own = [run[name] for run in runs]
        idle, took, stall = (figure(own, key) for key in ("idle_percent", "seated_s", "stall_ms"))
        yield f"{_TITLES[name]}, of {own[0]['entrants']:,} entrants, a desk and a projector"
        if name == "pushed":
            yield against("  idle, of a core", idle, IDLE_PERCENT, "%")
            yield against("  seated after", took, SEATED_S, "s")
            yield against("  the longest stall of another game", stall, STALL_MS, "ms", 0)
        else:
            yield f"  idle {idle.text('%')}; seated after {took.text('s')}; another game's stall {stall.text('ms', 0)}"
        sent = figure([run["bytes"] / 2**20 for run in own]).text("MiB", 0)
        cpu, share = figure(own, "server_cpu_s").text("s"), figure(own, "pages_cpu_share").median
        yield f"  the start: {cpu} of the server's CPU, {share:.0%} of the load's core, {sent} of tournament sent"
        if (fewest := min(run["seated"] for run in own)) < own[0]["entrants"]:
            yield f"  WARNING: as few as {fewest} were seated within {_SEATED_LIMIT_S} s, so that time is a lower bound"
        for reason, count in sum((Counter(run["refusals"]) for run in own), Counter[str]()).items():
            yield f"  WARNING: the pages got {reason} {count:,} times"
        if missed := sum(run["never_came"] for run in own):
            yield f"  WARNING: {missed:,} of the other games' messages never came, so the stall is a lower bound"
        yield from (f"  {line}" for line in problems(own))


def headline(runs: Sequence[Run]) -> Headline:
    return {f"hall_{key}": figure(runs, "pushed", key) for key in ("idle_percent", "seated_s", "stall_ms")}

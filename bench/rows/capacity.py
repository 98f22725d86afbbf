"""The capacity row: games as people play them. If the server misses its latency targets, fewer games are tried."""

import asyncio
from collections.abc import Iterator, Sequence
from itertools import groupby

from bench.figures import figure
from bench.harness import Plan, Run, measure, say, serving
from bench.report import against, caveats
from inktable.load.pictomania.workloads import Playing

GAMES = 300
FEWER_GAMES = (150, 100, 50)
MOVE_P99_MS = 100
DEADLINE_P99_MS = 50
# After this long, there are tables in every phase of the round.
_WARM_UP_S = 20


async def take(plan: Plan) -> list[Run]:
    """Returns the runs of each number of games that was tried."""
    runs = []
    for games in (GAMES, *FEWER_GAMES):
        runs += (latest := await _with(plan, plan.scaled(games)))
        if holds(latest):
            break
    return runs


def holds(runs: list[Run]) -> bool:
    return 2 * sum(map(_held, runs)) > len(runs)


def _held(run: Run) -> bool:
    """Whether a run met the targets. A window without a move or a deadline shows nothing, and so fails."""
    is_whole = run["window"]["moves"]["due"] and run["window"]["deadlines"]["count"] and not run["missed"]
    return bool(is_whole and run["move_p99_ms"] <= MOVE_P99_MS and run["deadline_p99_ms"] <= DEADLINE_P99_MS)


async def _with(plan: Plan, games: int) -> list[Run]:
    """Measures this many games, in successive windows on one server.

    It stops early once the server is overloaded, or most of the runs have missed the targets.
    """
    runs: list[Run] = []
    async with serving(plan, Playing(), games) as (server, generator):
        generator.start()
        await asyncio.sleep(_WARM_UP_S)
        for _ in range(plan.runs):
            measured = await measure(server, generator, 2 * plan.seconds)
            found = measured.summary
            p99s = {
                "move_p99_ms": found.moves.latency.p99_ms,
                "ink_p99_ms": found.ink.latency.p99_ms,
                "deadline_p99_ms": found.deadlines.p99_ms,
            }
            runs.append(measured.as_run() | p99s | {"games": games})
            say(f"  {games} games: move p99 {p99s['move_p99_ms']:.1f} ms")
            if 2 * sum(not _held(run) for run in runs) > plan.runs or p99s["move_p99_ms"] > 10 * MOVE_P99_MS:
                break
    return runs


def tell(runs: Sequence[Run]) -> Iterator[str]:
    for games, group in groupby(runs, key=lambda run: run["games"]):
        own = list(group)
        server, load = (figure(own, key).median for key in ("server_cpu_share", "load_cpu_share"))
        verdict = "hold" if holds(own) else "DO NOT HOLD"
        yield f"{games} games {verdict}; windows: {len(own)}, server at {server:.0%} of its core, load at {load:.0%}"
        yield against("  move p99", figure(own, "move_p99_ms"), MOVE_P99_MS, "ms")
        deadlines = sum(run["window"]["deadlines"]["count"] for run in own)
        yield against(f"  lateness p99 of {deadlines} deadlines", figure(own, "deadline_p99_ms"), DEADLINE_P99_MS, "ms")
        yield f"  ink p99: {figure(own, 'ink_p99_ms').text('ms')}"
        yield from caveats(own)

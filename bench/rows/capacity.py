"""The capacity row: how many games one core carries, as people play them."""

import asyncio
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from bench.builds import BASELINE, CURRENT, Build
from bench.figures import figure
from bench.harness import WARM_UP_S, Plan, Run, Server, generator_for, measure, new_server, say
from bench.report import TITLES, Headline, caveats
from inktable.load.pictomania.generator import Generator
from inktable.load.pictomania.workloads import Playing
from inktable.protocol.refusal import Refusal

FIRST_GAMES = 150
MOVE_P99_MS = 100
LEAST_RATIO = 2.5
_MOST_STEPS = 8
# The search ends once a number of games that holds is this close to one that does not.
_RESOLUTION = 1.15
# A step aims at this share of the core, where latency begins to climb. Overshooting costs a new server.
_AIMED_SHARE = 0.75
# A server that holds with less than this share of its core, or misses by this factor, needs no second window.
_EASY_SHARE, _FAR_OFF = 0.6, 5


class Step(NamedTuple):
    """What one number of games showed."""

    games: int
    holds: bool
    server_cpu_share: float
    # Whether the load generator was the bottleneck, so that a miss says nothing about the server.
    load_was_bottleneck: bool


def step_of(games: int, windows: Sequence[Run]) -> Step:
    """The games hold if most windows did. Without a window, the server failed to take them."""
    if not windows:
        return Step(games, False, 1.0, False)
    holds, was_bottleneck = (
        2 * sum(map(test, windows)) > len(windows) for test in (_held, lambda window: window["load_was_bottleneck"])
    )
    return Step(games, holds, figure(windows, "server_cpu_share").median, was_bottleneck)


def _held(window: Run) -> bool:
    """A window without a move shows nothing, and so fails."""
    return bool(window["window"]["moves"]["due"] and not window["missed"] and window["move_p99_ms"] <= MOVE_P99_MS)


def next_games(steps: Sequence[Step]) -> int | None:
    """The number of games to try next: more while all hold, and then between the bounds. None ends the search."""
    held = max((step for step in steps if step.holds), default=None)
    missed = min((step for step in steps if not step.holds), default=None)
    if len(steps) >= _MOST_STEPS:
        return None
    if held is None:
        return missed.games // 2 or None
    if missed is None:
        factor = min(max(_AIMED_SHARE / held.server_cpu_share, _RESOLUTION), 4)
        return max(held.games + 1, int(held.games * factor))
    between = math.isqrt(held.games * missed.games)
    return between if missed.games > held.games * _RESOLUTION and between > held.games else None


def most_games(steps: Sequence[Step]) -> tuple[int, bool]:
    """The most games that held, and whether that is only a lower bound, since the server's own limit was not found."""
    held = max((step.games for step in steps if step.holds), default=0)
    missed = min((step for step in steps if not step.holds), default=None)
    return held, missed is None or missed.load_was_bottleneck or missed.games > held * _RESOLUTION + 1


async def take(plan: Plan) -> list[Run]:
    """One search for each build. Its runs are windows, so there is one result."""
    return [{build.name: await _search(plan, build) for build in plan.builds}]


async def _search(plan: Plan, build: Build) -> list[Run]:
    """Adds games to a running server while they hold. After a miss, the search goes on with a new server."""
    tried: list[Run] = []
    games = plan.scaled(FIRST_GAMES)
    while games:
        async with new_server(plan, build) as server, generator_for(server, Playing(), plan) as generator:
            while games:
                tried.append({"games": games, "windows": await _windows(plan, server, generator, games)})
                steps = _steps(tried)
                games = next_games(steps)
                if not steps[-1].holds:
                    break
    return tried


def _steps(tried: Sequence[Run]) -> list[Step]:
    return [step_of(each["games"], each["windows"]) for each in tried]


async def _windows(plan: Plan, server: Server, generator: Generator, games: int) -> list[Run]:
    """Brings the games up to this number, and measures until most of `plan.runs` windows agree."""
    windows: list[Run] = []
    added = games - len(generator.tables)
    # The running games' ink would leave the server little time to open more. One that still cannot does not hold them.
    with generator.without_ink(), suppress(Refusal, TimeoutError):
        await generator.open_games(added)
        await generator.connect()
    if generator.ready_count < games:
        return windows
    generator.start()
    # Only the added games are short of some phases, so a few of them need less time.
    await asyncio.sleep(max(WARM_UP_S, plan.play_warm_up_s * min(1, 2 * added / games)))
    while len(windows) < plan.runs:
        measured = await measure(server, generator, plan.seconds)
        found = measured.summary
        p99s = {"move": found.moves.latency, "ink": found.ink.latency, "deadline": found.deadlines}
        windows.append(window := measured.as_run() | {f"{name}_p99_ms": each.p99_ms for name, each in p99s.items()})
        say(
            f"  {games} games: move p99 {window['move_p99_ms']:.1f} ms, at {window['server_cpu_share']:.0%} of the core"
        )
        held = sum(map(_held, windows))
        is_easy = held == len(windows) and window["server_cpu_share"] < _EASY_SHARE
        is_far_off = window["missed"] or window["move_p99_ms"] > _FAR_OFF * MOVE_P99_MS
        if is_easy or is_far_off or 2 * max(held, len(windows) - held) > plan.runs:
            break
    return windows


def tell(runs: Sequence[Run]) -> Iterator[str]:
    (run,) = runs
    for name, tried in run.items():
        games, is_bound = most_games(_steps(tried))
        bound = "AT LEAST " if is_bound else ""
        yield f"{TITLES[name]}: {bound}{games:,} games on a core at move p99 of at most {MOVE_P99_MS} ms"
        for each in sorted(tried, key=lambda each: each["games"]):
            yield from _tell_step(each["games"], each["windows"])
    if found := _ratio(run):
        is_bound = most_games(_steps(run[CURRENT]))[1]
        verdict = "met" if found >= LEAST_RATIO else "NOT SHOWN" if is_bound else "MISSED"
        bound = "at least " if is_bound else ""
        yield f"Each search ends within {_RESOLUTION - 1:.0%} of the limit, so the ratio is no more exact than that"
        yield f"Against the baseline: {bound}{found:.2f} ×; target at least {LEAST_RATIO} ×: {verdict}"


def _tell_step(games: int, windows: Sequence[Run]) -> Iterator[str]:
    if not windows:
        yield f"  {games:,} could not be set up"
        return
    server, load = (figure(windows, key).median for key in ("server_cpu_share", "load_cpu_share"))
    move, ink, late = (figure(windows, f"{name}_p99_ms").text("ms", 0) for name in ("move", "ink", "deadline"))
    verdict = "hold" if step_of(games, windows).holds else "do not hold"
    shares = f"server {server:.0%}, load {load:.0%}"
    yield f"  {games:,} {verdict}: p99 of moves {move}, ink {ink}, deadlines {late}; {shares}"
    yield from (f"    {caveat}" for caveat in caveats(windows))


def _ratio(run: Run) -> float | None:
    """There is none unless the baseline's own limit was found."""
    if BASELINE not in run:
        return None
    games, is_bound = most_games(_steps(run[BASELINE]))
    return None if is_bound or not games else most_games(_steps(run[CURRENT]))[0] / games


def headline(runs: Sequence[Run]) -> Headline:
    games, is_bound = most_games(_steps(runs[0][CURRENT]))
    return {"games_a_core": games, "games_a_core_is_lower_bound": is_bound, "capacity_to_baseline": _ratio(runs[0])}

"""The timer row: the busiest replica's CPU with three against one, and what the loss of one does to deadlines.

Timers and NATS are real, and so are the gateways' presence reporters. The games are scripted logs, written at the
`play` workload's rate, since the cores could not play as many as a timer can track.
"""

import asyncio
import itertools
import time
from collections.abc import Iterator, Sequence
from contextlib import AsyncExitStack
from functools import partial

import psutil

from bench.figures import Figure, figure, ratio
from bench.harness import Plan, Run, on_cpu, say, scratch
from bench.report import against
from inktable.infra.runtime.ports import free_port
from inktable.infra.runtime.settings import Settings
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.logs import SHARDS
from inktable.infra.store.store import open_store
from inktable_gateway.live.presence import REPORT_EVERY_S, PresenceReporter
from tests.support.process import SIGNING_KEY, Process
from tests.support.scripted_logs import ScriptedLogs
from tests.support.servers import nats_server
from tests.support.waiting import eventually

GAMES, PLAYERS = 3_000, 6
_GATEWAYS = 8
_APPENDS_PER_GAME_S = 0.5
# One append in so many carries the timer summary.
_SUMMARY_EVERY = 5
_DEADLINE_EVERY_MS = 20_000
_STEP_S = 0.005
# Without a limit, appends pile up on a slow machine until they time out, and a scripted log cannot recover from that.
_APPENDS_IN_FLIGHT = 128
_SETTLE_S, _AFTER_KILL_S = 2.0, 4.0


async def take(plan: Plan) -> list[Run]:
    return [await _run(plan) for _ in range(plan.runs)]


def tell(runs: Sequence[Run]) -> Iterator[str]:
    one, busiest = (figure(runs, key).text("%") for key in ("one_percent", "busiest_percent"))
    yield f"{runs[0]['games']:,} games: one timer takes {one} of a core, and the busiest of three {busiest}"
    yield against("  ratio", headline(runs)["timer_ratio"], 0.5, "×", 2)
    yield against("The latest deadline after one of three is killed", figure(runs, "latest_ms"), 1_000, "ms", 0)
    if (rate := min(run["appends_per_game_s"] for run in runs)) < _APPENDS_PER_GAME_S:
        yield f"WARNING: a game's log got {rate:.2f} appends a second, and not {_APPENDS_PER_GAME_S}"
    if called_away := sum(run["called_away"] for run in runs):
        yield f"WARNING: {called_away:,} players who were present were called away"


def headline(runs: Sequence[Run]) -> dict[str, Figure]:
    return {"timer_ratio": ratio([run["busiest_percent"] for run in runs], [run["one_percent"] for run in runs])}


async def _run(plan: Plan) -> Run:
    async with AsyncExitStack() as stack:
        folder = stack.enter_context(scratch())
        nats_url = await stack.enter_async_context(nats_server(folder))
        store = await stack.enter_async_context(open_store(Settings(nats_url=nats_url)))
        script = await stack.enter_async_context(ScriptedLogs(store, _DEADLINE_EVERY_MS))
        await script.add(plan.scaled(GAMES), PLAYERS, away_after_ms=10_000, unary_away_after_ms=30_000)
        tasks = await stack.enter_async_context(Tasks())
        began_s, moving = time.monotonic(), asyncio.create_task(_move(script))
        stack.callback(moving.cancel)
        for number in range(_GATEWAYS):
            tasks.every(REPORT_EVERY_S, partial(_report, PresenceReporter(store.bus, tasks), _seats(script, number)))
            await asyncio.sleep(REPORT_EVERY_S / _GATEWAYS)

        timers: list[Process] = []
        percents = []
        for count in (1, 3):
            while len(timers) < count:
                settings = {"nats_url": nats_url, "signing_key": SIGNING_KEY, "metrics_port": free_port()}
                with on_cpu(plan.server_cpu):
                    timers.append(
                        await stack.enter_async_context(Process(folder, "service", "timer", fork=False, **settings))
                    )
            await eventually(partial(_have_divided, timers), limit_s=60)
            await asyncio.sleep(_SETTLE_S)
            percents.append(max(await _cpu_percents(timers, 1.5 * plan.seconds)))
            say(f"  the busiest of {count}: {percents[-1]:.1f}% of a core")

        for game in script.games:
            game.lateness_ms.clear()
        await timers.pop().kill()
        await asyncio.sleep(_AFTER_KILL_S)
        await eventually(partial(_have_divided, timers), limit_s=60)
        if moving.done():
            moving.result()  # An append failed, so the timers were measured without their load.
        appends = sum(game.version for game in script.games)
        return {
            "games": len(script.games),
            "appends_per_game_s": appends / len(script.games) / (time.monotonic() - began_s),
            "one_percent": percents[0],
            "busiest_percent": percents[1],
            "latest_ms": max((late for game in script.games for late in game.lateness_ms), default=0),
            "called_away": len(script.called_away),
        }


async def _move(script: ScriptedLogs) -> None:
    began_s, per_s = time.monotonic(), len(script.games) * _APPENDS_PER_GAME_S
    in_flight = asyncio.Semaphore(_APPENDS_IN_FLIGHT)
    async with asyncio.TaskGroup() as appends:
        for number, game in enumerate(itertools.cycle(script.games)):
            if began_s + number / per_s > time.monotonic():
                await asyncio.sleep(max(_STEP_S, 1 / per_s))
            await in_flight.acquire()
            append = appends.create_task(game.commit(with_summary=number % _SUMMARY_EVERY == 0))
            append.add_done_callback(lambda _: in_flight.release())


def _seats(script: ScriptedLogs, gateway: int) -> list[tuple[str, str]]:
    """One gateway's players, each with their room. No two of a room share a gateway, which is the worst case."""
    seats = [(room.id, player_id) for room in script.rooms for player_id in room.summary.present_player_ids]
    return seats[gateway::_GATEWAYS]


async def _report(reporter: PresenceReporter, seats: Sequence[tuple[str, str]]) -> None:
    for room_id, player_id in seats:
        reporter.saw_connection(room_id, player_id)
    reporter.report()


async def _have_divided(timers: Sequence[Process]) -> bool:
    shares = [await timer.metric("inktable_timer_shards") for timer in timers]
    return all(shares) and sum(shares) == SHARDS


async def _cpu_percents(timers: Sequence[Process], seconds: float) -> list[float]:
    processes = [psutil.Process(timer.popen.pid) for timer in timers]
    for process in processes:
        process.cpu_percent()
    await asyncio.sleep(seconds)
    return [process.cpu_percent() for process in processes]

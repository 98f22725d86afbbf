"""The growth row: what a move costs among more live games, and after more finished ones."""

import asyncio
from collections.abc import Iterator, Sequence

from bench.figures import figure, ratio
from bench.growth import copy_game, play
from bench.harness import Plan, Run, Server, generator_for, measure, new_server, say, scratch
from bench.report import against, caveats
from inktable.infra.runtime.settings import Settings
from inktable.load.pictomania.generator import Generator
from inktable.load.pictomania.workloads import MOVES_A_ROUND, Moving

LIVE_GAMES = (100, 1_000)
FINISHED_GAMES = (1_000, 10_000)
# The total rate of moves, however many games share it.
MOVES_PER_S = 300
_QUIET_SHARE = 0.15
_QUIET_WAIT_S = 90


async def take(plan: Plan) -> list[Run]:
    """Measures four cases: few and many live games, and few and many finished ones.

    Each returned run has all four. A case's runs are successive windows on one server.
    """
    cases = await _by_live_games(plan) + await _by_finished_games(plan)
    names = ("few_live", "many_live", "few_finished", "many_finished")
    return [dict(zip(names, run, strict=True)) for run in zip(*cases, strict=True)]


async def _by_live_games(plan: Plan) -> list[list[Run]]:
    cases, workload = [], Moving(spread=MOVES_A_ROUND)
    async with new_server(plan) as server, generator_for(server, workload, plan) as generator:
        for games in map(plan.scaled, LIVE_GAMES):
            await generator.open_games(games - len(generator.tables))
            cases.append(await _costs(plan, server, generator, workload, games))
    return cases


async def _by_finished_games(plan: Plan) -> list[list[Run]]:
    cases, stored, workload = [], 0, Moving(spread=MOVES_A_ROUND)
    with scratch() as folder:
        server = Server(folder, plan.server_cpu, plan.current)
        async with server:
            played_id = await play(server, 1)
        for games in map(plan.scaled, FINISHED_GAMES):
            await copy_game(Settings(data_dir=server.settings["data_dir"]), played_id, range(stored, games))
            stored = games
            async with server, generator_for(server, workload, plan) as generator:
                await _until_quiet(server)
                await generator.open_games(plan.scaled(LIVE_GAMES[0]))
                cases.append(await _costs(plan, server, generator, workload, games))
                await generator.end_games()
    return cases


async def _costs(plan: Plan, server: Server, generator: Generator, workload: Moving, games: int) -> list[Run]:
    """Measures the CPU time of a move, gross and net of idling.

    Connections cost CPU for their ticks and pings even when nobody moves, and the net cost leaves that out.
    """
    await generator.connect()
    workload.moves_per_s = plan.scaled(MOVES_PER_S) / len(generator.tables)
    await asyncio.sleep(1)
    idle_share = (await measure(server, generator, plan.seconds / 2)).as_run()["server_cpu_share"]
    generator.start()
    await asyncio.sleep(1)
    runs = []
    for _ in range(plan.runs):
        measured = await measure(server, generator, plan.seconds / 2)
        cpu_s, found = measured.total_cpu_s, measured.summary
        moves = max(1, found.moves.done)
        costs = {"us": cpu_s / moves * 1e6, "net_us": (cpu_s - idle_share * found.seconds) / moves * 1e6}
        runs.append(measured.as_run() | costs | {"games": games, "idle_cpu_share": idle_share})
        say(f"  {games:,} games: {costs['us']:.0f} µs a move")
    generator.stop()
    return runs


async def _until_quiet(server: Server) -> None:
    """Waits for the server to go idle. One that starts with an empty Redis first rebuilds histories and ratings."""
    for _ in range(_QUIET_WAIT_S):
        before = server.cpu_s().total()
        await asyncio.sleep(1)
        if server.cpu_s().total() - before < _QUIET_SHARE:
            return
    say(f"  WARNING: the server is still busy after {_QUIET_WAIT_S} s")


def tell(runs: Sequence[Run]) -> Iterator[str]:
    for kind in ("live", "finished"):
        few, many = ([run[f"{size}_{kind}"] for run in runs] for size in ("few", "many"))
        for case in (few, many):
            gross, net = (figure(case, key).text("µs", 0) for key in ("us", "net_us"))
            idle = f"{case[0]['idle_cpu_share']:.0%} of a core"
            yield f"{case[0]['games']:,} {kind} games: {gross} a move; {net} net of idling, which takes {idle}"
        for key, name in (("us", "all CPU"), ("net_us", "net of idling")):
            yield against(f"  {name}", ratio([run[key] for run in many], [run[key] for run in few]), 1.25, "×", 2)
        yield from caveats(few + many)

"""The ink row and the moves row: Inktable and its peers in turn, each on a new server."""

import asyncio
import json
from pathlib import Path

from bench.harness import WARM_UP_S, Measured, Plan, Run, Server, measure, say, scratch, serving
from bench.peers.running import run_peer
from inktable.load.ink import SEATS
from inktable.load.meter import FlowSummary
from inktable.load.pictomania.generator import Generator
from inktable.load.pictomania.workloads import Drawing, Moving

INK_GAMES = 60
MOVES_GAMES = 160
PEERS = {
    "ink": ("colyseus-batched", "colyseus"),
    "moves": ("boardgame.io", "boardgame.io-file", "colyseus"),
}


async def ink(plan: Plan) -> list[Run]:
    return [await _in_turn(plan, "ink", plan.scaled(INK_GAMES)) for _ in range(plan.runs)]


async def moves(plan: Plan) -> list[Run]:
    return [await _in_turn(plan, "moves", plan.scaled(MOVES_GAMES)) for _ in range(plan.runs)]


async def _in_turn(plan: Plan, workload: str, games: int) -> Run:
    """Runs the workload once on each server, and returns the figures by server name."""
    run = {}
    with scratch() as folder:
        strokes_file = folder / "strokes.json"
        chunks = [{"continues": c.continues, "x": [*c.x], "y": [*c.y], "t_ms": [*c.t_ms]} for c in plan.chunks]
        strokes_file.write_text(json.dumps(chunks))
        for name in ("inktable", *(PEERS[workload] if plan.peers else ())):
            if name == "inktable":
                run[name] = await (_own_ink if workload == "ink" else _own_moves)(plan, games)
            else:
                run[name] = await _peer(plan, name, workload, games, strokes_file)
            say(f"  {name}: {run[name]['us']:.1f} µs each, p99 {run[name]['p99_ms']:.1f} ms")
    return run


async def _own_ink(plan: Plan, games: int) -> Run:
    async with serving(plan, Drawing(), games) as (server, generator):
        measured = await _warm_window(plan, server, generator)
        sent, stored = generator.chunks_sent, await generator.count_stored()
    flow = measured.summary.ink
    return _cost(measured, flow, flow.done * (SEATS - 1)) | {"sent": sent, "stored": stored}


async def _own_moves(plan: Plan, games: int) -> Run:
    async with serving(plan, Moving(), games) as (server, generator):
        measured = await _warm_window(plan, server, generator)
    return _cost(measured, measured.summary.moves, measured.summary.moves.done)


async def _warm_window(plan: Plan, server: Server, generator: Generator) -> Measured:
    generator.start()
    await asyncio.sleep(WARM_UP_S)
    say(f"  measuring for {plan.seconds:g} s")
    measured = await measure(server, generator, plan.seconds)
    generator.stop()
    return measured


def _cost(measured: Measured, flow: FlowSummary, count: int) -> Run:
    if not count:
        raise RuntimeError(f"nothing reached a whole table: {measured.summary}")
    return measured.as_run() | {
        "us": measured.total_cpu_s / count * 1e6,
        "us_by_process": {name: cpu_s / count * 1e6 for name, cpu_s in measured.cpu_s.items()},
        "per_s": count / measured.summary.seconds,
        "p50_ms": flow.latency.p50_ms,
        "p99_ms": flow.latency.p99_ms,
    }


async def _peer(plan: Plan, name: str, workload: str, games: int, strokes_file: Path) -> Run:
    cpus = {"server_cpu": plan.server_cpu, "load_cpu": plan.load_cpu}
    found = await run_peer(name, workload, games=games, seconds=plan.seconds, strokes_file=strokes_file, **cpus)
    if not found.count:
        raise RuntimeError(f"nothing reached a whole table of {name}: {found}")
    return {
        "us": found.cpu_s / found.count * 1e6,
        "per_s": found.count / plan.seconds,
        "p50_ms": found.p50_ms,
        "p99_ms": found.p99_ms,
        "server_cpu_share": found.cpu_s / plan.seconds,
        "load_cpu_share": found.load_cpu_share,
        "missed": found.missing,
    }

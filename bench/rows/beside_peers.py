"""The ink, moves and play rows: Inktable and its peers in turn, each on a new server."""

import asyncio
import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from pathlib import Path

from bench.builds import BASELINE, CURRENT, PYTHON_KERNEL, Build
from bench.figures import figure
from bench.harness import WARM_UP_S, Plan, Run, measure, say, scratch, serving
from bench.peers.running import run_peer
from bench.report import TITLES, Headline, against, caveats, ratio_to
from inktable.load.ink import SEATS
from inktable.load.meter import BUSIEST_SHARE
from inktable.load.pictomania.workloads import Drawing, Moving, Playing, Workload

# A server that takes more of its core than this is falling behind, and its cost says little.
_FULL_SHARE = 0.95
# Node's compiler needs this long at full load.
_PEER_WARM_UP_S = 6.0


class _Row(ABC):
    """A workload whose cost is compared with a rival's."""

    name: str
    games: int
    workload: Workload
    rival: str
    # The peers that no target needs. They run only once.
    others: tuple[str, ...] = ()
    # What the cost is counted for, and the kind of message whose latency is given.
    unit: str
    timed: str

    def builds(self, plan: Plan) -> list[Build]:
        """This checkout comes last, so that it runs next to the rival."""
        return plan.builds[::-1]

    def warm_up_s(self, plan: Plan) -> float:
        return WARM_UP_S

    def units(self, counts: dict[str, int], game_seconds: float) -> float:
        return counts[self.timed]

    async def take(self, plan: Plan) -> list[Run]:
        """Each run has the figures by server name."""
        runs: list[Run] = [{} for _ in range(plan.runs)]
        with scratch() as folder:
            strokes_file = folder / "strokes.json"
            chunks = [{"continues": c.continues, "x": [*c.x], "y": [*c.y], "t_ms": [*c.t_ms]} for c in plan.chunks]
            strokes_file.write_text(json.dumps(chunks))
            for run in runs:
                for build in self.builds(plan):
                    run[build.name] = await self._on_build(plan, build)
                for peer in (self.rival, *(self.others if run is runs[0] else ())) if plan.peers else ():
                    run[peer] = await self._on_peer(plan, peer, strokes_file)
        return runs

    async def _on_build(self, plan: Plan, build: Build) -> Run:
        games = plan.scaled(self.games)
        async with serving(plan, self.workload, games, build) as (server, generator):
            generator.start()
            await asyncio.sleep(self.warm_up_s(plan))
            say(f"  measuring for {plan.seconds:g} s")
            measured = await measure(server, generator, plan.seconds)
            generator.stop()
            ink = {"sent": generator.chunks_sent, "stored": await generator.count_stored()}
        found = measured.summary
        counts = {"ink": found.ink.done * (SEATS - 1), "moves": found.moves.done}
        latency = getattr(found, self.timed).latency
        run = self._costs(
            build.name, measured.total_cpu_s, counts, games, found.seconds, latency.p50_ms, latency.p99_ms
        )
        by_process = {name: run["us"] * cpu_s / measured.total_cpu_s for name, cpu_s in measured.cpu_s.items()}
        return measured.as_run() | run | ink | {"us_by_process": by_process}

    async def _on_peer(self, plan: Plan, name: str, strokes_file: Path) -> Run:
        games = plan.scaled(self.games)
        found = await run_peer(
            name,
            self.name,
            games=games,
            warm_up_s=max(_PEER_WARM_UP_S, self.warm_up_s(plan)),
            seconds=plan.seconds,
            server_cpu=plan.server_cpu,
            load_cpu=plan.load_cpu,
            strokes_file=strokes_file,
        )
        counts, timed = {kind: flow.count for kind, flow in found.flows.items()}, found.flows[self.timed]
        return self._costs(name, found.cpu_s, counts, games, plan.seconds, timed.p50_ms, timed.p99_ms) | {
            "server_cpu_share": found.cpu_s / plan.seconds,
            "load_cpu_share": found.load_cpu_share,
            "missed": sum(flow.missing for flow in found.flows.values()),
        }

    def _costs(
        self, name: str, cpu_s: float, counts: dict[str, int], games: int, seconds: float, p50_ms: float, p99_ms: float
    ) -> Run:
        if not counts[self.timed]:
            raise RuntimeError(f"nothing reached a whole table of {name}")
        us = cpu_s / self.units(counts, games * seconds) * 1e6
        say(f"  {name}: {us:,.1f} µs {self.unit}, p99 {p99_ms:.1f} ms")
        per_s = {kind: count / seconds for kind, count in counts.items()}
        return {"us": us, "per_s": per_s, "p50_ms": p50_ms, "p99_ms": p99_ms}

    def tell(self, runs: Sequence[Run]) -> Iterator[str]:
        costs = f"CPU µs {self.unit}"
        yield f"{'':<29}{costs:<34}{'deliveries/s':>13}{'moves/s':>9}{'p50 ms':>9}{'p99 ms':>9}{'server':>8}{'load':>6}"
        by_server = _by_server(runs)
        for name, own in by_server.items():
            ink, moves = (figure(own, "per_s", kind).median for kind in ("ink", "moves"))
            p50, p99, server, load = (
                figure(own, key).median for key in ("p50_ms", "p99_ms", "server_cpu_share", "load_cpu_share")
            )
            cost, rates = figure(own, "us").text(), f"{ink:>13,.0f}{moves:>9,.0f}"
            yield f"{TITLES[name]:<29}{cost:<34}{rates}{p50:>9.1f}{p99:>9.1f}{server:>8.0%}{load:>6.0%}"
        own = by_server[CURRENT]
        shares = (f"{name} {figure(own, 'us_by_process', name).median:,.1f}" for name in own[0]["us_by_process"])
        yield f"Inktable's µs by process: {', '.join(shares)}"
        yield from self.targets(runs)
        for name, own in by_server.items():
            yield from (f"{line} ({TITLES[name]})" for line in _warnings(own))

    @abstractmethod
    def targets(self, runs: Sequence[Run]) -> Iterator[str]: ...


def _by_server(runs: Sequence[Run]) -> dict[str, list[Run]]:
    return {name: [run[name] for run in runs if name in run] for name in runs[0]}


def _warnings(runs: Sequence[Run]) -> Iterator[str]:
    if figure(runs, "server_cpu_share").high > _FULL_SHARE:
        yield "WARNING: the server's core was full"
    if "window" in runs[0]:
        yield from caveats(runs)
        if unstored := sum(run["sent"] - run["stored"] for run in runs):
            yield f"WARNING: {unstored:,} chunks were not stored"
        return
    if missed := sum(run["missed"] for run in runs):
        yield f"WARNING: {missed:,} deliveries or moves were left undone"
    if figure(runs, "load_cpu_share").high > BUSIEST_SHARE:
        yield "WARNING: the load generator was the bottleneck"


def costs_us(runs: Sequence[Run]) -> dict[str, float]:
    return {TITLES[name]: figure(own, "us").median for name, own in _by_server(runs).items()}


class Ink(_Row):
    name, games, workload, unit, timed = "ink", 60, Drawing(), "a delivery", "ink"
    rival, others = "colyseus-batched", ("colyseus",)

    def builds(self, plan: Plan) -> list[Build]:
        """The Python kernel's one target is a ratio to the rival."""
        return ([plan.current.on_python_kernel()] if plan.peers else []) + super().builds(plan)

    def targets(self, runs: Sequence[Run]) -> Iterator[str]:
        for name, most in ((CURRENT, 0.8), (PYTHON_KERNEL, 1.3)):
            if found := ratio_to(self.rival, runs, "us", of=name):
                yield against(f"{TITLES[name]} against {TITLES[self.rival]}", found, most, "×", 2)
            if name in runs[0]:
                yield against("  p99 until the whole table has it", figure(runs, name, "p99_ms"), 60, "ms")
                sent, stored = (sum(run[name][key] for run in runs) for key in ("sent", "stored"))
                yield f"  stored: {stored:,} of {sent:,} chunks; target all: {'met' if stored == sent else 'MISSED'}"

    def headline(self, runs: Sequence[Run]) -> Headline:
        python = ratio_to(self.rival, runs, "us", of=PYTHON_KERNEL)
        return {"ink_ratio": ratio_to(self.rival, runs, "us"), "ink_python_ratio": python}


class Moves(_Row):
    name, games, workload, unit, timed = "moves", 160, Moving(), "a move", "moves"
    rival, others = "boardgame.io", ("boardgame.io-file", "colyseus")

    def targets(self, runs: Sequence[Run]) -> Iterator[str]:
        if found := ratio_to(self.rival, runs, "us"):
            yield against(f"CPU against {TITLES[self.rival]}", found, 1.0, "×", 2)
        yield against("p99 until the whole table has it", figure(runs, CURRENT, "p99_ms"), 100, "ms")

    def headline(self, runs: Sequence[Run]) -> Headline:
        return {"move_ratio": ratio_to(self.rival, runs, "us")}


class Play(_Row):
    name, games, workload, unit, timed = "play", 150, Playing(), "a game and second", "moves"
    rival = "colyseus-batched"

    def warm_up_s(self, plan: Plan) -> float:
        return plan.play_warm_up_s

    def units(self, counts: dict[str, int], game_seconds: float) -> float:
        return game_seconds

    def targets(self, runs: Sequence[Run]) -> Iterator[str]:
        if found := ratio_to(BASELINE, runs, "us"):
            yield against("CPU against the baseline", found, 0.4, "×", 2)
        if found := ratio_to(self.rival, runs, "us"):
            yield f"CPU against {TITLES[self.rival]}: {found.text('×', 2)}"

    def headline(self, runs: Sequence[Run]) -> Headline:
        return {"play_ratio": ratio_to(self.rival, runs, "us"), "play_to_baseline": ratio_to(BASELINE, runs, "us")}

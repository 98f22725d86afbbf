"""Prints each row's figures against its target, for the rows that have peers."""

from collections import Counter
from collections.abc import Iterator, Sequence

from bench.chart import OURS
from bench.figures import Figure, figure, ratio
from bench.harness import Run
from inktable.load.meter import BUSIEST_SHARE

RIVALS = {"ink": "colyseus-batched", "moves": "boardgame.io"}
_TITLES = {
    "inktable": OURS,
    "colyseus-batched": "Colyseus, batching at 50 ms",
    "colyseus": "Colyseus",
    "boardgame.io": "boardgame.io, in memory",
    "boardgame.io-file": "boardgame.io, file store",
}


def against(name: str, found: Figure, most: float, unit: str, digits: int = 1) -> str:
    verdict = "met" if found.median <= most else "MISSED"
    return f"{name}: {found.text(unit, digits)}; target at most {most:g} {unit}: {verdict}"


def caveats(runs: Sequence[Run]) -> Iterator[str]:
    """Warnings about anything that makes the figures less reliable."""
    if count := sum(run["load_was_bottleneck"] for run in runs):
        yield f"WARNING: the load generator was the bottleneck in {count} of {len(runs)} windows"
    if missed := sum(run["missed"] for run in runs):
        late, lost = (sum(run[key] for run in runs) for key in ("late", "lost"))
        fates = f"{late:,} came late, {lost:,} were LOST, {missed - late - lost:,} were refused or not sent"
        yield f"WARNING: {missed:,} chunks or moves did not reach their whole table in time: {fates}"
    yield from problems(runs)


def problems(runs: Sequence[Run]) -> Iterator[str]:
    most = Counter[str]()
    for run in runs:
        most |= Counter(run["problems"])
    for problem, count in most.items():
        yield f"WARNING: {problem}, up to {count:,} times on one server"


def cost_ratio(row: str, runs: Sequence[Run]) -> Figure | None:
    if RIVALS[row] not in runs[0]:
        return None
    return ratio([run["inktable"]["us"] for run in runs], [run[RIVALS[row]]["us"] for run in runs])


def costs_us(runs: Sequence[Run]) -> dict[str, float]:
    return {_TITLES[name]: figure(runs, name, "us").median for name in runs[0]}


def _beside_peers(row: str, runs: Sequence[Run], each: str, most_ratio: float, most_ms: float) -> Iterator[str]:
    yield f"{'':<29}{f'CPU µs a {each}':<34}{'a second':>9}{'p50 ms':>9}{'p99 ms':>9}{'server':>8}{'load':>6}"
    for name in runs[0]:
        per_s, p50, p99, server, load = (
            figure(runs, name, key).median
            for key in ("per_s", "p50_ms", "p99_ms", "server_cpu_share", "load_cpu_share")
        )
        cost = figure(runs, name, "us").text()
        yield f"{_TITLES[name]:<29}{cost:<34}{per_s:>9,.0f}{p50:>9.1f}{p99:>9.1f}{server:>8.0%}{load:>6.0%}"
    own = [run["inktable"] for run in runs]
    shares = (f"{name} {figure(own, 'us_by_process', name).median:.1f}" for name in own[0]["us_by_process"])
    yield f"Inktable's µs by process: {', '.join(shares)}"
    if found := cost_ratio(row, runs):
        yield against(f"CPU against {_TITLES[RIVALS[row]]}", found, most_ratio, "×", 2)
    yield against("p99 until the whole table has it", figure(own, "p99_ms"), most_ms, "ms")
    yield from caveats(own)
    for name in list(runs[0])[1:]:
        if missed := sum(run[name]["missed"] for run in runs):
            yield f"WARNING: {_TITLES[name]} left {missed:,} undone"
        if figure(runs, name, "load_cpu_share").high > BUSIEST_SHARE:
            yield f"WARNING: the load generator of {_TITLES[name]} was the bottleneck"


def ink(runs: Sequence[Run]) -> Iterator[str]:
    yield from _beside_peers("ink", runs, "delivery", 1.0, 60)
    sent, stored = (sum(run["inktable"][key] for run in runs) for key in ("sent", "stored"))
    yield f"Stored: {stored:,} of {sent:,} chunks; target all: {'met' if stored == sent else 'MISSED'}"


def moves(runs: Sequence[Run]) -> Iterator[str]:
    yield from _beside_peers("moves", runs, "move", 1.25, 100)

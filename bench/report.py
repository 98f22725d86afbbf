"""What the rows' reports share: titles, verdicts and warnings."""

from collections import Counter
from collections.abc import Iterator, Sequence

from bench.builds import BASELINE, CURRENT, PYTHON_KERNEL
from bench.chart import OURS
from bench.figures import Figure, ratio
from bench.harness import Run

# A row's part of the last line of output. None stands for what this run did not measure.
Headline = dict[str, Figure | float | None]

TITLES = {
    CURRENT: OURS,
    PYTHON_KERNEL: f"{OURS}, Python kernel",
    BASELINE: "The baseline",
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


def ratio_to(other: str, runs: Sequence[Run], key: str, of: str = CURRENT) -> Figure | None:
    """The ratio of one server's figure to another's, if both were measured."""
    if not {of, other} <= runs[0].keys():
        return None
    return ratio([run[of][key] for run in runs], [run[other][key] for run in runs])

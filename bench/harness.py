"""What the rows share: a server on one core, its CPU time and memory, and a measured window of load."""

import asyncio
import ctypes
import os
import sys
import tempfile
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import psutil

from bench.builds import Build
from inktable.load.meter import Summary
from inktable.load.pictomania.generator import Generator
from inktable.load.pictomania.workloads import Workload
from inktable.v1.ink_pb2 import StrokePart
from inktable_launcher.programs.children import spawn
from tests.support.process import Process
from tests.support.waiting import eventually

# What one run of a row found. It goes into the JSON as it is.
Run = dict[str, Any]

WARM_UP_S = 2.0
_LIBC = ctypes.CDLL(None)


@dataclass(frozen=True)
class Plan:
    runs: int
    # The length of a window in the ink and moves rows. The other rows' windows are in proportion.
    seconds: float
    # The share of each row's games to run. Less than 1 is for a quick trial.
    scale: float
    peers: bool
    server_cpu: int
    load_cpu: int
    chunks: list[StrokePart]
    current: Build
    baseline: Build | None

    @property
    def builds(self) -> list[Build]:
        return [self.current, self.baseline] if self.baseline else [self.current]

    @property
    def play_warm_up_s(self) -> float:
        """The time after which the `play` workload has tables in every phase of the round. A trial waits less."""
        return min(15.0, 2 * self.seconds)

    def scaled(self, count: int) -> int:
        return max(1, round(count * self.scale))


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


@contextmanager
def on_cpu(cpu: int) -> Iterator[None]:
    """Pins this process to a core during the block.

    A process that is started meanwhile stays on that core, with all its threads and children.
    """
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {cpu})
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


class Server(Process):
    """`inktable serve` with its own NATS and Redis, on one core, and with load shedding off."""

    def __init__(self, folder: Path, cpu: int, build: Build, **settings: object) -> None:
        super().__init__(folder, "serve", shed_after_ms=0, **settings)
        self.cpu, self._build = cpu, build

    async def start(self) -> None:
        with on_cpu(self.cpu):
            self.popen = spawn(
                [*self._build.command, *self.arguments], env=self._build.environment(**self.settings), log=self.log
            )
        # The recovery row times this, so it asks more often than `eventually` would.
        async with asyncio.timeout(120):
            while not await self.is_ready():  # noqa: ASYNC110
                await asyncio.sleep(0.02)
        say(f"  {self._build.name}: server pid {self.popen.pid}")

    async def kill(self) -> None:
        """Kills the server and then its NATS and Redis, and waits until all are gone."""
        children = psutil.Process(self.popen.pid).children(recursive=True) if self.popen.poll() is None else []
        await super().kill()
        for child in children:
            with suppress(psutil.NoSuchProcess):
                child.kill()
        await eventually(lambda: all(map(_is_gone, children)))

    def cpu_s(self) -> Counter[str]:
        return self._by_program(process_cpu_s)

    def resident_bytes(self) -> Counter[str]:
        return self._by_program(lambda process: process.memory_info().rss)

    def _by_program(self, read: Callable[[psutil.Process], float]) -> Counter[str]:
        main, totals = psutil.Process(self.popen.pid), Counter[str]()
        for process in [main, *main.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                name = process.name()
                totals[name if name in ("nats-server", "redis-server") else "inktable"] += read(process)
        return totals


def process_cpu_s(process: psutil.Process) -> float:
    """A process's CPU time by its own clock, since /proc counts only in steps of 10 ms."""
    clock = ctypes.c_int()
    if _LIBC.clock_getcpuclockid(process.pid, ctypes.byref(clock)):
        raise psutil.NoSuchProcess(process.pid)
    return time.clock_gettime(clock.value)


def _is_gone(process: psutil.Process) -> bool:
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@contextmanager
def scratch() -> Iterator[Path]:
    """Yields a temporary folder under $TMPDIR, whose disk is therefore the one measured."""
    with tempfile.TemporaryDirectory(prefix="inktable-bench-") as folder:
        yield Path(folder)


def generator_for(server: Server, workload: Workload, plan: Plan) -> Generator:
    return Generator(server.url, workload, plan.chunks, rated=True)


@asynccontextmanager
async def new_server(
    plan: Plan, build: Build | None = None, cpu: int | None = None, **settings: object
) -> AsyncIterator[Server]:
    """A server on an empty data folder. It is killed afterwards, since an overloaded one is slow to stop."""
    with scratch() as folder:
        server = Server(folder, plan.server_cpu if cpu is None else cpu, build or plan.current, **settings)
        try:
            await server.start()
            yield server
            # A server that fails at part of its work can seem cheap.
            if errors := server.log.read_text().count('"level": "error"'):
                print(f"WARNING: the server logged {errors:,} errors", flush=True)
        finally:
            await server.kill()


@asynccontextmanager
async def playing(plan: Plan, server: Server, workload: Workload, games: int) -> AsyncIterator[Generator]:
    """Games that are connected and ready to start."""
    async with generator_for(server, workload, plan) as generator:
        await generator.open_games(games)
        await generator.connect()
        yield generator


@asynccontextmanager
async def serving(
    plan: Plan, workload: Workload, games: int, build: Build | None = None
) -> AsyncIterator[tuple[Server, Generator]]:
    """A new server, with games that are connected and ready to start."""
    async with new_server(plan, build) as server, playing(plan, server, workload, games) as generator:
        yield server, generator


@dataclass(frozen=True)
class Measured:
    summary: Summary
    cpu_s: dict[str, float]

    @property
    def total_cpu_s(self) -> float:
        return sum(self.cpu_s.values())

    def as_run(self) -> Run:
        summary = self.summary
        return {
            "server_cpu_share": self.total_cpu_s / summary.seconds,
            "load_cpu_share": summary.cpu_share,
            "load_was_bottleneck": summary.was_bottleneck,
            "missed": summary.ink.missed + summary.moves.missed,
            "late": summary.ink.late + summary.moves.late,
            "lost": summary.ink.lost + summary.moves.lost,
            "problems": summary.problems,
            "window": asdict(summary),
        }


async def measure(server: Server, generator: Generator, seconds: float) -> Measured:
    # Reading the processes takes some milliseconds, so the start is read before the window and the end inside it.
    before = server.cpu_s()
    async with generator.window() as window:
        await asyncio.sleep(seconds)
        after = server.cpu_s()
    return Measured(window.summary, {name: after[name] - before[name] for name in after})

"""Sets games up, runs their scripts, and measures windows of time."""

import asyncio
import gc
import math
import random
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from typing import Self, TypeVar

from inktable.infra.runtime.tasks import Tasks
from inktable.load.calls import Calls
from inktable.load.ink import SEATS, Ink, encode
from inktable.load.meter import Meter, Summary
from inktable.load.pictomania.script import Script
from inktable.load.pictomania.table import Table
from inktable.load.pictomania.workloads import Workload
from inktable.load.scheduler import Scheduler
from inktable.protocol import limits
from inktable.protocol.refusal import Refusal
from inktable.v1.game_pb2 import GameSettings
from inktable.v1.ink_pb2 import StrokePart
from inktable.v1.room_pb2 import RoomSettings
from inktable.v1.table_pb2 import TableSettings

T = TypeVar("T")

_AT_ONCE = 16
_STRAGGLERS_WAIT_S = 5.0
# A backlog gets this long to drain, unless nothing at all arrives for the shorter time.
_DRAIN_LIMIT_S, _DRAIN_SILENCE_S = 60.0, 10.0
_STORING_WAIT_S = 20.0
# After a first refusal, games are offered again for at most this long.
_OFFER_FOR_S = 300.0
# The fractional parts of the golden ratio's multiples are spread evenly from 0 to 1, however many are taken.
_GOLDEN = 0.6180339887498949
# For ten minutes, a seat that has yet to connect or has been cut off does not pause its game.
_SELDOM_AWAY = TableSettings(away_after_ms=600_000, unary_away_after_ms=600_000)


async def for_each(items: Iterable[T], work: Callable[[T], Awaitable[object]], at_once: int = _AT_ONCE) -> None:
    """Runs `work` on every item, `at_once` at a time. The first failure cancels the rest, and is raised."""
    left = iter(items)

    async def worker() -> None:
        for item in left:
            await work(item)

    try:
        async with asyncio.TaskGroup() as group:
            for _ in range(at_once):
                group.create_task(worker())
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None


class Window:
    # Set once the window has closed.
    summary: Summary


class Generator:
    """Runs a workload against a server. Use it in `async with`. Setting up raises a `Refusal` or `TimeoutError`."""

    def __init__(
        self, url: str, workload: Workload, chunks: Sequence[StrokePart], *, key: str = "", rated: bool = False
    ) -> None:
        self.calls, self.meter = Calls(url, key), Meter()
        # The tables whose games have started, and those that have begun to set theirs up.
        self.tables: list[Table] = []
        self.unopened: list[Table] = []
        self.ready_count = 0
        self._workload, self._strokes = workload, encode(chunks)
        game = GameSettings(pictomania=workload.settings)
        self._settings = RoomSettings(game=game, table=_SELDOM_AWAY, private=not rated)
        self._scheduler, self._tasks, self._rng = Scheduler(self.meter), Tasks(), random.Random(0)
        self._scripts: list[Script] = []
        self._started_count = 0

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self.stop()
        self.disconnect()
        await self._tasks.cancel()
        await self.calls.__aexit__()

    async def open_games(self, count: int) -> None:
        """Adds games that nobody is connected to."""
        if (refusal := await self._offer_games(count)) is not None:
            raise refusal

    async def ramp_up(self, count: int) -> Refusal | None:
        """Opens, connects and starts games, up to `count` in all. If the server takes fewer, returns its refusal.

        A server takes only so many games before it sees their load. So those that are in start to play, and the rest
        are offered again.
        """
        give_up_at, grew_at = math.inf, time.monotonic()
        while True:
            refusal = await self._offer_games(count - len(self.tables))
            if has_grown := len(self.tables) > self.ready_count:
                await self.connect()
                self.start()
                grew_at = time.monotonic()
            if refusal is None:
                return None
            now = time.monotonic()
            give_up_at = min(give_up_at, now + _OFFER_FOR_S)
            may_clear = refusal.metadata.get("limit") == "starting_games" and now - grew_at < limits.STARTING_GAME_S
            if now > give_up_at or not (has_grown or may_clear):
                return refusal
            await asyncio.sleep(refusal.retry_after_s)

    async def connect(self, *, stay: bool = True) -> None:
        """Connects the players of the games that were added, and plays each game up to its starting point."""

        async def prepare(number: int) -> None:
            await self.tables[number].connect()
            await self._scripts[number].go_to_start(number * _GOLDEN % 1)
            self.ready_count += 1
            if not stay:
                self.tables[number].disconnect()

        await for_each(range(self.ready_count, len(self.tables)), prepare)
        # Set-up is not paced: its moves may meet a phase's deadline.
        for problem in [problem for problem in self.meter.problems if problem.startswith("move ")]:
            del self.meter.problems[problem]

    def disconnect(self) -> None:
        for table in self.tables:
            table.disconnect()

    def start(self) -> None:
        """Starts the scripts that are not running."""
        gc.freeze()  # A full collection among thousands of connections would count as the server's latency.
        self._scheduler.start()
        for script in self._scripts[self._started_count :]:
            script.start()
        self._started_count = len(self._scripts)

    def stop(self) -> None:
        self._scheduler.stop()
        self._started_count = 0
        gc.unfreeze()

    @contextmanager
    def without_ink(self) -> Iterator[None]:
        """Leaves out the chunks that fall due in the block. The moves go on, so each table keeps to its timetable."""
        self._scheduler.skips_repeats = True
        try:
            yield
        finally:
            self._scheduler.skips_repeats = False

    @asynccontextmanager
    async def window(self, patience_s: float = _STRAGGLERS_WAIT_S) -> AsyncIterator[Window]:
        """Measures while the block runs. A message that is still in flight `patience_s` after that is missed.

        If any is, the load is stopped and the backlog drained, which tells the late messages from the lost.
        """
        meter, window = self.meter, Window()
        del meter.problems["rematch refused: OVERLOADED"]  # The set-up may have kept the server busy for a moment.
        meter.begin_window()
        began_at, began_cpu_s = time.monotonic(), time.process_time()
        yield window
        ended_at, cpu_s = time.monotonic(), time.process_time() - began_cpu_s
        ink, moves, deadlines, lateness = meter.ink, meter.moves, meter.deadlines, meter.lateness
        meter.begin_window()
        await wait_for(lambda: not (ink.awaited or moves.awaited), patience_s)
        missed_chunks, missed_moves = ink.not_arrived, moves.not_arrived
        if ink.awaited or moves.awaited:
            self.stop()
            await _drain(lambda: ink.awaited + moves.awaited)
        waited_s, seconds = max(patience_s, time.monotonic() - ended_at), ended_at - began_at
        window.summary = Summary(
            games=len(self.tables),
            seconds=seconds,
            ink=ink.sum_up(missed_chunks, waited_s),
            moves=moves.sum_up(missed_moves, waited_s),
            deadlines=deadlines.percentiles(),
            cpu_share=cpu_s / seconds,
            lateness=lateness.percentiles(),
            problems=dict(meter.problems),
        )

    @property
    def chunks_sent(self) -> int:
        """The number of chunks sent in all, inside windows and outside them."""
        return sum(table.ink.sent for table in self.tables)

    async def count_stored(self) -> int:
        """Returns how many of the chunks sent the server lists as stored. Call it after `stop`."""
        await wait_for(lambda: not any(table.ink.unanswered for table in self.tables), _STORING_WAIT_S)
        stored = []

        async def count(table: Table) -> None:
            stored.append(await table.count_stored())

        await for_each(self.tables, count)
        return sum(stored)

    async def end_games(self) -> None:
        self.stop()
        self.disconnect()
        await wait_for(lambda: not len(self._tasks), _STRAGGLERS_WAIT_S)
        await for_each([*self.tables, *self.unopened], Table.leave)

    async def _offer_games(self, count: int) -> Refusal | None:
        """Adds games until the server is overloaded, and returns that refusal. Any other is raised."""
        refusals: list[Refusal] = []
        half_opened = self.unopened[::-1]

        async def offer(_: int) -> None:
            if refusals:
                return
            table = half_opened.pop() if half_opened else self._new_table()
            try:
                await table.open(self._settings)
            except Refusal as refusal:
                if refusal.reason != "OVERLOADED":
                    raise
                refusals.append(refusal)
            else:
                self.unopened.remove(table)
                self.tables.append(table)
                self._scripts.append(self._workload.script(table, self._scheduler, self._rng))

        await for_each(range(count), offer)
        return refusals[-1] if refusals else None

    def _new_table(self) -> Table:
        offsets = [self._rng.randrange(len(self._strokes)) for _ in range(SEATS)]
        table = Table(self.calls, self.meter, Ink(self.meter, self._strokes, offsets), self._tasks)
        self.unopened.append(table)
        return table


async def _drain(awaited: Callable[[], int]) -> None:
    give_up_at = time.monotonic() + _DRAIN_LIMIT_S
    while (before := awaited()) and time.monotonic() < give_up_at:
        if not await wait_for(lambda: awaited() < before, _DRAIN_SILENCE_S):
            return


async def wait_for(holds: Callable[[], bool], limit_s: float) -> bool:
    """Waits until `holds()` is true or the time is up, and returns whether it is."""
    until = time.monotonic() + limit_s
    while not holds() and time.monotonic() < until:  # noqa: ASYNC110
        await asyncio.sleep(0.02)
    return holds()

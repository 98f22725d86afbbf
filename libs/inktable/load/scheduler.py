"""One timer for every message of every game."""

import asyncio
import heapq
import itertools
import math
import time
from collections.abc import Callable
from functools import partial

from inktable.load.meter import Meter

_TICK_S = 0.001
# A generator that is behind must still read its sockets and run its timers, or each tick would be longer than the last.
_LONGEST_TICK_S = 0.02

# An action is called with the time at which it was due.
Action = Callable[[float], None]
# A repeated action also returns whether it goes on.
Repeated = Callable[[float], bool]


class Scheduler:
    def __init__(self, meter: Meter) -> None:
        self._meter = meter
        self._heap: list[tuple[float, int, Action]] = []
        # The repeated actions, by period and by the millisecond in which they are next due.
        self._groups: dict[tuple[int, int], list[Repeated]] = {}
        # While this is set, repeated actions miss their turns.
        self.skips_repeats = False
        self._order = itertools.count()
        self._timer: asyncio.TimerHandle | None = None

    def at(self, due_at: float, action: Action) -> None:
        """Schedules an action. Does nothing while the scheduler is stopped."""
        if self._timer is not None:
            heapq.heappush(self._heap, (due_at, next(self._order), action))

    def every(self, period_s: float, first_at: float, action: Repeated) -> None:
        """Repeats an action. Those that are due in the same millisecond share one entry in the heap."""
        self._add_to_group(round(period_s * 1000), math.ceil(first_at * 1000), [action])

    def start(self) -> None:
        if self._timer is None:
            self._tick_later()

    def stop(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._timer = None
        self._heap.clear()
        self._groups.clear()

    def _add_to_group(self, period_ms: int, due_ms: int, actions: list[Repeated]) -> None:
        if (group := self._groups.get((period_ms, due_ms))) is not None:
            group += actions
        elif self._timer is not None:
            self._groups[period_ms, due_ms] = actions
            self.at(due_ms / 1000, partial(self._run_group, period_ms, due_ms))

    def _run_group(self, period_ms: int, due_ms: int, due_at: float) -> None:
        group = self._groups.pop((period_ms, due_ms))
        if going_on := group if self.skips_repeats else [action for action in group if action(due_at)]:
            self._add_to_group(period_ms, due_ms + period_ms, going_on)

    def _tick_later(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(_TICK_S, self._tick)

    def _tick(self) -> None:
        self._tick_later()
        heap, began_at = self._heap, time.monotonic()
        while heap and heap[0][0] <= began_at and (now := time.monotonic()) - began_at < _LONGEST_TICK_S:
            due_at, _, action = heapq.heappop(heap)
            self._meter.lateness.add(now - due_at)
            action(due_at)

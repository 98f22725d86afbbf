"""Releases frequent calls in batches, which costs far less CPU than handling them one at a time."""

import asyncio
from collections.abc import Callable


class Batcher:
    """Holds calls until the next multiple of `step_s`, if at least `busy_per_s` came in the previous second.

    At a lower rate no call waits.
    """

    def __init__(self, step_s: float, busy_per_s: float) -> None:
        self._step_s, self._busy_per_s = step_s, busy_per_s
        self._loop = asyncio.get_running_loop()
        self._second = self._calls = self._calls_before = 0
        self._batch: list[Callable[[], None]] = []

    def call(self, work: Callable[[], None]) -> None:
        """Calls `work` when its batch is released. The calls keep their order."""
        if (second := int(now := self._loop.time())) != self._second:
            self._calls_before = self._calls if second == self._second + 1 else 0
            self._second, self._calls = second, 0
        self._calls += 1
        if not self._batch:
            if self._calls_before < self._busy_per_s:
                work()
                return
            self._loop.call_later(self._step_s - now % self._step_s, self._release)
        self._batch.append(work)

    def _release(self) -> None:
        batch, self._batch = self._batch, []
        for work in batch:
            work()

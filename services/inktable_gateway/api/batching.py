"""Releases frequent calls in batches, which costs far less CPU than handling them one at a time."""

import asyncio


class Batcher:
    """Holds calls until the next multiple of `step_s`, if at least `busy_per_s` came in the previous second.

    At a lower rate no call waits.
    """

    def __init__(self, step_s: float, busy_per_s: float) -> None:
        self._step_s, self._busy_per_s = step_s, busy_per_s
        self._second = self._calls = self._calls_before = self._waiting = 0
        self._batch: asyncio.Event | None = None

    async def wait(self) -> None:
        """Returns when the caller's batch is released. Callers resume in the order in which they came."""
        loop = asyncio.get_running_loop()
        if (second := int(now := loop.time())) != self._second:
            self._calls_before = self._calls if second == self._second + 1 else 0
            self._second, self._calls = second, 0
        self._calls += 1
        if self._batch is None:
            if self._calls_before < self._busy_per_s and not self._waiting:
                return
            self._batch = asyncio.Event()
            loop.call_later(self._step_s - now % self._step_s, self._release)
        self._waiting += 1
        try:
            await self._batch.wait()
        finally:
            self._waiting -= 1

    def _release(self) -> None:
        assert self._batch is not None
        self._batch.set()
        self._batch = None

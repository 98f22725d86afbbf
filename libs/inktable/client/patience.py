"""Trying again."""

import asyncio
import random
import time

from inktable.refusal import Refusal

_FIRST_WAIT_S = 0.05
_LONGEST_WAIT_S = 0.5


class Patience:
    """Waits a little longer after each passing failure, for a limited time from the first."""

    def __init__(self, limit_s: float) -> None:
        self._limit_s = limit_s
        self.reset()

    def reset(self) -> None:
        self._failing_since: float | None = None
        self._wait_s = _FIRST_WAIT_S

    async def wait_or_raise(self, refusal: Refusal) -> None:
        self._failing_since = self._failing_since or time.monotonic()
        if not refusal.is_passing or time.monotonic() - self._failing_since >= self._limit_s:
            raise refusal
        await asyncio.sleep(self._wait_s * random.uniform(0.5, 1))
        self._wait_s = min(self._wait_s * 2, _LONGEST_WAIT_S)

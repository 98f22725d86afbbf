"""Exponential backoff for retryable refusals."""

import asyncio
import random
import time

from inktable.protocol.refusal import Refusal

_FIRST_WAIT_S = 0.05
_LONGEST_WAIT_S = 0.5
# A refusal that asks for a longer wait than this is raised to the caller, not retried.
_LONGEST_HINT_S = 5.0


class Backoff:
    """Waits longer after each retryable failure, and gives up `limit_s` after the first."""

    def __init__(self, limit_s: float) -> None:
        self._limit_s = limit_s
        self.reset()

    def reset(self) -> None:
        self._failing_since: float | None = None
        self._wait_s = _FIRST_WAIT_S

    async def wait_or_raise(self, refusal: Refusal) -> None:
        self._failing_since = self._failing_since or time.monotonic()
        left_s, hint_s = self._limit_s - (time.monotonic() - self._failing_since), refusal.retry_after_s
        if not refusal.is_retryable or hint_s >= left_s or hint_s > _LONGEST_HINT_S:
            raise refusal
        await asyncio.sleep(hint_s + self._wait_s * random.uniform(0.5, 1))
        self._wait_s = min(self._wait_s * 2, _LONGEST_WAIT_S)

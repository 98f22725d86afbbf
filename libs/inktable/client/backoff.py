"""Exponential backoff for retryable refusals."""

import asyncio
import random
import time

from inktable.protocol.refusal import Refusal

_FIRST_WAIT_S = 0.05
# Waits stay short through a failover. In a longer outage they grow to a tenth of its length, so that the clients of
# a struggling server do not keep it down.
_FAILOVER_WAIT_S = 0.5
_LONGEST_WAIT_S = 5.0
# A request whose refusal asks for a longer wait than this is left to its caller.
_LONGEST_HINT_S = 5.0


class Backoff:
    """Waits longer after each retryable failure, and gives up `limit_s` after the first.

    It waits at least as long as a refusal asks, or gives up at once if that would pass the limit or
    `longest_hint_s`.
    """

    def __init__(self, limit_s: float, longest_hint_s: float = _LONGEST_HINT_S) -> None:
        self.limit_s, self._longest_hint_s = limit_s, longest_hint_s
        self.reset()

    def reset(self) -> None:
        self._failing_since: float | None = None
        self._wait_s = _FIRST_WAIT_S

    async def wait_or_raise(self, refusal: Refusal) -> None:
        self._failing_since = self._failing_since or time.monotonic()
        failing_s, hint_s = time.monotonic() - self._failing_since, refusal.retry_after_s
        if not refusal.is_retryable or failing_s + hint_s >= self.limit_s or hint_s > self._longest_hint_s:
            raise refusal
        await asyncio.sleep(hint_s + self._wait_s * random.uniform(0.5, 1))
        self._wait_s = min(self._wait_s * 2, max(_FAILOVER_WAIT_S, failing_s / 10), _LONGEST_WAIT_S)

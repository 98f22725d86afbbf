"""Rate limits and concurrency limits by player or address, in bounded memory."""

import math
import time
from collections import Counter, OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import prometheus_client

from inktable.protocol import limits
from inktable.protocol.refusal import Refusal

REFUSALS = prometheus_client.Counter("inktable_limit_refusals", "Requests refused, by the limit met.", ["limit"])


def rate_limited(limit: str, wait_s: float) -> Refusal:
    REFUSALS.labels(limit).inc()
    wait_ms = math.ceil(wait_s * 1000)
    message = f"You have met the limit on {limit.replace('_', ' ')}. Try again in {wait_ms} ms."
    return Refusal("RATE_LIMITED", message, limit=limit, retry_after_ms=wait_ms)


class RateLimit:
    """A token bucket for each key.

    Beyond `METERED_KEYS` keys, the least recently used one is forgotten, and so gets a full bucket.
    """

    def __init__(self, limit: str, burst: float, per_s: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._limit, self._burst, self._per_s, self._clock = limit, burst, per_s, clock
        # When each bucket will be full again.
        self._full_at: OrderedDict[str, float] = OrderedDict()

    def __len__(self) -> int:
        return len(self._full_at)

    def spend(self, key: str, cost: float = 1) -> None:
        """Takes `cost` from the key's bucket, or refuses with RATE_LIMITED. A refused call spends nothing."""
        if wait_s := self.try_spend(key, cost):
            raise rate_limited(self._limit, wait_s)

    def try_spend(self, key: str, cost: float) -> float:
        """Returns 0 if it took `cost` from the key's bucket, or else the seconds until it could."""
        now, buckets = self._clock(), self._full_at
        if key not in buckets:
            while len(buckets) >= limits.METERED_KEYS or (buckets and next(iter(buckets.values())) < now):
                buckets.popitem(last=False)
        full_at = buckets[key] = max(buckets.get(key, now), now)
        buckets.move_to_end(key)
        if (wait_s := full_at - now + (cost - self._burst) / self._per_s) > 1e-6:
            return wait_s
        buckets[key] = full_at + cost / self._per_s
        return 0

    def refund(self, key: str, cost: float = 1) -> None:
        if key in self._full_at:
            self._full_at[key] -= cost / self._per_s


class ConcurrencyLimit:
    """Limits how many of something each key may hold at a time. The key None may hold any number."""

    def __init__(self, limit: str, most: int, retry_after_s: float) -> None:
        self._limit, self._most, self._retry_after_s = limit, most, retry_after_s
        self._held: Counter[str | None] = Counter()

    @contextmanager
    def hold(self, key: str | None) -> Iterator[None]:
        if key is not None and self._held[key] >= self._most:
            raise rate_limited(self._limit, self._retry_after_s)
        self._held[key] += 1
        try:
            yield
        finally:
            self._held[key] -= 1
            if not self._held[key]:
                del self._held[key]

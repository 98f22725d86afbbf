"""A pool of connections that can be replaced while calls are still using it."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable
from contextlib import asynccontextmanager
from typing import Generic, TypeVar

from inktable.protocol.refusal import unavailable

T = TypeVar("T", bound=Hashable)


class Renewable(Generic[T]):
    def __init__(self, make: Callable[[], T], close: Callable[[T], Awaitable[object]]) -> None:
        self._make, self._close = make, close
        self._current: T | None = None
        self._users: Counter[T] = Counter()
        self._calls: set[asyncio.Timeout] = set()

    @asynccontextmanager
    async def use(self) -> AsyncIterator[T]:
        if self._current is None:
            self._current = self._make()
        pool = self._current
        self._users[pool] += 1
        try:
            yield pool
        finally:
            self._users[pool] -= 1
            await self._close_unused()

    @asynccontextmanager
    async def use_until_renewed(self) -> AsyncIterator[T]:
        """Like `use`, but raises UNAVAILABLE as soon as the pool is renewed.

        A unary call is better retried than left waiting on a connection that has fallen silent.
        """
        try:
            async with self.use() as pool, asyncio.timeout(None) as renewed:
                self._calls.add(renewed)
                try:
                    yield pool
                finally:
                    self._calls.discard(renewed)
        except TimeoutError:
            raise unavailable("The server") from None

    def renew(self) -> None:
        """Makes later users get a new pool. The old one is closed once its last user is done."""
        self._current = None
        while self._calls:
            self._calls.pop().reschedule(0)

    async def close(self) -> None:
        self._current, pools = None, list(self._users)
        self._users.clear()
        for pool in pools:
            await self._close(pool)

    async def _close_unused(self) -> None:
        for pool in [pool for pool, users in self._users.items() if users <= 0 and pool is not self._current]:
            if self._users.pop(pool, None) is not None:
                await self._close(pool)

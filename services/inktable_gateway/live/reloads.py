"""Paces the reads that repair feeds after notifications were lost."""

import asyncio
from collections.abc import Awaitable, Callable

from inktable.infra.runtime.tasks import Tasks, retrying

Reload = Callable[[], Awaitable[None]]

# Notifications are mostly lost because the gateway is behind, so the repair must not add much to its work.
AT_ONCE = 4
REST_S = 2.0


class Reloads:
    """Runs a few reloads at a time, and rests each one before it runs again."""

    def __init__(self, tasks: Tasks) -> None:
        self._tasks = tasks
        self._slots = asyncio.Semaphore(AT_ONCE)
        # The reloads that are waiting, running or resting, and whether each was requested since it last began.
        self._requested: dict[Reload, bool] = {}

    def request(self, reload: Reload) -> None:
        """Makes sure that `reload` begins after this call. All the requests made before it begins share that run."""
        if reload not in self._requested:
            self._tasks.spawn(self._run(reload))
        self._requested[reload] = True

    async def _run(self, reload: Reload) -> None:
        try:
            while self._requested[reload]:
                async with self._slots:
                    self._requested[reload] = False
                    await retrying(reload)
                await asyncio.sleep(REST_S)
        finally:
            del self._requested[reload]

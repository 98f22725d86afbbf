"""Follows the store's clock and its free space, once for all the services in a process."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from inktable.infra.nats.bus import Bus
from inktable.infra.nats.reference_clock import SYNC_EVERY_S, sync_clock
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.quota import MEASURE_EVERY_S, Quota

# The monitors that are in use, by the store's URL and its stated limit.
_monitors: dict[tuple[str, int | None], "Monitor"] = {}


class Monitor:
    def __init__(self, quota: Quota, clock_stream: str) -> None:
        self.quota, self._clock_stream = quota, clock_stream
        self._tasks = Tasks()

    async def start(self) -> None:
        """Returns with the time and the level known. The clock's stream must exist by now."""
        if not self._tasks:
            await self._sync_clock()
            await self.quota.measure()
        if not self._tasks:  # Another service may have started meanwhile.
            self._tasks.every(SYNC_EVERY_S, self._sync_clock)
            self._tasks.every(MEASURE_EVERY_S, self.quota.measure)

    async def _sync_clock(self) -> None:
        await sync_clock(self.quota.bus, self._clock_stream)


@asynccontextmanager
async def shared_monitor(bus: Bus, url: str, server_limit: int | None, clock_stream: str) -> AsyncIterator[Monitor]:
    """Yields this process's monitor of a store, which stops when its last user leaves."""
    if (monitor := _monitors.get(key := (url, server_limit))) is None:
        monitor = _monitors[key] = Monitor(Quota(bus, server_limit), clock_stream)
    else:
        monitor.quota.share_with(bus)
    try:
        yield monitor
    finally:
        if monitor.quota.buses == [bus]:
            del _monitors[key]
            await monitor._tasks.cancel()
        else:
            monitor.quota.buses.remove(bus)

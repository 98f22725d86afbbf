"""Knows when no replica of a service was working, so that its logs get that time back."""

import asyncio
from contextlib import suppress

from inktable.infra.nats.records import Records
from inktable.infra.nats.stream import Conflict
from inktable.infra.runtime.tasks import now_ms
from inktable.infra.store.logs import Logs
from inktable.internal.v1.hosts_pb2 import Pulse

# The stored message keeps its released name.
Heartbeat = Pulse

BEAT_EVERY_MS = 1_000
OUTAGE_OVER_MS = 3_000
_OUTAGES_KEPT = 64


class Outages:
    """All replicas beat one shared pulse, while their logs can be written.

    A gap in it is an outage. One slow replica among others makes none.
    """

    def __init__(self, records: Records, key: str, logs: Logs) -> None:
        self._records, self._key, self._logs = records, key, logs
        self._heartbeat = Heartbeat()
        self._beating = asyncio.Lock()

    @property
    def is_current(self) -> bool:
        """Whether every outage up to now is known."""
        return now_ms() - self._heartbeat.at_ms <= OUTAGE_OVER_MS

    async def beat(self) -> None:
        async with self._beating:
            while now_ms() - self._heartbeat.at_ms >= BEAT_EVERY_MS // 2:
                await self._logs.check_leaders()
                stored = await self._records.get(self._key)
                heartbeat, now = Heartbeat.FromString(stored.data if stored else b""), now_ms()
                with suppress(Conflict):
                    if now - heartbeat.at_ms >= BEAT_EVERY_MS // 2:
                        if heartbeat.at_ms and now - heartbeat.at_ms > OUTAGE_OVER_MS:
                            heartbeat.outages.add(from_ms=heartbeat.at_ms, until_ms=now)
                            del heartbeat.outages[:-_OUTAGES_KEPT]
                        heartbeat.at_ms = now
                        await self._records.put(
                            self._key, heartbeat.SerializeToString(), after=stored.position if stored else 0
                        )
                    self._heartbeat = heartbeat
                    return

    async def since(self, last_commit_ms: int, arrived_ms: int) -> tuple[int, int]:
        """The time to decide at, which is past every outage, and the time lost since a log's last commit.

        Once that loss is credited the last commit is past those outages too, so none counts twice.
        """
        if not self.is_current:
            await self.beat()
        lost_ms = 0
        for outage in reversed(self._heartbeat.outages):
            if outage.until_ms <= last_commit_ms:
                break
            lost_ms += outage.until_ms - max(outage.from_ms, last_commit_ms)
            arrived_ms = max(arrived_ms, outage.until_ms)
        return arrived_ms, lost_ms

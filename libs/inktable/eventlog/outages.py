"""Knows when no replica of a service was working, so that its logs get that time back."""

import asyncio
from contextlib import suppress

from inktable.infra.nats.records import Records
from inktable.infra.nats.stream import Conflict
from inktable.infra.runtime.tasks import now_ms
from inktable.infra.store.logs import Logs
from inktable.internal.v1.hosts_pb2 import Pulse

BEAT_EVERY_MS = 1_000
OUTAGE_OVER_MS = 3_000
_OUTAGES_KEPT = 64


class Outages:
    """All replicas beat one shared pulse, while their logs can be written.

    A gap in it is an outage. One slow replica among others makes none.
    """

    def __init__(self, records: Records, key: str, logs: Logs) -> None:
        self._records, self._key, self._logs = records, key, logs
        self._pulse = Pulse()
        self._beating = asyncio.Lock()

    @property
    def is_current(self) -> bool:
        """Whether every outage up to now is known."""
        return now_ms() - self._pulse.at_ms <= OUTAGE_OVER_MS

    async def beat(self) -> None:
        async with self._beating:
            while now_ms() - self._pulse.at_ms >= BEAT_EVERY_MS // 2:
                await self._logs.check_leaders()
                stored = await self._records.get(self._key)
                pulse, now = Pulse.FromString(stored.data if stored else b""), now_ms()
                with suppress(Conflict):
                    if now - pulse.at_ms >= BEAT_EVERY_MS // 2:
                        if pulse.at_ms and now - pulse.at_ms > OUTAGE_OVER_MS:
                            pulse.outages.add(from_ms=pulse.at_ms, until_ms=now)
                            del pulse.outages[:-_OUTAGES_KEPT]
                        pulse.at_ms = now
                        await self._records.put(
                            self._key, pulse.SerializeToString(), after=stored.position if stored else 0
                        )
                    self._pulse = pulse
                    return

    async def since(self, last_commit_ms: int, arrived_ms: int) -> tuple[int, int]:
        """The time to decide at, which is past every outage, and the time lost since a log's last commit.

        Once that loss is credited the last commit is past those outages too, so none counts twice.
        """
        if not self.is_current:
            await self.beat()
        lost_ms = 0
        for outage in reversed(self._pulse.outages):
            if outage.until_ms <= last_commit_ms:
                break
            lost_ms += outage.until_ms - max(outage.from_ms, last_commit_ms)
            arrived_ms = max(arrived_ms, outage.until_ms)
        return arrived_ms, lost_ms

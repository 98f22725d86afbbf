"""Detects outages, when no replica of a service was working, so that its logs can be credited the lost time."""

import asyncio
from contextlib import suppress

from inktable.infra.nats.records import Records
from inktable.infra.nats.stream import Conflict
from inktable.infra.runtime.clock import now_ms
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.logs import Logs
from inktable.internal.v1.hosts_pb2 import Pulse
from inktable.protocol.refusal import Refusal

# The stored message keeps its released name.
Heartbeat = Pulse

HEARTBEAT_EVERY_MS = 1_000
# A longer gap between heartbeats is an outage. A shorter one, such as a late heartbeat or two, earns no credit.
OUTAGE_OVER_MS = 3_000
_OUTAGES_KEPT = 64


class Outages:
    """Keeps the heartbeat that all replicas of a service share, and finds the outages in it.

    A replica writes the heartbeat only while the logs can be written. Any replica's write counts, so one slow replica
    among healthy ones causes no outage.
    """

    def __init__(self, records: Records, key: str, logs: Logs) -> None:
        self._records, self._key, self._logs = records, key, logs
        self._heartbeat = Heartbeat()
        self._writing_heartbeat = asyncio.Lock()

    @property
    def is_current(self) -> bool:
        """Whether every outage up to now is known."""
        return now_ms() - self._heartbeat.at_ms <= OUTAGE_OVER_MS

    async def start(self, tasks: Tasks) -> None:
        """Keeps writing the heartbeat. A full store does not stop a replica from starting."""
        await self._write_unless_full()
        tasks.every(HEARTBEAT_EVERY_MS / 1000, self._write_unless_full)

    async def _write_unless_full(self) -> bool:
        try:
            await self.write_heartbeat()
        except Refusal as refusal:
            if refusal.reason != "STORAGE_FULL":
                raise
            return False
        return True

    async def write_heartbeat(self) -> None:
        """Writes the heartbeat, unless some replica just has, and records the gap before it if that was an outage."""
        async with self._writing_heartbeat:
            while now_ms() - self._heartbeat.at_ms >= HEARTBEAT_EVERY_MS // 2:
                stored = await self._records.get(self._key)
                # The check comes last, because the read can outlast a partition's start and the move to another server.
                await self._logs.check_writable()
                heartbeat, now = Heartbeat.FromString(stored.data if stored else b""), now_ms()
                with suppress(Conflict):
                    if now - heartbeat.at_ms >= HEARTBEAT_EVERY_MS // 2:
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
        """Returns the time at which to decide a command, and the time lost to outages since the log's last commit.

        The first is never before an outage's end, so the commit that credits an outage is dated after it, and no outage
        is credited twice. While the store is full, time stands at the last heartbeat, so states can still be read.
        """
        if not self.is_current and not await self._write_unless_full() and last_commit_ms:
            arrived_ms = max(last_commit_ms, self._heartbeat.at_ms)
        lost_ms = 0
        for outage in reversed(self._heartbeat.outages):
            if outage.until_ms <= last_commit_ms:
                break
            lost_ms += outage.until_ms - max(outage.from_ms, last_commit_ms)
            arrived_ms = max(arrived_ms, outage.until_ms)
        return arrived_ms, lost_ms

"""Exports JetStream's use of its disk."""

from prometheus_client import Gauge

from inktable.infra.nats.bus import Bus
from inktable.infra.nats.space import space_per_copy

MEASURE_EVERY_S = 5.0

USED = Gauge("inktable_storage_used_bytes", "What one copy of JetStream's data takes.")
LIMIT = Gauge("inktable_storage_limit_bytes", "The use at which NATS refuses writes, or NaN if that is not known.")


async def measure_storage(bus: Bus, server_limit: int | None) -> None:
    used, limit = await space_per_copy(bus, server_limit)
    LIMIT.set(limit)
    USED.set(used)

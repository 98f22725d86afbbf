"""Keeps the server's time in step with the NATS server that leads one stream."""

import time
from contextlib import suppress
from datetime import datetime

from inktable.infra.nats.bus import Bus
from inktable.infra.nats.jetstream_api import call_api
from inktable.infra.runtime import clock
from inktable.infra.runtime.logs import RareWarning
from inktable.protocol.refusal import Refusal

SYNC_EVERY_S = 2.0
_TIMEOUT_S = 2.0
_WARN_OVER_MS = 1_000
_warn = RareWarning(quiet_s=3600)


async def sync_clock(bus: Bus, stream: str) -> None:
    """Corrects the server's time once. While NATS does not answer, the time runs on as it was."""
    with suppress(Refusal):
        asked_ns = time.monotonic_ns()
        info = await call_api(bus, f"STREAM.INFO.{stream}", None, _TIMEOUT_S)
        if "error" not in info:
            clock.correct(reference_ns(info["ts"]), asked_ns, time.monotonic_ns())
    if abs(error_ms := clock.machine_error_ms()) > _WARN_OVER_MS:
        _warn("this machine's clock disagrees with NATS's, which the server goes by", ahead_ms=error_ms)


def reference_ns(timestamp: str) -> int:
    return round(datetime.fromisoformat(timestamp).timestamp() * 1e9)

"""Ticks that all of a process's periodic work shares. Waking an idle process costs more than most of that work does."""

import asyncio
import time

# Each process counts from its own start, so that the replicas on one machine do not all tick together.
_STARTED_AT = time.monotonic()
_alarms: dict[tuple[asyncio.AbstractEventLoop, int], asyncio.Event] = {}


class Ticks:
    """Falls on the multiples of an interval, so a 1 s tick is always a 0.25 s tick too. A missed one is skipped."""

    def __init__(self, interval_s: float) -> None:
        self._interval_ms = max(1, round(interval_s * 1000))
        self._due_ms = 0

    async def wait(self) -> None:
        loop, now_ms = asyncio.get_running_loop(), (time.monotonic() - _STARTED_AT) * 1000
        # A timer can fire a little early, and its tick must not come twice.
        self._due_ms = (max(int(now_ms), self._due_ms) // self._interval_ms + 1) * self._interval_ms
        if (alarm := _alarms.get(key := (loop, self._due_ms))) is None:
            alarm = _alarms[key] = asyncio.Event()
            loop.call_later((self._due_ms - now_ms) / 1000, lambda: _alarms.pop(key).set())
        await alarm.wait()

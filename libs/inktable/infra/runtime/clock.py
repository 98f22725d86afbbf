"""The server's time, on which all replicas agree even when their machines' clocks do not.

It starts at this machine's time, runs on the monotonic clock, and is corrected against NATS's clock.
"""

import time

from prometheus_client import Gauge

# The server's time less the monotonic clock's.
_offset_ns = time.time_ns() - time.monotonic_ns()

Gauge("inktable_clock_error_seconds", "How far this machine's clock is ahead of the server's time.").set_function(
    lambda: machine_error_ms() / 1000
)


def now_ms() -> int:
    return (time.monotonic_ns() + _offset_ns) // 1_000_000


def days_in_ms(days: float) -> int:
    return round(days * 86_400_000)


def machine_error_ms() -> int:
    return time.time_ns() // 1_000_000 - now_ms()


def correct(reference_ns: int, asked_ns: int, answered_ns: int) -> None:
    """Agrees with a reference clock, which read `reference_ns` between two readings of the monotonic clock.

    The time moves only as far as it must to agree, so a slow answer can never make it worse.
    """
    global _offset_ns  # noqa: PLW0603
    _offset_ns = min(max(_offset_ns, reference_ns - answered_ns), reference_ns - asked_ns)

"""The game clock. Games know no other time, so pauses and outages are handled here alone."""

from inktable.v1.game_log_pb2 import Clock
from inktable.v1.table_pb2 import ClockReading


def is_running(clock: Clock) -> bool:
    return not clock.HasField("stopped_at_ms")


def game_time(clock: Clock, now_ms: int) -> int:
    return max(0, (now_ms if is_running(clock) else clock.stopped_at_ms) - clock.origin_ms)


def due_at(clock: Clock, deadline_ms: int) -> int:
    """Returns the server time at which the deadline falls or, if the clock is stopped, at which the wait ends."""
    return clock.origin_ms + deadline_ms if is_running(clock) else clock.wait_until_ms


def read(clock: Clock, deadline_ms: int, now_ms: int) -> ClockReading:
    time = game_time(clock, now_ms)
    return ClockReading(
        now_ms=time,
        time_left_ms=max(0, deadline_ms - time),
        running=is_running(clock),
        wait_left_ms=max(0, clock.wait_until_ms - now_ms),
    )


def stop(clock: Clock, now_ms: int, wait_ms: int) -> None:
    """Stops the clock, and lets the game wait in that state for at most `wait_ms`."""
    clock.stopped_at_ms = now_ms
    clock.wait_until_ms = now_ms + wait_ms


def start(clock: Clock, now_ms: int) -> int:
    """Restarts the clock. Returns how long it was stopped, not counting time credited for outages."""
    stood_ms = now_ms - clock.stopped_at_ms
    clock.origin_ms += stood_ms
    clock.ClearField("stopped_at_ms")
    clock.wait_until_ms = 0
    return max(0, stood_ms)


def credit(clock: Clock, lost_ms: int) -> None:
    """Gives back time lost to an outage, as if that time had not passed."""
    clock.origin_ms += lost_ms
    if not is_running(clock):
        clock.stopped_at_ms += lost_ms
        clock.wait_until_ms += lost_ms

import heapq

import pytest

from inktable.protocol import limits
from inktable_gateway.broadcast.calls import Pacer


@pytest.mark.parametrize(("viewers", "calls_per_s"), [(5, 5), (600, limits.BROADCAST_CALLS_PER_S)])
def test_viewers_who_wait_as_told_make_a_steady_rate_of_calls(viewers, calls_per_s):
    pacer, due, calls = Pacer(), [number / viewers for number in range(viewers)], 0
    while (now_s := due[0]) < 120:
        heapq.heapreplace(due, now_s + pacer.next_interval_ms(now_s) / 1000)
        calls += now_s >= 60
    assert calls / 60 == pytest.approx(calls_per_s, rel=0.1)

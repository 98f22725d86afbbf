import asyncio
from types import SimpleNamespace

from inktable.infra.runtime import ticks


async def test_work_that_began_at_different_times_shares_timers_and_no_tick_comes_twice(monkeypatch):
    now_s, timers = 0.0, []
    fast, slow = ticks.Ticks(0.25), ticks.Ticks(1.0)

    async def begin(at_s, waiter):
        nonlocal now_s
        now_s = at_s
        waiting = asyncio.create_task(waiter.wait())
        await asyncio.sleep(0)
        return waiting

    def call_later(delay_s, ring):
        timers.append((round(now_s + delay_s, 3), ring))

    with monkeypatch.context() as patch:
        patch.setattr(ticks, "_STARTED_AT", 0)
        patch.setattr(ticks, "time", SimpleNamespace(monotonic=lambda: now_s))
        patch.setattr(ticks, "_alarms", {})
        fake_loop = type("Loop", (), {"call_later": staticmethod(call_later)})()
        patch.setattr(ticks, "asyncio", SimpleNamespace(get_running_loop=lambda: fake_loop, Event=asyncio.Event))
        together = [await begin(0.1, slow), await begin(0.8, fast)]
        timers[0][1]()
        await asyncio.gather(*together)
        early, late = await begin(0.999, fast), await begin(5.5, slow)
        for _, ring in timers[1:]:
            ring()
        await asyncio.gather(early, late)

    assert [at_s for at_s, _ in timers] == [1.0, 1.25, 6.0]

import asyncio
from types import SimpleNamespace

from inktable_gateway.api.batching import Batcher


async def test_calls_wait_for_each_other_only_after_a_busy_second_and_keep_their_order(monkeypatch):
    now, releases, done = SimpleNamespace(s=10.0), [], []
    loop = SimpleNamespace(time=lambda: now.s, call_later=lambda _, release: releases.append(release))
    library = SimpleNamespace(get_running_loop=lambda: loop, Event=asyncio.Event)
    monkeypatch.setattr("inktable_gateway.api.batching.asyncio", library)
    batcher = Batcher(step_s=0.02, busy_per_s=3)

    async def call(name):
        await batcher.wait()
        done.append(name)

    await asyncio.gather(*map(call, "abc"))
    now.s = 11.0
    waiting = asyncio.gather(*map(call, "de"))
    await asyncio.sleep(0)
    assert (done, len(releases)) == (list("abc"), 1)
    now.s = 12.0
    overtaking = asyncio.create_task(call("f"))
    releases.pop()()
    await waiting
    releases.pop()()
    await overtaking
    await call("g")
    assert (done, releases) == (list("abcdefg"), [])

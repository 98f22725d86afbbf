from functools import partial
from types import SimpleNamespace

from inktable_gateway.api.batching import Batcher


def test_calls_wait_for_each_other_only_after_a_busy_second_and_keep_their_order(monkeypatch):
    now, releases, done = SimpleNamespace(s=10.0), [], []
    loop = SimpleNamespace(time=lambda: now.s, call_later=lambda _, release: releases.append(release))
    monkeypatch.setattr("inktable_gateway.api.batching.asyncio", SimpleNamespace(get_running_loop=lambda: loop))
    batcher = Batcher(step_s=0.02, busy_per_s=3)

    def call(names):
        for name in names:
            batcher.call(partial(done.append, name))

    call("abc")
    now.s = 11.0
    call("de")
    now.s = 12.0
    call("f")
    assert (done, len(releases)) == (list("abc"), 1)
    releases.pop()()
    call("g")
    assert (done, releases) == (list("abcdefg"), [])

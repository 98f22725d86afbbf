"""The deadline tracker, with a router that fails until it is told to work."""

from types import SimpleNamespace

import pytest
from prometheus_client import REGISTRY

from inktable.infra.runtime.clock import now_ms
from inktable.infra.runtime.tasks import Tasks
from inktable.internal.v1.hosts_pb2 import CommandReply, LogEntry
from inktable.protocol.refusal import unavailable
from inktable_timer.deadlines import DeadlineTracker
from tests.support.waiting import eventually


@pytest.mark.parametrize("failure", [unavailable("The log"), ZeroDivisionError()], ids=["refusal", "bug"])
async def test_a_deadline_counts_as_overdue_until_a_retry_applies_it(held, failure):
    tries, works = [], False

    async def apply_deadlines(log_id):
        tries.append(log_id)
        if not works:
            raise failure
        return CommandReply(version=2, watch={"deadline_ms": now_ms() + 600_000})

    def overdue():
        return REGISTRY.get_sample_value("inktable_deadlines_overdue", {"kind": "test"})

    router = SimpleNamespace(apply_deadlines=apply_deadlines)
    tracker = DeadlineTracker(SimpleNamespace(kind="test"), router, await held(Tasks()))
    tracker._read("late", LogEntry(version=1, watch={"deadline_ms": now_ms() - 2_000}))
    tracker._read("in time", LogEntry(version=1, watch={"deadline_ms": now_ms() + 600_000}))

    await eventually(lambda: len(tries) > 1)
    assert (overdue(), set(tries)) == (1, {"late"})
    works = True
    await eventually(lambda: overdue() == 0)
    tracker.stop()

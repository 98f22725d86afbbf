"""The deadline tracker, with routers that fail or keep it waiting."""

import asyncio
from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest

from inktable.infra.runtime.clock import now_ms
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.logs import shard_of
from inktable.internal.v1.hosts_pb2 import CommandReply, LogEntry
from inktable.protocol.refusal import unavailable
from inktable_timer.deadlines import DeadlineTracker
from inktable_timer.shares import ALL_SHARDS
from tests.support.waiting import eventually


def later():
    return CommandReply(version=2, watch={"deadline_ms": now_ms() + 600_000})


@pytest.fixture
async def tracker_of(held):
    tasks = await held(Tasks())

    def make(apply_deadlines, live=()):
        logs = SimpleNamespace(kind="test", streams=[], active_index=SimpleNamespace(keys=AsyncMock(return_value=live)))
        return DeadlineTracker(logs, SimpleNamespace(apply_deadlines=apply_deadlines), tasks)

    return make


@pytest.mark.parametrize("failure", [unavailable("The log"), ZeroDivisionError()], ids=["refusal", "bug"])
async def test_a_deadline_counts_as_overdue_until_a_retry_applies_it(tracker_of, failure):
    tries, works = [], False

    async def apply_deadlines(log_id):
        tries.append(log_id)
        if not works:
            raise failure
        return later()

    tracker = tracker_of(apply_deadlines)
    tracker._read("late", LogEntry(version=1, watch={"deadline_ms": now_ms() - 2_000}))
    tracker._read("in time", LogEntry(version=1, watch={"deadline_ms": now_ms() + 600_000}))

    await eventually(lambda: len(tries) > 1)
    assert (tracker.count_overdue(), set(tries)) == (1, {"late"})
    works = True
    await eventually(lambda: tracker.count_overdue() == 0)


async def test_a_lost_replicas_upcoming_deadline_does_not_wait_for_the_loading(tracker_of):
    live, asked, may_answer = [*map(str, range(500)), "soon"], [], asyncio.Event()

    async def apply_deadlines(log_id):
        asked.append(log_id)
        await may_answer.wait()
        return later()

    lost, successor = tracker_of(asyncio.Event().wait), tracker_of(apply_deadlines, live)
    lost._read("soon", LogEntry(version=1, watch={"deadline_ms": now_ms() + 50}))
    lost._read("0", LogEntry(version=1, watch={"deadline_ms": now_ms() + 600_000}))
    upcoming = lost.upcoming()
    lost._drop("soon")
    successor.hold(ALL_SHARDS)
    successor.expect(upcoming)

    await eventually(lambda: "soon" in asked)
    assert (upcoming.log_ids, successor.loaded, len(asked) < len(live)) == (["soon"], 0, True)
    may_answer.set()
    await eventually(lambda: successor.loaded == ALL_SHARDS)
    assert sorted(asked) == sorted(live)


async def test_only_the_logs_of_the_held_shards_are_tracked(tracker_of):
    live = list(map(str, range(500)))
    tracker = tracker_of(AsyncMock(side_effect=lambda log_id: later()), live)
    for shards in (0b11, 0b110):
        tracker.hold(shards)
        await eventually(lambda: tracker.loaded == shards)  # noqa: B023
        assert set(tracker.tracked) == {log_id for log_id in live if shards >> shard_of(log_id) & 1}

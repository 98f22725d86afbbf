from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest

from inktable.infra.runtime.tasks import Tasks
from inktable.internal.v1.hosts_pb2 import Watch
from inktable_timer.deadlines import Watched
from inktable_timer.service import Timer


@pytest.mark.parametrize(
    ("step_s", "rules_silence_s", "is_away"),
    [(1, 0, True), (1, 5, False), (20, 0, False)],
    ids=["the player is silent", "the rules service is silent", "the timer stood still"],
)
async def test_time_in_which_the_server_stood_still_makes_nobody_away(monkeypatch, step_s, rules_silence_s, is_away):
    clock, tasks = SimpleNamespace(now=0), Tasks()
    monkeypatch.setattr("inktable_timer.service.time", SimpleNamespace(monotonic=lambda: clock.now))
    watch = Watch(room_id="room", present_player_ids=["ana"], away_after_ms=10_000, unary_away_after_ms=10_000)
    games = SimpleNamespace(watched={"game": Watched(1, watch, {"ana": 0})}, send=AsyncMock())
    timer = Timer(None, games, SimpleNamespace(watched={}), SimpleNamespace(silence_s=rules_silence_s), tasks)

    while clock.now < 20:
        clock.now += step_s
        await timer.call_roll()
    await tasks.finish(grace_s=10)

    assert games.send.called == is_away

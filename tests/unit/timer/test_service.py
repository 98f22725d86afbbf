from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest

from inktable.eventlog.timer_summary import TimerSummary
from inktable.infra.runtime.tasks import Tasks
from inktable_timer.deadlines import TrackedLog
from inktable_timer.service import Timer


@pytest.mark.parametrize(
    ("step_s", "rules_silence_s", "is_away"),
    [(1, 0, True), (1, 5, False), (20, 0, False)],
    ids=["the player is silent", "the rules service is silent", "the timer stood still"],
)
async def test_time_in_which_the_server_stood_still_makes_nobody_away(monkeypatch, step_s, rules_silence_s, is_away):
    clock, tasks = SimpleNamespace(now=0), Tasks()
    monkeypatch.setattr("inktable_timer.service.time", SimpleNamespace(monotonic=lambda: clock.now))
    summary = TimerSummary(room_id="room", present_player_ids=["ana"], away_after_ms=10_000, unary_away_after_ms=10_000)
    games = SimpleNamespace(tracked={"game": TrackedLog(1, summary, {"ana": 0})}, send=AsyncMock())
    timer = Timer(None, games, SimpleNamespace(tracked={}), SimpleNamespace(silence_s=rules_silence_s), tasks)

    while clock.now < 20:
        clock.now += step_s
        await timer.check_presence()
    await tasks.finish(grace_s=10)

    assert games.send.called == is_away

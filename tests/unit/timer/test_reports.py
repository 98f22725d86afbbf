from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest

from inktable.eventlog.timer_summary import TimerSummary
from inktable.infra.runtime.tasks import Tasks
from inktable.internal.v1.hosts_pb2 import CommandReply, PresenceReport
from inktable_timer.deadlines import TrackedLog
from inktable_timer.presence import attendance_in
from inktable_timer.reports import ReportListener
from inktable_timer.shares import ALL_SHARDS


@pytest.mark.parametrize(
    ("step_s", "rules_silence_s", "is_away"),
    [(1, 0, True), (1, 5, False), (20, 0, False)],
    ids=["the player is silent", "the rules service is silent", "the timer stood still"],
)
async def test_time_in_which_the_server_stood_still_makes_nobody_away(monkeypatch, step_s, rules_silence_s, is_away):
    clock, tasks = SimpleNamespace(now=0), Tasks()
    monkeypatch.setattr("inktable_timer.reports.time", SimpleNamespace(monotonic=lambda: clock.now))
    summary = TimerSummary(room_id="room", present_player_ids=["ana"], away_after_ms=10_000, unary_away_after_ms=10_000)
    game = TrackedLog(version=1, room_id="room", attendance=attendance_in(summary))
    rules = SimpleNamespace(silence_s=rules_silence_s, send=AsyncMock(return_value=CommandReply()))
    listener = ReportListener(AsyncMock(), SimpleNamespace(router=rules), None, tasks)
    await listener.hold(ALL_SHARDS)
    listener.attend("game", game)

    while clock.now < 20:
        clock.now += step_s
        listener.attend("game", game)
        listener.check()
    await tasks.finish(grace_s=10)

    assert rules.send.called == is_away


async def test_a_call_counts_for_its_games_room_though_an_earlier_one_came_before_the_game_was_loaded(held):
    rules = SimpleNamespace(silence_s=0, send=AsyncMock(return_value=CommandReply()))
    games, tasks = SimpleNamespace(router=rules, tracked={}), await held(Tasks())
    listener = ReportListener(AsyncMock(), games, None, tasks)
    await listener.hold(ALL_SHARDS)
    call = PresenceReport(places=[{"id": "game", "calling_player_ids": ["ana"]}]).SerializeToString()
    listener._receive("sightings", call)
    summary = TimerSummary(room_id="room", away_player_ids=["ana"], unary_away_after_ms=600_000)
    games.tracked["game"] = TrackedLog(version=1, room_id="room", attendance=attendance_in(summary))
    listener.attend("game", games.tracked["game"])

    listener._receive("sightings", call)
    listener.check()

    await tasks.finish(grace_s=10)
    assert rules.send.call_args.args[1].presence.back_player_ids == ["ana"]

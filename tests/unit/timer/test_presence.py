from inktable.eventlog.timer_summary import TimerSummary
from inktable_timer.presence import PresenceTracker


def away_at(tracker, now, since=0):
    summary = TimerSummary(room_id="room", present_player_ids=["ana"], away_after_ms=10_000, unary_away_after_ms=30_000)
    return tracker.changes(summary, {"ana": since}, now) is not None


def test_a_seat_is_away_ten_seconds_after_its_connection_was_last_seen():
    tracker = PresenceTracker(now=0)
    tracker.see("room", ["ana"], [], now=100)
    assert (away_at(tracker, 109.9), away_at(tracker, 110.1)) == (False, True)


def test_a_seat_is_away_thirty_seconds_after_its_last_unary_call():
    tracker = PresenceTracker(now=0)
    tracker.see("room", [], ["ana"], now=100)
    assert (away_at(tracker, 129.9), away_at(tracker, 130.1)) == (False, True)


def test_being_seen_in_another_room_does_not_count():
    tracker = PresenceTracker(now=0)
    tracker.see("other", ["ana"], ["ana"], now=100)
    assert away_at(tracker, 101)


def test_after_an_outage_every_seat_gets_a_fresh_allowance():
    tracker = PresenceTracker(now=0)
    tracker.see("room", ["ana"], [], now=100)
    tracker.start_afresh(now=500)
    assert (away_at(tracker, 509.9), away_at(tracker, 510.1)) == (False, True)


def test_after_a_start_a_seat_that_has_not_been_seen_gets_the_longer_allowance():
    tracker = PresenceTracker(now=500)
    assert (away_at(tracker, 529.9, since=500), away_at(tracker, 530.1, since=500)) == (False, True)


def test_a_seat_is_back_when_it_is_seen_and_not_because_of_a_fresh_allowance():
    tracker = PresenceTracker(now=0)
    summary = TimerSummary(room_id="room", away_player_ids=["ana"], away_after_ms=10_000, unary_away_after_ms=30_000)
    assert tracker.changes(summary, {}, now=1) is None
    tracker.see("room", ["ana"], [], now=2)
    assert list(tracker.changes(summary, {}, now=2).back_player_ids) == ["ana"]


def test_who_was_seen_in_a_room_is_forgotten_once_the_room_is_gone():
    tracker = PresenceTracker(now=0)
    tracker.see("room", ["ana"], ["ana"], now=100)
    summary = TimerSummary(room_id="room", away_player_ids=["ana"], away_after_ms=600_000)
    tracker.forget_old({"room"}, now=160)
    assert tracker.changes(summary, {}, now=160).back_player_ids == ["ana"]
    tracker.forget_old(set(), now=160)
    assert tracker.changes(summary, {}, now=160) is None

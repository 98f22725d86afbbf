from inktable.eventlog.timer_summary import TimerSummary
from inktable_timer.presence import PresenceTracker, attendance_in

PRESENT = {"present_player_ids": ["ana"], "away_after_ms": 10_000, "unary_away_after_ms": 30_000}
AWAY = {"away_player_ids": ["ana"], "away_after_ms": 600_000}


def attend(tracker, now, version=1, **summary):
    tracker.attend("room", "game", version, attendance_in(TimerSummary(room_id="room", **summary)), now)


def tracking(since=0):
    attend(tracker := PresenceTracker(since), since, **PRESENT)
    return tracker


def changes_at(tracker, now, **summary):
    attend(tracker, now, **summary)
    return [(list(change.away_player_ids), list(change.back_player_ids)) for _, _, change in tracker.changes(now)]


def goes_away_at(tracker, now):
    return (changes_at(tracker, now - 0.1, **PRESENT), changes_at(tracker, now + 0.1, **PRESENT)) == (
        [],
        [(["ana"], [])],
    )


def test_a_seat_is_away_ten_seconds_after_its_connection_was_last_seen():
    (tracker := tracking()).see("room", ["ana"], [], now=100)
    assert goes_away_at(tracker, 110)


def test_a_seat_is_away_thirty_seconds_after_its_last_unary_call():
    (tracker := tracking()).see("room", [], ["ana"], now=100)
    assert goes_away_at(tracker, 130)


def test_being_seen_in_another_room_does_not_count():
    (tracker := tracking()).see("other", ["ana"], ["ana"], now=25)
    assert goes_away_at(tracker, 30)


def test_after_an_outage_every_seat_gets_a_fresh_allowance():
    (tracker := tracking()).see("room", ["ana"], [], now=100)
    tracker.start_afresh(now=500)
    assert goes_away_at(tracker, 510)


def test_after_a_start_a_seat_that_has_not_been_seen_gets_the_longer_allowance_until_it_connects():
    assert goes_away_at(tracking(since=500), 530)
    tracker = tracking(since=500)
    assert changes_at(tracker, 500, **PRESENT) == []
    tracker.see("room", ["ana"], [], now=501)
    assert goes_away_at(tracker, 511)


def test_a_room_that_is_taken_over_gives_a_whole_allowance():
    attend(tracker := PresenceTracker(now=0), 500, **PRESENT)
    assert goes_away_at(tracker, 510)


def test_another_replicas_takeover_prolongs_only_the_allowance_of_a_seat_that_makes_calls():
    connected, calling = tracking(), tracking()
    for tracker in (connected, calling):
        tracker.see("room", ["ana"], [], now=100)
    calling.see("room", [], ["ana"], now=101)
    for tracker in (connected, calling):
        tracker.start_afresh(now=105, calls_only=True)
    assert (goes_away_at(connected, 110), goes_away_at(calling, 135)) == (True, True)


def test_a_seat_is_back_when_it_is_seen_and_not_because_of_a_fresh_allowance():
    tracker = PresenceTracker(now=0)
    assert changes_at(tracker, 1, **AWAY) == []
    tracker.see("room", ["ana"], [], now=2)
    assert changes_at(tracker, 2, **AWAY) == changes_at(tracker, 3, **AWAY) == [([], ["ana"])]


def test_an_attendance_that_is_older_or_no_longer_repeated_is_not_acted_on():
    attend(tracker := PresenceTracker(now=0), 0, version=2, **AWAY)
    assert changes_at(tracker, 10, **PRESENT) == changes_at(tracker, 50, **PRESENT) == []
    assert list(tracking().changes(50)) == []


def test_who_was_seen_in_a_room_is_forgotten_once_the_room_is_gone():
    tracker = PresenceTracker(now=0)
    tracker.see("room", ["ana"], ["ana"], now=100)
    attend(tracker, 160, **AWAY)
    tracker.forget_old(now=160)
    assert changes_at(tracker, 160, **AWAY) == [([], ["ana"])]
    attend(tracker, 160, version=2, ended=True)
    tracker.forget_old(now=160)
    assert "room" not in tracker

from inktable.internal.v1.hosts_pb2 import Watch
from inktable_timer.presence import Attendance


def away_at(attendance, now, since=0):
    watch = Watch(room_id="room", present_player_ids=["ana"], away_after_ms=10_000, unary_away_after_ms=30_000)
    return attendance.changes(watch, {"ana": since}, now) is not None


def test_a_seat_is_away_ten_seconds_after_its_connection_was_last_seen():
    attendance = Attendance(now=0)
    attendance.see("room", ["ana"], [], now=100)
    assert (away_at(attendance, 109.9), away_at(attendance, 110.1)) == (False, True)


def test_a_seat_is_away_thirty_seconds_after_its_last_unary_call():
    attendance = Attendance(now=0)
    attendance.see("room", [], ["ana"], now=100)
    assert (away_at(attendance, 129.9), away_at(attendance, 130.1)) == (False, True)


def test_being_seen_in_another_room_does_not_count():
    attendance = Attendance(now=0)
    attendance.see("other", ["ana"], ["ana"], now=100)
    assert away_at(attendance, 101)


def test_after_an_outage_every_seat_gets_a_fresh_allowance():
    attendance = Attendance(now=0)
    attendance.see("room", ["ana"], [], now=100)
    attendance.start_afresh(now=500)
    assert (away_at(attendance, 509.9), away_at(attendance, 510.1)) == (False, True)


def test_after_a_start_a_seat_that_has_not_been_seen_gets_the_longer_allowance():
    attendance = Attendance(now=500)
    assert (away_at(attendance, 529.9, since=500), away_at(attendance, 530.1, since=500)) == (False, True)


def test_a_seat_is_back_when_it_is_seen_and_not_because_of_a_fresh_allowance():
    attendance = Attendance(now=0)
    watch = Watch(room_id="room", away_player_ids=["ana"], away_after_ms=10_000, unary_away_after_ms=30_000)
    assert attendance.changes(watch, {}, now=1) is None
    attendance.see("room", ["ana"], [], now=2)
    assert list(attendance.changes(watch, {}, now=2).back_player_ids) == ["ana"]


def test_who_was_seen_in_a_room_is_forgotten_once_the_room_is_gone():
    attendance = Attendance(now=0)
    attendance.see("room", ["ana"], ["ana"], now=100)
    watch = Watch(room_id="room", away_player_ids=["ana"], away_after_ms=600_000)
    attendance.forget_old({"room"}, now=160)
    assert attendance.changes(watch, {}, now=160).back_player_ids == ["ana"]
    attendance.forget_old(set(), now=160)
    assert attendance.changes(watch, {}, now=160) is None

"""The wait before a round: latecomers, short teams, and the ways back from a call."""

import pytest

from inktable.domain.engine.machine import SERVER
from inktable.v1 import tournament_state_pb2 as api
from tests.support.game import refused
from tests.support.tournament import KNOCKOUT, NO_LIMITE, ROTATION, Event, arbiter, teams


def awaited(event):
    return "".join(event.view.rounds[-1].awaited_player_ids)


@pytest.mark.parametrize("settings", [{}, {"format": ROTATION}, {"format": KNOCKOUT}])
def test_someone_who_checks_in_during_the_wait_is_seated_and_nobody_must_answer_twice(settings):
    event = Event("abcd", check_in=True, **settings)
    event.attend("abc")
    event.manage(start_round=1)
    event.attend("abd")
    assert (event.tables(), awaited(event), event.table_of("d").table) == (["abcd"], "c", 1)
    event.attend("c")
    assert event.table_of("d").opening


def test_a_late_entry_and_a_late_team_are_called_too():
    event = Event("abc")
    event.manage(start_round=1)
    event.enter("d")
    assert awaited(event) == "abcd"
    event = Event(teams("a", "b", "c", "d"), room=NO_LIMITE, check_in=True)
    event.attend(["a0", "a1", "b0", "b1", "c0", "c1", "d0"])
    event.manage(start_round=1)
    event.attend(["d1"])
    assert (len(event.tables()), event.table_of("d0").called, event.table_of("d1").called) == (2, True, False)


def test_a_late_team_with_a_bye_plays_the_team_whose_opponent_did_not_come():
    event = Event(teams("a", "b", "c"), room=NO_LIMITE)
    event.set_attendance("c0", "ABSENT")
    event.manage(start_round=1)
    event.attend(["a0", "a1", "c0", "c1"])
    event.manage(end_wait_round=1)
    assert (event.tables(), list(event.view.rounds[0].byes)) == (["ac"], [])


def test_a_latecomer_takes_nobodys_place_in_a_cut():
    event = Event("abcde", table_size=5, rounds=1, cut=3)
    event.play()
    event.set_attendance("a", "ABSENT")
    event.manage(start_round=2)
    event.attend("a")
    assert event.tables() == ["bcd"]
    event.set_attendance("d", "WITHDRAWN")
    assert event.tables() == ["abc"]


def test_a_cancelled_call_keeps_the_moves_and_forgets_the_answers():
    event = Event("abcdef", table_size=3)
    event.manage(seat_round=1)
    first, second = event.view.rounds[0].tables
    event.manage(move={"competitor": first.competitors[0], "swap_with_competitor": second.competitors[0]})
    moved = event.view.rounds[0]
    event.manage(start_round=1)
    event.attend("abcde")
    event.manage(cancel_call_round=1)
    assert (event.view.rounds[0], moved.has_moves) == (moved, True)
    with refused("WRONG_STAGE"):
        event.manage(cancel_call_round=1)
    event.manage(seat_round=1)
    assert not event.view.rounds[0].has_moves
    event.manage(start_round=1)
    assert sorted(awaited(event)) == list("abcdef")


@pytest.mark.parametrize("check_in", [False, True])
def test_taking_back_a_round_abandons_its_games_and_seats_its_no_shows_again(check_in):
    event = Event("abcdefgh", check_in=check_in)
    event.manage(check_in_all={})
    event.start(absent="defgh")
    with refused("UNAVAILABLE"):
        event.rule(replay_round=1)
    (game_id,) = event.outbox_entries("open_game_id")
    event.command(SERVER, errands_done={"number": 1, "opened": [{"game_id": game_id, "room_code": "ABCD"}]})
    event.rule(replay_round=1)
    assert [each.command.move.table.HasField("abandon") for each in event.outbox_entries("tell")] == [True]
    assert [list(each.game_ids) for each in event.outbox_entries("retire")] == [[game_id]]
    assert api.ATTENDANCE_ABSENT not in [entrant.attendance for entrant in event.view.entrants]
    event.command(SERVER, game_ended={"game_id": game_id, "outcome": "OUTCOME_ABANDONED"})
    event.start()
    assert (len(event.view.rounds), sorted("".join(event.tables()))) == (1, list("abcdefgh"))


def test_checking_everyone_in_leaves_the_withdrawn_out():
    event = Event("abcde", check_in=True)
    event.set_attendance("d", "ABSENT")
    event.set_attendance("e", "WITHDRAWN")
    event.manage(check_in_all={})
    event.start()
    assert event.tables() == ["abcd"]


def test_a_team_of_which_one_came_is_named_beforehand_and_the_one_afterwards():
    event = Event([*teams("a", "b"), *teams("c", "d", size=3)], room=NO_LIMITE)
    event.manage(start_round=1)
    event.attend(["a0", "b0", "b1", "c0", "c1", "d0", "d1", "d2"])
    assert event.names(event.view.rounds[0].short_teams) == "a"
    event.manage(end_wait_round=1)
    played = event.view.rounds[0]
    assert (event.names(played.no_shows), list(played.stranded_player_ids), played.short_teams) == ("a", ["a0"], [])


@pytest.mark.parametrize("way_back", [{"cancel_call_round": 1}, {"rule": {"reason": "Too early", "replay_round": 1}}])
def test_a_round_that_a_key_started_is_the_arbiters_own_once_they_start_it_again(way_back):
    event = Event("abc")
    event.command(arbiter("key", tournament_id=""), manage={"action": {"start_round": 1}})
    assert event.state.key_started_rounds == [1]
    if "rule" in way_back:
        event.attend("a")
        event.manage(end_wait_round=1)
    event.manage(**way_back)
    event.manage(start_round=1)
    assert event.state.key_started_rounds == []


@pytest.mark.parametrize("is_called", [False, True])
@pytest.mark.parametrize(
    ("roster", "settings", "byes"),
    [("abcdefg", {}, 0), (teams(*"abcdef"), {"room": NO_LIMITE}, 1), (teams(*"abcd"), {"room": NO_LIMITE}, 1)],
)
def test_a_latecomer_to_a_knockout_leaves_the_arbiters_swaps_alone(roster, settings, byes, is_called):
    event = Event(roster, format="TOURNAMENT_FORMAT_KNOCKOUT", **settings)
    event.enter(teams("z") if settings else "z")
    late = [each.player_id for each in event.view.entrants if each.name.startswith("z")]
    for name in late:
        event.set_attendance(name, "ABSENT")
    event.manage(seat_round=1)
    first, second = event.view.rounds[0].tables
    event.manage(move={"competitor": first.competitors[0], "swap_with_competitor": second.competitors[0]})
    swapped = event.tables()
    if is_called:
        event.manage(start_round=1)
    event.attend(late)
    played = event.view.rounds[0]
    assert [table.replace("z", "") for table in event.tables()[:2]] == swapped
    assert (played.has_moves, len(played.byes)) == (True, byes)
    assert "z" in "".join(event.tables()) + event.names(played.byes)

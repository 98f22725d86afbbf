from inktable.domain.engine.table import check_pen, is_muted
from inktable.games.machine import GAME_MACHINE
from inktable.v1.game_log_pb2 import GameCommand
from inktable.v1.player_pb2 import AUTHORITY_ORGANIZER, Actor
from inktable.v1.table_pb2 import (
    GAME_STATUS_PAUSED,
    GAME_STATUS_PLAYING,
    OUTCOME_ABANDONED,
    OUTCOME_CUT_SHORT,
    PAUSE_CAUSE_REQUESTED,
    REMOVAL_CAUSE_FORFEITED,
)
from tests.support.game import refused
from tests.support.pictomania import Pictomania, drawing


def test_a_pause_stops_the_clock():
    game = drawing()
    game.wait(50_000)
    game.pause("ana")
    game.wait(500_000)
    clock = game.view("bia").clock
    assert (clock.running, clock.now_ms, clock.time_left_ms, clock.wait_left_ms) == (False, 50_000, 100_000, 100_000)
    game.resume("ana")
    game.wait(99_999)
    assert game.phase == "draw"
    game.wait(1)
    assert game.phase == "reveal"


def test_a_pause_closes_canvases_and_guessing_and_keeps_the_mutes():
    game = drawing()
    game.pause("ana")
    with refused("CANVAS_CLOSED"):
        check_pen(game.table, seat=1, canvas_id=2)
    with refused("GAME_PAUSED"):
        game.guess("bia", pile="ana", number=1)
    assert is_muted(game.table, "bia")
    game.resume("ana")
    check_pen(game.table, seat=1, canvas_id=2)
    game.guess("bia", pile="ana", number=1)


def test_a_game_is_paused_once_and_resumed_once():
    game = Pictomania()
    with refused("ALREADY_DONE"):
        game.resume("ana")
    game.pause("ana")
    with refused("ALREADY_DONE"):
        game.pause("ana")


def test_a_game_cannot_be_resumed_with_too_few():
    game = Pictomania(3)
    game.pause("ana")
    game.away("bia")
    with refused("TOO_FEW_PRESENT"):
        game.resume("ana")


def test_a_missing_host_who_resumes_is_back_and_the_game_goes_on():
    game = Pictomania(3)
    game.away("ana")
    game.resume("ana")
    assert game.table.status == GAME_STATUS_PLAYING


def test_the_host_may_hold_a_pause_for_too_few_but_not_lengthen_it():
    game = Pictomania(3)
    game.away("bia")
    game.wait(100_000)
    game.pause("ana")
    game.back("bia")
    assert (game.table.pause_cause, game.view("ana").clock.wait_left_ms) == (PAUSE_CAUSE_REQUESTED, 500_000)


def test_a_missing_host_cannot_lengthen_a_pause():
    game = Pictomania(3)
    game.away("ana")
    game.wait(100_000)
    game.pause("ana")
    assert game.view("ana").clock.wait_left_ms == 500_000


def test_nothing_moves_on_during_a_pause():
    game = Pictomania(4)
    game.ready("ana", "bia", "caio")
    game.pause("ana")
    game.remove("duda", by="ana")
    assert game.phase == "study"
    game.resume("ana")
    assert game.phase == "draw"


def test_when_a_pause_reaches_ten_minutes_the_absent_forfeit_and_the_rest_rank_by_score():
    game = Pictomania(4)
    game.play_round(("duda", "bia"), ("duda", "caio"), ("bia", "duda"))
    assert max(game.totals, key=game.totals.get) == "duda"
    game.away("caio", "duda")
    game.wait(599_999)
    assert game.table.status == GAME_STATUS_PAUSED
    game.wait(1)
    assert [seat.removed == REMOVAL_CAUSE_FORFEITED for seat in game.table.seats] == [False, False, True, True]
    assert (game.table.ending.outcome, game.winners) == (OUTCOME_CUT_SHORT, ["bia"])
    assert game.places == {"bia": 1, "ana": 2, "duda": 3, "caio": 4}


def test_a_requested_pause_runs_out_too():
    game = Pictomania(3)
    game.play_round(("bia", "caio"))
    game.pause("ana")
    game.wait(600_000)
    assert (game.table.ending.outcome, game.winners) == (OUTCOME_CUT_SHORT, ["bia", "caio"])


def test_pauses_of_either_kind_may_add_up_to_thirty_minutes():
    game = Pictomania(3)
    for _ in range(3):
        game.pause("ana")
        game.wait(9 * 60_000)
        game.resume("ana")
    game.away("caio")
    game.wait(3 * 60_000 - 1)
    assert game.table.status == GAME_STATUS_PAUSED
    game.wait(1)
    assert (game.table.ending.outcome, game.winners) == (OUTCOME_CUT_SHORT, ["ana", "bia"])


def test_with_nobody_left_the_game_is_abandoned():
    game = Pictomania(3)
    game.play_round(("bia", "caio"))
    game.away("ana", "bia", "caio")
    game.wait(600_000)
    assert (game.table.ending.outcome, game.winners, game.places) == (OUTCOME_ABANDONED, [], {})


def room_moves(game, kind):
    room, command = Actor(authority=AUTHORITY_ORGANIZER), GameCommand(move={"table": {kind: {}}})
    game.state, _ = GAME_MACHINE.commit(game.state, room, "", command, game.now_ms, game.deck)


def test_a_rematch_whose_wait_ends_with_too_few_present_begins_when_they_are_back():
    room_moves(game := Pictomania(3), "pause")
    game.away("caio")
    room_moves(game, "resume")
    game.back("caio")
    assert game.table.status == GAME_STATUS_PLAYING


def test_the_end_of_a_rematchs_wait_does_not_lift_a_later_pause_of_the_hosts():
    room_moves(game := Pictomania(3), "pause")
    game.wait(5_000)
    game.resume("ana")
    game.pause("ana")
    with refused("ALREADY_DONE"):
        room_moves(game, "resume")

from inktable.v1.table_pb2 import GAME_STATUS_PAUSED, GAME_STATUS_PLAYING, OUTCOME_ABANDONED, PAUSE_CAUSE_TOO_FEW
from tests.support.game import refused
from tests.support.pictomania import Pictomania, drawing


def test_nobody_waits_for_a_seat_that_is_away():
    game = Pictomania(4)
    game.ready("ana", "bia", "caio")
    game.away("duda")
    assert game.phase == "draw"


def test_a_seat_that_is_back_is_waited_for_again():
    game = Pictomania(4)
    game.away("duda")
    game.back("duda")
    game.ready("ana", "bia", "caio")
    assert game.phase == "study"


def test_a_move_marks_its_seat_as_back():
    game = Pictomania(4)
    game.away("duda")
    game.ready("duda")
    assert "duda" in game.present


def test_a_refused_move_does_not_mark_its_seat_as_back():
    game = Pictomania(4)
    game.away("duda")
    with refused("WRONG_PHASE"):
        game.finish("duda")
    assert "duda" not in game.present


def test_a_report_that_changes_nothing_is_not_logged():
    game = Pictomania(4)
    game.remove("duda", by="duda")
    version = game.state.version
    game.back("ana", "duda")
    game.away("duda", "spectator")
    assert game.state.version == version


def test_with_under_three_present_the_game_pauses_until_enough_are_back():
    game = Pictomania(4)
    game.away("ana")
    assert game.table.status == GAME_STATUS_PLAYING
    game.away("bia")
    assert (game.table.status, game.table.pause_cause) == (GAME_STATUS_PAUSED, PAUSE_CAUSE_TOO_FEW)
    game.wait(60_000)
    game.back("ana")
    assert (game.table.status, game.view("ana").clock.time_left_ms) == (GAME_STATUS_PLAYING, 20_000)


def test_the_move_of_the_missing_player_ends_the_pause_and_lands():
    game = Pictomania(3)
    game.away("caio")
    game.ready("caio")
    assert (game.table.status, game.public.ready_seats) == (GAME_STATUS_PLAYING, [2])


def test_players_who_drop_out_together_find_their_round_as_they_left_it():
    game = drawing(3)
    game.finish("ana")
    game.away("bia", "caio")
    assert (game.table.status, game.phase) == (GAME_STATUS_PAUSED, "draw")
    game.back("bia", "caio")
    game.guess_right("bia", pile="ana")
    assert len(game.public.placed) == 1


def test_a_phase_that_waits_for_nobody_present_ends_with_the_pause():
    game = Pictomania(5)
    game.ready("ana", "bia", "caio")
    game.away("caio", "duda", "edu")
    assert game.phase == "study"
    game.back("caio")
    assert game.phase == "draw"


def test_three_rounds_in_a_row_without_a_move_abandon_the_game():
    game = Pictomania()
    game.wait(3 * 190_000 - 20_000 - 1)
    assert game.table.status == GAME_STATUS_PLAYING
    game.wait(1)
    assert (game.table.round, game.table.ending.outcome, game.winners) == (3, OUTCOME_ABANDONED, [])


def test_one_move_starts_the_count_again():
    game = Pictomania(table={"idle_round_limit": 2})
    game.wait(190_000)
    game.ready("bia")
    game.wait(3_600_000)
    assert (game.table.round, game.table.ending.outcome) == (4, OUTCOME_ABANDONED)


def test_a_move_after_a_round_is_scored_still_counts_for_that_round():
    game = Pictomania()
    game.wait(190_000 + 170_000)
    assert (game.table.round, game.phase) == (2, "reveal")
    game.ready("bia")
    game.wait(3_600_000)
    assert game.table.round == 5


def test_pausing_and_coming_back_are_not_moves():
    game = Pictomania(table={"idle_round_limit": 1})
    game.pause("ana")
    game.resume("ana")
    game.away("bia")
    game.back("bia")
    game.wait(170_000)
    assert game.table.ending.outcome == OUTCOME_ABANDONED

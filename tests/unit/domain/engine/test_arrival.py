import pytest

from inktable.v1.table_pb2 import (
    GAME_STATUS_PLAYING,
    GAME_STATUS_WAITING,
    OUTCOME_ABANDONED,
    OUTCOME_CUT_SHORT,
    PAUSE_CAUSE_TOO_FEW,
)
from tests.support.game import refused
from tests.support.pictomania import Pictomania


@pytest.fixture
def game():
    return Pictomania(4, fixed_seats=True, host="")


def test_a_game_without_fixed_seats_starts_at_once_with_everyone_present():
    game = Pictomania()
    assert (game.table.status, game.table.round, game.present) == (GAME_STATUS_PLAYING, 1, game.names)


def test_a_game_with_fixed_seats_waits_for_all_of_them(game):
    game.back("ana", "bia", "caio")
    game.wait(60_000)
    assert (game.table.status, game.table.round) == (GAME_STATUS_WAITING, 0)
    assert game.view("ana").clock.wait_left_ms == 240_000
    game.back("duda")
    assert (game.table.status, game.table.round) == (GAME_STATUS_PLAYING, 1)


def test_the_wait_is_neither_game_time_nor_a_pause(game):
    game.wait(200_000)
    game.back(*game.names)
    clock = game.view("ana").clock
    assert (clock.now_ms, clock.time_left_ms, game.state.hidden.clock.paused_ms) == (0, 20_000, 0)


def test_nothing_can_be_played_or_paused_while_it_waits(game):
    with refused("GAME_PAUSED"):
        game.ready("ana")
    with refused("GAME_PAUSED"):
        game.pause("organizer")


def test_after_five_minutes_it_starts_with_the_no_shows_away(game):
    game.back("ana", "bia", "caio")
    game.wait(299_999)
    assert game.table.status == GAME_STATUS_WAITING
    game.wait(1)
    assert (game.table.status, game.present) == (GAME_STATUS_PLAYING, ["ana", "bia", "caio"])
    game.back("duda")
    assert "duda" in game.present


def test_if_too_few_came_it_pauses_and_then_the_no_shows_forfeit(game):
    game.back("ana", "bia")
    game.wait(300_000)
    assert game.table.pause_cause == PAUSE_CAUSE_TOO_FEW
    game.wait(600_000)
    assert (game.table.ending.outcome, game.winners) == (OUTCOME_CUT_SHORT, ["ana", "bia"])


def test_if_nobody_came_it_is_abandoned(game):
    game.wait(900_000)
    assert (game.table.ending.outcome, game.winners) == (OUTCOME_ABANDONED, [])


def test_a_removed_seat_is_not_waited_for(game):
    game.back("ana", "bia", "caio")
    game.remove("duda", by="organizer")
    assert game.table.status == GAME_STATUS_PLAYING


def test_an_organizer_may_abandon_a_game_that_waits(game):
    game.abandon("organizer")
    assert game.table.ending.outcome == OUTCOME_ABANDONED


def test_a_game_that_ends_before_it_begins_is_not_rated():
    game = Pictomania(3, fixed_seats=True, host="")
    game.remove("ana", "ana")
    assert (game.table.ending.outcome, game.table.rated) == (OUTCOME_CUT_SHORT, False)

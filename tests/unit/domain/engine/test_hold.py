"""A player who is alone with bots can hold the clock."""

import pytest

from inktable.protocol import limits
from inktable.v1.table_pb2 import GAME_STATUS_PLAYING, PAUSE_CAUSE_HELD, PAUSE_CAUSE_REQUESTED, PAUSE_CAUSE_TOO_FEW
from tests.support.game import refused
from tests.support.pictomania import NAMES, drawing


def held(players=4, **options):
    game = drawing(players, bots=NAMES[1:], **options)
    game.table_move("ana", "hold")
    return game


@pytest.mark.parametrize("host", ["ana", ""])
def test_a_hold_stops_the_clock_and_the_bots_until_it_is_released(host):
    game = held(host=host)
    left_ms = game.view("ana").clock.time_left_ms
    game.wait(300_000)
    with refused("GAME_PAUSED"):
        game.finish("bia")
    with refused("NOT_YOUR_MOVE"):
        game.table_move("bia", "release")
    assert game.table.pause_cause == PAUSE_CAUSE_HELD
    game.table_move("ana", "release")
    assert (game.table.status, game.view("ana").clock.time_left_ms) == (GAME_STATUS_PLAYING, left_ms)


def test_nobody_holds_the_clock_on_another_person_even_one_who_is_away():
    game = drawing(bots=NAMES[2:])
    game.away("bia")
    with refused("NOT_YOUR_MOVE"):
        game.table_move("ana", "hold")
    with refused("NOT_SEATED"):
        game.table_move("organizer", "hold")


def test_a_game_move_ends_the_hold():
    game = held()
    game.finish("ana")
    assert (game.table.status, game.public.finished_seats) == (GAME_STATUS_PLAYING, [0])


@pytest.mark.parametrize(("players", "cause"), [(4, 0), (3, PAUSE_CAUSE_TOO_FEW)])
def test_a_closed_tab_ends_the_hold(players, cause):
    game = held(players)
    game.away("ana")
    assert game.table.pause_cause == cause


def test_holds_run_out_into_play_and_use_up_no_pause_time():
    game = held(table={"total_pause_limit_ms": 60_000})
    game.wait(1_000)
    game.table_move("ana", "release")
    game.table_move("ana", "hold")
    game.wait(limits.HOLDS_PER_GAME_MS - 1_000)
    assert game.table.status == GAME_STATUS_PLAYING
    with refused("ALREADY_DONE"):
        game.table_move("ana", "hold")
    game.pause("ana")
    assert game.view("ana").clock.wait_left_ms == 60_000


def test_a_moderators_pause_replaces_a_hold_and_no_release_ends_it():
    game = held(table={"pause_limit_ms": 5_000})
    game.pause("organizer")
    with refused("ALREADY_DONE"):
        game.table_move("ana", "release")
    with refused("GAME_PAUSED"):
        game.table_move("ana", "hold")
    assert (game.table.pause_cause, game.view("ana").clock.wait_left_ms) == (PAUSE_CAUSE_REQUESTED, 5_000)


@pytest.mark.parametrize("kind", ["hold", "release", "finish"])
def test_ruleset_1_has_none_of_the_new_moves(kind):
    with refused("INVALID_FIELD"):
        drawing(bots=NAMES[1:], ruleset_version=1).table_move("ana", kind)

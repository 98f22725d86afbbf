"""A watcher takes the seat of someone who is gone."""

import pytest

from inktable.domain.engine.table import check_pen, drawer_of, holders_of, is_muted, seat_of, visible_canvases
from inktable.games.machine import GAME_MACHINE
from inktable.protocol import limits
from inktable.v1.table_pb2 import GAME_STATUS_PLAYING, OUTCOME_COMPLETED, PAUSE_CAUSE_TOO_FEW
from tests.support.game import refused
from tests.support.no_limite import no_limite
from tests.support.pictomania import Pictomania, drawing


def taken_from_caio():
    game = drawing(3)
    game.away("caio")
    assert game.take_seat("eva", 2)
    return game


def test_the_game_goes_on_and_the_newcomer_has_the_seats_word_and_a_blank_canvas():
    game = drawing(3)
    hand = game.hand("caio")
    game.away("caio")
    assert game.take_seat("eva", 2)
    assert (game.table.status, game.table.rated, game.hand("eva")) == (GAME_STATUS_PLAYING, True, hand)
    assert visible_canvases(game.table, None) == {1, 2, 4}
    check_pen(game.table, 2, 4)
    assert (seat_of(game.table, "caio"), is_muted(game.table, "caio")) == (None, True)
    with refused("NOT_SEATED"):
        game.finish("caio")
    game.play_round(("eva", "ana"))
    assert not is_muted(game.table, "caio")
    for _ in range(4):
        game.play_round(("eva", "ana"), ("ana", "eva"))
    assert game.table.ending.outcome == OUTCOME_COMPLETED
    assert holders_of(game.table.seats) == ["ana", "bia", "eva", "caio"]
    assert GAME_MACHINE.fold(game.commits) == game.state


def test_a_drawer_in_no_limite_is_replaced_in_mid_drawing():
    game = no_limite()
    game.start_timer()
    drawer = game.public.lead_seat
    game.away(game.names[drawer])
    assert game.take_seat("eva", drawer)
    assert (game.phase, game.table.status) == ("draw", GAME_STATUS_PLAYING)
    assert list(game.private("eva").words) == list(game.words)
    (own,) = (canvas for canvas in game.table.canvases if canvas.pen_seat == drawer)
    assert (own.id, own.open, own.side_only) == (3, True, True)


def test_a_finished_drawing_stays_its_drawers():
    game = drawing(3)
    game.play_round()
    game.away("caio")
    game.take_seat("eva", 2)
    assert [drawer_of(game.table, canvas) for canvas in game.table.canvases] == ["ana", "bia", "caio"]


def test_the_first_holder_takes_the_seat_back_and_the_substitute_cannot():
    game = taken_from_caio()
    assert game.take_seat("caio", 2)
    assert not game.take_seat("eva", 2)
    assert holders_of(game.table.seats) == ["ana", "bia", "caio", "eva"]


def test_nobody_learns_a_second_seats_secrets():
    game = taken_from_caio()
    game.away("bia")
    assert not any(game.take_seat(name, 1) for name in ("ana", "caio", "eva"))
    assert not game.take_seat("gil", 0)
    assert not game.take_seat("gil", 3)
    assert game.take_seat("gil", 1)


@pytest.mark.parametrize("by", ["eva", "ana"])
def test_a_substitute_who_goes_leaves_the_seat_waiting_for_its_lender(by):
    game = taken_from_caio()
    game.remove("eva", by=by)
    assert (game.table.pause_cause, seat_of(game.table, "caio")) == (PAUSE_CAUSE_TOO_FEW, 2)
    game.back("caio")
    assert game.table.status == GAME_STATUS_PLAYING


def test_a_lender_who_is_removed_has_no_way_back():
    game = taken_from_caio()
    with refused("NOT_HOST"):
        game.remove("caio", by="bia")
    game.remove("caio", by="ana")
    assert (game.table.status, game.take_seat("caio", 2)) == (GAME_STATUS_PLAYING, False)


def test_a_seat_that_was_left_comes_back_into_the_game():
    game = drawing()
    game.remove("duda", by="duda")
    assert game.take_seat("eva", 3)
    game.play_round(("eva", "ana"))
    game.start_drawing()
    assert [canvas.pen_seat for canvas in game.table.canvases] == [0, 1, 2, 3]
    assert game.totals["eva"] > game.totals["bia"]


@pytest.mark.parametrize("options", [{"ruleset_version": 1}, {"fixed_seats": True}, {"practice_seed": 7}])
def test_seats_stay_as_they_are_in_ruleset_1_at_a_seated_table_and_in_practice(options):
    game = Pictomania(**options)
    game.away("bia")
    assert not game.take_seat("eva", 1)


def test_at_the_limit_a_seat_goes_only_back_to_its_lender():
    game = drawing(3)
    for number in range(limits.SEAT_PASSES_PER_GAME + 1):
        game.away(game.names[2])
        assert game.take_seat(f"watcher {number}", 2) == (number < limits.SEAT_PASSES_PER_GAME)
    assert game.take_seat("caio", 2)


@pytest.mark.parametrize("removed", ["eva", "caio"])
def test_a_host_who_plays_unrates_the_game_by_removing_a_substitute_or_a_lender(removed):
    game = taken_from_caio()
    game.remove(removed, by="ana")
    assert not game.table.rated


def test_whoever_takes_a_seat_that_was_empty_at_the_deal_is_muted_with_the_rest():
    game = Pictomania()
    game.remove("duda", by="duda")
    game.start_drawing()
    assert game.take_seat("eva", 3)
    assert is_muted(game.table, "eva")

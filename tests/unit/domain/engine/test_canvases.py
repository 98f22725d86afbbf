import pytest

from inktable.domain.engine.draft import Draft
from inktable.domain.engine.machine import SERVER
from inktable.domain.engine.table import check_pen, visible_canvases
from inktable.games.pictomania.rules import V1
from inktable.v1.table_pb2 import Canvas, Seat, Table
from tests.support.game import refused
from tests.support.pictomania import Pictomania, drawing


@pytest.mark.parametrize("seat", [1, None])
def test_only_the_seat_with_the_pen_draws(seat):
    table = drawing().table
    check_pen(table, seat=0, canvas_id=1)
    with refused("NOT_YOUR_PEN"):
        check_pen(table, seat=seat, canvas_id=1)


def test_a_pen_held_down_across_the_end_of_a_round_leaves_nothing_on_the_next_canvas():
    game = drawing(3)
    game.wait_for_deadline()
    with refused("CANVAS_CLOSED"):
        check_pen(game.table, seat=0, canvas_id=1)
    game.start_drawing()
    assert [canvas.id for canvas in game.table.canvases] == [4, 5, 6]
    with refused("CANVAS_CLOSED"):
        check_pen(game.table, seat=0, canvas_id=1)


def test_the_drawings_stay_in_view_with_the_result():
    game = drawing(3)
    game.wait_for_deadline()
    assert visible_canvases(game.table, None) == {1, 2, 3}


def test_the_end_of_the_game_closes_the_canvases_and_lifts_the_mutes():
    game = drawing()
    game.abandon("ana")
    assert not any(canvas.open for canvas in game.table.canvases)
    assert not game.table.muted_seats


@pytest.mark.parametrize(("spectators_watch", "spectators_see"), [(False, set()), (True, {1, 2})])
def test_a_sides_own_canvas_is_hidden_from_the_other_sides(spectators_watch, spectators_see):
    table = Table(
        seats=[Seat(side=side) for side in (0, 1, 0, 1)],
        canvases=[
            Canvas(id=pen + 1, pen_seat=pen, side_only=True, spectators_watch=spectators_watch) for pen in (0, 1)
        ],
    )
    assert [visible_canvases(table, seat) for seat in (0, 1, 2, 3, None)] == [{1}, {2}, {1}, {2}, spectators_see]


def test_everyone_may_see_such_a_canvas_once_the_drawing_ends():
    game = Pictomania()
    draft = Draft(V1, game.state, SERVER, game.deck)
    draft.open_canvases([0, 1], side_only=True)
    assert visible_canvases(game.table, 1) == {2}
    draft.end_drawing()
    assert visible_canvases(game.table, 1) == visible_canvases(game.table, None) == {1, 2}

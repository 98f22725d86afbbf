"""The chaos run's checker notices each kind of failure."""

import pytest

from chaos.checks.checker import check_game
from chaos.records import Acknowledged, GameRecord, Seen, digest
from inktable.games.machine import GAME_MACHINE
from tests.support.pictomania import Pictomania


@pytest.fixture(scope="module")
def game():
    game = Pictomania(3)
    while not game.state.public.table.HasField("ending"):
        if game.state.public.table.canvases and game.state.public.table.canvases[0].open:
            game.move("ana", pictomania={"guess": {"pile": 1, "number": 2}})
        game.wait_for_deadline()
    return game


def check(game, log=None, has_result=True, **record):
    return check_game(GameRecord(**record), log or game.commits, {(1, 1, 1)}, game.deck, has_result)


def first_move(game):
    return next(commit for commit in game.commits if commit.command.HasField("move"))


def test_a_true_record_passes(game):
    move = first_move(game)
    state = GAME_MACHINE.fold(game.commits[: move.version])
    assert not check(
        game,
        acknowledged={Acknowledged("ana", move.request_id, move.version, digest(move.command.move))},
        stored_ink={(1, 1, 1)},
        views={Seen("ana", move.version, digest(state.public), digest(state.private[0]))},
        events={("ana", move.version, digest(each.event)) for each in move.events if each.everyone or each.seats},
        canvases={("ana", move.version, 2)},
    )


def test_an_acknowledged_move_or_stroke_that_is_not_stored_is_lost(game):
    assert check(game, acknowledged={Acknowledged("ana", "gone", 3, 0)}, stored_ink={(1, 1, 2)}) == {"lost": 2}


def test_a_move_that_is_logged_twice_is_duplicated(game):
    assert check(game, [*game.commits, first_move(game)]) == {"duplicated": 1, "diverged": 1}


def test_a_game_without_its_end_or_its_result_is_unfinished(game):
    assert check(game, game.commits[:-1]) == check(game, has_result=False) == {"unfinished": 1}


def test_a_view_or_an_event_that_the_log_does_not_give_has_diverged(game):
    assert check(game, views={Seen("ana", 2, 0, 0)}, events={("ana", 2, 0)}) == {"diverged": 2}


def test_another_seats_secret_has_leaked(game):
    move = first_move(game)
    state, (secret,) = GAME_MACHINE.fold(game.commits[: move.version]), [each for each in move.events if each.seats]
    views = {Seen("bia", move.version, digest(state.public), digest(state.private[0]))}
    events, canvases = {("bia", move.version, digest(secret.event))}, {("bia", move.version, 99)}
    assert check(game, views=views, events=events, canvases=canvases) == {"leaked": 3}

import pytest

from inktable.v1.table_pb2 import GAME_STATUS_PAUSED, GAME_STATUS_PLAYING, OUTCOME_ABANDONED, REMOVAL_CAUSE_REMOVED
from tests.support.game import refused
from tests.support.pictomania import Pictomania


@pytest.mark.parametrize(("host", "actor"), [("ana", "ana"), ("zoe", "zoe"), ("ana", "organizer"), ("", "organizer")])
def test_the_host_seated_or_not_and_an_organizer_may_pause_resume_remove_and_abandon(host, actor):
    game = Pictomania(4, host=host)
    game.pause(actor)
    assert game.table.status == GAME_STATUS_PAUSED
    game.resume(actor)
    assert game.table.status == GAME_STATUS_PLAYING
    game.remove("duda", by=actor)
    assert game.table.seats[3].removed == REMOVAL_CAUSE_REMOVED
    game.abandon(actor)
    assert (game.table.ending.outcome, game.winners, game.places) == (OUTCOME_ABANDONED, [], {})


@pytest.mark.parametrize(("host", "actor"), [("ana", "bia"), ("ana", "spectator"), ("", "ana"), ("", None)])
def test_nobody_else_has_the_hosts_powers(host, actor):
    game = Pictomania(4, host=host)
    for power in (game.pause, game.resume, game.abandon, lambda actor: game.remove("duda", by=actor)):
        with refused("NOT_HOST"):
            power(actor)


@pytest.mark.parametrize("actor", ["zoe", "organizer"])
def test_their_powers_do_not_let_them_play_without_a_seat(actor):
    with refused("NOT_SEATED"):
        Pictomania(host="zoe").ready(actor)


def test_the_powers_pass_on_with_the_role():
    game = Pictomania()
    game.pause("ana")
    game.set_host("bia")
    with refused("NOT_HOST"):
        game.resume("ana")
    game.resume("bia")
    assert game.view("caio").public.table.host_player_id == "bia"


def test_naming_the_same_host_again_is_not_logged():
    game = Pictomania()
    game.set_host("ana")
    assert game.state.version == 1


def test_a_game_in_which_a_seated_host_removed_someone_is_not_rated():
    game = Pictomania(4)
    game.remove("duda", by="ana")
    assert not game.table.rated


@pytest.mark.parametrize(("host", "by"), [("zoe", "zoe"), ("ana", "organizer"), ("ana", "duda"), ("duda", "duda")])
def test_a_game_stays_rated_if_the_remover_does_not_play_or_the_player_just_left(host, by):
    game = Pictomania(4, host=host)
    game.remove("duda", by=by)
    assert game.table.rated


def test_a_game_stays_rated_after_a_seated_hosts_pause():
    game = Pictomania()
    game.pause("ana")
    game.resume("ana")
    assert game.table.rated

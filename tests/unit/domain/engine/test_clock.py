import pytest

from inktable.games.machine import GAME_MACHINE
from inktable.v1.table_pb2 import GAME_STATUS_PLAYING
from tests.support.game import START_MS, refused
from tests.support.pictomania import Pictomania, drawing


def test_everyone_is_told_the_same_time_left_as_a_duration():
    game = drawing()
    game.wait(10_000)
    for viewer in ("ana", "spectator"):
        clock = game.view(viewer).clock
        assert (clock.running, clock.now_ms, clock.time_left_ms, clock.wait_left_ms) == (True, 10_000, 140_000, 0)


def test_each_commit_tells_the_timer_when_to_fire():
    game = Pictomania()
    assert game.commits[-1].next_deadline_ms == START_MS + 20_000
    game.pause("ana")
    assert game.commits[-1].next_deadline_ms == START_MS + 600_000
    game.abandon("ana")
    assert game.commits[-1].next_deadline_ms == 0


def test_a_commits_time_never_falls():
    game = Pictomania()
    game.wait(5_000)
    game.ready("ana")
    game.now_ms -= 3_000
    game.ready("bia")
    assert game.commits[-1].at_ms == START_MS + 5_000


def test_a_late_timer_does_not_let_a_late_move_in():
    game = drawing()
    game.sleep(150_000)
    with refused("WRONG_PHASE"):
        game.guess("ana", pile="bia", number=1)


def test_a_late_timer_does_not_shorten_the_next_phase():
    game = Pictomania()
    game.sleep(3_600_000)
    game.catch_up()
    assert (game.table.round, game.phase, game.view("ana").clock.time_left_ms) == (1, "draw", 150_000)


def test_a_late_timer_does_not_save_a_player_who_is_back_too_late():
    game = Pictomania(3)
    game.away("caio")
    game.sleep(600_000)
    with refused("GAME_OVER"):
        game.back("caio")
    assert game.winners == ["ana", "bia"]


@pytest.mark.parametrize("state", ["playing", "paused", "waiting"])
def test_an_early_or_repeated_expire_does_nothing(state):
    game = Pictomania(fixed_seats=state == "waiting")
    if state == "paused":
        game.pause("ana")
    game.wait(GAME_MACHINE.next_deadline(game.state) - game.now_ms - 1)
    assert game.command(None, expire={}) is None


def test_an_outage_costs_no_game_time():
    game = drawing()
    game.wait(50_000)
    game.outage(3_600_000)
    clock = game.view("ana").clock
    assert (game.phase, clock.now_ms, clock.time_left_ms) == ("draw", 50_000, 100_000)


def test_an_outage_during_a_pause_counts_towards_neither_limit():
    game = drawing()
    game.wait(50_000)
    game.pause("ana")
    game.wait(100_000)
    game.outage(3_600_000)
    assert game.view("ana").clock.wait_left_ms == 500_000
    game.resume("ana")
    assert (game.view("ana").clock.time_left_ms, game.state.hidden.clock.paused_ms) == (100_000, 100_000)


def test_an_outage_does_not_make_no_shows():
    game = Pictomania(fixed_seats=True)
    game.outage(3_600_000)
    assert game.view("ana").clock.wait_left_ms == 300_000


def test_a_deadline_that_passed_before_the_outage_is_applied_after_the_credit():
    game = drawing()
    game.sleep(150_001)
    game.outage(60_000)
    assert [commit.command.WhichOneof("kind") for commit in game.commits[-2:]] == ["credit", "expire"]
    assert (game.phase, game.view("ana").clock.time_left_ms) == ("reveal", 20_000)


def test_a_credit_longer_than_the_pause_so_far_does_not_stop_it_being_resumed():
    game = drawing()
    game.wait(50_000)
    game.pause("ana")
    game.catch_up(lost_ms=5_000)
    game.resume("ana")
    assert (game.table.status, game.view("ana").clock.time_left_ms) == (GAME_STATUS_PLAYING, 100_000)


def test_an_ended_game_keeps_its_last_time_and_gets_no_credit():
    game = drawing()
    game.wait(7_000)
    game.abandon("ana")
    version = game.state.version
    game.outage(60_000)
    clock = game.view("ana").clock
    assert game.state.version == version
    assert (clock.running, clock.now_ms, clock.time_left_ms, clock.wait_left_ms) == (False, 7_000, 0, 0)

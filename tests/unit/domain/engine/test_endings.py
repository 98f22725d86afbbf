"""Why a game ended, and finishing one by the score."""

import pytest

from inktable.protocol import limits
from inktable.v1.table_pb2 import OUTCOME_CUT_SHORT, EndCause, Outcome
from tests.support.game import refused
from tests.support.no_limite import no_limite
from tests.support.pictomania import Pictomania, drawing


def why(game):
    ending = game.table.ending
    return Outcome.Name(ending.outcome).removeprefix("OUTCOME_"), EndCause.Name(ending.cause).removeprefix("END_CAUSE_")


def play_out(game):
    for _ in range(5):
        game.play_round(("ana", "bia"))


def pause_runs_out(*names):
    return lambda game: (game.away(*names), game.wait_for_deadline())


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    ("end", "outcome", "cause"),
    [
        (play_out, "COMPLETED", "LAST_ROUND"),
        (pause_runs_out("bia"), "CUT_SHORT", "PAUSE_RAN_OUT"),
        (lambda game: game.remove("bia", by="bia"), "CUT_SHORT", "TOO_FEW_LEFT"),
        (lambda game: game.abandon("ana"), "ABANDONED", "ABANDONED"),
        (pause_runs_out("ana", "bia", "caio"), "ABANDONED", "ALL_GONE"),
        (lambda game: game.wait(3_600_000), "ABANDONED", "IDLE"),
    ],
)
def test_an_ending_has_its_cause_from_ruleset_2_on(version, end, outcome, cause):
    end(game := Pictomania(3, ruleset_version=version))
    assert why(game) == (outcome, cause if version == 2 else "UNSPECIFIED")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"last_space": 12}, "GOAL_REACHED"),
        ({"rounds_per_team": 1}, "LAST_ROUND"),
        ({"time_limit_ms": 60_000}, "TIME_LIMIT"),
    ],
)
def test_no_limite_says_which_of_its_three_ends_it_came_to(settings, cause):
    game = no_limite(**settings)
    while not game.table.HasField("ending"):
        game.play_round(red=[0, 1, 2] if "last_space" in settings and game.public.turn == 0 else [])
    assert why(game) == ("COMPLETED", cause)


@pytest.mark.parametrize("host", ["ana", "watcher"])
def test_the_host_finishes_by_the_score_unrated_and_nobody_away_forfeits(host):
    game = Pictomania(host=host)
    game.play_round(("bia", "ana"), ("bia", "caio"), ("ana", "bia"))
    game.away("bia")
    game.table_move(host, "finish")
    assert (why(game), game.winners, game.table.rated) == (("CUT_SHORT", "FINISHED"), ["bia"], False)
    assert game.table.ending.HasField("by_seat") == (host == "ana")


def kept_waiting(gone="caio", **options):
    game = drawing(3, **options) if "fixed_seats" not in options else Pictomania(3, **options)
    game.back(*game.names)
    game.away(gone)
    game.wait(limits.PLAYER_FINISH_AFTER_MS - 1)
    with refused("NOT_HOST"):
        game.table_move("bia", "finish")
    game.wait(1)
    return game


@pytest.mark.parametrize("options", [{"gone": "ana"}, {"host": "", "fixed_seats": True, "quick_match": True}])
def test_with_no_host_there_a_player_may_finish_after_a_wait(options):
    game = kept_waiting(**options)
    game.table_move("bia", "finish")
    assert (game.table.ending.outcome, game.table.ending.by_seat, game.table.rated) == (OUTCOME_CUT_SHORT, 1, False)


@pytest.mark.parametrize("options", [{}, {"host": "watcher"}, {"host": "", "fixed_seats": True}])
def test_no_player_finishes_over_a_hosts_head_or_at_a_platforms_or_tournaments_table(options):
    with refused("NOT_HOST"):
        kept_waiting(**options).table_move("bia", "finish")


def test_a_team_cannot_dodge_a_rated_loss_by_dropping_out():
    game = no_limite(host="")
    gone, mate = (game.names[seat] for seat in game.table.sides[0].seats)
    game.away(gone)
    game.wait(limits.PLAYER_FINISH_AFTER_MS)
    with refused("NOT_HOST"):
        game.table_move(mate, "finish")
    game.table_move(game.names[game.table.sides[1].seats[0]], "finish")
    assert why(game) == ("CUT_SHORT", "FINISHED")

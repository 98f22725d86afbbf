"""What real games of both kinds do to their players' skills, however they break off."""

import pytest

from inktable.domain.engine.scoreboard import scoreboard_of
from inktable.organizing.ratings.model import NEWCOMER, skills_after
from inktable.v1.table_pb2 import OUTCOME_COMPLETED
from inktable_scoring.eligibility import as_rated
from tests.support.no_limite import no_limite
from tests.support.pictomania import Pictomania


def pictomania_after(rounds, scoring=True):
    game = Pictomania(3)
    for _ in range(rounds):
        game.play_round(*[game.names[:2]] * scoring)
    return game


def no_limite_after(rounds, scoring=True):
    game = no_limite()
    for _ in range(rounds):
        game.play_round(red=[0] if scoring and (game.public.all_play or game.public.turn == 0) else [])
    return game


def leaving(game):
    game.remove(game.names[-1], by=game.names[-1])


def being_removed(game):
    game.remove(game.names[-1], by="organizer")


def going_away(game):
    game.away(game.names[-1])
    game.wait_for_deadline()


def pausing(game):
    game.pause(game.names[0])
    game.wait_for_deadline()


def outcome(game):
    """Whether the game is shown as rated and as a walkover, and the first and last seats' skills after it."""
    assert game.table.ending.winner_seats
    result = as_rated(scoreboard_of("game", game.state))
    skills = skills_after(result, [NEWCOMER] * len(game.names)) if result.rated else [NEWCOMER]
    return result.rated, result.walkover, skills[0], skills[-1]


both_games = pytest.mark.parametrize("after", [pictomania_after, no_limite_after])
every_exit = pytest.mark.parametrize("end", [leaving, being_removed, going_away])


@both_games
@pytest.mark.parametrize("end", [leaving, being_removed, going_away, pausing])
def test_a_game_that_breaks_off_before_any_score_counts_for_nobody(after, end):
    end(game := after(0))
    assert outcome(game) == (False, True, NEWCOMER, NEWCOMER)


@both_games
@every_exit
@pytest.mark.parametrize(("rounds", "scoring"), [(1, True), (2, False)])
def test_a_walkover_gives_no_win_but_leaving_it_is_a_loss(after, end, rounds, scoring):
    end(game := after(rounds, scoring))
    rated, walkover, stayer, leaver = outcome(game)
    assert (rated, walkover, stayer, leaver.games, leaver.wins) == (True, True, NEWCOMER, 1, 0)
    assert leaver.rating < NEWCOMER.rating


@both_games
def test_a_host_who_leads_after_one_round_gains_nothing_by_pausing(after):
    pausing(game := after(1))
    assert outcome(game) == (False, True, NEWCOMER, NEWCOMER)


@both_games
@every_exit
def test_leaving_a_game_that_was_played_neither_dodges_the_loss_nor_spoils_the_win(after, end):
    end(game := after(2))
    rated, walkover, stayer, leaver = outcome(game)
    assert (rated, walkover, stayer.wins, leaver.wins) == (True, False, 1, 0)
    assert leaver.mu < NEWCOMER.mu < stayer.mu


def test_leaving_in_the_first_round_gives_no_win_even_if_that_completes_the_game():
    game = no_limite(time_limit_ms=60_000).start_timer()
    game.win(0, 0)
    leaving(game.run_out_timer())
    assert game.table.ending.outcome == OUTCOME_COMPLETED
    assert outcome(game)[1:3] == (True, NEWCOMER)


def test_an_abandoned_game_is_not_shown_as_rated():
    game = pictomania_after(2)
    assert as_rated(scoreboard_of("game", game.state)).rated
    game.abandon(game.names[0])
    assert not as_rated(scoreboard_of("game", game.state)).rated


@pytest.mark.parametrize("drop_out", [leaving, lambda game: game.away("duda")])
@pytest.mark.parametrize("takers", [["duda"], ["second guest"], ["second guest", "duda"]])
def test_a_loser_who_drops_out_is_rated_whoever_then_takes_their_seat(drop_out, takers):
    game = Pictomania(4)
    for _ in range(4):
        game.play_round(("ana", "bia"), ("bia", "caio"), ("caio", "ana"))
    drop_out(game)
    for taker in takers:
        game.take_seat(taker, 3)
    game.back(game.names[3])
    game.play_round()
    rated, _, _, loser = outcome(game)
    assert (rated, loser.mu < NEWCOMER.mu) == (True, True)

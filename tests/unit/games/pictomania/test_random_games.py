"""Random games, with legal and illegal moves, and everything else that can happen at a table."""

from collections import Counter
from functools import partial

from hypothesis import given
from hypothesis import strategies as st

from inktable.domain.engine.table import is_over
from inktable.v1.table_pb2 import PAUSE_CAUSE_HELD, Outcome
from tests.support.invariants import (
    attempt,
    check_bounded,
    check_ends_when_left_alone,
    check_fold,
    check_replay,
    seeded,
)
from tests.support.pictomania import NAMES, Pictomania, next_steps

LONGEST = {"lists": 6, "words": 7, "levels": 5, "used_lists": 30, "scores": 5, "placed": 30, "cards": 30}
# The wait for the players, then three phases a round.
MOST_DEADLINES = 1 + 5 * 3
GOALS = [
    *("one winner", "black sheep", "OWN_PILE", "PILE_ALREADY_GUESSED"),
    *("NUMBER_ALREADY_USED", "ALREADY_FINISHED", "WRONG_ROUND", "WRONG_PHASE", "GAME_PAUSED", "NOT_HOST"),
    *("held", "substitute"),
]


def check_round(game):
    """Tokens only change hands, so a round's points add up as its cards do."""
    check_bounded(game, receipts=len(game.names) + 2, **LONGEST)
    items = [game.items(name) for name in game.names]
    received, kept = (sum(each[label] for each in items) for label in ("received", "kept"))
    assert received - kept == len(game.names) * sum(game.public.tokens)


def test_random_games_replay_fold_stay_bounded_and_end():
    reached = Counter()

    @seeded(50)
    @given(st.data(), st.integers(3, 6), st.binary(min_size=32, max_size=32), st.booleans(), st.booleans())
    def play(data, players, seed, fixed_seats, with_bots):
        game = Pictomania(players, seed=seed, fixed_seats=fixed_seats, bots=NAMES[1:] * with_bots)
        for number in range(160):
            scored = game.table.last_score.round
            _, step = data.draw(next_steps(game))
            if refusal := attempt(game, partial(step, game)):
                reached[refusal.reason] += 1
            if game.table.last_score.round > scored:
                check_round(game)
                reached["black sheep"] += game.public.reveal.HasField("black_sheep")
            reached["held"] += game.table.pause_cause == PAUSE_CAUSE_HELD
            reached["substitute"] += "eva" in game.names
            if number % 25 == 0:
                check_ends_when_left_alone(game, MOST_DEADLINES)
            if is_over(game.table):
                break
        check_replay(game)
        check_fold(game)
        check_ends_when_left_alone(game, MOST_DEADLINES)
        assert not any(game.table.seats[seat].removed for seat in game.table.ending.winner_seats)
        reached["round five"] += game.table.round == 5
        reached["one winner"] += len(game.winners) == 1
        reached[Outcome.Name(game.table.ending.outcome)] += 1

    play()
    assert min(reached["round five"], reached["OUTCOME_COMPLETED"]) >= 10
    assert [goal for goal in GOALS if not reached[goal]] == []

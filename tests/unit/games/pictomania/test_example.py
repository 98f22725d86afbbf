"""A worked example of one round for four players, and its score sheet."""

import json

import pytest

from inktable.domain.engine.scoreboard import scoreboard_of
from inktable.games.pictomania.rules import V1
from tests.support.pictomania import drawing

GUESSES = ["BA3", "CA3", "DA2", "AB5", "DB4", "CB5", "AC6", "BD7"]


@pytest.fixture
def game():
    game = drawing(numbers={"A": 3, "B": 5, "C": 1, "D": 7})
    for guesser, pile, number in GUESSES:
        game.guess(guesser, pile=pile, number=int(number))
    game.finish("D", "C", "A")
    return game


@pytest.mark.parametrize(
    ("name", "received", "kept", "wrong", "bonus", "score"),
    [
        ("A", 2, 1, 1, {"bonus": 1}, 2),
        ("B", 4, 1, 0, {}, 3),
        ("C", 2, 4, 0, {"bonus": 0}, -2),
        ("D", 0, 2, 2, {"black_sheep": -2}, -4),
    ],
)
def test_each_player_scores_as_worked_out(game, name, received, kept, wrong, bonus, score):
    assert game.items(name) == {"received": received, "kept": -kept, **bonus}
    assert sum(card.seat == game.seat(name) and not card.token for card in game.public.reveal.cards) == wrong
    assert game.points(name) == game.totals[name] == score


def test_the_sheet_holds_all_that_an_arbiter_needs(game):
    assert json.loads(json.dumps(V1.sheet(game.commits)))["rounds"] == [
        {
            "numbers": [3, 5, 1, 7],
            "symbols": [game.hand(name).symbol for name in "ABCD"],
            "words": [game.hand(name).word for name in "ABCD"],
            "guesses": [{"by": game.seat(by), "pile": game.seat(pile), "number": int(n)} for by, pile, n in GUESSES],
            "finished": [3, 2, 0],
            "black_sheep": 3,
            "points": [2, 3, -2, -4],
        }
    ]


def test_the_sheet_keeps_rounds_apart_and_leaves_out_one_that_was_not_scored(game):
    game.play_round()
    game.start_drawing()
    game.finish("B")
    game.abandon("A")
    _, second = V1.sheet(game.commits)["rounds"]
    assert (second["guesses"], second["finished"], second["black_sheep"]) == ([], [], None)
    assert second["points"] == [-4, -4, -4, -4]


def test_the_sheet_reads_as_a_line_for_each_player(game):
    sheet = {"players": game.names, **V1.sheet(game.commits)}
    a, b, c, d = (game.hand(name).word for name in "ABCD")
    assert V1.describe_round(sheet, sheet["rounds"][0]) == [
        f" +2  A drew {a} (3); pile: B 3, C 3, D 2; finished #3",
        f" +3  B drew {b} (5); pile: A 5, D 4, C 5",
        f" -2  C drew {c} (1); pile: A 6; finished #2",
        f" -4  D drew {d} (7); pile: B 7; finished #1; black sheep",
    ]


def test_the_scoreboard_itemises_every_round_and_has_an_ending_once_there_is_one(game):
    board = scoreboard_of("game", game.state)
    assert (board.game, board.HasField("ending"), board.ended_at_ms) == ("pictomania", False, 0)
    for _ in range(4):
        game.play_round()
    board = scoreboard_of("game", game.state)
    assert [scored.sides[1].points for scored in board.rounds] == [3, -4, -4, -4, -4]
    assert (board.sides[1].score, board.ending.winner_seats, board.ended_at_ms) == (-13, [1], game.now_ms)

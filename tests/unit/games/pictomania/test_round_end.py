import pytest

from inktable.v1.pictomania_pb2 import PictomaniaDrawEnd
from inktable.v1.table_pb2 import OUTCOME_COMPLETED, OUTCOME_CUT_SHORT
from tests.support.game import refused
from tests.support.pictomania import NAMES, Pictomania, drawing


@pytest.mark.parametrize("players", [3, 4, 5, 6])
def test_the_round_ends_when_all_but_one_have_finished_and_the_last_token_is_taken(players):
    game = drawing(players)
    game.finish(*NAMES[: players - 2])
    assert game.phase == "draw"
    game.finish(NAMES[players - 2])
    assert game.phase == "reveal"


def test_the_round_ends_when_everyone_present_has_finished():
    game = drawing(5)
    game.away("duda", "edu")
    game.finish("ana", "bia")
    assert game.phase == "draw"
    game.finish("caio")
    assert game.phase == "reveal"


def test_the_round_ends_when_the_last_unfinished_player_goes_away():
    game = drawing(5)
    game.finish("ana", "bia", "caio")
    game.away("duda")
    assert game.phase == "draw"
    game.away("edu")
    assert game.phase == "reveal"


def test_the_round_ends_at_once_when_the_last_unfinished_player_is_removed():
    game = drawing(5)
    game.away("edu")
    game.finish("ana", "bia", "caio")
    game.remove("duda", by="ana")
    assert (game.phase, game.table.last_score.round) == ("reveal", 1)


def test_that_round_is_scored_even_if_the_removal_ends_the_game():
    game = drawing(4)
    game.remove("duda", by="duda")
    game.guess_right("bia", pile="caio")
    game.finish("ana", "bia")
    game.remove("caio", by="caio")
    assert (game.table.last_score.round, game.table.ending.outcome) == (1, OUTCOME_CUT_SHORT)
    assert game.winners == ["bia"]


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(("away", "finishers", "cause"), [(0, 3, "LAST_TOKEN"), (2, 3, "ALL_FINISHED"), (0, 2, "TIME")])
def test_from_ruleset_2_the_reveal_says_why_the_drawing_ended(version, away, finishers, cause):
    game = Pictomania(5 if away else 4, ruleset_version=version).start_drawing()
    if away:
        game.away(*NAMES[finishers : finishers + away])
    game.finish(*NAMES[:finishers])
    if cause == "TIME":
        game.wait(150_000)
    assert game.phase == "reveal"
    logged = PictomaniaDrawEnd.Name(game.view("spectator").public.pictomania.reveal.draw_end)
    assert logged == f"PICTOMANIA_DRAW_END_{cause if version == 2 else 'UNSPECIFIED'}"


def test_the_round_ends_after_150_seconds():
    game = drawing()
    game.wait(149_999)
    game.guess("ana", pile="bia", number=1)
    game.wait(1)
    assert game.phase == "reveal"
    with refused("WRONG_PHASE"):
        game.guess("bia", pile="ana", number=1)


def test_the_result_stays_up_for_20_seconds():
    game = Pictomania()
    game.play_round()
    game.wait(19_999)
    assert (game.table.round, game.phase) == (1, "reveal")
    game.wait(1)
    assert (game.table.round, game.phase) == (2, "study")


def test_the_next_round_starts_early_and_clean_when_all_are_ready():
    game = drawing(3)
    game.guess("ana", pile="bia", number=1)
    game.finish("ana", "bia")
    game.ready("ana", "bia")
    assert game.phase == "reveal"
    game.ready("caio")
    assert (game.table.round, game.phase) == (2, "study")
    assert not any([game.public.placed, game.public.finished_seats, game.public.ready_seats])
    assert not game.public.HasField("reveal")


def test_each_phase_lasts_as_long_as_the_room_chose():
    game, lengths = Pictomania(settings={"study_ms": 100, "draw_ms": 200, "reveal_ms": 300}), []
    for _ in range(3):
        lengths.append(game.view("ana").clock.time_left_ms)
        game.wait_for_deadline()
    assert lengths == [100, 200, 300]


def test_the_game_ends_with_the_fifth_reveal_which_stays_in_view():
    game = Pictomania(3)
    for _ in range(5):
        game.play_round()
    assert game.table.ending.outcome == OUTCOME_COMPLETED
    assert len(game.view("spectator").public.pictomania.reveal.hands) == 3
    with refused("GAME_OVER"):
        game.ready("ana")

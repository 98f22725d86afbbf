from inktable.domain.engine.table import is_muted
from inktable.v1.table_pb2 import OUTCOME_COMPLETED, OUTCOME_CUT_SHORT, PAUSE_CAUSE_TOO_FEW, REMOVAL_CAUSE_LEFT
from tests.support.game import refused
from tests.support.pictomania import Pictomania, drawing


def test_a_player_may_leave_and_is_not_waited_for():
    game = Pictomania(4)
    game.ready("ana", "bia", "caio")
    game.remove("duda", by="duda")
    assert (game.table.seats[3].removed, game.phase) == (REMOVAL_CAUSE_LEFT, "draw")


def test_a_removed_player_cannot_come_back_or_move():
    game = Pictomania(4)
    game.remove("duda", by="ana")
    game.back("duda")
    with refused("NOT_SEATED"):
        game.ready("duda")


def test_only_someone_with_a_seat_can_be_removed():
    game = Pictomania(4)
    game.remove("duda", by="ana")
    for name in ("duda", "spectator"):
        with refused("NOT_SEATED"):
            game.remove(name, by="ana")


def test_a_removed_player_cannot_win():
    game = Pictomania(4)
    game.play_round(("duda", "ana"), ("duda", "bia"), ("duda", "caio"), ("bia", "duda"))
    game.remove("duda", by="duda")
    for _ in range(4):
        game.play_round()
    assert max(game.totals, key=game.totals.get) == "duda"
    assert (game.table.ending.outcome, game.winners, game.places["duda"]) == (OUTCOME_COMPLETED, ["bia"], 4)


def test_a_removed_players_canvas_closes_and_their_mute_stays():
    game = drawing(4)
    game.remove("duda", by="duda")
    assert [canvas.open for canvas in game.table.canvases] == [True, True, True, False]
    assert is_muted(game.table, "duda")


def test_a_removed_player_gets_no_canvas_in_later_rounds_and_the_tokens_stay():
    game = Pictomania(4)
    game.remove("bia", by="bia")
    game.start_drawing()
    assert [canvas.pen_seat for canvas in game.table.canvases] == game.table.muted_seats == [0, 2, 3]
    assert game.public.tokens == [2, 1, 1]


def test_a_removal_that_leaves_too_few_present_pauses_the_game():
    game = Pictomania(4)
    game.away("caio")
    game.remove("duda", by="duda")
    assert game.table.pause_cause == PAUSE_CAUSE_TOO_FEW


def test_when_no_pause_could_help_the_game_ends_at_once_and_leaving_does_not_erase_a_loss():
    game = Pictomania(3)
    game.play_round(("bia", "ana"), ("bia", "caio"), ("ana", "bia"))
    game.remove("caio", by="caio")
    assert (game.table.ending.outcome, game.table.rated) == (OUTCOME_CUT_SHORT, True)
    assert game.places == {"bia": 1, "ana": 2, "caio": 3}


def test_a_game_that_ends_so_starts_no_further_round():
    game = Pictomania(3)
    game.play_round()
    game.ready("ana", "bia")
    game.remove("caio", by="caio")
    assert (game.table.ending.outcome, game.table.round, game.phase) == (OUTCOME_CUT_SHORT, 1, "reveal")


def test_it_ends_at_once_during_a_pause_too_and_those_away_keep_their_place():
    game = Pictomania(3)
    game.play_round(("bia", "caio"))
    game.away("bia")
    game.remove("caio", by="caio")
    assert (game.table.ending.outcome, game.winners) == (OUTCOME_CUT_SHORT, ["bia"])

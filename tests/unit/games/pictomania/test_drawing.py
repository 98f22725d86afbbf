import pytest

from inktable.domain.engine.table import check_pen, is_muted, visible_canvases
from tests.support.game import refused
from tests.support.pictomania import drawing


def test_everyone_draws_at_once_and_sees_every_canvas():
    game = drawing(3)
    assert [(canvas.pen_seat, canvas.open) for canvas in game.table.canvases] == [(0, True), (1, True), (2, True)]
    for seat in (0, 1, 2, None):
        assert visible_canvases(game.table, seat) == {1, 2, 3}


def test_players_may_not_chat_until_the_drawing_ends_even_once_finished():
    game = drawing(3)
    game.finish("ana")
    assert [is_muted(game.table, name) for name in ("ana", "bia", "caio", "spectator")] == [True, True, True, False]
    game.finish("bia")
    assert not game.table.muted_seats


def test_six_guesses_in_one_millisecond_all_land_in_one_order_that_everyone_sees():
    game = drawing(6)
    for name in ("duda", "bia", "fabi", "caio", "edu"):
        game.guess(name, pile="ana", number=1)
    game.guess("ana", pile="bia", number=1)
    for viewer in (*game.names, "spectator"):
        assert [card.seat for card in game.view(viewer).public.pictomania.placed] == [3, 1, 5, 2, 4, 0]


def test_a_player_has_one_guess_per_pile_and_cannot_take_it_back():
    game = drawing()
    game.guess("ana", pile="bia", number=1)
    with refused("PILE_ALREADY_GUESSED"):
        game.guess("ana", pile="bia", number=2)


def test_each_number_card_is_placed_once_a_round():
    game = drawing()
    game.guess("ana", pile="bia", number=1)
    with refused("NUMBER_ALREADY_USED"):
        game.guess("ana", pile="caio", number=1)


def test_the_cards_come_back_for_the_next_round():
    game = drawing()
    game.guess("ana", pile="bia", number=1)
    game.wait_for_deadline()
    game.start_drawing()
    game.guess("ana", pile="bia", number=1)
    assert len(game.public.placed) == 1


def test_a_player_may_place_the_card_with_their_own_number():
    game = drawing(numbers={"ana": 3, "bia": 5, "caio": 1})
    game.guess("ana", pile="bia", number=3)
    assert len(game.public.placed) == 1


def test_nobody_guesses_on_their_own_pile():
    with refused("OWN_PILE"):
        drawing().guess("ana", pile="ana", number=1)


@pytest.mark.parametrize(("pile", "number", "field"), [(1, 0, "number"), (1, 8, "number"), (4, 1, "pile")])
def test_a_guess_needs_a_pile_and_a_number_that_exist(pile, number, field):
    with refused("INVALID_FIELD") as caught:
        drawing(4).move("ana", pictomania={"guess": {"pile": pile, "number": number}})
    assert caught.value.metadata["field"] == field


def test_that_a_card_was_placed_is_public_and_its_number_is_secret_until_the_round_ends():
    game = drawing()
    game.guess("ana", pile="bia", number=6)
    assert [guess.number for guess in game.view("ana").private.pictomania.guesses] == [6]
    for viewer in ("bia", "spectator"):
        view = game.view(viewer)
        assert [(card.seat, card.pile) for card in view.public.pictomania.placed] == [(0, 1)]
        assert not view.private.pictomania.guesses
        assert not any(event.pictomania.HasField("guess_noted") for event in game.events_seen_by(viewer))
    game.wait_for_deadline()
    assert [card.number for card in game.view("spectator").public.pictomania.reveal.cards] == [6]


def test_ready_means_nothing_while_drawing():
    with refused("WRONG_PHASE"):
        drawing().ready("ana")


def test_a_player_who_finishes_can_no_longer_draw_or_guess():
    game = drawing()
    game.finish("ana")
    with refused("CANVAS_CLOSED"):
        check_pen(game.table, seat=0, canvas_id=1)
    with refused("ALREADY_FINISHED"):
        game.guess("ana", pile="bia", number=1)
    with refused("ALREADY_FINISHED"):
        game.finish("ana")


def test_others_may_still_guess_on_a_finished_players_pile():
    game = drawing()
    game.finish("ana")
    game.guess_right("bia", pile="ana")
    game.wait_for_deadline()
    assert game.items("bia")["received"] == 2

from tests.support.pictomania import NAMES, Pictomania, drawing

THREE = {"ana": 3, "bia": 5, "caio": 1}


def test_right_guesses_take_the_owners_tokens_highest_first_in_the_order_placed():
    game = Pictomania(6)
    order = ["edu", "bia", "fabi", "caio", "duda"]
    game.play_round(*((name, "ana") for name in order))
    assert [game.items(name)["received"] for name in order] == [3, 2, 1, 1, 1]
    assert game.items("ana")["kept"] == 0


def test_a_wrong_guess_takes_no_token_from_those_after_it():
    game = drawing(numbers=THREE)
    game.guess("bia", pile="ana", number=4)
    game.guess("caio", pile="ana", number=3)
    game.wait_for_deadline()
    assert [card.token for card in game.public.reveal.cards] == [0, 2]


def test_the_player_with_strictly_the_most_wrong_guesses_is_the_black_sheep():
    game = drawing(numbers=THREE)
    game.guess("bia", pile="ana", number=4)
    game.guess("caio", pile="ana", number=4)
    game.guess("caio", pile="bia", number=6)
    game.finish("ana", "bia")
    assert game.black_sheep == "caio"


def test_one_wrong_guess_is_enough_if_it_is_the_only_one():
    game = drawing(numbers=THREE)
    game.guess("ana", pile="bia", number=2)
    game.finish("ana", "bia")
    assert game.black_sheep == "ana"


def test_a_tie_for_most_wrong_guesses_leaves_no_black_sheep():
    game = drawing(numbers=THREE)
    game.guess("ana", pile="bia", number=2)
    game.guess("bia", pile="ana", number=4)
    game.finish("ana", "bia")
    assert game.black_sheep is None


def test_without_a_wrong_guess_there_is_no_black_sheep():
    game = Pictomania()
    game.play_round(("ana", "bia"))
    assert game.black_sheep is None


def test_a_player_who_does_nothing_loses_the_value_of_their_own_tokens():
    game = Pictomania(5)
    game.play_round()
    assert game.totals == dict.fromkeys(NAMES[:5], -7)


def test_finishers_take_the_highest_bonus_token_left_which_counts_if_their_word_was_guessed():
    game = drawing(5)
    for pile in NAMES[:4]:
        game.guess_right("edu", pile=pile)
    game.finish("caio", "ana", "duda", "bia")
    assert [game.items(name).get("bonus") for name in ("caio", "ana", "duda", "bia", "edu")] == [3, 2, 1, 1, None]


def test_a_bonus_token_counts_zero_if_nobody_guessed_the_word():
    game = drawing(3)
    game.finish("ana", "bia")
    assert game.items("ana") == {"received": 0, "kept": -3, "bonus": 0}


def test_the_black_sheeps_bonus_token_counts_negative():
    game = drawing(numbers=THREE)
    game.guess("ana", pile="bia", number=2)
    game.guess("bia", pile="ana", number=3)
    game.finish("ana", "bia")
    assert game.items("ana") == {"received": 0, "kept": -1, "black_sheep": -2}


def test_the_black_sheeps_bonus_token_counts_negative_even_if_nobody_guessed_their_word():
    game = drawing(numbers=THREE)
    game.guess("ana", pile="bia", number=2)
    game.finish("bia", "ana")
    assert game.items("ana") == {"received": 0, "kept": -3, "black_sheep": -1}


def test_a_black_sheep_without_a_bonus_token_loses_nothing_more():
    game = drawing(numbers=THREE)
    game.guess("caio", pile="bia", number=2)
    game.finish("ana", "bia")
    assert (game.black_sheep, game.points("caio")) == ("caio", -3)


def test_the_highest_total_wins():
    game = Pictomania(3)
    for guess in [("bia", "ana"), ("bia", "ana"), ("bia", "caio"), ("bia", "caio"), ("ana", "bia")]:
        game.play_round(guess)
    assert game.totals == {"ana": -9, "bia": -5, "caio": -11}
    assert game.winners == ["bia"]
    assert list(game.places.items()) == [("bia", 1), ("ana", 2), ("caio", 3)]


def test_a_tie_is_a_shared_win():
    game = Pictomania(3)
    for _ in range(5):
        game.play_round(("bia", "caio"))
    assert game.winners == ["bia", "caio"]
    assert game.places == {"bia": 1, "caio": 1, "ana": 3}


def test_a_round_for_three_adds_up_as_the_docs_show():
    game = drawing(numbers=THREE)
    for name, pile, number in [("bia", "ana", 3), ("caio", "ana", 3), ("ana", "bia", 5), ("caio", "bia", 2)]:
        game.guess(name, pile=pile, number=number)
    game.finish("caio", "ana")
    assert game.items("ana") == {"received": 2, "kept": 0, "bonus": 1}
    assert game.items("bia") == {"received": 2, "kept": -1}
    assert game.items("caio") == {"received": 1, "kept": -3, "black_sheep": -2}

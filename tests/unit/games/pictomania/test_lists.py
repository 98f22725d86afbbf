import itertools

import pytest

from tests.support.pictomania import DECK, Pictomania, deck_of, seeds

SEEDS = list(itertools.islice(seeds(), 12))


def rounds_shown(deck, **options):
    """For each round of a whole game, the deck's indexes of the lists on the table."""
    index_of = {tuple(each.words): index for index, each in enumerate(deck.message.lists)}
    game, rounds = Pictomania(deck=deck, **options), []
    for _ in range(5):
        game.play_round()
        rounds.append([index_of[tuple(shown.words)] for shown in game.public.lists])
    return rounds


def levels_shown(deck, **options):
    return [sorted(deck.message.lists[index].level for index in shown) for shown in rounds_shown(deck, **options)]


def test_everyone_is_shown_six_lists_of_seven_words():
    game = Pictomania()
    for viewer in ("ana", "spectator"):
        assert [len(shown.words) for shown in game.view(viewer).public.pictomania.lists] == [7] * 6


def test_the_rounds_have_levels_1_2_2_3_4():
    assert levels_shown(DECK) == [[level] * 6 for level in (1, 2, 2, 3, 4)]


def test_a_room_may_choose_other_levels():
    assert levels_shown(DECK, settings={"levels": [4, 2, 3, 1, 2]}) == [[level] * 6 for level in (4, 2, 3, 1, 2)]


def test_no_list_appears_twice_in_a_game_even_with_only_thirty():
    assert sorted(itertools.chain(*rounds_shown(deck_of({3: 30})))) == list(range(30))


def test_the_seed_decides_the_lists():
    assert rounds_shown(DECK, seed=SEEDS[1]) == rounds_shown(DECK, seed=SEEDS[1]) != rounds_shown(DECK, seed=SEEDS[2])


def test_a_level_that_runs_short_borrows_from_the_nearest():
    levels = levels_shown(deck_of({1: 20, 2: 12, 3: 10, 4: 2}))
    assert levels[4] == [3, 3, 3, 3, 4, 4]


def test_it_borrows_from_further_away_once_the_nearest_is_used_up():
    levels = levels_shown(deck_of({1: 1, 2: 2, 3: 20, 4: 20}))
    assert levels[0] == [1, 2, 2, 3, 3, 3]


@pytest.mark.parametrize("twin", ["ice cream", "Ice-Cream", "an íce cream"])
def test_no_word_appears_twice_in_a_round_however_it_is_spelled(twin):
    deck = deck_of({1: 7, 2: 30}, shared=[{0: "ice cream", 1: twin}])
    for seed in SEEDS:
        assert sorted(rounds_shown(deck, seed=seed)[0]) in ([0, 2, 3, 4, 5, 6], [1, 2, 3, 4, 5, 6])


def test_a_round_borrows_rather_than_repeat_a_word():
    deck = deck_of({1: 6, 2: 30}, shared=[{0: "cat", 1: "cat"}])
    assert levels_shown(deck)[0] == [1, 1, 1, 1, 1, 2]


def test_a_round_keeps_to_its_level_if_any_six_of_its_lists_go_together():
    deck = deck_of({1: 7, 2: 30}, shared=[{0: "cat", 1: "cat"}, {0: "dog", 2: "dog"}])
    for seed in SEEDS:
        assert sorted(rounds_shown(deck, seed=seed)[0]) == [1, 2, 3, 4, 5, 6]


def test_the_only_six_lists_that_go_together_are_found():
    deck = deck_of({1: 30}, shared=[dict.fromkeys([0, *range(6, 30)], "cat"), dict.fromkeys([1, *range(6, 30)], "dog")])
    for seed in SEEDS:
        assert sorted(rounds_shown(deck, seed=seed)[0]) == [0, 1, 2, 3, 4, 5]


def test_lists_share_a_word_when_no_other_six_are_left():
    deck = deck_of({1: 30}, shared=[dict.fromkeys(range(30), "cat")])
    assert sorted(itertools.chain(*rounds_shown(deck))) == list(range(30))


def test_as_few_lists_as_need_be_repeat_a_word():
    deck = deck_of({1: 30}, shared=[dict.fromkeys(range(4, 30), "cat")])
    assert {0, 1, 2, 3} < set(rounds_shown(deck)[0])


@pytest.mark.timeout(60)
def test_a_large_deck_with_no_six_that_go_together_is_not_searched_for_ever():
    deck = deck_of({1: 1000}, shared=[dict.fromkeys(range(start, 1000, 5), f"cat {start}") for start in range(5)])
    assert len(Pictomania(deck=deck).public.lists) == 6

"""A card is shown with its word's own category, or with none."""

import pytest

from inktable.games.no_limite.piles import shown_category
from inktable.games.no_limite.play.scoring import score_items
from inktable.games.no_limite.sheet import describe_round, sheet
from tests.support.no_limite import (
    ACTION,
    MIX,
    OBJECT,
    RED,
    RULESET_1,
    deck_of,
    made_up_word,
    no_limite,
    seed_rolling,
)


def deck_with(*categories):
    return deck_of({"text": made_up_word(n), "category": category} for n, category in enumerate(categories))


def shown(game):
    return [shown_category(card) for card in game.view(None).public.no_limite.cards]


def test_plain_words_have_no_category_in_any_phase_score_or_sheet():
    game = no_limite(deck=deck_with(*[0] * 30))
    assert shown(game) == [None] * 3
    game.start_timer(2, 0, 1)
    assert shown(game) == [None] * 3
    for word in game.words:
        game.guess("rui", word)
    assert score_items(game.state, RED) == {"word": 6}
    game.ready(*game.names)
    [played] = sheet(game.commits)["rounds"]
    assert [card["category"] for card in played["cards"]] == [None] * 3
    assert f"{played['cards'][0]['word']}, worth 2;" in describe_round({"players": game.names}, played)[1]


@pytest.mark.parametrize("wildcard", [False, True])
def test_a_word_in_another_pile_shows_its_own_category_once_its_line_is_named(wildcard):
    game = no_limite(deck=deck_with(*[OBJECT] * 30), seed=seed_rolling(wildcard))
    assert shown(game) == [None, "object", None]
    game.start_timer(1, 2, 0)
    assert shown(game) == ["object"] * 3


def test_only_a_pile_that_took_plain_words_loses_its_category():
    game = no_limite(deck=deck_with(*[OBJECT] * 12, *[MIX] * 12, *[0] * 10))
    game.start_timer(2, 1, 0)
    assert shown(game) == ["mix", "object", None]


@pytest.mark.parametrize(
    ("categories", "create"), [([0] * 30, RULESET_1), ([ACTION, OBJECT, MIX] * 10, {})], ids=["ruleset 1", "sorted"]
)
def test_nothing_is_added_to_the_events_of_ruleset_1_or_of_a_sorted_deck(categories, create):
    game = no_limite(deck=deck_with(*categories), create=create)
    game.start_timer()
    assert shown(game) == ["action", "object", "mix"]
    assert "word_categor" not in str(game.commits)

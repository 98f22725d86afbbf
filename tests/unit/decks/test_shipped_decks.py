from collections import Counter
from itertools import combinations

import pytest
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from inktable.decks.catalog import shipped_deck, shipped_names
from inktable.decks.judge import Verdict
from inktable.v1.deck_pb2 import CATEGORY_ACTION, CATEGORY_MIX, CATEGORY_OBJECT, Precision, Word

every_deck = pytest.mark.parametrize("name", shipped_names())


def words_of(deck):
    return [*deck.message.words, *(Word(text=text) for each in deck.message.lists for text in each.words)]


def answers_of(word):
    return [word.text, *word.synonyms, *word.short_names]


def test_both_games_have_an_english_deck():
    assert {"no-limite-en", "pictomania-en"} <= set(shipped_names())


@pytest.mark.parametrize("name", ["", "chess-en", "README", "no-limite-en.deck", "../decks/no-limite-en", "*", "\0"])
def test_a_name_is_never_taken_for_a_path(name):
    assert shipped_deck(name) is None


@every_deck
def test_a_deck_is_named_for_its_game_and_language_and_read_once(name):
    deck = shipped_deck(name)
    assert deck.message.name == name == f"{deck.message.game}-{deck.message.language}"
    assert shipped_deck(name) is deck


@every_deck
def test_no_word_synonym_or_short_name_comes_twice(name):
    deck = shipped_deck(name)
    counts = Counter(deck.judge.key(text) for word in words_of(deck) for text in answers_of(word))
    assert [key for key, count in counts.items() if count > 1] == []


@every_deck
def test_the_judge_tells_all_words_apart(name):
    deck = shipped_deck(name)
    words = words_of(deck)
    owners = {deck.judge.key(text): index for index, word in enumerate(words) for text in answers_of(word)}
    keys = list(owners)
    # Asking about every pair is slow, so ask only about those that share four letters in ten.
    alike = {
        (owners[key], owners[other])
        for key in keys
        for other, _, _ in process.extract(
            key, keys, scorer=Levenshtein.normalized_distance, score_cutoff=0.61, limit=None
        )
        if owners[key] < owners[other]
    }
    assert alike
    assert [
        (words[a].text, words[b].text) for a, b in alike if deck.judge.confusable(words[a], words[b], Precision())
    ] == []


def test_the_pictomania_deck_has_fifteen_lists_of_seven_at_each_level():
    lists = shipped_deck("pictomania-en").message.lists
    counts = Counter((each.level, len(each.words)) for each in lists)
    assert set(counts) == {(1, 7), (2, 7), (3, 7), (4, 7)}
    assert min(counts.values()) >= 15


def test_the_no_limite_deck_is_even_across_piles_and_values():
    counts = Counter((word.category, word.points) for word in shipped_deck("no-limite-en").message.words)
    piles = (CATEGORY_ACTION, CATEGORY_OBJECT, CATEGORY_MIX)
    assert set(counts) == {(pile, points) for pile in piles for points in (1, 2, 3)}
    assert all(fewer >= 95 and more <= fewer * 1.2 for fewer, more in combinations(sorted(counts.values()), 2))


@pytest.mark.parametrize(
    ("text", "guess", "expected"),
    [
        ("house", "mouse", Verdict.CLOSE),
        ("mouse", "house", Verdict.CLOSE),
        ("Albert Einstein", "einstein", Verdict.RIGHT),
        ("sofa", "couch", Verdict.RIGHT),
        ("swim", "swimming", Verdict.RIGHT),
        ("walk the dog", "walk dog", Verdict.RIGHT),
    ],
)
def test_the_english_deck_knows_what_players_type(text, guess, expected):
    deck = shipped_deck("no-limite-en")
    word = next(word for word in deck.message.words if word.text == text)
    assert deck.judge.verdict(word, guess, Precision()) is expected

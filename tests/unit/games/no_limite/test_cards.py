"""The three piles, and what is dealt from them."""

import itertools
import time

import pytest

from inktable.domain.decks.judge import Judge
from inktable.formats.decks.catalog import shipped_deck
from inktable.games.no_limite.definition import NO_LIMITE
from inktable.games.no_limite.rules import V1, V2
from inktable.v1.no_limite_pb2 import LINE_COLOUR_BLUE, LINE_COLOUR_PINK
from tests.support.game import refused
from tests.support.no_limite import (
    ACTION,
    MIX,
    OBJECT,
    RULESET_1,
    deck_of,
    made_up_deck,
    made_up_word,
    no_limite,
    seed_rolling,
)

ALL_VALUES = ((1, 2, 3),) * 3


def words(count, start=0, **fields):
    return [{"text": made_up_word(number), **fields} for number in range(start, start + count)]


def deals(deck, rounds, seed=bytes(32), create=None):
    """For each round: the cards' values, and every line that someone saw, as the deck's words."""
    table = no_limite(deck=deck, seed=seed, rounds_per_team=100, create=create)
    by_text = {word.text: word for word in deck.message.words}
    for _ in range(rounds):
        values = [card.points for card in table.public.cards]
        table.roll()
        private = table.private(table.lead)
        lines = [line.words for line in private.lines] or [private.words]
        yield values, [[by_text[text] for text in line] for line in lines]
        table.start_timer().end_round()


def wildcard_lines(colour, deck):
    table = no_limite(deck=deck, seed=seed_rolling(True))
    table.roll(colour=colour)
    return [list(line.words) for line in table.private("rita").lines]


def test_a_round_takes_one_card_from_each_pile_and_shows_its_value():
    cards = no_limite().view("spectator").public.no_limite.cards
    assert [(card.category, card.points, card.word) for card in cards] == [
        (ACTION, 1, ""),
        (OBJECT, 2, ""),
        (MIX, 3, ""),
    ]


def test_a_card_is_ten_words_of_its_pile_five_in_pink_and_five_in_blue():
    deck = made_up_deck(each=10)
    pink, blue = wildcard_lines(LINE_COLOUR_PINK, deck), wildcard_lines(LINE_COLOUR_BLUE, deck)
    assert (len(pink), len(blue)) == (5, 5)
    for card, category in enumerate([ACTION, OBJECT, MIX]):
        pile = {word.text for word in deck.message.words if word.category == category}
        assert {line[card] for line in pink + blue} == pile


@pytest.mark.parametrize("each", [4, 15])
def test_a_cards_value_is_the_value_of_its_words(each):
    values_seen = set()
    for values, lines in deals(made_up_deck(ALL_VALUES, each), 60):
        values_seen.update(values)
        for line in lines:
            assert [(word.category, word.points) for word in line] == list(
                zip([ACTION, OBJECT, MIX], values, strict=True)
            )
    assert values_seen == {1, 2, 3}


@pytest.mark.parametrize("card", range(3))
def test_in_ruleset_1_a_pile_that_runs_out_comes_back_whole(card):
    seen, times_run_out, wildcards = set(), 0, 0
    for _, lines in deals(made_up_deck(ALL_VALUES, 11), 70, create=RULESET_1):
        if len(seen) == 33:
            seen, times_run_out = set(), times_run_out + 1
        dealt = {line[card].text for line in lines}
        assert seen.isdisjoint(dealt)
        seen |= dealt
        wildcards += len(lines) == 5
    assert times_run_out >= 2
    assert wildcards >= 5


def test_a_word_that_the_deck_has_twice_counts_once():
    deck = deck_of([*words(29), {"text": f"The {made_up_word(0).upper()}"}])
    with refused("DECK_UNSUITABLE") as caught:
        no_limite(deck=deck)
    assert caught.value.metadata == {"needed": "30", "found": "29"}


def test_a_list_of_one_word_is_told_how_many_are_needed():
    with refused("DECK_UNSUITABLE") as caught:
        V1.check_deck(deck_of(words(1)))
    assert "30" in caught.value.message


def test_a_deck_without_three_words_that_the_judge_tells_apart_is_refused():
    with refused("DECK_UNSUITABLE") as caught:
        V1.check_deck(deck_of(words(15, synonyms=["thing"]) + words(15, 15, synonyms=["stuff"])))
    assert caught.value.metadata["needed"] == "30"


@pytest.mark.parametrize("fields", [{}, {"category": OBJECT}], ids=["no category", "one category"])
def test_words_are_spread_over_the_piles_and_worth_two_without_a_value(fields):
    piles = [set(), set(), set()]
    for values, lines in deals(deck_of(words(30, **fields)), 12):
        assert values == [2, 2, 2]
        for line, card in itertools.product(lines, range(3)):
            piles[card].add(line[card].text)
    assert [len(pile) for pile in piles] == [10, 10, 10]
    assert len(set().union(*piles)) == 30


def test_a_short_pile_repeats_words_on_a_card():
    deck = deck_of(words(2, category=ACTION) + words(14, 2, category=OBJECT) + words(14, 16, category=MIX))
    lines = wildcard_lines(LINE_COLOUR_PINK, deck)
    assert [len({line[card] for line in lines}) for card in range(3)] == [2, 5, 5]


NASTY = {
    "one value": words(30, points=3),
    "piles of 28, 1 and 1": words(28, category=MIX) + words(1, 28, category=ACTION) + words(1, 29, category=OBJECT),
    "three groups of synonyms": [words(1, n, synonyms=[made_up_word(f"group {n // 10}")])[0] for n in range(30)],
    "two words unlike the rest": words(28, synonyms=["thing"]) + words(2, 28),
    "two piles of the same thing": [
        *words(10, category=ACTION, synonyms=["thing"]),
        *words(10, 10, category=OBJECT, synonyms=["thing"]),
        *words(10, 20, category=MIX),
    ],
    "singulars and plurals": [{"text": made_up_word(n // 2) + "s" * (n % 2)} for n in range(30)],
}


@pytest.mark.parametrize("name", NASTY)
def test_a_rounds_three_words_are_always_distinct_to_the_judge(name):
    deck, precision = deck_of(NASTY[name]), no_limite().public.settings.precision
    for _, lines in deals(deck, 25):
        for line in lines:
            assert not any(
                deck.judged_by(Judge).judge.confusable(a, b, precision) for a, b in itertools.combinations(line, 2)
            )


def test_a_word_that_can_never_be_dealt_does_not_keep_its_pile_from_running_out():
    stuck = words(1, 30, category=MIX, synonyms=["thing"])
    deck = deck_of(
        words(10, category=ACTION, synonyms=["thing"])
        + words(10, 10, category=OBJECT)
        + words(9, 20, category=MIX)
        + stuck
    )
    table, seen_counts = no_limite(deck=deck, seed=bytes(32), create=RULESET_1), []
    for _ in range(30):
        table.play_round()
        seen_counts.append(
            sum(deck.message.words[word].category == MIX for word in table.state.hidden.no_limite.seen_words)
        )
    assert {earlier for earlier, later in itertools.pairwise(seen_counts) if later < earlier} == {9}
    dealt = [{line[2].text for line in lines} for _, lines in deals(deck, 30)]
    assert all(earlier.isdisjoint(later) for earlier, later in itertools.pairwise(dealt) if len(earlier | later) < 3)


def test_the_default_deck_deals_fifty_rounds_without_a_repeat():
    dealt = [
        word.text for _, lines in deals(shipped_deck(NO_LIMITE.default_deck), 50) for line in lines for word in line
    ]
    assert len(dealt) == len(set(dealt)) >= 150


def test_a_deck_of_fifty_thousand_words_is_sorted_into_piles_only_once():
    deck = deck_of({"text": f"word {number} of {number % 7}"} for number in range(50_000))
    started = time.process_time()
    V2.check_deck(deck)
    sorted_at = time.process_time()
    assert len(list(deals(deck, 5))) == 5
    assert time.process_time() - sorted_at < sorted_at - started

"""Sorts a deck into the three piles. A word is represented by its index in the deck."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from weakref import WeakKeyDictionary

from inktable.domain.decks.deck import JudgedDeck
from inktable.protocol.refusal import Refusal
from inktable.v1.deck_pb2 import CATEGORY_ACTION, CATEGORY_MIX, CATEGORY_OBJECT, Category, Precision
from inktable.v1.no_limite_pb2 import NoLimiteCard

CATEGORIES = (CATEGORY_ACTION, CATEGORY_OBJECT, CATEGORY_MIX)
VALUES = (1, 2, 3)
WORDS_NEEDED = 30

_DEFAULT_VALUE = 2
_WORDS_ON_A_CARD = 10

Line = tuple[int, int, int]
Distinct = Callable[[int, int], bool]


@dataclass(frozen=True)
class Pile:
    words: frozenset[int]
    by_value: dict[int, list[int]]
    # The words' own categories, which include CATEGORY_UNSPECIFIED if one has none.
    categories: frozenset[int]


@dataclass(frozen=True)
class Piles:
    # One pile for each of `CATEGORIES`, in that order.
    piles: tuple[Pile, ...]
    # The fallback for a deal that finds no distinct words: three words that the judge tells apart at any precision.
    spare_line: Line


_PILES: WeakKeyDictionary[JudgedDeck, Piles] = WeakKeyDictionary()


def piles_of(deck: JudgedDeck) -> Piles:
    """Returns the deck's piles, which are cached. Refuses a deck that cannot be dealt."""
    if deck not in _PILES:
        words = _sort_into_piles(deck)
        _PILES[deck] = Piles(tuple(_pile(deck, each) for each in words), _spare_line(deck, words))
    return _PILES[deck]


def small_piles(deck: JudgedDeck) -> Iterator[str]:
    """Yields a warning for each pile that has too few words to fill a card."""
    for category, pile in zip(CATEGORIES, piles_of(deck).piles, strict=True):
        if len(pile.words) < _WORDS_ON_A_CARD:
            name = category_name(category)
            yield f"the {name} pile is too small: a card has {_WORDS_ON_A_CARD} words, and it has {len(pile.words)}"


def category_name(category: Category.ValueType) -> str:
    return Category.Name(category).removeprefix("CATEGORY_").lower()


def shown_category(card: NoLimiteCard) -> str | None:
    """Returns the name of the category that a card is shown with, if it has one."""
    category = card.word_category if card.HasField("word_category") else card.category
    return category_name(category) if category else None


def distinct_to_judge(deck: JudgedDeck, precision: Precision) -> Distinct:
    """Returns a cached predicate for whether the judge can tell two of the deck's words apart."""
    words = deck.message.words
    return cache(lambda a, b: a != b and not deck.judge.confusable(words[a], words[b], precision))


def first_line(options: Sequence[Sequence[int]], distinct: Distinct) -> Line | None:
    """Returns the first three distinct words, one from each of three lists, or None if there are none."""
    for first in options[0]:
        for second in (word for word in options[1] if distinct(first, word)):
            for third in options[2]:
                if distinct(first, third) and distinct(second, third):
                    return first, second, third
    return None


def _sort_into_piles(deck: JudgedDeck) -> list[list[int]]:
    piles: dict[int, list[int]] = {category: [] for category in CATEGORIES}
    loose: list[int] = []
    for word in _different_words(deck):
        piles.get(deck.message.words[word].category, loose).append(word)
    _spread(loose, list(piles.values()))
    if empty := [pile for pile in piles.values() if not pile]:
        largest = max(piles.values(), key=len)
        shared = largest.copy()
        largest.clear()
        _spread(shared, [largest, *empty])
    return list(piles.values())


def _different_words(deck: JudgedDeck) -> list[int]:
    """Returns the deck's words without duplicates, keeping the first of each. Refuses a deck with too few."""
    first: dict[str, int] = {}
    for index, word in enumerate(deck.message.words):
        if key := deck.judge.key(word.text):
            first.setdefault(key, index)
    if len(first) < WORDS_NEEDED:
        message = f"No Limite needs a deck of {WORDS_NEEDED} different words, and this one has {len(first)}."
        raise Refusal("DECK_UNSUITABLE", message, needed=WORDS_NEEDED, found=len(first))
    return list(first.values())


def _spread(words: Iterable[int], piles: list[list[int]]) -> None:
    for word in words:
        min(piles, key=len).append(word)


def _pile(deck: JudgedDeck, words: list[int]) -> Pile:
    by_value: dict[int, list[int]] = {value: [] for value in VALUES}
    for word in words:
        by_value.get(deck.message.words[word].points, by_value[_DEFAULT_VALUE]).append(word)
    return Pile(frozenset(words), by_value, frozenset(deck.message.words[word].category for word in words))


def _spare_line(deck: JudgedDeck, piles: list[list[int]]) -> Line:
    """Finds three distinct words, one from each pile if it can. It tries at most 30 evenly spaced words of each."""
    distinct = distinct_to_judge(deck, Precision())
    samples = [pile[:: 1 + (len(pile) - 1) // WORDS_NEEDED] for pile in piles]
    line = first_line(samples, distinct) or first_line([list(chain(*samples))] * len(piles), distinct)
    if line is None:
        message = f"No Limite needs a deck of {WORDS_NEEDED} different words, and in this one they pass for each other."
        raise Refusal("DECK_UNSUITABLE", message, needed=WORDS_NEEDED)
    return line

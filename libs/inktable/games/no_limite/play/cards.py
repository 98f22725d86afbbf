"""Deals cards. Their values are drawn when a round starts, and their words only at the roll, when first needed."""

from collections.abc import Iterable, Set
from itertools import chain, cycle, islice
from typing import NamedTuple

from inktable.domain.engine.chance import Chance
from inktable.games.no_limite.piles import Distinct, Line, Pile, Piles, first_line

LINES_PER_COLOUR = 5
WORDS_PER_CARD = 10


class Card(NamedTuple):
    # Five pink lines, then five blue.
    words: list[int]
    # Replacements for a word that the judge would confuse with another in its line. Unseen words are tried first.
    unseen_stand_ins: list[int]
    any_stand_ins: list[int]


def draw_value(pile: Pile, seen: Set[int], chance: Chance) -> int:
    """Draws a card's point value, weighted by how many unseen words have each value.

    If any values have enough unseen words to fill a card without repeats, only those are drawn.
    """
    counts = {value: len(words) for value, words in _unseen(pile, seen).items()}
    counts = {value: count for value, count in counts.items() if count >= WORDS_PER_CARD} or counts
    place = chance.below(sum(counts.values()))
    return next(value for value in counts if (place := place - counts[value]) < 0)


def deal_card(pile: Pile, value: int, seen: Set[int], chance: Chance) -> Card:
    """Deals a card of ten unseen words with this value, repeating words if there are fewer."""
    unseen = _unseen(pile, seen)
    return Card(
        words=list(islice(cycle(_some(unseen[value], chance)), WORDS_PER_CARD)),
        unseen_stand_ins=_some(chain(*unseen.values()), chance),
        any_stand_ins=_some(pile.by_value[value], chance) + _some(chain(*pile.by_value.values()), chance),
    )


def read_line(cards: list[Card], place: int, distinct: Distinct) -> Line | None:
    """Returns the words at this place, 0 to 9, on the three cards, or else the best distinct stand-ins."""
    own = [card.words[place:] + card.words[:place] for card in cards]
    unseen = [words + card.unseen_stand_ins for words, card in zip(own, cards, strict=True)]
    every = [words + card.any_stand_ins for words, card in zip(unseen, cards, strict=True)]
    return first_line(own, distinct) or first_line(unseen, distinct) or first_line(every, distinct)


def returned_words(piles: Piles, seen: Set[int], lines: Iterable[Line]) -> list[int]:
    """Returns the seen words that go back to their piles: all those of any pile that had to deal a seen word."""
    repeated = seen & set(chain(*lines))
    return sorted(word for pile in piles.piles if repeated & pile.words for word in seen if word in pile.words)


def _unseen(pile: Pile, seen: Set[int]) -> dict[int, list[int]]:
    """Returns the pile's unseen words by value, or all of its words if it has run out."""
    unseen = {value: [word for word in words if word not in seen] for value, words in pile.by_value.items()}
    return unseen if any(unseen.values()) else pile.by_value


def _some(words: Iterable[int], chance: Chance) -> list[int]:
    pool = list(words)
    return chance.sample(pool, min(len(pool), WORDS_PER_CARD))

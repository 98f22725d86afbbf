"""Deals cards. Their values are drawn when a round starts and their words at the roll, before which none is read."""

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
    # What may stand in for a word that the judge would confuse with another of its line.
    unseen_stand_ins: list[int]
    any_stand_ins: list[int]


def draw_value(pile: Pile, seen: Set[int], chance: Chance) -> int:
    """A value is as likely as its unseen words are many. Those that can fill a card with different words go first."""
    counts = {value: len(words) for value, words in _unseen(pile, seen).items()}
    counts = {value: count for value, count in counts.items() if count >= WORDS_PER_CARD} or counts
    place = chance.below(sum(counts.values()))
    return next(value for value in counts if (place := place - counts[value]) < 0)


def deal_card(pile: Pile, value: int, seen: Set[int], chance: Chance) -> Card:
    """Ten unseen words of this value, repeated if there are fewer."""
    unseen = _unseen(pile, seen)
    return Card(
        words=list(islice(cycle(_some(unseen[value], chance)), WORDS_PER_CARD)),
        unseen_stand_ins=_some(chain(*unseen.values()), chance),
        any_stand_ins=_some(pile.by_value[value], chance) + _some(chain(*pile.by_value.values()), chance),
    )


def read_line(cards: list[Card], place: int, distinct: Distinct) -> Line | None:
    """The words at this place, 0 to 9, on the three cards, or the best stand-ins that are distinct."""
    own = [card.words[place:] + card.words[:place] for card in cards]
    unseen = [words + card.unseen_stand_ins for words, card in zip(own, cards, strict=True)]
    every = [words + card.any_stand_ins for words, card in zip(unseen, cards, strict=True)]
    return first_line(own, distinct) or first_line(unseen, distinct) or first_line(every, distinct)


def returned_words(piles: Piles, seen: Set[int], lines: Iterable[Line]) -> list[int]:
    """A pile that had to give a seen word has run out, and takes all its words back."""
    repeated = seen & set(chain(*lines))
    return sorted(word for pile in piles.piles if repeated & pile.words for word in seen if word in pile.words)


def _unseen(pile: Pile, seen: Set[int]) -> dict[int, list[int]]:
    """By value. Of a pile that has run out, every word."""
    unseen = {value: [word for word in words if word not in seen] for value, words in pile.by_value.items()}
    return unseen if any(unseen.values()) else pile.by_value


def _some(words: Iterable[int], chance: Chance) -> list[int]:
    pool = list(words)
    return chance.sample(pool, min(len(pool), WORDS_PER_CARD))

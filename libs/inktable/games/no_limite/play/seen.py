"""Which words a deal must pass over, because the room has seen them."""

from itertools import islice

from inktable.domain.decks.seen import entries_in, longest_unseen_first
from inktable.domain.engine.draft import Draft
from inktable.games.no_limite.piles import Pile, piles_of
from inktable.games.no_limite.play.cards import Card

# A deal picks among this many of a spent pile's longest unseen words. With just one, players could tell what is next.
_RETURNED_WORDS = 30


def seen_words(draft: Draft) -> set[int]:
    """Returns the words that the room has seen, except the longest unseen of each pile that has run out.

    Ruleset 1 knows only its own game's words, and `cards.returned_words` puts a whole pile back.
    """
    hidden = draft.state.hidden
    if draft.table.ruleset_version == 1:
        return set(hidden.no_limite.seen_words)
    seen = set(entries_in(hidden.seen_before.bitmap))
    seen.update(hidden.no_limite.seen_words)
    for pile in piles_of(draft.deck).piles:
        if pile.words <= seen:
            seen.difference_update(_first_to_return(draft, pile))
    return seen


def with_oldest_stand_ins(draft: Draft, cards: list[Card]) -> list[Card]:
    """Makes the longest unseen words the first of the seen ones to stand in, when the unseen ones all clash."""
    chance = draft.chance("stand-ins")
    oldest = (_first_to_return(draft, pile) for pile in piles_of(draft.deck).piles)
    return [
        card._replace(any_stand_ins=chance.sample(words, len(words)) + card.any_stand_ins)
        for card, words in zip(cards, oldest, strict=True)
    ]


def _first_to_return(draft: Draft, pile: Pile) -> list[int]:
    hidden = draft.state.hidden
    by_age = longest_unseen_first(hidden.seen_before, hidden.no_limite.seen_words)
    return list(islice(filter(pile.words.__contains__, by_age), min(_RETURNED_WORDS, (len(pile.words) + 1) // 2)))

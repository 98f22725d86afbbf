"""Chooses each round's six lists."""

from collections.abc import Collection

from inktable.decks.deck import Deck
from inktable.engine.chance import Chance
from inktable.games.pictomania.setup import SYMBOLS


def choose_lists(deck: Deck, level: int, used: Collection[int], chance: Chance) -> list[int]:
    """Unused lists with no word in common, of this level or else of the nearest. Returns indexes into the deck.

    Only if the deck has no six such lists left are the last places filled with lists that share a word.
    """
    lists = deck.message.lists
    by_distance: dict[int, list[int]] = {}
    for index, candidate in enumerate(lists):
        if index not in used:
            by_distance.setdefault(abs(candidate.level - level), []).append(index)
    chosen: list[int] = []
    clashing: list[int] = []
    shown: set[str] = set()
    for _, pool in sorted(by_distance.items()):
        while pool and len(chosen) < SYMBOLS:
            index = pool.pop(chance.below(len(pool)))
            words = {deck.judge.key(word) for word in lists[index].words}
            if words.isdisjoint(shown):
                chosen.append(index)
                shown |= words
            else:
                clashing.append(index)
    return (chosen + clashing)[:SYMBOLS]

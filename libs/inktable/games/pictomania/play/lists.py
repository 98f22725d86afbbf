"""Chooses each round's six lists."""

import itertools
from collections.abc import Callable, Collection, Iterator
from functools import cache

from inktable.domain.decks.deck import JudgedDeck
from inktable.domain.engine.chance import Chance
from inktable.games.pictomania.setup import SYMBOLS

# Finding lists with no word in common is set packing, so a search gives up after this many comparisons.
_SEARCH_STEPS = 20_000

_Words = Callable[[int], frozenset[str]]


def choose_lists(deck: JudgedDeck, level: int, used: Collection[int], chance: Chance) -> list[int]:
    """Returns the deck indexes of six unused lists with no word in common, from this level or else the nearest.

    Only if no six such lists are found are the last places filled with lists that share a word.
    """
    lists = deck.message.lists

    @cache
    def words(index: int) -> frozenset[str]:
        return frozenset(deck.judge.key(word) for word in lists[index].words)

    by_distance: dict[int, list[int]] = {}
    for index, candidate in enumerate(lists):
        if index not in used:
            by_distance.setdefault(abs(candidate.level - level), []).append(index)
    candidates: list[int] = []
    chosen: list[int] = []
    for _, pool in sorted(by_distance.items()):
        candidates += chance.sample(pool, len(pool))
        chosen = _most_that_go_together(candidates, words)
        if len(chosen) == SYMBOLS:
            break
    return chosen + [index for index in candidates if index not in chosen][: SYMBOLS - len(chosen)]


def _most_that_go_together(candidates: list[int], words: _Words) -> list[int]:
    best: list[int] = []
    for chosen in itertools.islice(_attempts(candidates, words, 0, []), _SEARCH_STEPS):
        if len(chosen) > len(best):
            best = chosen
        if len(best) == SYMBOLS:
            break
    return best


def _attempts(candidates: list[int], words: _Words, start: int, chosen: list[int]) -> Iterator[list[int]]:
    """Searches depth first for lists with no word in common, trying earlier candidates first.

    It yields the lists chosen so far at every step, even a failed one, so that the caller can limit the steps.
    """
    yield chosen
    shown = frozenset().union(*map(words, chosen))
    for position in range(start, len(candidates)):
        if shown.isdisjoint(words(candidates[position])):
            yield from _attempts(candidates, words, position + 1, [*chosen, candidates[position]])
        else:
            yield chosen

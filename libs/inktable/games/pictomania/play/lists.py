"""Chooses each round's six lists."""

import itertools
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache

from inktable.domain.decks.deck import JudgedDeck
from inktable.domain.decks.seen import longest_unseen_first
from inktable.domain.engine.chance import Chance
from inktable.domain.engine.draft import Draft
from inktable.games.pictomania.setup import ROUNDS, SYMBOLS
from inktable.v1.deck_pb2 import Translation, WordList
from inktable.v1.pictomania_pb2 import PictomaniaPublic

# Finding lists with no word in common is set packing, so a search gives up after this many comparisons.
_SEARCH_STEPS = 20_000
_GAMES_WORTH = ROUNDS * SYMBOLS

_Words = Callable[[int], frozenset[tuple[int, str]]]


def deal_lists(draft: Draft, level: int) -> list[int]:
    """Returns the deck indexes of six lists that the game has not used. Those that its room has seen come last."""
    hidden, deck = draft.state.hidden, draft.deck
    used = set(hidden.pictomania.used_lists)
    seen = [index for index in longest_unseen_first(hidden.seen_before) if index not in used]
    unseen = _unseen_by_level(deck, level, used.union(seen), draft.chance("lists"))
    return _choose(itertools.chain(unseen, _seen_by_age(deck, level, seen)), _words_of(draft))


def shown_list(draft: Draft, index: int) -> PictomaniaPublic.List:
    listed = draft.deck.message.lists[index]
    if translations := _translations(draft, listed):
        return PictomaniaPublic.List(
            words=listed.words, language=draft.deck.message.language, translations=translations
        )
    return PictomaniaPublic.List(words=listed.words)


def _translations(draft: Draft, listed: WordList) -> Sequence[Translation]:
    return listed.translations if draft.table.ruleset_version > 1 else ()


def _words_of(draft: Draft) -> _Words:
    """Returns a cached function that gives a list's words, each with the number of its language."""

    @cache
    def words(index: int) -> frozenset[tuple[int, str]]:
        listed = draft.deck.message.lists[index]
        versions = [listed.words, *(other.words for other in _translations(draft, listed))]
        return frozenset((number, draft.deck.judge.key(word)) for number, each in enumerate(versions) for word in each)

    return words


def _unseen_by_level(deck: JudgedDeck, level: int, seen: Collection[int], chance: Chance) -> Iterator[list[int]]:
    """Yields the unseen lists of this level, shuffled, and then those of the nearest levels."""
    by_distance: dict[int, list[int]] = {}
    for index, candidate in enumerate(deck.message.lists):
        if index not in seen:
            by_distance.setdefault(abs(candidate.level - level), []).append(index)
    for _, pool in sorted(by_distance.items()):
        yield chance.sample(pool, len(pool))


def _seen_by_age(deck: JudgedDeck, level: int, seen: list[int]) -> Iterator[list[int]]:
    """Yields a game's worth of the longest unseen lists, nearest level first, and then the others.

    Going by age alone would give a round whatever level the room played that long ago.
    """
    yield sorted(seen[:_GAMES_WORTH], key=lambda index: abs(deck.message.lists[index].level - level))
    yield seen[_GAMES_WORTH:]


def _choose(pools: Iterable[list[int]], words: _Words) -> list[int]:
    """Returns six lists with no word in common, from as few of the pools as it can.

    Only if no six such lists are found are the last places filled with lists that share a word.
    """
    candidates: list[int] = []
    chosen: list[int] = []
    for pool in filter(None, pools):
        candidates += pool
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

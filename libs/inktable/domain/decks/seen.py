"""What a room has seen of a deck, so that its next game deals something else.

An entry is one of a deck's words or lists, by its index. A room remembers entries by fingerprints of their text, so it
also knows them in another deck, such as a word list that was edited and imported again.
"""

import zlib
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from weakref import WeakKeyDictionary

from inktable.domain.decks.deck import Deck
from inktable.v1.deck_pb2 import SeenBefore

# A game is told the order of only this many entries of each pile, which keeps its state small whatever the deck.
ORDERED_PER_PILE = 256

_CACHED_BITMAPS = 16
_ENTRIES: WeakKeyDictionary[Deck, dict[int, list[int]]] = WeakKeyDictionary()


def fingerprints(deck: Deck, entry: int) -> list[int]:
    """Returns an entry's fingerprint in each of the deck's languages. A clash only makes an entry wait longer."""
    if not deck.message.lists:
        return [_fingerprint([deck.message.words[entry].text])]
    listed = deck.message.lists[entry]
    return [_fingerprint(listed.words), *(_fingerprint(other.words) for other in listed.translations)]


def recall(deck: Deck, dealt: Sequence[int], piles: Iterable[Container[int]]) -> SeenBefore:
    """Tells a new game which of its deck's entries have the fingerprints in `dealt`, which are oldest first."""
    entries = _entries_by_fingerprint(deck)
    seen = _by_last_use([entry for fingerprint in dealt for entry in entries.get(fingerprint, ())])
    bitmap = bytearray(max(seen, default=-1) // 8 + 1)
    for entry in seen:
        bitmap[entry // 8] |= 1 << entry % 8
    first = (islice(filter(pile.__contains__, seen), ORDERED_PER_PILE) for pile in piles)
    return SeenBefore(bitmap=bytes(bitmap), longest_unseen=chain.from_iterable(first))


@lru_cache(_CACHED_BITMAPS)
def entries_in(bitmap: bytes) -> frozenset[int]:
    """Decodes `SeenBefore.bitmap`. Every deal of a game asks again, so the result is cached."""
    return frozenset(8 * at + bit for at, byte in enumerate(bitmap) if byte for bit in range(8) if byte >> bit & 1)


def longest_unseen_first(before: SeenBefore, dealt_since: Sequence[int] = ()) -> Iterator[int]:
    """Yields every entry that was seen before the game or in it. Those of unknown age come in the deck's order."""
    recent = set(dealt_since)
    yield from (entry for entry in dict.fromkeys(before.longest_unseen) if entry not in recent)
    yield from sorted(entries_in(before.bitmap).difference(before.longest_unseen, recent))
    yield from dealt_since


def _by_last_use(entries: list[int]) -> list[int]:
    return list(dict.fromkeys(reversed(entries)))[::-1]


def _fingerprint(words: Iterable[str]) -> int:
    return zlib.crc32("\n".join(sorted(word.casefold() for word in words)).encode())


def _entries_by_fingerprint(deck: Deck) -> dict[int, list[int]]:
    if deck not in _ENTRIES:
        entries: dict[int, list[int]] = {}
        for entry in range(len(deck.message.lists or deck.message.words)):
            for fingerprint in fingerprints(deck, entry):
                entries.setdefault(fingerprint, []).append(entry)
        _ENTRIES[deck] = entries
    return _ENTRIES[deck]

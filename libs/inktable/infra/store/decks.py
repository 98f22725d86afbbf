"""The decks that games have pinned or hosts have imported, and their lexicons, in an object store by SHA-256."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from operator import itemgetter

from cachetools import LRUCache, TTLCache

from inktable.domain.decks.deck import Deck
from inktable.infra.nats.bus import Bus
from inktable.infra.nats.objects import Objects
from inktable.protocol.refusal import unavailable
from inktable.v1 import deck_pb2

_BUCKET = "inktable_decks"
_TIMEOUT_S = 5.0
# The cache's size, counted in encoded bytes. With its indexes, a deck takes some tens of times that in memory.
_KEPT_BYTES = 16 * 1024 * 1024
# A deck with its lexicon and judge is kept only while games use it, so memory follows the live games and not the past.
_KEPT_UNUSED_S = 300


class Decks:
    def __init__(self, bus: Bus) -> None:
        self._objects = Objects(bus, _BUCKET)
        self._stored: LRUCache[str, Deck] = LRUCache(_KEPT_BYTES, lambda deck: len(deck.encoded))
        # Each is held with its size, which is slow to work out.
        self._with_lexicon: TTLCache[tuple[str, str], tuple[Deck, int]] = TTLCache(
            _KEPT_BYTES, _KEPT_UNUSED_S, time.monotonic, itemgetter(1)
        )
        self._one_at_a_time = asyncio.Lock()

    async def ensure(self) -> None:
        await self._objects.ensure()

    async def put(self, deck: Deck) -> None:
        if deck.sha256 not in self._stored:
            async with self._taking_turn():
                await self._objects.add(deck.sha256, deck.encoded)
                self._stored[deck.sha256] = deck

    async def get(self, sha256: str) -> Deck | None:
        if sha256 not in self._stored:
            async with self._taking_turn():
                if sha256 not in self._stored and (encoded := await self._objects.get(sha256)) is not None:
                    self._stored[sha256] = Deck(deck_pb2.Deck.FromString(encoded))
        return self._stored.get(sha256)

    async def pinned(self, sha256: str, lexicon_sha256: str = "") -> Deck:
        """Returns the deck that a game pinned, with any lexicon. They exist, since they were stored before it began."""
        key = sha256, lexicon_sha256
        if lexicon_sha256 and (known := self._with_lexicon.get(key)):
            self._with_lexicon[key] = known  # This renews its time.
            return known[0]
        deck = await self.get(sha256)
        if deck is None:
            raise LookupError(f"the deck {sha256} is not in the object store")
        if not lexicon_sha256:
            return deck
        async with self._taking_turn():
            if (known := self._with_lexicon.get(key)) is None:
                if (encoded := await self._objects.get(f"lexicon.{lexicon_sha256}")) is None:
                    raise LookupError(f"the lexicon {lexicon_sha256} is not in the object store")
                judged = deck.with_lexicon(deck_pb2.Lexicon.FromString(encoded))
                self._with_lexicon[key] = known = judged, len(deck.encoded) + len(encoded)
        return known[0]

    async def put_lexicon(self, deck: Deck, recipe: str) -> None:
        """Stores the deck's lexicon, and only then notes that this recipe gives it."""
        encoded = deck.lexicon.SerializeToString(deterministic=True)
        async with self._taking_turn():
            await self._objects.add(f"lexicon.{deck.lexicon_sha256}", encoded)
            await self._objects.add(f"recipe.{recipe}.{deck.sha256}", deck.lexicon_sha256.encode())

    async def lexicon_by(self, recipe: str, sha256: str) -> str:
        """Returns the hash of the stored lexicon that the recipe gave for a deck, or nothing."""
        async with self._taking_turn():
            return (await self._objects.get(f"recipe.{recipe}.{sha256}") or b"").decode()

    @asynccontextmanager
    async def _taking_turn(self) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(_TIMEOUT_S), self._one_at_a_time:
                yield
        except TimeoutError:
            raise unavailable("The log") from None

"""The decks that games have pinned or hosts have imported, in an object store under their SHA-256."""

import asyncio
from contextlib import suppress

from cachetools import LRUCache
from nats.js.errors import NotFoundError
from nats.js.object_store import ObjectStore

from inktable.domain.decks.deck import Deck
from inktable.infra.nats.bus import Bus, reaching_nats
from inktable.infra.nats.stream import Stream
from inktable.v1 import deck_pb2

_BUCKET = "inktable_decks"
_TIMEOUT_S = 5.0
# The cache's size, counted in encoded bytes. With its indexes, a deck takes some tens of times that in memory.
_KEPT_BYTES = 16 * 1024 * 1024


class Decks:
    def __init__(self, bus: Bus) -> None:
        self._stream = Stream(bus, f"OBJ_{_BUCKET}")
        self._bus = bus
        self._stored: LRUCache[str, Deck] = LRUCache(_KEPT_BYTES, lambda deck: len(deck.encoded))
        self._one_at_a_time = asyncio.Lock()

    async def ensure(self) -> None:
        """Creates the stream if it is missing, with the layout of a NATS object store."""
        await self._stream.ensure([f"$O.{_BUCKET}.C.>", f"$O.{_BUCKET}.M.>"], rollups=True)

    async def put(self, deck: Deck) -> None:
        if deck.sha256 in self._stored:
            return
        with reaching_nats():
            async with asyncio.timeout(_TIMEOUT_S), self._one_at_a_time:
                bucket = await self._bucket()
                try:
                    await bucket.get_info(deck.sha256)
                except NotFoundError:
                    await bucket.put(deck.sha256, deck.encoded)
                self._stored[deck.sha256] = deck

    async def get(self, sha256: str) -> Deck | None:
        if sha256 not in self._stored:
            with reaching_nats(), suppress(NotFoundError):
                async with asyncio.timeout(_TIMEOUT_S), self._one_at_a_time:
                    if sha256 not in self._stored:
                        found = await (await self._bucket()).get(sha256)
                        self._stored[sha256] = Deck(deck_pb2.Deck.FromString(found.data or b""))
        return self._stored.get(sha256)

    async def pinned(self, sha256: str) -> Deck:
        """Returns the deck that a game pinned. It must exist, since it was stored before the game started."""
        deck = await self.get(sha256)
        if deck is None:
            raise LookupError(f"the deck {sha256} is not in the object store")
        return deck

    async def _bucket(self) -> ObjectStore:
        return await self._bus.client.jetstream().object_store(_BUCKET)

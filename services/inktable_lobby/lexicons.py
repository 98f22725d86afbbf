"""Adds to a deck the lexicon that its games pin. Each is built once for the cluster, and kept beside the decks."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import structlog
from cachetools import LRUCache, TTLCache

from inktable.domain.decks.deck import Deck
from inktable.formats.decks.catalog import is_shipped
from inktable.formats.decks.lexicon.process import lexicon_of
from inktable.formats.decks.lexicon.recipe import needs_lexicon, recipe
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.decks import Decks
from inktable.protocol.refusal import Refusal

log = structlog.get_logger()

# A router gives up on a command after 3 s. A caller who is refused sooner tries again, and the work goes on meanwhile.
_WAIT_S = 2.5
_MOST_WAITING = 16
_KEPT_BYTES = 8 * 1024 * 1024
# After a build fails, the deck's games start without a lexicon for this long. Then it is tried again.
_FAILED_FOR_S = 60
_REMEMBERED_FAILURES = 1024


class _Turns:
    """Lets one deck be built at a time, the smallest first, so that long lists cannot hold up a short one."""

    def __init__(self) -> None:
        self._sizes: list[int] = []
        self._building = asyncio.Lock()

    def __len__(self) -> int:
        return len(self._sizes)

    @asynccontextmanager
    async def taken_by(self, deck: Deck) -> AsyncIterator[None]:
        self._sizes.append(size := len(deck.encoded))
        try:
            while True:
                # The lock is fair, so a deck that gives way goes behind all that are waiting.
                async with self._building:
                    if size == min(self._sizes):
                        yield
                        return
                await asyncio.sleep(0)
        finally:
            self._sizes.remove(size)


class Lexicons:
    def __init__(self, stored: Decks, tasks: Tasks) -> None:
        self._stored, self._tasks = stored, tasks
        # Both are keyed by the deck's hash.
        self._ready: LRUCache[str, Deck] = LRUCache(
            _KEPT_BYTES, lambda deck: min(len(deck.encoded) + deck.lexicon.ByteSize(), _KEPT_BYTES)
        )
        self._working: dict[str, asyncio.Task[Deck]] = {}
        # One process at a time for each kind bounds the memory, and a shipped deck never waits behind imported ones.
        self._turns = {True: _Turns(), False: _Turns()}
        self._failed: TTLCache[str, bool] = TTLCache(_REMEMBERED_FAILURES, _FAILED_FOR_S)

    def prepare(self, deck: Deck) -> None:
        """Starts on a deck that a room has picked, so that it is ready by the time the game starts."""
        if needs_lexicon(deck.message) and deck.sha256 not in self._ready and not self._turns[is_shipped(deck)]:
            self._work_on(deck)

    async def added_to(self, deck: Deck) -> Deck:
        if not needs_lexicon(deck.message):
            return deck
        if ready := self._ready.get(deck.sha256):
            return ready
        if deck.sha256 in self._failed:
            return deck
        if work := self._work_on(deck):
            await asyncio.wait([work], timeout=_WAIT_S)
            if work.done() and not work.cancelled() and not work.exception():
                return work.result()
        raise Refusal("UNAVAILABLE", "The deck's words are still being looked up. Send the same request again.")

    def _work_on(self, deck: Deck) -> asyncio.Task[Deck] | None:
        if deck.sha256 not in self._working and (is_shipped(deck) or len(self._working) < _MOST_WAITING):
            self._working[deck.sha256] = work = self._tasks.spawn(self._load_or_build(deck))
            work.add_done_callback(lambda _: self._working.pop(deck.sha256))
        return self._working.get(deck.sha256)

    async def _load_or_build(self, deck: Deck) -> Deck:
        await self._stored.put(deck)
        made_by = await asyncio.to_thread(recipe)
        if sha256 := await self._stored.lexicon_by(made_by, deck.sha256):
            # A lexicon that the store has lost is built again. It has the same hash, so its games go on too.
            with suppress(LookupError):
                self._ready[deck.sha256] = ready = await self._stored.pinned(deck.sha256, sha256)
                return ready
        try:
            async with self._turns[is_shipped(deck)].taken_by(deck):
                ready = deck.with_lexicon(await lexicon_of(deck))
        except (RuntimeError, OSError) as error:
            # A judge that knows less is better than a game that cannot start.
            log.error("a lexicon could not be built", deck=deck.sha256, error=repr(error))
            self._failed[deck.sha256] = True
            return deck
        await self._stored.put_lexicon(ready, made_by)
        self._ready[deck.sha256] = ready
        return ready

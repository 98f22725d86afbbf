"""The feed as a source of webhooks' events. A webhook's position in it is an offset."""

import time
from collections.abc import Collection
from contextlib import suppress
from functools import partial

from inktable.infra.store.store import Store
from inktable.internal.v1.feed_pb2 import FeedEntry
from inktable.protocol import webhook_types
from inktable.protocol.refusal import Refusal
from inktable_scoring.feed import cursors
from inktable_scoring.feed.reader import FeedReader, Found
from inktable_scoring.feed.showing import Showing
from inktable_scoring.feed.writer import FeedWriter
from inktable_scoring.webhooks.events import feed_body
from inktable_scoring.webhooks.sources import Occurrence

# The feed counts as current for this long. It is also the longest that other sources wait for it.
_CURRENT_S = 0.25


class FeedSource:
    # Results and new reports have sources of their own, so no webhook gets them twice.
    types = webhook_types.FROM_FEED

    def __init__(self, store: Store, writer: FeedWriter, reader: FeedReader) -> None:
        self._store, self._writer, self._reader = store, writer, reader
        self._asked_at = 0.0

    async def first_position(self) -> int:
        return await self._reader.end()

    async def last_position(self) -> int:
        if time.monotonic() - self._asked_at > _CURRENT_S:
            with suppress(Refusal):
                await self._writer.catch_up(_CURRENT_S)
            self._asked_at = time.monotonic()
        return cursors.end_of(self._writer.last) if self._writer.last else 0

    async def count_after(self, position: int, types: Collection[str]) -> int:
        feed = self._store.feed
        first, last = await feed.first_from(cursors.position_at(position)), await feed.last()
        if first is None or last is None:
            return 0
        wanted = set(types) & set(self.types)
        totals = zip(webhook_types.ALL, first.batch.totals, last.batch.totals, strict=False)
        later = sum(now - then for kind, then, now in totals if kind in wanted)
        return later + sum(entry.event.type in wanted for _, entry in cursors.entries_from(first, position))

    async def read(self, after: int, most: int) -> list[Occurrence]:
        """A webhook that is further behind than the feed keeps events goes on from the oldest."""
        first, last = await self._store.feed.first_from(cursors.position_at(after)), self._writer.last
        if first is None or last is None:
            return []
        found: Found = []
        reached = await self._reader.find(found, max(after, cursors.start_of(first.position)), last, self.types, most)
        # An occurrence of no type moves the webhook past batches that hold nothing for it.
        return [self._occurrence(*each) for each in found or [(reached, FeedEntry())]]

    async def at(self, positions: list[int]) -> list[Occurrence | None]:
        return [await self._at(position) for position in positions]

    async def _at(self, offset: int) -> Occurrence | None:
        stored = await self._store.feed.first_from(cursors.position_at(offset - 1))
        entry = dict(cursors.entries_from(stored, 0)).get(offset) if stored else None
        return None if entry is None else self._occurrence(offset, entry)

    def _occurrence(self, offset: int, entry: FeedEntry) -> Occurrence:
        return Occurrence(offset, entry.event.type, entry.event.id, partial(self._body, offset, entry))

    async def _body(self, offset: int, entry: FeedEntry) -> str | None:
        event = await Showing(self._store).show(offset, entry)
        return None if event is None else feed_body(event)

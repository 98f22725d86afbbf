"""Reads the feed for `ListFeedEvents`. A reader is only a cursor: nothing is kept for it between two calls."""

import asyncio
import time
from collections.abc import Container
from contextlib import aclosing

from inktable.domain.engine.table import is_api_key
from inktable.infra.rpc.paging import page_size
from inktable.infra.runtime.ticks import Ticks
from inktable.infra.store.feed import StoredBatch
from inktable.infra.store.store import Store
from inktable.internal.v1.feed_pb2 import FeedEntry
from inktable.protocol import limits
from inktable.protocol.refusal import Refusal
from inktable.v1.feed_pb2 import ListFeedEventsRequest, ListFeedEventsResponse
from inktable.v1.player_pb2 import Actor
from inktable_scoring.feed import cursors
from inktable_scoring.feed.showing import Showing
from inktable_scoring.feed.writer import FeedWriter

# Readers who wait look for new events this often. They share the process's ticks, and so one pass of the writer.
_LOOK_EVERY_S = 0.1
# A page waits this long for the writer, and then gives what is stored.
_WRITER_WAIT_S = 1.0
# The feed's end is known only once the writer has reached it.
_END_WAIT_S = 5.0
# A page ends early once this many batches have been read for it, or this long has gone into showing its events.
_BATCHES_PER_PAGE = 256
_SHOWING_S = 1.0
_SHOWN_AT_ONCE = 20

Found = list[tuple[int, FeedEntry]]


class FeedReader:
    def __init__(self, store: Store, writer: FeedWriter) -> None:
        self._store, self._writer = store, writer

    async def list_feed_events(self, caller: Actor, request: ListFeedEventsRequest) -> ListFeedEventsResponse:
        """The gateway has filled `types` with those that the key asked for and may see."""
        if not is_api_key(caller):
            raise Refusal("MISSING_SCOPE", "This needs an API key with the scope `events`.", scope="events")
        if request.from_now and not request.cursor:
            return ListFeedEventsResponse(cursor=self._cursor(await self.end()), caught_up=True)
        offset = cursors.offset_in(self._store.epoch, request.cursor) if request.cursor else 0
        types, size = set(request.types), page_size(request.page_size)
        give_up_at, ticks = time.monotonic() + min(request.wait_ms, limits.FEED_WAIT_MS) / 1000, Ticks(_LOOK_EVERY_S)
        last = await self._store.feed.last()
        if offset > (cursors.end_of(last) if last else 0):
            raise cursors.not_a_cursor()
        found: Found = []
        if last is not None:
            offset = await self.find(found, offset, last, types, size)
            if offset < cursors.end_of(last):
                return await self._page(found, offset, caught_up=False)
        while True:
            try:
                is_current = await self._writer.catch_up(0 if len(found) == size else _WRITER_WAIT_S)
            except Refusal:
                if not found:
                    raise
                is_current = False
            if (last := self._writer.last) is None:
                raise _catching_up()
            offset = await self.find(found, offset, last, types, size)
            is_at_end = offset >= cursors.end_of(last)
            if found or not is_at_end or time.monotonic() >= give_up_at:
                return await self._page(found, offset, caught_up=is_current and is_at_end)
            await ticks.wait()

    async def end(self) -> int:
        """Returns the offset after all that has happened so far."""
        if not await self._writer.catch_up(_END_WAIT_S) or self._writer.last is None:
            raise _catching_up()
        return cursors.end_of(self._writer.last)

    async def find(self, found: Found, offset: int, last: StoredBatch, types: Container[str], most: int) -> int:
        """Adds entries to `found` until it has `most`, and returns the offset reached. An offset of 0 is the oldest."""
        if offset >= cursors.end_of(last) or len(found) == most:
            return offset
        read = 0
        async with aclosing(self._store.feed.read(max(cursors.position_at(offset), 1), last.position)) as batches:
            async for stored in batches:
                if offset and stored.position > cursors.position_at(offset):
                    raise cursors.too_old()
                for after, entry in cursors.entries_from(stored, offset):
                    if entry.event.type in types:
                        found.append((after, entry))
                        if len(found) == most:
                            return after
                offset = cursors.end_of(stored)
                if (read := read + 1) == _BATCHES_PER_PAGE:
                    break
        return offset

    async def _page(self, found: Found, offset: int, *, caught_up: bool) -> ListFeedEventsResponse:
        page = ListFeedEventsResponse(cursor=self._cursor(offset), caught_up=caught_up)
        showing, stop_at, size = Showing(self._store), time.monotonic() + _SHOWING_S, 0
        for start in range(0, len(found), _SHOWN_AT_ONCE):
            some = found[start : start + _SHOWN_AT_ONCE]
            # A tournament's event can fill a page, so it is shown only when its turn comes.
            small = [each for each in some if not each[1].event.type.startswith("tournament.")]
            events = await asyncio.gather(*(showing.show(*each) for each in small))
            shown = {after: event for (after, _), event in zip(small, events, strict=True)}
            for after, entry in some:
                if (event := shown[after] if after in shown else await showing.show(after, entry)) is not None:
                    page.events.append(event)
                    size += event.ByteSize()
                if after < found[-1][0] and (size >= limits.FEED_PAGE_BYTES or time.monotonic() > stop_at):
                    page.cursor, page.caught_up = self._cursor(after), False
                    return page
        return page

    def _cursor(self, offset: int) -> str:
        return cursors.cursor_of(self._store.epoch, offset)


def _catching_up() -> Refusal:
    return Refusal("UNAVAILABLE", "The feed is catching up with the logs. Send the same request again.")

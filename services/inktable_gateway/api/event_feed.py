"""`FeedService`. The scoring service reads the feed, and a stream is a series of its pages, held one at a time."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from inktable.infra.rpc.internal import Upstream
from inktable.protocol import limits, webhook_types
from inktable.protocol.methods import FOLLOW_FEED
from inktable.protocol.refusal import Refusal, invalid
from inktable.protocol.scopes import Scope
from inktable.v1.feed_pb2 import FollowFeedRequest, FollowFeedResponse, ListFeedEventsRequest, ListFeedEventsResponse
from inktable.v1.player_pb2 import Actor
from inktable_gateway.auth.access import Access, current_key

_RETRY_AFTER_MS = 1_000


class EventFeed:
    def __init__(self, scoring: Upstream, access: Access) -> None:
        self._scoring, self._access = scoring, access
        self._reads_by_key: Counter[str] = Counter()
        # Each stream's time limit, which is set only to end the stream.
        self._streams: set[asyncio.Timeout] = set()

    async def list_feed_events(self, caller: Actor, request: ListFeedEventsRequest) -> ListFeedEventsResponse:
        request.types[:] = _checked_types(request.types)
        with self._counted(caller):
            return await self._scoring.call(caller, request, ListFeedEventsResponse)

    async def follow(
        self,
        headers: Mapping[str, str],
        read: Callable[[], FollowFeedRequest],
        send: Callable[[FollowFeedResponse], Awaitable[None]],
    ) -> None:
        """Sends pages until it raises a `Refusal`. `read` gives the request, and is called once the caller is known."""
        caller, request = await self._access.identify(FOLLOW_FEED, headers), read()
        types = _checked_types(request.types)
        asked = ListFeedEventsRequest(cursor=request.cursor, from_now=request.from_now, types=types)
        try:
            with self._counted(caller):
                async with asyncio.timeout(None) as limit:
                    self._streams.add(limit)
                    try:
                        await self._send_pages(caller, headers, asked, send)
                    finally:
                        self._streams.discard(limit)
        except TimeoutError:
            raise Refusal("UNAVAILABLE", "This gateway is stopping. Follow again from your cursor.") from None

    def end_streams(self) -> None:
        while self._streams:
            self._streams.pop().reschedule(0)

    async def _send_pages(
        self,
        caller: Actor,
        headers: Mapping[str, str],
        asked: ListFeedEventsRequest,
        send: Callable[[FollowFeedResponse], Awaitable[None]],
    ) -> None:
        while True:
            page = await self._scoring.call(caller, asked, ListFeedEventsResponse)
            await self._access.identify(FOLLOW_FEED, headers)  # The key may have been revoked during the wait.
            # This wait has no limit, because gRPC cannot end a stream ahead of what it has queued. A stalled reader
            # keeps its place among its key's reads, which bounds the memory, and keepalives find a dead one.
            await send(FollowFeedResponse(events=page.events, cursor=page.cursor, caught_up=page.caught_up))
            asked.cursor, asked.wait_ms = page.cursor, limits.FEED_HEARTBEAT_MS if page.caught_up else 0

    @contextmanager
    def _counted(self, caller: Actor) -> Iterator[None]:
        most, key_id = limits.FEED_READS_PER_KEY, caller.player_id
        if self._reads_by_key[key_id] >= most:
            message = f"A key may have {most} streams and calls of the feed open at once."
            raise Refusal("RATE_LIMITED", message, limit="feed_reads", max=most, retry_after_ms=_RETRY_AFTER_MS)
        self._reads_by_key[key_id] += 1
        try:
            yield
        finally:
            self._reads_by_key -= Counter([key_id])


def _checked_types(asked: Sequence[str]) -> list[str]:
    """The types that were asked for, or by default all that the current key may see."""
    if not set(asked) <= set(webhook_types.ALL):
        raise invalid("types", f"be among {', '.join(webhook_types.ALL)}")
    hidden = () if Scope.moderation in current_key.get().scopes else webhook_types.REPORTS
    if named := next((each for each in hidden if each in asked), None):
        message = f"`{named}` needs an API key with the scope `{Scope.moderation}`."
        raise Refusal("MISSING_SCOPE", message, scope=Scope.moderation)
    return [each for each in webhook_types.ALL if each not in hidden and (each in asked or not asked)]

"""Follows the server's feed of events."""

from collections.abc import AsyncGenerator, Iterable
from contextlib import aclosing

from inktable.client.backoff import Backoff
from inktable.client.caller import Caller
from inktable.protocol.refusal import Refusal
from inktable.v1.feed_pb2 import FeedEvent, FollowFeedRequest


class Feed:
    """Use it in `async for`. It gives each event once and in order, and resumes by itself after any outage."""

    def __init__(
        self, client: Caller, cursor: str, types: Iterable[str], patience_s: float, *, from_now: bool, follow: bool
    ) -> None:
        # It is past the latest event that was given. Store it once that is handled, to go on from there in a later run.
        self.cursor = cursor
        self._client, self._types, self._patience_s = client, list(types), patience_s
        self._from_now, self._follow = from_now, follow

    async def __aiter__(self) -> AsyncGenerator[FeedEvent]:
        backoff = Backoff(self._client.patience_s)
        while True:
            request = FollowFeedRequest(cursor=self.cursor, from_now=self._from_now, types=self._types)
            try:
                async with aclosing(self._client.transport.follow_feed(request, self._client.token)) as pages:
                    async for page in pages:
                        backoff = Backoff(self._patience_s)
                        for event in page.events:
                            self.cursor = event.cursor
                            yield event
                        self.cursor = page.cursor
                        if page.caught_up and not self._follow:
                            return
            except Refusal as refusal:
                await backoff.wait_or_raise(refusal)

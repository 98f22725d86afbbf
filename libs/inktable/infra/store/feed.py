"""The feed's stream: batches of events that derive from the logs, the results and the reports.

It is empty, and costs nothing, until the feed is first read.
"""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from typing import NamedTuple

from inktable.infra.nats.stream import Stored, Stream
from inktable.infra.store.logs import Logs
from inktable.internal.v1.feed_pb2 import FeedBatch

_SUBJECT = "feed.batch"


class Origin(NamedTuple):
    """A stream from which events derive."""

    # The first token of its subjects.
    kind: str
    stream: Stream
    # The subjects that can hold an event.
    subjects: str = ">"

    @property
    def key(self) -> str:
        return key_of(self.stream)


class StoredBatch(NamedTuple):
    position: int
    batch: FeedBatch
    at_ms: int


def key_of(stream: Stream) -> str:
    """A stream's key in `FeedBatch.positions`."""
    return stream.name.removeprefix("INKTABLE_")


class FeedLog:
    def __init__(self, stream: Stream, origins: Sequence[Origin]) -> None:
        self._stream = stream
        self.origins = origins

    async def append(self, batch: FeedBatch, after: int) -> int:
        """Raises `Conflict` unless `after` is the position of the last batch."""
        return await self._stream.append(_SUBJECT, batch.SerializeToString(), after=after)

    async def last(self) -> StoredBatch | None:
        return None if (stored := await self._stream.last(_SUBJECT)) is None else _batch_in(stored)

    async def first_from(self, position: int) -> StoredBatch | None:
        """Returns the batch at a position, or the oldest if that one has expired."""
        stored = await self._stream.next(_SUBJECT, max(position - 1, 0))
        return None if stored is None else _batch_in(stored)

    async def read(self, first: int, last: int) -> AsyncGenerator[StoredBatch]:
        """Yields the batches from one position to another. Positions have no gaps, but the oldest expire."""
        async with aclosing(self._stream.read_up_to(_SUBJECT, first - 1, Stored("", last, b""))) as messages:
            async for stored in messages:
                yield _batch_in(stored)

    async def still_needs(self, logs: Logs, log_id: str) -> bool:
        """Whether the feed is in use, and has yet to read some of this log."""
        if (last := await self.last()) is None:
            return False
        stream, position = await logs.end_of(log_id)
        return last.batch.positions[key_of(stream)] < position

    async def expire(self, before_ms: int, slack_ms: int) -> None:
        """Deletes the batches from before a time, once the oldest is `slack_ms` older still.

        The last batch stays, because it says how far the origins have been read.
        """
        first, last = await self.first_from(0), await self._stream.last_position()
        if first is not None and first.position < last and first.at_ms < before_ms - slack_ms:
            await self._stream.purge_before(min(await self._stream.position_before(before_ms) + 1, last))


def _batch_in(stored: Stored) -> StoredBatch:
    return StoredBatch(stored.position, FeedBatch.FromString(stored.data), stored.at_ms)

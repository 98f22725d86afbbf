"""The streams from which webhooks' events are made.

To add one, give it a number in `EventSource`, a `Source`, and its types in `inktable.protocol.webhook_types`.
"""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Mapping
from contextlib import aclosing
from functools import partial
from itertools import takewhile
from typing import NamedTuple, Protocol, TypeAlias

from inktable.infra.store.store import Store
from inktable.internal.v1.webhooks_pb2 import EVENT_SOURCE_REPORTS, EVENT_SOURCE_UNSPECIFIED, EventSource, WebhookRecord
from inktable.protocol import webhook_types
from inktable_scoring.reports.index import Entry, ReportIndex
from inktable_scoring.webhooks import events

SourceId: TypeAlias = EventSource.ValueType

RESULTS = EVENT_SOURCE_UNSPECIFIED


class Occurrence(NamedTuple):
    """Something that happened. Its event is made only when it is sent, since that takes further reads."""

    position: int
    type: str
    # It derives from what happened, so it is the same on each try, from any replica, and after a restore.
    event_id: str
    # Gives the body to post, or None if there is nothing to tell.
    body: Callable[[], Awaitable[str | None]]


class Source(Protocol):
    @property
    def types(self) -> tuple[str, ...]: ...

    async def first_position(self) -> int:
        """Where a new webhook starts."""

    async def last_position(self) -> int: ...

    async def count_after(self, position: int, types: Collection[str]) -> int: ...

    async def read(self, after: int, most: int) -> list[Occurrence]: ...

    async def at(self, positions: list[int]) -> list[Occurrence | None]: ...


Sources = Mapping[SourceId, Source]


def all_sources(store: Store, reports: ReportIndex, public_url: str | None) -> Sources:
    return {RESULTS: _Results(store), EVENT_SOURCE_REPORTS: _Reports(store, reports, public_url)}


def types_of(record: WebhookRecord) -> tuple[str, ...]:
    return tuple(record.webhook.event_types) or webhook_types.DEFAULT


def sources_of(record: WebhookRecord, sources: Sources) -> Sources:
    return {number: source for number, source in sources.items() if set(source.types) & set(types_of(record))}


class _Results:
    types = webhook_types.DEFAULT

    def __init__(self, store: Store) -> None:
        self._store = store

    async def last_position(self) -> int:
        return await self._store.results.last_position()

    first_position = last_position

    async def count_after(self, position: int, types: Collection[str]) -> int:
        return max(0, await self.last_position() - position)

    async def read(self, after: int, most: int) -> list[Occurrence]:
        found = []
        async with aclosing(self._store.results.read_all(after)) as results:
            async for position, result in results:
                found.append(self._occurrence(position, result))
                if len(found) == most:
                    break
        return found

    async def at(self, positions: list[int]) -> list[Occurrence | None]:
        results = await asyncio.gather(*map(self._store.results.at, positions))
        return [
            None if result is None else self._occurrence(position, result)
            for position, result in zip(positions, results, strict=True)
        ]

    def _occurrence(self, position: int, result: events.Result) -> Occurrence:
        return Occurrence(position, *events.type_and_id(result), partial(events.result_body, self._store, result))


class _Reports:
    types = (webhook_types.REPORT_CREATED,)

    def __init__(self, store: Store, index: ReportIndex, public_url: str | None) -> None:
        self._store, self._index, self._public_url = store, index, public_url

    async def last_position(self) -> int:
        await self._index.catch_up()
        return self._index.last_filed_position

    first_position = last_position

    async def count_after(self, position: int, types: Collection[str]) -> int:
        return len(await self._filed_after(position))

    async def read(self, after: int, most: int) -> list[Occurrence]:
        return [self._occurrence(entry) for entry in (await self._filed_after(after))[:most]]

    async def at(self, positions: list[int]) -> list[Occurrence | None]:
        entries = {entry.filed_position: entry for entry in await self._filed_after(min(positions) - 1)}
        return [self._occurrence(entries[position]) if position in entries else None for position in positions]

    async def _filed_after(self, position: int) -> list[Entry]:
        await self._index.catch_up()
        newest = (entry for entry in reversed(self._index.all.values()) if entry.filed_position)
        return list(takewhile(lambda entry: entry.filed_position > position, newest))[::-1]

    def _occurrence(self, entry: Entry) -> Occurrence:
        body = partial(events.report_body, self._store, entry.id, self._public_url)
        return Occurrence(entry.filed_position, webhook_types.REPORT_CREATED, f"report_{entry.id}", body)

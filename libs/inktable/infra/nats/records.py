"""Key-value records in JetStream: one subject for each key, of which only the last message is kept."""

from collections.abc import AsyncGenerator
from contextlib import suppress

from inktable.infra.nats.stream import Conflict, Handle, Stored, Stream


class Records:
    def __init__(self, stream: Stream, kind: str) -> None:
        self._stream = stream
        self._prefix = f"record.{kind}."

    async def get(self, key: str) -> Stored | None:
        return await self._stream.last(self._prefix + key)

    async def first(self, pattern: str) -> Stored | None:
        """Returns the oldest record whose key matches. Given a pattern, `get` returns the latest."""
        return await self._stream.next(self._prefix + pattern, 0)

    async def put(self, key: str, value: bytes = b"", *, after: int | None = None) -> int:
        """Sets the record and returns its position.

        With `after`, raises `Conflict` unless the record is still at that position.
        """
        return await self._stream.append(self._prefix + key, value, after=after)

    async def claim(self, key: str, value: bytes) -> bytes | None:
        """Sets the record unless it already exists. Returns the value that it then has."""
        with suppress(Conflict):
            await self.put(key, value, after=0)
            return value
        stored = await self.get(key)
        return None if stored is None else stored.data

    async def delete(self, key: str) -> None:
        await self._stream.purge(self._prefix + key)

    async def discard(self, key: str) -> None:
        """Deletes a record that is no longer being written. With many records, this is cheaper than `delete`."""
        if (stored := await self.get(key)) is not None:
            await self._stream.delete(stored.position)

    async def delete_at(self, position: int) -> None:
        """Deletes a record, unless it has been set again since it was at that position."""
        await self._stream.delete(position)

    async def wipe(self, stored: Stored) -> None:
        await self._stream.wipe(stored.position)

    def read(self, after: int) -> AsyncGenerator[Stored]:
        """Yields the records that were set after a position. Keys that contain a dot are left out."""
        return self._stream.read(self._prefix + "*", after)

    async def page(self, after: int, size: int) -> list[tuple[int, str]]:
        """Returns the positions and keys of the next records after a position. Unlike `keys`, it reads no others."""
        found: list[tuple[int, str]] = []
        while len(found) < size and (stored := await self._stream.next(self._prefix + "*", after)) is not None:
            found.append((after := stored.position, stored.subject.removeprefix(self._prefix)))
        return found

    def read_up_to(self, after: int, last_position: int) -> AsyncGenerator[Stored]:
        """Like `read`, for a caller that knows where they end. To find that out, NATS walks through all the keys."""
        return self._stream.read_up_to(self._prefix + "*", after, Stored("", last_position, b""))

    async def follow(self, name: str, after: int, handle: Handle) -> None:
        await self._stream.follow(name, self._prefix + "*", after, handle)

    async def count(self) -> int:
        return await self._stream.count_subjects(self._prefix + "*")

    async def keys(self, pattern: str = "*") -> list[str]:
        return [subject.removeprefix(self._prefix) for subject in await self._stream.subjects(self._prefix + pattern)]

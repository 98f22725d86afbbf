"""Small values by key, in JetStream."""

from collections.abc import AsyncGenerator
from contextlib import suppress

from inktable.infra.nats.stream import Conflict, Stored, Stream


class Records:
    def __init__(self, stream: Stream, kind: str) -> None:
        self._stream = stream
        self._prefix = f"record.{kind}."

    async def get(self, key: str) -> Stored | None:
        return await self._stream.last(self._prefix + key)

    async def put(self, key: str, value: bytes = b"", *, after: int | None = None) -> int:
        """Gives its position. With `after`, raises `Conflict` unless the record is still at that position."""
        return await self._stream.append(self._prefix + key, value, after=after)

    async def claim(self, key: str, value: bytes) -> bytes | None:
        """Sets the record unless it is set. Returns the value that it then has."""
        with suppress(Conflict):
            await self.put(key, value, after=0)
            return value
        stored = await self.get(key)
        return None if stored is None else stored.data

    async def delete(self, key: str) -> None:
        await self._stream.purge(self._prefix + key)

    async def discard(self, key: str) -> None:
        """For a record that is no longer written. It costs less than `delete` when there are many."""
        if (stored := await self.get(key)) is not None:
            await self._stream.delete(stored.position)

    async def wipe(self, stored: Stored) -> None:
        await self._stream.wipe(stored.position)

    def read(self, after: int) -> AsyncGenerator[Stored]:
        """The records that were set past a position, of those whose key has no dot."""
        return self._stream.read(self._prefix + "*", after)

    def follow(self, after: int) -> AsyncGenerator[Stored]:
        return self._stream.follow(self._prefix + "*", after)

    async def keys(self, pattern: str = "*") -> list[str]:
        return [subject.removeprefix(self._prefix) for subject in await self._stream.subjects(self._prefix + pattern)]

"""Games' ink, spread over streams because a stream takes only one append per fsync.

All of a game's ink is in one stream, which the first entry of its log names. So every replica finds it there, whatever
its own `ink_streams` says, and that setting can change while games are running. A log that names none means stream 0,
which is the only one that release 0.1.0 has.
"""

import zlib
from collections.abc import AsyncGenerator, Callable, Set
from contextlib import aclosing

from cachetools import LRUCache

from inktable.infra.nats.stream import Stream
from inktable.infra.store.logs import Logs
from inktable.infra.store.moderation.takedowns import Takedowns
from inktable.infra.store.wiping import INK_BLOCK_MB, WipeBudget
from inktable.internal.v1.hosts_pb2 import LogEntry
from inktable.protocol.ink.key_set import KeySet
from inktable.v1.content_pb2 import Withheld
from inktable.v1.ink_pb2 import InkBatch

# Several times the games that one gateway can serve.
_GAMES_REMEMBERED = 20_000


class Ink:
    def __init__(
        self,
        games: Logs,
        stream_named: Callable[[str], Stream],
        takedowns: Takedowns,
        check_space: Callable[[], None] = lambda: None,
    ) -> None:
        # How many streams the games that this replica creates are spread over.
        self.spread = 1
        self._games = games
        self._stream_named = stream_named
        self._takedowns = takedowns
        # Raises STORAGE_FULL while new ink is refused.
        self._check_space = check_space
        self._stream_numbers: LRUCache[str, int] = LRUCache(_GAMES_REMEMBERED)
        games.complete_first = self._assign_stream

    async def ensure(self, count: int) -> None:
        """Creates that many streams, and checks them and any more that an earlier setting has left."""
        for number in range(max(count, await self._count_streams())):
            await self._stream(number).ensure([f"{_prefix(number)}.>"])

    async def append(self, game_id: str, batch: InkBatch) -> int:
        return await self.append_encoded(game_id, batch.round, batch.SerializeToString())

    async def append_encoded(self, game_id: str, round_number: int, batch: bytes) -> int:
        """Stores an encoded `InkBatch`. Returns its position, which is not zero and rises within the game's round."""
        self._check_space()
        stream, subject = await self._locate(game_id)
        return await stream.append(f"{subject}.{round_number}", batch)

    async def read(
        self, game_id: str, round_number: int | None, after: int = 0
    ) -> AsyncGenerator[tuple[int, InkBatch]]:
        """Yields the batches of one round, or of all rounds, each with its position.

        The ink of a canvas that was taken down is left out, so a batch may have no chunks.
        """
        async with aclosing(self.read_encoded(game_id, round_number, after)) as batches:
            async for position, batch in batches:
                yield position, InkBatch.FromString(batch)

    async def read_encoded(
        self, game_id: str, round_number: int | None, after: int = 0
    ) -> AsyncGenerator[tuple[int, bytes]]:
        """Does what `read` does, without parsing the batches."""
        stream, subject = await self._locate(game_id)
        async with aclosing(
            stream.read(f"{subject}.{'*' if round_number is None else round_number}", after)
        ) as batches:
            hidden = None
            async for stored in batches:
                if hidden is None:  # Most reads find no ink, and are spared this look-up.
                    hidden = frozenset((await self._takedowns.get(game_id) or Withheld()).canvas_ids)
                yield stored.position, _without(stored.data, hidden) if hidden else stored.data

    async def delete(self, game_id: str) -> None:
        """Deletes a game's ink. If its log is gone, the ink could be in any stream."""
        assigned = await self._assigned_stream(game_id)
        for number in range(await self._count_streams()) if assigned is None else [assigned]:
            await self._stream(number).delete_all(f"{_prefix(number)}.{game_id}.*")

    async def erase(self, game_id: str, canvas_ids: Set[int], budget: WipeBudget) -> bool:
        """Deletes these canvases' ink. Returns whether there was any.

        A batch mixes canvases and cannot be edited, and replays need batches in order. So every batch from the first
        that has such ink is stored again without it, and only then are the originals deleted. That first batch goes
        last: if this is interrupted, the next attempt starts at the same place, and merges the copies that it finds.

        The originals are wiped only if the budget covers them all, since wiping a few would cost much and hide little.
        """
        stream, subject = await self._locate(game_id)
        tail: list[tuple[int, InkBatch]] = []
        async for stored in stream.read(f"{subject}.*"):  # `read` would miss the ink that was taken down.
            batch = InkBatch.FromString(stored.data)
            if tail or any(chunk.canvas_id in canvas_ids for chunk in batch.chunks):
                tail.append((stored.position, batch))
        seen = KeySet()
        for _, batch in sorted(tail, key=lambda stored: stored[1].at_ms):
            if kept := [chunk for chunk in batch.chunks if chunk.canvas_id not in canvas_ids and seen.add(chunk)]:
                copy = InkBatch(round=batch.round, at_ms=batch.at_ms, chunks=kept)
                await stream.append(f"{subject}.{batch.round}", copy.SerializeToString())
        overwrite = budget.spend(len(tail), INK_BLOCK_MB)
        for position, _ in reversed(tail):
            await stream.delete(position, overwrite=overwrite)
        return bool(tail)

    def _assign_stream(self, game_id: str, first: LogEntry) -> None:
        first.ink_stream = self._choose_stream(game_id)

    def _choose_stream(self, game_id: str) -> int:
        return zlib.crc32(game_id.encode()) % self.spread

    async def _assigned_stream(self, game_id: str) -> int | None:
        """Returns the number of the stream that the game's log names, or None if there is no such log."""
        number = self._stream_numbers.get(game_id)
        if number is None and (first := await self._games.first(game_id)) is not None:
            number = self._stream_numbers[game_id] = first.ink_stream
        return number

    async def _locate(self, game_id: str) -> tuple[Stream, str]:
        """Returns a game's stream and the start of its subjects. With no log, that is where a new game would go."""
        if (number := await self._assigned_stream(game_id)) is None:
            number = self._choose_stream(game_id)
        return self._stream(number), f"{_prefix(number)}.{game_id}"

    async def _count_streams(self) -> int:
        """The streams are created in order and never deleted, so the first that is missing ends the count."""
        count = 1
        while await self._stream(count).exists():
            count += 1
        return count

    def _stream(self, number: int) -> Stream:
        return self._stream_named(_prefix(number))


def _without(encoded: bytes, canvas_ids: Set[int]) -> bytes:
    batch = InkBatch.FromString(encoded)
    kept = [chunk for chunk in batch.chunks if chunk.canvas_id not in canvas_ids]
    return InkBatch(round=batch.round, at_ms=batch.at_ms, chunks=kept).SerializeToString()


def _prefix(number: int) -> str:
    """The first token of a stream's subjects, from which the stream also has its name."""
    return f"ink_{number}" if number else "ink"

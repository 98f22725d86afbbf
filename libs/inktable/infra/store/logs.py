"""The logs of one kind: games, rooms or tournaments. Each log is one subject, in one of 64 fixed shards."""

import asyncio
import zlib
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing

from inktable.infra.nats.records import Records
from inktable.infra.nats.stream import Stored, Stream
from inktable.internal.v1.hosts_pb2 import LogEntry
from inktable.protocol.refusal import Refusal

# The games' shards are spread over `game_streams` streams, because a stream takes only one append per fsync.
SHARDS = 64
# Waking for an entry costs a follower far more than reading it. This is less than the shortest phase that a game can
# have, so the timer still learns of each deadline before it comes.
_GATHER_S = 0.04


def game_expired() -> Refusal:
    return Refusal("GAME_EXPIRED", "This game is older than the server keeps games. Only its scoreboard is left.")


def shard_of(log_id: str) -> int:
    return zlib.crc32(log_id.encode()) % SHARDS


class Logs:
    def __init__(self, kind: str, streams: Sequence[Stream], active_index: Records) -> None:
        self.kind = kind
        self.streams = streams
        # A log is in this index from before its first commit until all the work that follows from its last is done.
        self.active_index = active_index
        # Adds to a log's first entry whatever else is to be fixed for the log's life.
        self.complete_first: Callable[[str, LogEntry], None] = lambda log_id, entry: None

    async def ensure(self) -> None:
        for number, stream in enumerate(self.streams):
            await stream.ensure([f"{self.kind}.{shard}.*" for shard in range(number, SHARDS, len(self.streams))])

    async def append(self, log_id: str, entry: LogEntry, after: int) -> int:
        """Appends an entry and returns its position.

        Raises `Conflict` unless `after` is the position of the log's last entry. That check alone keeps a log one legal
        sequence, so there are no locks.
        """
        if not after:
            self.complete_first(log_id, entry)
            await self.active_index.put(log_id)
        stream, subject = self._locate(log_id)
        return await stream.append(subject, entry.SerializeToString(), after=after)

    async def read(self, log_id: str, after_version: int = 0, position: int = 0) -> AsyncGenerator[tuple[int, bytes]]:
        """Yields the commits after a version, each with its entry's position.

        Passing that version's `position` saves a search for it. Refuses if the log turns out to have been deleted,
        wholly or in part, so that no cached state outlives its log.
        """
        stream, subject = self._locate(log_id)
        last = await stream.last(subject)
        if last is None:
            if position:
                raise self._deleted()
            return
        entry = LogEntry.FromString(last.data)
        if entry.version - len(entry.commits) <= after_version:
            for commit in _commits_after(entry, after_version):
                yield last.position, commit
            return
        if after_version and not position:
            position = await _seek(stream, subject, after_version, last.position)
        async with aclosing(stream.read_up_to(subject, position, last, entry.version - after_version)) as messages:
            async for stored in messages:
                entry = LogEntry.FromString(stored.data)
                if entry.version - len(entry.commits) > after_version:
                    raise self._deleted()
                for commit in _commits_after(entry, after_version):
                    yield stored.position, commit
                after_version, position = max(after_version, entry.version), stored.position
        if position < last.position:
            raise self._deleted()

    async def checkpoint(self, log_id: str) -> tuple[int, bytes] | None:
        """Returns the position and the encoded state of the checkpoint that the log's last entry has or names."""
        stream, subject = self._locate(log_id)
        stored = await stream.last(subject)
        if stored is not None and (position := LogEntry.FromString(stored.data).checkpoint_position):
            stored = await stream.next(subject, position - 1)
        if stored is None or not (state := LogEntry.FromString(stored.data).checkpoint):
            return None
        return stored.position, state

    async def first(self, log_id: str) -> LogEntry | None:
        """Returns the log's first entry, or None if there is none or it has been deleted."""
        stream, subject = self._locate(log_id)
        if (stored := await stream.next(subject, 0)) is None:
            return None
        entry = LogEntry.FromString(stored.data)
        return entry if entry.version == len(entry.commits) else None

    async def end_of(self, log_id: str) -> tuple[Stream, int]:
        """Returns the log's stream, and the position of its last entry or 0."""
        stream, subject = self._locate(log_id)
        stored = await stream.last(subject)
        return stream, stored.position if stored else 0

    async def is_live(self, log_id: str) -> bool:
        return await self.active_index.get(log_id) is not None

    async def delete(self, log_id: str) -> None:
        """Deletes a log, oldest entry first, so that a half-deleted log never looks like one that is still running."""
        stream, subject = self._locate(log_id)
        await stream.delete_all(subject)

    def stream_of(self, shard: int) -> Stream:
        return self.streams[shard % len(self.streams)]

    async def follow(
        self, stream: Stream, shards: Sequence[int], after: int, on_entry: Callable[[str, int, LogEntry], None]
    ) -> None:
        """Calls `on_entry` with the log's id, the position and the entry, for every new entry in a stream's shards."""

        async def handle(stored: Stored) -> None:
            on_entry(stored.subject.rpartition(".")[2], stored.position, LogEntry.FromString(stored.data))

        # NATS has less to do for a consumer without a filter.
        is_whole = len(shards) == len(range(self.streams.index(stream), SHARDS, len(self.streams)))
        subjects = "" if is_whole else [f"{self.kind}.{shard}.*" for shard in shards]
        await stream.follow(stream.name, subjects, after, handle, gather_s=_GATHER_S)

    async def check_writable(self) -> None:
        """Raises STORAGE_FULL while the store is full, and UNAVAILABLE while one of the streams has no leader."""
        self.streams[0].check_space()
        await asyncio.gather(*(stream.last(f"{self.kind}.{number}.none") for number, stream in enumerate(self.streams)))

    def _deleted(self) -> Refusal:
        return game_expired() if self.kind == "game" else Refusal("ROOM_NOT_FOUND", "There is no such room.")

    def _locate(self, log_id: str) -> tuple[Stream, str]:
        shard = shard_of(log_id)
        return self.stream_of(shard), f"{self.kind}.{shard}.{log_id}"


async def _seek(stream: Stream, subject: str, version: int, last_position: int) -> int:
    """Returns the position after which to read in order to get the commits after a version.

    The stream has no index by version, so this is a binary search over positions.
    """
    low, high = 0, last_position
    while high - low > 1 and (stored := await stream.next(subject, (middle := (low + high) // 2) - 1)):
        entry = LogEntry.FromString(stored.data)
        if entry.version - len(entry.commits) > version:
            high = middle
        elif entry.version < version:
            low = stored.position
        else:
            return stored.position - (entry.version > version)
    return low


def _commits_after(entry: LogEntry, version: int) -> Sequence[bytes]:
    return entry.commits[max(0, len(entry.commits) - (entry.version - version)) :]

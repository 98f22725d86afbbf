"""Follows some shards of one kind of log. The shards can change without an entry being missed."""

import asyncio
import math
from collections.abc import Callable
from functools import partial

from inktable.infra.nats.stream import Stream
from inktable.infra.runtime.tasks import Tasks, retrying
from inktable.infra.store.logs import Logs, shard_of
from inktable.internal.v1.hosts_pb2 import LogEntry
from inktable_timer.shares import shards_in


class ShardFollower:
    def __init__(self, logs: Logs, on_entry: Callable[[str, LogEntry], None]) -> None:
        self._logs, self._on_entry = logs, on_entry
        # For each followed shard, its stream's last position when it was taken. Earlier entries are of no interest.
        self._taken_at: dict[int, int] = {}
        # The position of the last entry that each stream has delivered.
        self._read_to = dict.fromkeys(logs.streams, 0)

    def keep_only(self, shards: int) -> None:
        self._taken_at = {shard: at for shard, at in self._taken_at.items() if shards >> shard & 1}

    async def start(self, shards: int, tasks: Tasks) -> None:
        """Follows the shards in `tasks`: a new one from now on, and any other from where it was left."""
        await asyncio.gather(*(tasks.spawn(self._start(stream, shards, tasks)) for stream in self._logs.streams))

    async def _start(self, stream: Stream, shards: int, tasks: Tasks) -> None:
        if own := [shard for shard in shards_in(shards) if self._logs.stream_of(shard) is stream]:
            await retrying(partial(self._note_end, stream, own), tries=math.inf)
            after = max(self._read_to[stream], min(self._taken_at[shard] for shard in own))
            tasks.spawn(self._logs.follow(stream, own, after, partial(self._read, stream)))

    async def _note_end(self, stream: Stream, shards: list[int]) -> None:
        if new := [shard for shard in shards if shard not in self._taken_at]:
            self._taken_at |= dict.fromkeys(new, await stream.last_position())

    def _read(self, stream: Stream, log_id: str, position: int, entry: LogEntry) -> None:
        if position > self._taken_at.get(shard_of(log_id), position):
            self._on_entry(log_id, entry)
        self._read_to[stream] = position

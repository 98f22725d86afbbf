"""Finished games by the time of their end, in Redis: a projection of the results stream.

There is one sorted set for each game, and one for each game and player. An entry is a result's time and then its
position, so no two are equal, and any entry can serve as a page's cursor.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from inktable.infra.redis.connection import RedisConnection, reaching_redis
from inktable.infra.redis.projection import Projection
from inktable.v1.score_pb2 import Scoreboard

_NUMBER_BYTES = 7
LATEST_MS = 256**_NUMBER_BYTES - 1


class Entry(NamedTuple):
    ended_at_ms: int
    position: int = 0


class Page(NamedTuple):
    entries: list[Entry]
    total: int


class FinishedGames(Projection):
    def __init__(self, redis_connection: RedisConnection) -> None:
        super().__init__(redis_connection, "finished")

    async def extend(self, start: int, end: int, results: Mapping[int, Scoreboard]) -> None:
        """Adds results by position, and advances to `end`. Raises ProjectionConflict unless it is at `start`."""
        added: defaultdict[str, dict[bytes, int]] = defaultdict(dict)
        for position, result in results.items():
            entry = _encoded(Entry(result.ended_at_ms, position))
            for player_id in ("", *(seat.player_id for seat in result.seats)):
                added[self._key(result.game, player_id)][entry] = 0
        async with self._advancing(start, end) as writes:
            for key, entries in added.items():
                writes.zadd(key, entries)

    async def page(
        self, games: Sequence[str], player_id: str, since: Entry, until: Entry, before: Entry, size: int
    ) -> tuple[int, Page]:
        """Atomically reads the projection's position and the entries before one, newest first.

        The total is of all entries from `since` and before `until`. An empty `player_id` means everyone.
        """
        lowest = b"[" + _encoded(since)
        with reaching_redis():
            async with self._redis.pipeline(transaction=True) as pipeline:
                pipeline.get(self._position_key)
                for key in (self._key(game, player_id) for game in games):
                    pipeline.zrevrangebylex(key, b"(" + _encoded(min(before, until)), lowest, start=0, num=size)
                    pipeline.zlexcount(key, lowest, b"(" + _encoded(until))
                position, *found = await pipeline.execute()
        newest = sorted(chain(*found[::2]), reverse=True)[:size]
        return int(position or 0), Page([_decoded(each) for each in newest], sum(found[1::2]))

    def _key(self, game: str, player_id: str) -> str:
        return f"{self._prefix}{game}:{player_id}"


def _encoded(entry: Entry) -> bytes:
    return b"".join(number.to_bytes(_NUMBER_BYTES) for number in entry)


def _decoded(data: bytes) -> Entry:
    return Entry(int.from_bytes(data[:_NUMBER_BYTES]), int.from_bytes(data[_NUMBER_BYTES:]))

"""Each player's finished games in Redis: a projection of the results stream."""

from collections.abc import Sequence

from inktable.infra.redis.connection import RedisConnection, reaching_redis
from inktable.infra.redis.projection import Projection, ProjectionConflict
from inktable.v1.score_pb2 import HistoryEntry


class Histories(Projection):
    def __init__(self, redis_connection: RedisConnection) -> None:
        super().__init__(redis_connection, "history")

    async def extend(self, start: int, end: int, entries: Sequence[tuple[str, int, HistoryEntry]]) -> bool:
        """Adds or replaces entries, each given with its player's id and its position, and advances to `end`.

        Returns False, and writes nothing, unless the projection is at `start`.
        """
        try:
            async with self._advancing(start, end) as writes:
                for player_id, position, entry in entries:
                    if position <= start:
                        writes.zremrangebyscore(self._prefix + player_id, position, position)
                    writes.zadd(self._prefix + player_id, {entry.SerializeToString(): position})
        except ProjectionConflict:
            return False
        return True

    async def page(self, player_id: str, before: int, size: int) -> tuple[int, list[tuple[int, HistoryEntry]]]:
        """Atomically reads the projection's position and a player's entries before a position, newest first.

        A `before` of 0 starts from the newest entry.
        """
        with reaching_redis():
            async with self._redis.pipeline(transaction=True) as pipeline:
                pipeline.get(self._position_key)
                highest = f"({before}" if before else "+inf"
                pipeline.zrevrangebyscore(self._prefix + player_id, highest, 0, start=0, num=size, withscores=True)
                position, found = await pipeline.execute()
        return int(position or 0), [(int(score), HistoryEntry.FromString(data)) for data, score in found]

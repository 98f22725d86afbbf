"""Each player's finished games in Redis: a projection of the results stream."""

from collections.abc import Sequence

from inktable.store.live import Live, reaching_redis
from inktable.v1.score_pb2 import HistoryEntry

# KEYS: the position, then one history for each entry. ARGV: the positions before and after, then each entry's
# position and value. Writing nothing unless the stored position is as expected keeps a flush from hiding a hole.
_EXTEND = """
if tonumber(redis.call('GET', KEYS[1]) or 0) ~= tonumber(ARGV[1]) then return 0 end
for i = 2, #KEYS do redis.call('ZADD', KEYS[i], ARGV[2 * i - 1], ARGV[2 * i]) end
redis.call('SET', KEYS[1], ARGV[2])
return 1
"""


class Histories:
    def __init__(self, live: Live) -> None:
        self._redis = live.redis
        self._position_key = f"{live.prefix}history-position"
        self._prefix = f"{live.prefix}history:"

    async def position(self) -> int:
        with reaching_redis():
            return int(await self._redis.get(self._position_key) or 0)

    async def extend(self, start: int, end: int, entries: Sequence[tuple[str, int, HistoryEntry]]) -> bool:
        """Adds entries, each with its player's id and its position, if the projection is at `start`."""
        keys = [self._position_key, *(self._prefix + player_id for player_id, _, _ in entries)]
        values = [value for _, position, entry in entries for value in (str(position), entry.SerializeToString())]
        with reaching_redis():
            return bool(await self._redis.eval(_EXTEND, len(keys), *keys, start, end, *values))

    async def page(self, player_id: str, before: int, size: int) -> tuple[int, list[tuple[int, HistoryEntry]]]:
        """The projection's position, and at that same moment the entries below a position (0 for all), newest first."""
        with reaching_redis():
            async with self._redis.pipeline(transaction=True) as pipeline:
                pipeline.get(self._position_key)
                highest = f"({before}" if before else "+inf"
                pipeline.zrevrangebyscore(self._prefix + player_id, highest, 0, start=0, num=size, withscores=True)
                position, found = await pipeline.execute()
        return int(position or 0), [(int(score), HistoryEntry.FromString(data)) for data, score in found]

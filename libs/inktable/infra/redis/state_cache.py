"""A write-behind cache of live logs' states in Redis."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from inktable.infra.redis.connection import RedisConnection, reaching_redis
from inktable.protocol.refusal import Refusal

_EXPIRY_S = 3600
_WRITE_IF_NEWER = """
if tonumber(redis.call('HGET', KEYS[1], 'version') or 0) < tonumber(ARGV[1]) then
    redis.call('HSET', KEYS[1], 'version', ARGV[1], 'position', ARGV[2], 'state', ARGV[3])
    redis.call('EXPIRE', KEYS[1], ARGV[4])
end
"""


class Cached(NamedTuple):
    position: int
    state: bytes


class StateCache:
    def __init__(self, redis_connection: RedisConnection, kind: str) -> None:
        self._redis = redis_connection.redis
        self._prefix = f"{redis_connection.prefix}{kind}:"
        self._unwritten: dict[str, tuple[int, int, Callable[[], bytes]]] = {}

    async def get(self, log_id: str) -> Cached | None:
        """Returns the cached state, or None if there is none or Redis is down."""
        with suppress(Refusal), reaching_redis():
            position, state = await self._redis.hmget(self._prefix + log_id, ["position", "state"])
            if position is not None and isinstance(state, bytes):
                return Cached(int(position), state)
        return None

    def put(self, log_id: str, version: int, position: int, encode: Callable[[], bytes]) -> None:
        self._unwritten[log_id] = version, position, encode

    async def write(self) -> None:
        """Writes the states queued by `put`, in one pipeline. A failed write is dropped, since the log has the data."""
        states, self._unwritten = self._unwritten, {}
        if not states:
            return
        with reaching_redis():
            async with self._redis.pipeline(transaction=False) as pipeline:
                for log_id, (version, position, encode) in states.items():
                    pipeline.eval(_WRITE_IF_NEWER, 1, self._prefix + log_id, version, position, encode(), _EXPIRY_S)
                await pipeline.execute()

"""A write-behind cache of live logs' states in Redis."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from inktable.infra.redis.connection import RedisConnection, reaching_redis
from inktable.protocol.refusal import Refusal

_EXPIRY_S = 3600
# Redis does nothing else while a script runs, so one call writes only this many states.
_STATES_PER_CALL = 100
# Each key has three arguments: the version, the position and the state.
_WRITE_IF_NEWER = f"""
for number, key in ipairs(KEYS) do
    local version, position, state = unpack(ARGV, 3 * number - 2, 3 * number)
    if tonumber(redis.call('HGET', key, 'version') or 0) < tonumber(version) then
        redis.call('HSET', key, 'version', version, 'position', position, 'state', state)
        redis.call('EXPIRE', key, {_EXPIRY_S})
    end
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
        """Writes the states queued by `put`. A failed write is dropped, since the log has the data."""
        states, self._unwritten = list(self._unwritten.items()), {}
        while states:
            keys: list[str] = []
            arguments: list[int | bytes] = []
            for log_id, (version, position, encode) in states[-_STATES_PER_CALL:]:
                keys.append(self._prefix + log_id)
                arguments += version, position, encode()
            del states[-_STATES_PER_CALL:]
            with reaching_redis():
                await self._redis.eval(_WRITE_IF_NEWER, len(keys), *keys, *arguments)

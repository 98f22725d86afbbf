"""A write-behind cache of live logs' states in Redis."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from inktable.infra.redis.connection import RedisConnection, reaching_redis
from inktable.protocol.refusal import Refusal

_EXPIRY_S = 3600
# Raise this in a release that adds events. An older replica skips those, so the states that it caches are incomplete.
_FORMAT = 2
# Redis does nothing else while a script runs, so one call takes only this many states.
_STATES_PER_CALL = 100
_READ = """
local found = {}
for number, key in ipairs(KEYS) do
    local position, state = unpack(redis.call('HMGET', key, 'position', 'state'))
    if position and state then
        table.insert(found, {number, position, state})
    end
end
return found
"""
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
        self._prefix = f"{redis_connection.prefix}{kind}:{_FORMAT}:"
        self._unwritten: dict[str, tuple[int, int, Callable[[], bytes]]] = {}
        # The read that has yet to begin, and the logs that it is for.
        self._reading: asyncio.Task[dict[str, Cached]] | None = None
        self._wanted: list[str] = []

    async def get(self, log_id: str) -> Cached | None:
        """Returns the cached state, or None if there is none or Redis is down.

        A replica that takes over asks for many states at once, so the reads of one turn of the event loop share a call.
        """
        if self._reading is None or len(self._wanted) >= _STATES_PER_CALL:
            self._wanted = []
            self._reading = asyncio.create_task(self._read(self._wanted))
        self._wanted.append(log_id)
        return (await asyncio.shield(self._reading)).get(log_id)

    async def _read(self, log_ids: list[str]) -> dict[str, Cached]:
        if self._wanted is log_ids:
            self._wanted, self._reading = [], None
        with suppress(Refusal), reaching_redis():
            found = await self._redis.eval(_READ, len(log_ids), *(self._prefix + log_id for log_id in log_ids))
            return {log_ids[number - 1]: Cached(int(position), state) for number, position, state in found}
        return {}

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

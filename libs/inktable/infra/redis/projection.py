"""A projection of a stream in Redis, with the position that it has reached."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from redis import WatchError
from redis.asyncio.client import Pipeline

from inktable.infra.redis.connection import RedisConnection, reaching_redis


class ProjectionConflict(Exception):
    """Another replica advanced the projection, or Redis was flushed. Nothing read from it can be trusted."""


class Projection:
    def __init__(self, redis_connection: RedisConnection, name: str) -> None:
        self._redis = redis_connection.redis
        self._position_key = f"{redis_connection.prefix}{name}-position"
        self._prefix = f"{redis_connection.prefix}{name}:"

    async def position(self) -> int:
        with reaching_redis():
            return int(await self._redis.get(self._position_key) or 0)

    @asynccontextmanager
    async def _advancing(self, start: int, end: int) -> AsyncIterator[Pipeline]:
        """Commits the block's writes atomically, and moves the position from `start` to `end`.

        Raises ProjectionConflict unless the position stayed at `start` throughout. The key is watched because comparing
        positions at the end would miss a flush after which another replica caught up to `start` again.
        """
        with reaching_redis():
            async with self._redis.pipeline(transaction=True) as writes:
                await writes.watch(self._position_key)
                if int(await writes.get(self._position_key) or 0) != start:
                    raise ProjectionConflict
                writes.multi()  # type: ignore[no-untyped-call]
                yield writes
                writes.set(self._position_key, end)
                try:
                    await writes.execute()
                except WatchError as error:
                    # redis-py reports a lost connection this way too.
                    if error.__context__ is not None:
                        raise
                    raise ProjectionConflict from None

"""The connection to Redis, which holds only what JetStream can give again."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass

from redis import RedisError
from redis.asyncio import BlockingConnectionPool, Redis

from inktable.refusal import Refusal, unavailable
from inktable.runtime.errors import StartupError
from inktable.runtime.tasks import keeping_cancellation
from inktable.store.bus import without_password

_TIMEOUT_S = 0.5


@contextmanager
def reaching_redis() -> Iterator[None]:
    try:
        with keeping_cancellation():
            yield
    except (RedisError, OSError) as error:
        raise unavailable("Redis") from error


@dataclass(frozen=True)
class Live:
    redis: Redis
    # Of every key.
    prefix: str

    async def is_up(self) -> bool:
        try:
            with reaching_redis():
                return bool(await self.redis.ping())
        except Refusal:
            return False


@asynccontextmanager
async def open_live(url: str, epoch: str) -> AsyncIterator[Live]:
    """Redis must answer at the start, so that a wrong address is noticed. Games go on if it fails later."""
    try:
        pool = BlockingConnectionPool.from_url(
            url, max_connections=16, timeout=_TIMEOUT_S, socket_timeout=_TIMEOUT_S, socket_connect_timeout=2
        )
        redis = Redis.from_pool(pool)
        with keeping_cancellation():
            await redis.ping()
    except (RedisError, OSError, ValueError) as error:
        raise StartupError(f"cannot connect to Redis at {without_password(url)}: {str(error).rstrip('.')}") from None
    async with redis:
        yield Live(redis, f"inktable:{epoch}:")

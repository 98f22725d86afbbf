"""The connection to Redis, which holds only what can be rebuilt from JetStream."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass

from redis import RedisError
from redis import TimeoutError as RedisTimeoutError
from redis.asyncio import BlockingConnectionPool, Redis

from inktable.infra.nats.connection import without_password
from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.tasks import keeping_cancellation
from inktable.protocol.refusal import Refusal, unavailable

_TIMEOUT_S = 0.5
_FIRST_PING_TRIES = 10


@contextmanager
def reaching_redis() -> Iterator[None]:
    try:
        with keeping_cancellation():
            yield
    except (RedisError, OSError) as error:
        raise unavailable("Redis") from error


@dataclass(frozen=True)
class RedisConnection:
    redis: Redis
    # The prefix of every key. It includes the store's epoch.
    prefix: str

    async def is_up(self) -> bool:
        try:
            with reaching_redis():
                return bool(await self.redis.ping())
        except Refusal:
            return False


@asynccontextmanager
async def connect_redis(url: str, epoch: str) -> AsyncIterator[RedisConnection]:
    """Connects to Redis, which must answer at start-up so that a wrong address is noticed.

    Games go on if it fails later.
    """
    try:
        pool = BlockingConnectionPool.from_url(
            url, max_connections=16, timeout=_TIMEOUT_S, socket_timeout=_TIMEOUT_S, socket_connect_timeout=2
        )
        redis = Redis.from_pool(pool)
        await _first_ping(redis)
    except (RedisError, OSError, ValueError) as error:
        raise StartupError(f"cannot connect to Redis at {without_password(url)}: {str(error).rstrip('.')}") from None
    async with redis:
        yield RedisConnection(redis, f"inktable:{epoch}:")


async def _first_ping(redis: Redis) -> None:
    """Pings, retrying after a time-out: the time-out is short for games' sake, and a busy machine may need longer."""
    for tries_left in reversed(range(_FIRST_PING_TRIES)):
        try:
            with keeping_cancellation():
                await redis.ping()
            return
        except RedisTimeoutError:
            if not tries_left:
                raise

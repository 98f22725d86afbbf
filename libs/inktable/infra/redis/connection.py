"""The connection to Redis, which holds only what can be rebuilt from JetStream."""

from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import structlog
from redis import RedisError
from redis import TimeoutError as RedisTimeoutError
from redis.asyncio import BlockingConnectionPool, Redis
from redis.exceptions import ResponseError

from inktable.infra.nats.core.servers import without_password
from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.tasks import keeping_cancellation
from inktable.protocol.refusal import Refusal, unavailable

log = structlog.get_logger()

_TIMEOUT_S = 0.5
_FIRST_TRIES = 10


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
    # What Redis's INFO said at the start.
    info: Mapping[str, Any]

    def check_keeps_keys(self) -> None:
        """Refuses a Redis that may evict any key, since a projection would lose parts and pass for current."""
        if (policy := self.info.get("maxmemory_policy", "")).startswith("allkeys"):
            raise StartupError(
                f"Redis's maxmemory-policy is {policy}, which would evict histories and ratings; "
                "set it to volatile-lru or noeviction"
            )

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
        info = await _first_info(redis)
    except (RedisError, OSError, ValueError) as error:
        raise StartupError(f"cannot connect to Redis at {without_password(url)}: {str(error).rstrip('.')}") from None
    async with redis:
        _check_single_primary(info, url)
        yield RedisConnection(redis, f"inktable:{epoch}:", info)


async def _first_info(redis: Redis) -> Mapping[str, Any]:
    """Retries after a time-out: the time-out is short for games' sake, and a busy machine may need longer."""
    for _ in range(_FIRST_TRIES - 1):
        with suppress(RedisTimeoutError), keeping_cancellation():
            return await _read_info(redis)
    with keeping_cancellation():
        return await _read_info(redis)


async def _read_info(redis: Redis) -> Mapping[str, Any]:
    """Reads INFO rather than CONFIG, which hosted servers turn off."""
    await redis.ping()  # Unlike a refused INFO, a refused ping stops the start.
    try:
        info: Mapping[str, Any] = await redis.info()
    except ResponseError:
        log.warning("Redis does not allow INFO, so its mode and its eviction policy go unchecked")
        return {}
    return info


def _check_single_primary(info: Mapping[str, Any], url: str) -> None:
    # Valkey calls the mode `server_mode`.
    mode = info.get("redis_mode") or info.get("server_mode") or "standalone"
    if mode != "standalone" or info.get("role") == "slave":
        found = "a replica" if mode == "standalone" else f"in {mode} mode"
        raise StartupError(f"Redis at {without_password(url)} is {found}; Inktable needs a single primary server")

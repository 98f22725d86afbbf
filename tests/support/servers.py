"""Real NATS and Redis servers for tests: subprocesses, or containers when INKTABLE_TEST_SERVERS=docker."""

import asyncio
import os
import secrets
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from pathlib import Path

from inktable_launcher.embedded import embedded_nats, embedded_redis
from inktable_launcher.programs.binaries import NATS_SERVER, REDIS_SERVER, Program

NATS_IMAGE = "nats:2.15"
REDIS_IMAGE = "redis:8"


def nats_server(folder: Path) -> AbstractAsyncContextManager[str]:
    """Yields the URL of a NATS server with JetStream. A container keeps its store to itself, not in `folder`."""
    return _nats_container() if _in_docker() else embedded_nats(folder, chosen_binary(NATS_SERVER))


def redis_server(folder: Path) -> AbstractAsyncContextManager[str]:
    """Yields the URL of an empty Redis server."""
    return _redis_container() if _in_docker() else embedded_redis(folder, chosen_binary(REDIS_SERVER))


def chosen_binary(program: Program) -> Path | None:
    setting = os.environ.get(program.setting)
    return Path(setting) if setting else None


def _in_docker() -> bool:
    choice = os.environ.get("INKTABLE_TEST_SERVERS") or "subprocess"
    if choice not in ("subprocess", "docker"):
        raise ValueError(f"INKTABLE_TEST_SERVERS is {choice!r}; it must be 'subprocess' or 'docker'")
    return choice == "docker"


@asynccontextmanager
async def _nats_container() -> AsyncIterator[str]:
    password = secrets.token_hex(24)
    config = (
        f'authorization {{ user: "inktable", password: "{password}" }}\n'
        'jetstream { store_dir: "/data", sync_interval: always }\n'
    )
    async with _container(NATS_IMAGE, 4222, ["--config", "/test.conf"], config, "Server is ready") as address:
        yield f"nats://inktable:{password}@{address}"


@asynccontextmanager
async def _redis_container() -> AsyncIterator[str]:
    password = secrets.token_hex(24)
    config = f'requirepass {password}\nsave ""\nappendonly no\n'
    async with _container(REDIS_IMAGE, 6379, ["redis-server", "/test.conf"], config, "Ready to accept") as address:
        yield f"redis://:{password}@{address}/0"


@asynccontextmanager
async def _container(image: str, port: int, command: list[str], config: str, ready_log: str) -> AsyncIterator[str]:
    """Yields the HOST:PORT of a container that has `config` as /test.conf."""
    # Imported here, so that a run without Docker does not load its client.
    from testcontainers.core.container import DockerContainer
    from testcontainers.core.wait_strategies import LogMessageWaitStrategy

    container = (
        DockerContainer(image)
        .with_exposed_ports(port)
        .with_copy_into_container(config.encode(), "/test.conf")
        .with_command(command)
        .waiting_for(LogMessageWaitStrategy(ready_log))
    )
    try:
        await asyncio.to_thread(container.start)
        yield f"{container.get_container_host_ip()}:{container.get_exposed_port(port)}"
    finally:
        await asyncio.to_thread(container.stop)

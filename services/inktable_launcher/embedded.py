"""Runs a private nats-server and redis-server on loopback, for as long as a block lasts.

One that dies is started again, on the same port and with the same password.

Each keeps NAME.conf, NAME.log and NAME.lock in the data folder. The server itself holds the lock, so a new one cannot
open the store while one whose parent was killed is still closing it.
"""

import asyncio
import os
import secrets
import subprocess
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, closing
from pathlib import Path

from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.files import write_private
from inktable.infra.runtime.ports import LOOPBACK, free_port
from inktable_launcher.nats_disk import watching_disk
from inktable_launcher.programs import binaries
from inktable_launcher.programs.children import kept_running, spawn, stop
from inktable_launcher.programs.locks import file_lock
from inktable_launcher.server_configs import NatsConfig, RedisConfig, ServerConfig

LOCK_WAIT_S = 5.0
# A large store that was not closed cleanly is read through before the server listens.
READY_WAIT_S = 120.0

_ORPHAN_GRACE_S = 2.0
_PORT_ATTEMPTS = 3
_POLL_S = 0.01
_PROBE_TIMEOUT_S = 1.0


class _PortTakenError(StartupError):
    """Another process bound the free port before the server did."""


@asynccontextmanager
async def embedded_nats(data_dir: Path, binary: Path | None = None) -> AsyncIterator[str]:
    """Yields the URL, password included, of a NATS server whose JetStream syncs every write to `data_dir`/nats."""
    async with _embedded(NatsConfig, data_dir, binary) as (url, _):
        yield url


@asynccontextmanager
async def watched_nats(data_dir: Path, binary: Path | None = None) -> AsyncIterator[str]:
    """Like `embedded_nats`, but tells the services about its disk, and restarts it when it needs that to recover."""
    async with (
        _embedded(NatsConfig, data_dir, binary) as (url, restart),
        watching_disk(url, data_dir / "nats", restart),
    ):
        yield url


@asynccontextmanager
async def embedded_redis(data_dir: Path, binary: Path | None = None) -> AsyncIterator[str]:
    """Yields the URL, password included, of an empty Redis server that saves nothing."""
    async with _embedded(RedisConfig, data_dir, binary) as (url, _):
        yield url


@asynccontextmanager
async def _embedded(
    kind: type[ServerConfig], data_dir: Path, chosen: Path | None
) -> AsyncIterator[tuple[str, Callable[[], Awaitable[None]]]]:
    """Yields the server's URL, and a function that restarts it."""
    binary = await binaries.find(kind.program, chosen)
    try:
        process, server = await _start_on_free_port(kind, data_dir.absolute(), binary)  # noqa: ASYNC240
    except OSError as error:
        raise StartupError(f"cannot start {kind.program.name} in {data_dir}: {error.strerror}") from error
    async with kept_running(kind.program.name, process, lambda: _start(server, binary)) as restart:
        yield server.url(), restart


async def _start_on_free_port(
    kind: type[ServerConfig], data_dir: Path, binary: Path
) -> tuple[subprocess.Popen[bytes], ServerConfig]:
    attempts_left = _PORT_ATTEMPTS
    while True:
        server = kind(data_dir, port=free_port(), password=secrets.token_hex(24))
        try:
            return await _start(server, binary), server
        except _PortTakenError:
            attempts_left -= 1
            if attempts_left == 0:
                raise


async def _start(server: ServerConfig, binary: Path) -> subprocess.Popen[bytes]:
    server.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    busy = f"the data folder {server.data_dir} is in use by another {server.program.name}"
    async with file_lock(server.file("lock"), wait_s=LOCK_WAIT_S, busy=busy) as lock_fd:
        write_private(server.file("conf"), server.config())
        write_private(server.file("log"), "")
        process = spawn(
            [str(binary), *server.arguments()],
            # Redis refuses to start under a locale that is not installed.
            env={**os.environ, "LC_ALL": "C"},
            log=server.file("log"),
            pass_fds=[lock_fd],
            orphan_grace_s=_ORPHAN_GRACE_S,
        )
    try:
        await _until_ready(server, process)
    except BaseException:
        await stop(process)
        raise
    return process


async def _until_ready(server: ServerConfig, process: subprocess.Popen[bytes]) -> None:
    clock = asyncio.get_running_loop()
    deadline_s = clock.time() + READY_WAIT_S
    while not await _answers(server):
        if (status := process.poll()) is not None:
            raise _exit_error(server, status)
        if clock.time() >= deadline_s:
            raise StartupError(f"{server.program.name} was not ready in {READY_WAIT_S:g} s; see {server.file('log')}")
        await asyncio.sleep(_POLL_S)


async def _answers(server: ServerConfig) -> bool:
    try:
        async with asyncio.timeout(_PROBE_TIMEOUT_S):
            reader, writer = await asyncio.open_connection(LOOPBACK, server.port)
            with closing(writer):
                writer.write(server.ping())
                await reader.readuntil(b"PONG\r\n")
    except (OSError, asyncio.IncompleteReadError, asyncio.LimitOverrunError):
        return False
    return True


def _exit_error(server: ServerConfig, status: int) -> StartupError:
    output = server.file("log").read_text(encoding="utf-8", errors="replace").strip()
    cause = output.splitlines()[-1] if output else f"exit status {status}"
    error = _PortTakenError if "address already in use" in output.lower() else StartupError
    return error(f"{server.program.name} stopped as it started: {cause} (see {server.file('log')})")

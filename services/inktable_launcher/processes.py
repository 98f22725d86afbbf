"""Runs the `inktable` command in child processes."""

import asyncio
import os
import subprocess
import sys
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial

import aiohttp

from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.ports import address, reachable
from inktable.infra.runtime.service import STORAGE_IS_FULL
from inktable.infra.runtime.settings import Settings
from inktable.infra.tracing.environment import name_among_others
from inktable_launcher.programs.children import kept_running, spawn

# A first start may have to download NATS and Redis.
_READY_WAIT_S = 600


async def start(settings: Settings, *arguments: str, **variables: str) -> subprocess.Popen[bytes]:
    """Starts `inktable` with these arguments.

    The settings go in environment variables, which keeps passwords off the command line.
    """
    environment = {**os.environ, **settings.as_environment(), **variables}
    return spawn([sys.executable, "-P", "-m", "inktable_cli", *arguments], env=environment)


@asynccontextmanager
async def in_processes(plans: Mapping[str, Settings]) -> AsyncIterator[None]:
    """Runs each service in a process of its own while the block lasts, and restarts any that dies."""
    async with AsyncExitStack() as stack:
        processes = {}
        for name, plan in plans.items():
            start_service = partial(start, plan, "service", name, OTEL_SERVICE_NAME=name_among_others(name))
            processes[name] = await start_service()
            await stack.enter_async_context(kept_running(name, processes[name], start_service))
        for name, plan in plans.items():
            await until_ready(plan, processes[name], f"the {name} service")
        yield


async def until_ready(
    settings: Settings, process: subprocess.Popen[bytes] | None = None, name: str = "the server"
) -> None:
    url = f"http{settings.tls_suffix}://{address(reachable(settings.host), settings.port)}/readyz"
    # The certificate is not checked: it is this server's own, and is seldom made out to a loopback address.
    with suppress(TimeoutError):
        async with asyncio.timeout(_READY_WAIT_S), aiohttp.ClientSession() as session:
            while process is None or process.poll() is None:
                with suppress(aiohttp.ClientError):
                    async with session.get(url, ssl=False) as response:
                        # A server with a full store must start, since its retention is what frees the space.
                        if response.ok or await response.text() == STORAGE_IS_FULL:
                            return
                await asyncio.sleep(0.05)
    raise StartupError(f"{name} did not start")

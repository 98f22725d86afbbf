"""One server process, which can be killed, frozen and started again."""

import asyncio
import os
import signal
import subprocess
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import aiohttp

from inktable_launcher.programs.children import exited, spawn, stop

_READY_WAIT_S = 180


async def answers(url: str, timeout_s: float = 2.0) -> bool:
    with suppress(aiohttp.ClientError, TimeoutError):
        async with aiohttp.ClientSession() as session, asyncio.timeout(timeout_s), session.get(url) as response:
            return response.ok
    return False


class NotReady(RuntimeError):
    """A process has stopped, or has not become ready in time."""


def environment(variables: Mapping[str, str]) -> dict[str, str]:
    """This process's environment with `variables`, and of the developer's own Inktable settings only the kernel."""
    kept = (name for name in os.environ if not name.startswith("INKTABLE_") or name == "INKTABLE_KERNEL")
    return {name: os.environ[name] for name in kept} | dict(variables)


class Node:
    def __init__(
        self, log: Path, command: Sequence[str], is_ready: Callable[[], Awaitable[bool]], variables: Mapping[str, str]
    ) -> None:
        self.log, self.command, self.is_ready = log, command, is_ready
        self._environment = environment(variables)
        self._process: subprocess.Popen[bytes] | None = None

    @property
    def name(self) -> str:
        return self.log.stem

    async def start(self) -> None:
        self._process = spawn(self.command, env=self._environment, log=self.log)
        await self.until_ready()

    async def until_ready(self) -> None:
        give_up_at = time.monotonic() + _READY_WAIT_S
        while not await self.is_ready():
            has_stopped = self._process is None or self._process.poll() is not None
            if has_stopped or time.monotonic() > give_up_at:
                state = "stopped" if has_stopped else f"is not ready after {_READY_WAIT_S} s"
                raise NotReady(f"{self.name} {state}: {self.log.read_text()[-2000:]}")
            await asyncio.sleep(0.1)

    def send(self, number: signal.Signals) -> None:
        assert self._process is not None
        self._process.send_signal(number)

    async def kill(self) -> None:
        if self._process is not None:
            self._process.kill()
            await exited(self._process)

    async def stop(self) -> None:
        """Stops the process gracefully."""
        assert self._process is not None
        await stop(self._process)

    async def restart(self) -> None:
        await self.stop()
        await self.start()

"""Child processes that never outlive this one."""

import asyncio
import functools
import math
import os
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, nullcontext, suppress
from pathlib import Path

import structlog

from inktable.infra.runtime.tasks import Tasks

STOP_GRACE_S = 10.0

_WATCHDOG = Path(__file__).with_name("watchdog.py")
_FIRST_POLL_S = 0.005
_SLOWEST_POLL_S = 0.1
_CHECK_EVERY_S, _RESTART_PAUSE_S = 0.25, 1.0


def spawn(
    command: Sequence[str],
    *,
    env: Mapping[str, str] | None = None,
    log: Path | None = None,
    cwd: Path | None = None,
    pass_fds: Sequence[int] = (),
    orphan_grace_s: float = 0,
) -> subprocess.Popen[bytes]:
    """Starts `command` in a session of its own, where a terminal's Ctrl-C does not reach it.

    The result's `pid` and `returncode` are the command's own; one that cannot be run exits with 127. Its output is
    appended to `log`, or else goes where this process's does. If this process dies first, even by SIGKILL, the command
    is killed: at once, or `orphan_grace_s` after a SIGTERM.
    """
    lifeline_fd = _lifeline_fd()
    launcher = [sys.executable, "-I", "-S", str(_WATCHDOG), str(lifeline_fd), str(orphan_grace_s)]
    with log.open("ab") if log else nullcontext() as output:
        return subprocess.Popen(
            [*launcher, *command],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            env=env,
            cwd=cwd,
            pass_fds=[lifeline_fd, *pass_fds],
            start_new_session=True,
        )


async def exited(process: subprocess.Popen[bytes]) -> int:
    """Waits for the process to exit, and gives its status: negative if a signal ended it."""
    poll_s = _FIRST_POLL_S
    while (status := process.poll()) is None:
        await asyncio.sleep(poll_s)
        poll_s = min(poll_s * 1.5, _SLOWEST_POLL_S)
    return status


async def stop(process: subprocess.Popen[bytes], grace_s: float = STOP_GRACE_S) -> None:
    """Sends SIGTERM, then SIGKILL if `grace_s` passes or the caller is cancelled. The process is gone afterwards."""
    process.terminate()
    try:
        with suppress(TimeoutError):
            await asyncio.wait_for(exited(process), grace_s)
    finally:
        process.kill()
        process.wait()


@asynccontextmanager
async def kept_running(
    name: str, process: subprocess.Popen[bytes], start: Callable[[], Awaitable[subprocess.Popen[bytes]]]
) -> AsyncIterator[Callable[[], Awaitable[None]]]:
    """Starts the process again whenever it exits, at most once a second, and stops it on leaving the block.

    Yields a function that stops the current process, and so restarts it.
    """

    restarted_at = -math.inf

    async def restart_on_exit() -> None:
        nonlocal process, restarted_at
        if (status := process.poll()) is not None:
            structlog.get_logger().error("exited, and is being started again", process=name, status=status)
            await asyncio.sleep(max(0, restarted_at + _RESTART_PAUSE_S - time.monotonic()))
            restarted_at = time.monotonic()
            process = await start()

    try:
        async with Tasks() as tasks:
            tasks.every(_CHECK_EVERY_S, restart_on_exit)
            yield lambda: stop(process)
    finally:
        await stop(process)


@functools.cache
def _lifeline_fd() -> int:
    """The reading end of a pipe whose writing end stays open, unused and uninherited, until this process ends."""
    return os.pipe()[0]

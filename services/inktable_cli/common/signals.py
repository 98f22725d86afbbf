"""Runs a command's work until it ends or is told to stop."""

import asyncio
import signal
from collections.abc import Coroutine
from typing import Any, TypeVar

import typer
import uvloop

T = TypeVar("T")


def run_until_stopped(work: Coroutine[Any, Any, T]) -> T | None:
    """Runs the work and returns its result.

    SIGINT, SIGTERM or SIGHUP cancels the work, which then cleans up, and the result is None.
    """

    async def run() -> T | None:
        task = asyncio.ensure_future(work)

        def stop() -> None:
            if not task.cancelling():
                task.cancel()

        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            # SIGINT and SIGHUP stay ignored if they already are, as under nohup.
            if number == signal.SIGTERM or signal.getsignal(number) != signal.SIG_IGN:
                asyncio.get_running_loop().add_signal_handler(number, stop)
        await asyncio.wait([task])
        return None if task.cancelled() else task.result()

    return uvloop.run(run())


def run_or_exit(work: Coroutine[Any, Any, T]) -> T:
    """Runs the work and returns its result. If a signal stops it, the command exits with 130, as shells expect."""

    async def finished() -> list[T]:
        return [await work]

    if (done := run_until_stopped(finished())) is None:
        raise typer.Exit(130)
    return done[0]

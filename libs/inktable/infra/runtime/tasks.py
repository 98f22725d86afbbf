"""Helpers for asyncio: tracked background tasks and retries."""

import asyncio
import itertools
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, Self, TypeVar

import structlog

from inktable.infra.runtime.ticks import Ticks
from inktable.protocol.refusal import Refusal

log = structlog.get_logger()

T = TypeVar("T")


def resolve(future: asyncio.Future[T], outcome: T | Exception) -> None:
    """Gives a callback's result or error to whoever awaits `future`, unless they have given up."""
    if future.cancelled():
        return
    if isinstance(outcome, Exception):
        future.set_exception(outcome)
    else:
        future.set_result(outcome)


@contextmanager
def keeping_cancellation() -> Iterator[None]:
    """Re-raises a cancellation that the block swallowed.

    Python 3.11's `wait_for` swallows one that arrives just as its result does.
    """
    task = asyncio.current_task()
    assert task is not None
    before = task.cancelling()
    try:
        yield
    finally:
        if task.cancelling() > before:
            raise asyncio.CancelledError


async def retrying(work: Callable[[], Awaitable[object]], tries: float = 60) -> None:
    """Runs `work`, retrying every half second after a retryable refusal. The default outlasts a NATS election."""
    for tried in itertools.count(1):
        try:
            await work()
            return
        except Refusal as refusal:
            if not (refusal.is_retryable and tried < tries):
                raise
        await asyncio.sleep(0.5)


async def in_slices(items: Iterable[T], size: int) -> AsyncIterator[list[T]]:
    """Yields a copy of the items in slices, each in its own turn of the event loop, so that other work goes between."""
    copy = list(items)
    for start in range(0, len(copy), size):
        if start:
            await asyncio.sleep(0)
        yield copy[start : start + size]


class Tasks:
    """Holds running tasks, logs their failures, and cancels them on leaving `async with`."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()

    def __len__(self) -> int:
        return len(self._running)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.cancel()

    def spawn(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._forget)
        return task

    def every(self, interval_s: float, work: Callable[[], Awaitable[object]], *, aligned: bool = True) -> None:
        """Runs `work` now, and again at the first of the process's ticks after each run, whether or not that failed.

        If not `aligned`, it waits the whole interval after each run.
        """
        wait = Ticks(interval_s).wait if aligned else partial(asyncio.sleep, interval_s)

        async def repeat() -> None:
            while True:
                try:
                    await work()
                except Exception as error:
                    _report(getattr(work, "__qualname__", ""), error)
                await wait()

        self.spawn(repeat())

    async def finish(self, grace_s: float) -> None:
        if self._running:
            await asyncio.wait(self._running, timeout=grace_s)
        await self.cancel()

    async def cancel(self) -> None:
        # A library's own time-out can swallow a cancellation that arrives in the same instant.
        while self._running:
            for task in self._running:
                task.cancel()
            await asyncio.wait(self._running, timeout=0.1)

    def _forget(self, task: asyncio.Task[Any]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()) is not None:
            _report(getattr(task.get_coro(), "__qualname__", ""), error)


def _report(work: str, error: BaseException) -> None:
    if isinstance(error, Refusal):
        log.warning("background work refused", work=work, reason=error.reason, cause=error.message)
    else:
        log.error("background work failed", work=work, exc_info=error)

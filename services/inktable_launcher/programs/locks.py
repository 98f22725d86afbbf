"""File locks between processes."""

import asyncio
import fcntl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from inktable.infra.runtime.errors import StartupError

_POLL_S = 0.02


@asynccontextmanager
async def file_lock(path: Path, *, wait_s: float, busy: str) -> AsyncIterator[int]:
    """Takes the lock within `wait_s`, or raises a `StartupError` that says `busy`.

    Yields the lock's descriptor. A child that inherits it holds the lock until it exits, even after this block ends.
    """
    clock = asyncio.get_running_loop()
    deadline_s = clock.time() + wait_s
    with path.open("ab") as file:
        while not _try_lock(file.fileno()):
            if clock.time() >= deadline_s:
                raise StartupError(busy)
            await asyncio.sleep(_POLL_S)
        yield file.fileno()


def is_locked(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return not _try_lock(file.fileno(), fcntl.LOCK_SH)
    except FileNotFoundError:
        return False


def _try_lock(fd: int, kind: int = fcntl.LOCK_EX) -> bool:
    try:
        fcntl.flock(fd, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True

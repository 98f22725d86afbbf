"""An operator's file that is read again when it changes."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

import structlog

from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.tasks import Tasks

log = structlog.get_logger()

T = TypeVar("T")

_LOOK_EVERY_S = 1.0
# More than any parser takes, so that it can tell that a file is too large.
_MOST_BYTES = 16 * 1024 * 1024


class WatchedFile(Generic[T]):
    """`value` is what `parse` made of the file's last good version. Without a path, it is that of an empty file.

    `parse` raises ValueError for a bad file. At the start that is a StartupError, and later only a warning.
    """

    def __init__(self, what: str, path: Path | None, parse: Callable[[bytes], T]) -> None:
        self._what, self._path, self._parse = what, path, parse
        self._seen = self._read = self._stamp()
        self.value = self._load()

    def watch(self, tasks: Tasks) -> "WatchedFile[T]":
        if self._path is not None:
            tasks.every(_LOOK_EVERY_S, self.refresh)
        return self

    async def refresh(self) -> None:
        """Reads a changed file once two looks in a row find it the same, since an editor may be midway through it."""
        before, self._seen = self._seen, await asyncio.to_thread(self._stamp)
        if self._seen != before or self._seen == self._read:
            return
        self._read = self._seen
        try:
            self.value = await asyncio.to_thread(self._load)
        except StartupError as error:
            log.warning(f"the {self._what} stays as it was", cause=str(error))
        else:
            log.info(f"the {self._what} was read again")

    def _stamp(self) -> tuple[int, ...] | None:
        try:
            stat = self._path.stat() if self._path else None
        except OSError:
            return None
        return stat and (stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)

    def _load(self) -> T:
        if self._path is None:
            return self._parse(b"")
        try:
            with self._path.open("rb") as file:
                return self._parse(file.read(_MOST_BYTES))
        except (OSError, ValueError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise StartupError(f"cannot use the {self._what} {self._path}: {cause}") from None

"""The folder of an export. Its files are all the record that there is of how far the export has come."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from inktable.infra.runtime.errors import StartupError
from inktable.protocol.fields import is_id

_PARTIAL = ".inktable-export.partial"
_ARCHIVE_START, _DRAWINGS_START = b'{"header":', b'{"word":'
# More than an archive's closing line.
_TAIL_BYTES = 1024


class ExportFolder:
    def __init__(self, path: Path, *, of_drawings: bool) -> None:
        self.path, self.of_drawings = path, of_drawings

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Makes the folder, checks that it can be written, and keeps other exports out of it."""
        partial = self.path / _PARTIAL
        with _one_line_on_failure(f"write to {self.path}"):
            if self.path.exists() and not self.path.is_dir():
                raise StartupError(f"cannot write to {self.path}: it is not a folder")
            self.path.mkdir(parents=True, exist_ok=True)
            descriptor = os.open(self.path, os.O_RDONLY)
        try:
            self._lock(descriptor)
            with _one_line_on_failure(f"write to {self.path}"):
                partial.touch()
                partial.unlink()  # This also removes what a killed export left.
            self._check_format()
            yield
        finally:
            os.close(descriptor)

    def has(self, game_id: str) -> bool:
        """Whether the game's file is there and ends properly. An interrupted copy may have cut it short."""
        path = self._path_of(game_id)
        with _one_line_on_failure(f"read {path}"):
            if not path.exists():
                return False
            with path.open("rb") as file:
                start = file.read(len(_ARCHIVE_START))
                file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL_BYTES))
                tail = file.read()
        if start.startswith(_ARCHIVE_START if self.of_drawings else _DRAWINGS_START):
            raise StartupError(f"{self.path} holds an export in the other format; choose another folder")
        if self.of_drawings:
            return tail.endswith(b"}\n") or not tail
        return tail.endswith(b"}\n") and b'\n{"end":' in tail

    def write(self, game_id: str, text: str) -> None:
        """The file gets its name only once it is on disk, so neither a kill nor a power cut leaves part of one."""
        path, partial = self._path_of(game_id), self.path / _PARTIAL
        with _one_line_on_failure(f"write {path}"):
            try:
                with partial.open("wb") as file:
                    file.write(text.encode())
                    file.flush()
                    os.fsync(file.fileno())
                partial.replace(path)
            except OSError:
                with suppress(OSError):
                    partial.unlink()
                raise

    def _check_format(self) -> None:
        """Looks at one earlier file. Newer games come first, and would be written before `has` met any."""
        with _one_line_on_failure(f"read {self.path}"), os.scandir(self.path) as files:
            for file in files:
                game_id, _, extension = file.name.partition(".")
                if extension == "ndjson" and is_id(game_id) and file.stat().st_size and self.has(game_id):
                    return

    def _path_of(self, game_id: str) -> Path:
        if not is_id(game_id):
            raise StartupError(f"the server listed {game_id[:40]!a}, which is no game's id")
        return self.path / f"{game_id}.ndjson"

    def _lock(self, descriptor: int) -> None:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise StartupError(f"another export is writing to {self.path}") from None
        except OSError:
            pass  # Some network file systems cannot lock a folder.


@contextmanager
def _one_line_on_failure(doing: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StartupError(f"cannot {doing}: {error.strerror}") from None

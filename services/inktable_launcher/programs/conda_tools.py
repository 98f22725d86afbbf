"""Tools for building and testing, installed once from conda-forge into the user's cache."""

import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from inktable.infra.runtime.errors import StartupError
from inktable_launcher.programs.cache import cache_dir
from inktable_launcher.programs.downloads import DownloadError, from_conda_forge
from inktable_launcher.programs.locks import file_lock

_INSTALL_WAIT_S = 1200
_COMPLETE = ".complete"


@dataclass(frozen=True)
class CondaTool:
    package: str
    versions: str
    # Whether the programs in a folder can be used.
    is_usable: Callable[[Path], bool]
    # What the user can do if the install fails, such as "put grpcurl on PATH".
    advice: str

    @property
    def _prefix(self) -> Path:
        return cache_dir() / self.package

    def cached(self) -> Path | None:
        """The folder of its programs, if they are installed."""
        programs = self._prefix / "bin"
        return programs if (self._prefix / _COMPLETE).exists() and self.is_usable(programs) else None

    async def installed(self) -> Path:
        try:
            if programs := self.cached():
                return programs
            cache_dir().mkdir(parents=True, exist_ok=True)
            busy = f"another process is still installing {self.package} into {self._prefix}"
            async with file_lock(cache_dir() / f"{self.package}.lock", wait_s=_INSTALL_WAIT_S, busy=busy):
                return self.cached() or await self._install()
        except DownloadError as error:
            raise StartupError(f"{self.advice}; it could not be downloaded from conda-forge ({error})") from error
        except OSError as error:
            raise StartupError(
                f"cannot install {self.package} into {self._prefix}: {error.strerror}; "
                f"set XDG_CACHE_HOME to a writable folder, or {self.advice}"
            ) from error

    async def _install(self) -> Path:
        """Installs in place, because a conda prefix cannot be moved.

        The install is used only once it is marked complete.
        """
        prefix = self._prefix
        print(f"Looking for {self.package} in conda-forge, to download it once into {prefix}", file=sys.stderr)
        (prefix / _COMPLETE).unlink(missing_ok=True)
        if prefix.exists():
            shutil.rmtree(prefix)
        await from_conda_forge(f"{self.package} {self.versions}", prefix)
        if not self.is_usable(prefix / "bin"):
            raise DownloadError("it does not run on this machine")
        (prefix / _COMPLETE).touch()
        return prefix / "bin"

"""Runs a command with Node and npm on PATH: `python scripts/nodejs.py COMMAND...`.

They are the machine's own if the locked Vite accepts them, and else come from conda-forge into the user's cache.
"""

import asyncio
import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from inktable.runtime.binaries import cache_dir
from inktable.runtime.downloads import DownloadError, from_conda_forge
from inktable.runtime.errors import StartupError
from inktable.runtime.locks import file_lock

CLIENTS = Path(__file__).resolve().parent.parent / "clients"
LOCK = CLIENTS / "package-lock.json"

_INSTALL_WAIT_S = 1200
_COMPLETE = ".complete"


@dataclass(frozen=True)
class Versions:
    """An npm range made of `^x.y.z` and `>=x.y.z`, joined by `||`."""

    text: str

    def includes(self, version: tuple[int, ...]) -> bool:
        return any(version >= oldest and (later or version[0] == oldest[0]) for oldest, later in self._spans())

    def for_conda(self) -> str:
        return "|".join(
            f">={'.'.join(map(str, oldest))}{'' if later else f',<{oldest[0] + 1}'}" for oldest, later in self._spans()
        )

    def _spans(self) -> list[tuple[tuple[int, ...], bool]]:
        """Each alternative's oldest version, and whether it takes later major versions too."""
        spans = []
        for alternative in self.text.split("||"):
            match = re.fullmatch(r"\s*(\^|>=)\s*(\d+(?:\.\d+)*)\s*", alternative)
            if match is None:
                raise StartupError(f"cannot read the range of Node versions that Vite asks for: {self.text}")
            spans.append((tuple(map(int, match[2].split("."))), match[1] == ">="))
        return spans


async def node_environment() -> dict[str, str]:
    """This process's environment, with a PATH whose `node` and `npm` will do."""
    wanted = Versions(json.loads(LOCK.read_bytes())["packages"]["node_modules/vite"]["engines"]["node"])
    path = os.get_exec_path()
    if not _serves(path, wanted):
        path.insert(0, str(await _from_cache(wanted)))
    return {**os.environ, "PATH": os.pathsep.join(path), "npm_config_update_notifier": "false"}


def _serves(folders: list[str], wanted: Versions) -> bool:
    node, npm = (shutil.which(name, path=os.pathsep.join(folders)) for name in ("node", "npm"))
    if node is None or npm is None:
        return False
    try:
        answer = subprocess.check_output([node, "--version"], stdin=subprocess.DEVNULL, text=True, timeout=30)
    except (OSError, subprocess.SubprocessError):
        return False
    match = re.match(r"v(\d+)\.(\d+)\.(\d+)", answer)
    return match is not None and wanted.includes(tuple(map(int, match.groups())))


async def _from_cache(wanted: Versions) -> Path:
    prefix = cache_dir() / "nodejs"
    advice = f"put Node {wanted.text} and npm on PATH"
    try:
        if not _is_installed(prefix, wanted):
            cache_dir().mkdir(parents=True, exist_ok=True)
            busy = f"another process is still installing Node into {prefix}"
            async with file_lock(cache_dir() / "nodejs.lock", wait_s=_INSTALL_WAIT_S, busy=busy):
                if not _is_installed(prefix, wanted):
                    await _install(prefix, wanted)
    except DownloadError as error:
        raise StartupError(f"{advice}; they could not be downloaded from conda-forge ({error})") from error
    except OSError as error:
        raise StartupError(
            f"cannot install Node into {prefix}: {error.strerror}; set XDG_CACHE_HOME to a writable folder, or {advice}"
        ) from error
    return prefix / "bin"


def _is_installed(prefix: Path, wanted: Versions) -> bool:
    return (prefix / _COMPLETE).exists() and _serves([str(prefix / "bin")], wanted)


async def _install(prefix: Path, wanted: Versions) -> None:
    """Installs in place, because a conda prefix cannot be moved. It counts only once it is marked complete."""
    print(f"Looking for Node in conda-forge, to download it once into {prefix}", file=sys.stderr, flush=True)
    _remove(prefix)
    await from_conda_forge(f"nodejs {wanted.for_conda()}", prefix)
    if not _serves([str(prefix / "bin")], wanted):
        raise DownloadError("its Node does not run on this machine")
    (prefix / _COMPLETE).touch()


def _remove(prefix: Path) -> None:
    (prefix / _COMPLETE).unlink(missing_ok=True)
    if prefix.exists():
        shutil.rmtree(prefix)


if __name__ == "__main__":
    try:
        os.execvpe(sys.argv[1], sys.argv[1:], asyncio.run(node_environment()))
    except StartupError as error:
        sys.exit(str(error))

"""Finds nats-server and redis-server, and installs them into the user's cache when the machine has none."""

import asyncio
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from inktable.infra.nats.versions import OLDEST_NATS
from inktable.infra.runtime.errors import StartupError
from inktable_launcher.programs.downloads import DebianPackages, DownloadError, from_conda_forge, from_debian
from inktable_launcher.programs.locks import file_lock

_VERSION_TIMEOUT_S = 30
_INSTALL_WAIT_S = 1200
_COMPLETE = ".complete"


@dataclass(frozen=True)
class Program:
    name: str
    oldest: tuple[int, ...]
    version_prefix: str
    setting: str
    debian: DebianPackages

    @property
    def wanted(self) -> str:
        return f"{self.name} {_dotted(self.oldest)} or later"


# Trixie's static build runs on older releases.
NATS_SERVER = Program(
    name="nats-server",
    oldest=OLDEST_NATS,
    version_prefix="nats-server: v",
    setting="INKTABLE_NATS_SERVER",
    debian=DebianPackages(("nats-server",), executable="usr/sbin/nats-server", suite="trixie"),
)
# Redis links to the system's C library, so it comes from the machine's own release.
REDIS_SERVER = Program(
    name="redis-server",
    oldest=(7, 0, 0),
    version_prefix=" v=",
    setting="INKTABLE_REDIS_SERVER",
    debian=DebianPackages(
        ("redis-server", "redis-tools", "libatomic1", "libjemalloc2", "liblzf1"), executable="usr/bin/redis-server"
    ),
)


async def find(program: Program, chosen: Path | None = None) -> Path:
    """The `chosen` binary, else one on PATH that is new enough, else the cached one, which is installed if missing."""
    if chosen is not None:
        binary = _resolved(chosen)
        if problem := await _problem_with(program, binary):
            raise StartupError(f"{problem}; set {program.setting} to {program.wanted}, or unset it")
        return binary
    for binary in _on_path(program.name):
        if not await _problem_with(program, binary):
            return binary
    try:
        return await _cached(program) or await _install_once(program)
    except OSError as error:
        raise StartupError(
            f"cannot install {program.name} into {cache_dir()}: {error.strerror}; "
            f"set XDG_CACHE_HOME to a writable folder, or put {program.wanted} on PATH"
        ) from error


def cache_dir() -> Path:
    return user_cache_path("inktable")


def _on_path(name: str) -> list[Path]:
    found = (shutil.which(name, path=folder) for folder in os.get_exec_path())
    return [Path(binary).absolute() for binary in found if binary]


def _resolved(chosen: Path) -> Path:
    """The absolute path of a chosen binary. A bare name is looked up on PATH, as a shell would."""
    return Path(shutil.which(chosen.expanduser()) or chosen.expanduser()).absolute()


async def _problem_with(program: Program, binary: Path) -> str | None:
    """Why `binary` cannot be used, or None if it can."""
    try:
        answer = await asyncio.to_thread(_ask_version, binary)
    except OSError as error:
        return f"cannot run {binary}: {error.strerror}"
    except subprocess.TimeoutExpired:
        return f"{binary} did not answer --version"
    match = re.search(rf"{program.version_prefix}(\d+)\.(\d+)\.(\d+)", answer)
    if match is None:
        return f"{binary} gave no {program.name} version"
    version = tuple(map(int, match.groups()))
    return f"{program.name} {_dotted(version)} at {binary} is too old" if version < program.oldest else None


def _ask_version(binary: Path) -> str:
    command = [str(binary), "--version"]
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_VERSION_TIMEOUT_S, check=False
    )
    return done.stdout.decode(errors="replace")


async def _cached(program: Program) -> Path | None:
    prefix = cache_dir() / program.name
    binary = prefix / "bin" / program.name
    return binary if (prefix / _COMPLETE).exists() and not await _problem_with(program, binary) else None


async def _install_once(program: Program) -> Path:
    cache_dir().mkdir(parents=True, exist_ok=True)
    busy = f"another process is still installing {program.name} into {cache_dir()}"
    async with file_lock(cache_dir() / f"{program.name}.lock", wait_s=_INSTALL_WAIT_S, busy=busy):
        return await _cached(program) or await _install(program)


async def _install(program: Program) -> Path:
    """Installs in place, because a conda prefix cannot be moved.

    The install is used only once it is marked complete.
    """
    prefix = cache_dir() / program.name
    binary = prefix / "bin" / program.name
    sources: dict[str, Callable[[], Awaitable[None]]] = {
        "conda-forge": lambda: from_conda_forge(f"{program.name} >={_dotted(program.oldest)}", prefix),
        "Debian": lambda: from_debian(program.debian, prefix),
    }
    problems = []
    for source, download in sources.items():
        _remove(prefix)
        print(f"Looking for {program.name} in {source}, to download it once into {prefix}", file=sys.stderr, flush=True)
        try:
            await download()
            problem = await _problem_with(program, binary)
        except DownloadError as error:
            problem = str(error)
        if problem is None:
            (prefix / _COMPLETE).touch()
            return binary
        problems.append(f"{source}: {problem}")
    _remove(prefix)
    raise StartupError(
        f"install {program.wanted} and put it on PATH, or set {program.setting} to it; "
        f"it could not be downloaded ({'; '.join(problems)})"
    )


def _remove(prefix: Path) -> None:
    (prefix / _COMPLETE).unlink(missing_ok=True)
    if prefix.exists():
        shutil.rmtree(prefix)


def _dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))

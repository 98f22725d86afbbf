"""The user's cache of server programs. Each range of versions is installed once, in a folder of its own."""

import shutil
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from inktable.infra.nats.versions import VersionRange, dotted
from inktable_launcher.programs.downloads import DownloadError, from_conda_forge, from_debian
from inktable_launcher.programs.locks import file_lock
from inktable_launcher.programs.program import Program, UnusableError

_INSTALL_WAIT_S = 1200
_COMPLETE = ".complete"


def cache_dir() -> Path:
    return user_cache_path("inktable")


def cached(program: Program) -> list[Path]:
    """The program's binaries in the cache, whatever their versions."""
    return [marker.parent / "bin" / program.name for marker in cache_dir().glob(f"{program.name}*/{_COMPLETE}")]


async def install(program: Program, versions: VersionRange) -> Path:
    """Returns a binary in this range, downloading it unless that has been done. Raises DownloadError if none can be."""
    prefix = cache_dir() / f"{program.name}-{dotted(versions.lowest[:2])}"
    cache_dir().mkdir(parents=True, exist_ok=True)
    busy = f"another process is still installing {program.name} into {cache_dir()}"
    async with file_lock(cache_dir() / f"{program.name}.lock", wait_s=_INSTALL_WAIT_S, busy=busy):
        if (prefix / _COMPLETE).exists():
            with suppress(UnusableError):
                return await _checked(program, versions, prefix)
        return await _download(program, versions, prefix)


async def _download(program: Program, versions: VersionRange, prefix: Path) -> Path:
    """Installs in place, because a conda prefix cannot be moved. The install counts once it is marked complete."""
    spec = f"{program.name} {versions}"
    sources: dict[str, Callable[[], Awaitable[None]]] = {
        "conda-forge": lambda: from_conda_forge(spec, prefix),
        "Debian": lambda: from_debian(program.tested[versions], prefix),
    }
    problems = []
    for source, download in sources.items():
        _remove(prefix)
        print(f"Looking for {spec} in {source}, to download it once into {prefix}", file=sys.stderr, flush=True)
        try:
            await download()
            binary = await _checked(program, versions, prefix)
        except (DownloadError, UnusableError) as error:
            problems.append(f"{source}: {error}")
        else:
            (prefix / _COMPLETE).touch()
            return binary
    _remove(prefix)
    raise DownloadError("; ".join(problems))


async def _checked(program: Program, versions: VersionRange, prefix: Path) -> Path:
    binary = prefix / "bin" / program.name
    if not versions.has(version := await program.version_of(binary)):
        raise UnusableError(f"it has {dotted(version)}")
    return binary


def _remove(prefix: Path) -> None:
    (prefix / _COMPLETE).unlink(missing_ok=True)
    if prefix.exists():
        shutil.rmtree(prefix)

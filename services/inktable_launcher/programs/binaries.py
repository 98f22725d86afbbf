"""Chooses the binary of a server program, and has it downloaded when the machine lacks the preferred version."""

import os
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path

from inktable.infra.nats.versions import Version, VersionRange, dotted
from inktable.infra.runtime.errors import StartupError
from inktable_launcher.programs.cache import cache_dir, cached, install
from inktable_launcher.programs.downloads import DownloadError
from inktable_launcher.programs.program import NATS_SERVER, REDIS_SERVER, Program, UnusableError

__all__ = ["NATS_SERVER", "REDIS_SERVER", "Program", "find", "find_in_range"]

# A machine without a network would otherwise wait for the download to fail at every start.
_RETRY_DOWNLOAD_AFTER_S = 24 * 3600


async def find(program: Program, chosen: Path | None = None) -> Path:
    """The `chosen` binary, else one of the preferred versions, else the best that the machine has or can get."""
    if chosen is None:
        return await _find_best(program)
    # A bare name is looked up on PATH, as a shell would.
    binary = Path(shutil.which(chosen.expanduser()) or chosen.expanduser()).absolute()  # noqa: ASYNC240
    try:
        await program.version_of(binary)
    except UnusableError as error:
        raise StartupError(f"{error}; set {program.setting} to {program.wanted}, or unset it") from None
    return binary


async def find_in_range(program: Program, versions: VersionRange) -> Path:
    """A binary in one of the tested ranges, downloaded if need be. Raises DownloadError if there is none."""
    for binary, version in (await _on_machine(program)).items():
        if versions.has(version):
            return binary
    try:
        return await install(program, versions)
    except OSError as error:
        raise DownloadError(
            f"cannot install {program.name} into {cache_dir()}: {error.strerror}; "
            "set XDG_CACHE_HOME to a writable folder"
        ) from error


async def _find_best(program: Program) -> Path:
    own = await _on_machine(program)
    for binary, version in own.items():
        if program.preferred.has(version):
            return binary
    failed = cache_dir() / f"{program.name}.unavailable"
    problem = f"the next try is within a day, or once {failed} is deleted"
    if not (own and failed.exists() and time.time() - failed.stat().st_mtime < _RETRY_DOWNLOAD_AFTER_S):
        try:
            return await find_in_range(program, program.preferred)
        except DownloadError as error:
            problem = str(error)
        with suppress(OSError):
            failed.touch()
    for versions in [] if own else list(program.tested)[1:]:
        with suppress(DownloadError):
            await find_in_range(program, versions)
            own = await _on_machine(program)
    if not own:
        raise StartupError(
            f"install {program.wanted} and put it on PATH, or set {program.setting} to it; "
            f"it could not be downloaded ({problem})"
        )
    # The newest is the likeliest to have written the data that is there.
    binary = max(own, key=own.__getitem__)
    using = f"Using {program.name} {dotted(own[binary])}"
    print(f"{using}, because {program.preferred} could not be downloaded ({problem})", file=sys.stderr, flush=True)
    return binary


async def _on_machine(program: Program) -> dict[Path, Version]:
    """The usable binaries on PATH and then in the cache, with their versions."""
    on_path = (shutil.which(program.name, path=folder) for folder in os.get_exec_path())
    found = {}
    for binary in dict.fromkeys([*(Path(each).absolute() for each in on_path if each), *cached(program)]):  # noqa: ASYNC240
        with suppress(UnusableError):
            found[binary] = await program.version_of(binary)
    return found

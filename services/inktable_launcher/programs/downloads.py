"""Unpacks a program into PREFIX/bin from conda-forge or from the machine's Debian mirror, without root."""

import asyncio
import platform
import shlex
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from inktable_launcher.programs.children import exited, spawn, stop

_STEP_TIMEOUT_S = 300
_CONDA_FORGE = Path(__file__).with_name("conda_forge.py")
_DEBIAN_KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
# The machine's hooks act on its own package state, which a private download must leave alone.
_APT_CONFIG = """\
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
#clear Acquire::IndexTargets::deb::DEP-11;
APT::Update::Error-Mode "any";
APT::Default-Release "";
Acquire::Languages "none";
"""


class DownloadError(Exception):
    """One source could not supply a program. The message is the cause, in one line."""


@dataclass(frozen=True)
class DebianPackages:
    names: tuple[str, ...]
    executable: str
    suite: str | None = None
    """The Debian release to take them from, by default the machine's own."""


async def from_conda_forge(spec: str, prefix: Path) -> None:
    scratch = _make_scratch(prefix)
    await _run([sys.executable, "-P", str(_CONDA_FORGE), spec, str(prefix), str(scratch)], scratch)
    shutil.rmtree(scratch)


async def from_debian(packages: DebianPackages, prefix: Path) -> None:
    release = _debian_release()
    scratch = _make_scratch(prefix)
    mirror = await _mirror(release, scratch)
    apt_get = _private_apt_get(f"deb [signed-by={_DEBIAN_KEYRING}] {mirror} {packages.suite or release} main", scratch)
    await _run([*apt_get, "update"], scratch)
    await _run([*apt_get, "download", *packages.names], scratch)
    for archive in _archives(scratch):
        await _run(["dpkg", "-x", str(archive), str(prefix)], scratch)
    _write_launcher(prefix, prefix / packages.executable)
    shutil.rmtree(scratch)


def _make_scratch(prefix: Path) -> Path:
    """Makes a scratch folder inside the prefix, so that what an interrupted download leaves is removed with it."""
    scratch = prefix / "download"
    scratch.mkdir(parents=True)
    return scratch


def _debian_release() -> str:
    try:
        system = platform.freedesktop_os_release()
    except OSError:
        system = {}
    if system.get("ID") != "debian" or "VERSION_CODENAME" not in system:
        raise DownloadError("this machine does not run Debian")
    return system["VERSION_CODENAME"]


async def _mirror(release: str, scratch: Path) -> str:
    """Where apt gets this release's main component from."""
    fields = "$(RELEASE) $(COMPONENT) $(REPO_URI)"
    listing = await _run(["apt-get", "indextargets", "--no-release-info", "--format", fields], scratch)
    targets = [line.split() for line in listing.splitlines()]
    # Other vendors name their suites after Debian's releases too, but only Debian has one for updates.
    for suite in (f"{release}-updates", "stable-updates", release, "stable", "testing"):
        for target in targets:
            if target[:2] == [suite, "main"]:
                return target[2]
    raise DownloadError(f"apt has no mirror for {release}")


def _private_apt_get(source: str, scratch: Path) -> list[str]:
    """An apt-get command that knows only `source`, and keeps all its state in `scratch`."""
    for folder in ("lists/partial", "cache/archives/partial", "empty"):
        (scratch / folder).mkdir(parents=True)
    for name, text in {"sources.list": f"{source}\n", "apt.conf": _APT_CONFIG, "blank": ""}.items():
        (scratch / name).write_text(text, encoding="utf-8")
    paths = {
        "Dir::Etc::sourcelist": "sources.list",
        "Dir::Etc::sourceparts": "empty",
        "Dir::Etc::preferences": "blank",
        "Dir::Etc::preferencesparts": "empty",
        "Dir::State::lists": "lists",
        "Dir::State::status": "blank",
        "Dir::Cache": "cache",
    }
    options = [f"--option={option}={scratch / name}" for option, name in paths.items()]
    return ["apt-get", "-qq", "-c", str(scratch / "apt.conf"), *options]


def _archives(scratch: Path) -> list[Path]:
    return sorted(scratch.glob("*.deb"))


def _write_launcher(prefix: Path, executable: Path) -> None:
    """Writes a script in PREFIX/bin that runs the executable with the libraries that were unpacked beside it."""
    libraries = shlex.quote(":".join(map(str, prefix.glob("usr/lib/*-linux-*"))))
    launcher = prefix / "bin" / executable.name
    launcher.parent.mkdir(exist_ok=True)
    script = f'#!/bin/sh\nLD_LIBRARY_PATH={libraries} exec {shlex.quote(str(executable))} "$@"\n'
    launcher.write_text(script, encoding="utf-8")
    launcher.chmod(0o755)


async def _run(command: Sequence[str], scratch: Path) -> str:
    """Runs one step in `scratch` and gives its output."""
    log = scratch / "step.log"
    log.write_bytes(b"")
    process = spawn(command, log=log, cwd=scratch)
    try:
        status = await asyncio.wait_for(exited(process), _STEP_TIMEOUT_S)
    except TimeoutError:
        raise DownloadError(f"no answer in {_STEP_TIMEOUT_S} s") from None
    finally:
        await stop(process)
    output = log.read_text(encoding="utf-8", errors="replace").strip()
    if status != 0:
        lines = output.splitlines() or [f"{command[0]} exited with status {status}"]
        raise DownloadError(next((line for line in lines if line.startswith("E: ")), lines[-1]))
    return output

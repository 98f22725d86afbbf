"""Brings .venv and the compiled kernel up to date: `python scripts/install.py runtime|dev|uv`.

It needs only the standard library, does nothing when nothing changed, and repairs an install that was interrupted.
Packages come through pip, so the machine's own pip settings (mirror, proxy, certificates) apply.
"""

from __future__ import annotations

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
RUNTIME_LOCK = ROOT / "requirements" / "runtime.txt"
DEV_LOCK = ROOT / "requirements" / "dev.txt"
PYPROJECT = ROOT / "pyproject.toml"

# Exists until the environment has a working pip.
CREATING = VENV / ".creating"
# Holds the folder for which the packages were installed, and is empty while pip is changing them.
INSTALLED_FOR = VENV / ".installed-for"

PIP_INSTALL: list[str | Path] = [PYTHON, "-m", "pip", "install", "-qq", "--no-compile", "--disable-pip-version-check"]
PACKAGES: dict[str, list[str | Path]] = {
    "runtime": ["--requirement", RUNTIME_LOCK, "--constraint", DEV_LOCK, "hatchling", "editables", "cython"],
    "dev": ["--requirement", DEV_LOCK],
}


def succeeds(*command: str | Path, cwd: Path | None = None) -> bool:
    try:
        return subprocess.run(command, cwd=cwd, capture_output=True, check=False).returncode == 0
    except OSError:
        return False


def pip_install(*arguments: str | Path, advice: str = "check the network and pip's settings, and try again") -> None:
    # pip would hide what the kernel's build says, so that is a step of its own.
    without_kernel = {**os.environ, "INKTABLE_KERNEL": "python"}
    if subprocess.run([*PIP_INSTALL, *arguments], env=without_kernel, check=False).returncode != 0:
        sys.exit(f"The install failed: {advice}.")


def pip_from_apt() -> bool:
    """Debian and Ubuntu ship Python without pip. Its wheel can be had from their mirror without root."""
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        # The machine's hooks act on its own package state, which a private download must leave alone.
        hooks = ("Pre-Invoke", "Post-Invoke", "Post-Invoke-Success")
        (scratch / "apt.conf").write_text("".join(f"#clear APT::Update::{hook};\n" for hook in hooks), encoding="utf-8")
        (scratch / "lists" / "partial").mkdir(parents=True)
        private = ["-c", "apt.conf", f"--option=Dir::State::lists={scratch}/lists", f"--option=Dir::Cache={scratch}"]
        # An update fails if any one source does, so only the download's result counts.
        succeeds("apt-get", *private, "update", cwd=scratch)
        succeeds("apt-get", *private, "download", "python3-pip-whl", cwd=scratch)
        for archive in list(scratch.glob("*.deb")):
            succeeds("dpkg", "-x", archive, scratch / "unpacked")
        wheels = scratch.glob("unpacked/**/pip-*.whl")
        return any(succeeds(PYTHON, wheel / "pip", "install", "--no-index", wheel) for wheel in wheels)


def add_pip() -> None:
    from_system_pip: list[str | Path] = [sys.executable, "-m", "pip", "--python", PYTHON, "install", "pip"]
    if succeeds(PYTHON, "-m", "ensurepip", "--default-pip") or succeeds(*from_system_pip):
        return
    print("This Python has no pip; looking for one on the machine's apt mirror", file=sys.stderr)
    if not pip_from_apt():
        sys.exit("Could not get pip for this Python: install it (on Debian and Ubuntu, python3-venv) and try again.")


def prepare_environment() -> None:
    if CREATING.exists() or not succeeds(PYTHON, "-c", ""):
        shutil.rmtree(VENV, ignore_errors=True)
        VENV.mkdir(exist_ok=True)
        CREATING.touch()
        venv.create(VENV, symlinks=True)
    if not succeeds(PYTHON, "-m", "pip", "--version"):
        add_pip()
    CREATING.unlink(missing_ok=True)


def fingerprint() -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in (PYPROJECT, RUNTIME_LOCK, DEV_LOCK))).hexdigest()


def stamp(group: str) -> Path:
    return VENV / f".installed-{group}"


def holds(file: Path, text: str) -> bool:
    return file.exists() and file.read_text(encoding="utf-8") == text


def is_current(group: str) -> bool:
    stamped = holds(stamp(group), fingerprint()) or holds(stamp("dev"), fingerprint())
    return stamped and holds(INSTALLED_FOR, str(ROOT)) and PYTHON.exists()


def install(group: str) -> None:
    print(f"Installing the {group} dependencies into {VENV}", file=sys.stderr)
    # pip takes a half-written package for installed, and scripts keep the path of a folder that has since moved.
    damaged = INSTALLED_FOR.exists() and not holds(INSTALLED_FOR, str(ROOT))
    prepare_environment()
    for name in PACKAGES:
        stamp(name).unlink(missing_ok=True)
    INSTALLED_FOR.write_text("", encoding="utf-8")
    pip_install(*PACKAGES[group], *(["--ignore-installed"] if damaged else []))
    INSTALLED_FOR.write_text(str(ROOT), encoding="utf-8")
    # With no index to fall back on, this fails if the lock lacks something that the project asks for.
    pip_install("--no-index", "--no-build-isolation", "--editable", ROOT, advice="if dependencies changed, `make lock`")
    # pip would compile on one core, and never compiling would slow every start under PYTHONDONTWRITEBYTECODE.
    succeeds(PYTHON, "-m", "compileall", "-j0", "-q", VENV / "lib")
    stamp(group).write_text(fingerprint(), encoding="utf-8")


def build_kernel() -> None:
    if subprocess.run([PYTHON, ROOT / "scripts" / "build_kernel.py", "--optional"], check=False).returncode != 0:
        sys.exit(1)  # The script has said why.


def install_uv() -> None:
    """Enough for `make lock`, which has to work while the lock is out of date."""
    prepare_environment()
    pip_install("uv", *([f"--constraint={DEV_LOCK}"] if DEV_LOCK.exists() else []))


def main(group: str) -> None:
    with Path(__file__).open("rb") as one_at_a_time:
        fcntl.flock(one_at_a_time, fcntl.LOCK_EX)
        if group == "uv":
            install_uv()
            return
        if not is_current(group):
            install(group)
        build_kernel()
        # For the same reason as the dependencies. Only what has changed is compiled.
        succeeds(PYTHON, "-m", "compileall", "-q", ROOT / "libs", ROOT / "services")


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs before anything has checked the version)
        sys.exit(f"Inktable needs Python 3.11 or later, and {sys.executable} is older.")
    try:
        main(sys.argv[1])
    except KeyboardInterrupt:
        sys.exit("The install was interrupted; the same command will finish it.")

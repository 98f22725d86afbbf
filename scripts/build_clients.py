"""Brings clients/ up to date: `python scripts/build_clients.py install|build`.

It does nothing, and needs neither Node nor the network, when nothing changed. It redoes what was interrupted.
"""

import asyncio
import hashlib
import os
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from inktable.infra.runtime.errors import StartupError
from inktable_launcher.programs.locks import file_lock
from nodejs import CLIENTS, LOCK, node_environment

MODULES = CLIENTS / "node_modules"
OUTPUTS = (CLIENTS / "sdk" / "dist", CLIENTS / "web" / "dist")

# npm writes this when it has finished changing the packages.
NPM_FINISHED = MODULES / ".package-lock.json"
# These hold the fingerprints of the last install and the last build that finished.
INSTALLED = MODULES / ".installed"
BUILT = CLIENTS / ".built"
MUTEX = CLIENTS / ".building"

_WAIT_S = 1200


def files_in(top: Path) -> Iterator[Path]:
    """The files under a folder, without packages, builds and hidden files."""
    for folder, subfolders, names in os.walk(top):
        subfolders[:] = [name for name in subfolders if name not in ("node_modules", "dist") and name[0] != "."]
        yield from (Path(folder, name) for name in names if name[0] != ".")


def fingerprint(files: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for file in sorted(filter(Path.is_file, files)):
        digest.update(bytes(file.relative_to(CLIENTS)) + hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()


def outputs_fingerprint() -> str:
    return fingerprint(file for output in OUTPUTS for file in files_in(output))


def file_equals(file: Path, text: str) -> bool:
    return file.exists() and file.read_text(encoding="utf-8") == text


async def npm(*arguments: str, environment: dict[str, str], mutex: int, failure: str) -> None:
    """Runs npm. It inherits the mutex, so that an npm which outlives this process keeps the next run waiting."""
    done = await asyncio.to_thread(
        subprocess.run,
        ["npm", *arguments],
        cwd=CLIENTS,
        env=environment,
        pass_fds=[mutex],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        check=False,
    )
    if done.returncode != 0:
        raise StartupError(f"{done.stdout.decode(errors='replace')}\n{failure}")


async def install(mutex: int) -> None:
    manifests = fingerprint([LOCK, CLIENTS / "package.json", *CLIENTS.glob("*/package.json")])
    if NPM_FINISHED.exists() and file_equals(INSTALLED, manifests):
        return
    environment = await node_environment()
    print(f"Installing the npm packages into {MODULES}", file=sys.stderr)
    # `npm ci` starts from nothing. `npm install` keeps what is there, and would keep a half-written package too.
    verb = ["install", "--no-save"] if NPM_FINISHED.exists() else ["ci"]
    INSTALLED.unlink(missing_ok=True)
    NPM_FINISHED.unlink(missing_ok=True)
    options = ["--include=dev", "--include=optional", "--ignore-scripts", "--prefer-offline"]
    failure = "The install failed: check the network and npm's settings, and try again."
    await npm(*verb, *options, environment=environment, mutex=mutex, failure=failure)
    INSTALLED.write_text(manifests, encoding="utf-8")


async def build(mutex: int) -> None:
    # The fingerprint is taken before the build, so that a file edited meanwhile counts as changed.
    sources = fingerprint(files_in(CLIENTS))
    if file_equals(BUILT, sources + outputs_fingerprint()):
        return
    await install(mutex)
    environment = await node_environment() | {"NODE_ENV": "production"}
    print("Building the SDK and the web app", file=sys.stderr)
    BUILT.unlink(missing_ok=True)
    await npm("run", "build", environment=environment, mutex=mutex, failure="The web app could not be built.")
    BUILT.write_text(sources + outputs_fingerprint(), encoding="utf-8")


async def update(step: str) -> None:
    async with file_lock(MUTEX, wait_s=_WAIT_S, busy=f"another process is still building {CLIENTS}") as mutex:
        await {"install": install, "build": build}[step](mutex)


if __name__ == "__main__":
    try:
        asyncio.run(update(sys.argv[1]))
    except StartupError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("The build was interrupted; the same command will finish it.")

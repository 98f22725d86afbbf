"""Installs one conda-forge package: `python conda_forge.py SPEC PREFIX SCRATCH`.

It runs as a process of its own, so that the server never loads rattler and its threads.
"""

import asyncio
import os
import sys
from pathlib import Path

from rattler import Gateway, VirtualPackage, install, solve


async def install_package(spec: str, prefix: Path, scratch: Path) -> None:
    gateway = Gateway(cache_dir=scratch / "repodata")
    records = await solve(["conda-forge"], [spec], gateway=gateway, virtual_packages=VirtualPackage.detect())
    await install(records, target_prefix=prefix, cache_dir=scratch / "packages", show_progress=False)


def main() -> None:
    status = 0
    try:
        asyncio.run(install_package(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])))
    except Exception as error:  # rattler's errors share no base class
        print(" ".join(str(error).split()), file=sys.stderr, flush=True)
        status = 1
    # rattler's threads can crash an interpreter that is shutting down.
    os._exit(status)


if __name__ == "__main__":
    main()

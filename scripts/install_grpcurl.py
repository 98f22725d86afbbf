"""Installs grpcurl for the tests if the machine has none.

Ending up without it is an error under CI=true, and a warning elsewhere.
"""

import asyncio
import os
import shutil
import sys

from inktable.infra.runtime.errors import StartupError
from inktable_launcher.programs.conda_tools import CondaTool

_GRPCURL = CondaTool("grpcurl", ">=1.9", lambda folder: (folder / "grpcurl").exists(), "put grpcurl on PATH")


def find_grpcurl() -> str | None:
    return shutil.which("grpcurl") or shutil.which("grpcurl", path=_GRPCURL.cached() or "")


def main() -> None:
    try:
        if not find_grpcurl():
            asyncio.run(_GRPCURL.installed())
    except StartupError as error:
        if os.environ.get("CI") == "true":
            sys.exit(f"The tests need grpcurl: {error}")
        print(f"The tests that use grpcurl will be skipped: {error}", file=sys.stderr)


if __name__ == "__main__":
    main()

"""Installs the server binaries before the tests start, so that no test's time limit has to cover a download."""

import asyncio
import os
import sys
from pathlib import Path

from inktable.infra.runtime.errors import StartupError
from inktable_launcher.programs.binaries import NATS_SERVER, REDIS_SERVER, find


async def install_servers() -> None:
    for program in (NATS_SERVER, REDIS_SERVER):
        chosen = os.environ.get(program.setting)
        await find(program, Path(chosen) if chosen else None)


if __name__ == "__main__":
    try:
        asyncio.run(install_servers())
    except StartupError as error:
        sys.exit(str(error))

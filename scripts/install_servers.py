"""Installs the server binaries before the tests start, so that no test's time limit has to cover a download.

With --fallback it insists on both tested versions of NATS, and prints the path of the older.
"""

import asyncio
import os
import sys
from pathlib import Path

from inktable.infra.nats.versions import FALLBACK_NATS, PREFERRED_NATS
from inktable.infra.runtime.errors import StartupError
from inktable_launcher.programs.binaries import NATS_SERVER, REDIS_SERVER, find, find_in_range
from inktable_launcher.programs.downloads import DownloadError


async def install_servers() -> None:
    if "--fallback" in sys.argv:
        await find_in_range(NATS_SERVER, PREFERRED_NATS)
        print(await find_in_range(NATS_SERVER, FALLBACK_NATS))
    for program in (NATS_SERVER, REDIS_SERVER):
        chosen = os.environ.get(program.setting)
        await find(program, Path(chosen) if chosen else None)


if __name__ == "__main__":
    try:
        asyncio.run(install_servers())
    except (StartupError, DownloadError) as error:
        sys.exit(str(error))

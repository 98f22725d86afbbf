"""A small disk that a test can fill."""

import asyncio
import os
import shutil
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import pytest

from inktable.infra.nats.stream import Stream
from inktable.protocol.refusal import Refusal

MB = 1024 * 1024


@asynccontextmanager
async def small_disk(folder, size_mb):
    """Yields the path of a tmpfs. A child mounts it in a namespace of its own, so it needs no root and cannot leak."""
    if shutil.which("unshare") is None:
        pytest.skip("a small disk needs Linux's `unshare`")
    folder.mkdir()
    script = f'mount -t tmpfs -o size={size_mb}m tmpfs "$0" && echo mounted && exec cat'
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.PIPE)
    holder = await asyncio.create_subprocess_exec("unshare", "-rm", "sh", "-c", script, folder, **pipes)
    try:
        if not await holder.stdout.readline():
            pytest.skip(f"a small disk needs a user namespace: {(await holder.stderr.read()).decode().strip()}")
        yield Path(f"/proc/{holder.pid}/root{folder}")
    finally:
        await holder.communicate(b"")


def fill(disk):
    """Takes all the space that is left, and returns the file that holds it."""
    filler = disk / "filler"
    with filler.open("ab", buffering=0) as file, suppress(OSError):
        for _ in range(shutil.disk_usage(disk).total // MB + 1):
            file.write(bytes(MB))
    return filler


async def write_past_the_quota(bus, stream, subject):
    """Makes a write reach the full disk, as one does that comes before the services have noticed. Gives its refusal."""
    with pytest.raises(Refusal) as caught:
        await Stream(bus, stream).append(subject, os.urandom(64 * 1024))
    return caught.value

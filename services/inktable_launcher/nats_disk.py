"""Watches the disk of the launcher's own NATS, which no client of NATS can see."""

import asyncio
import json
import shutil
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import structlog

from inktable.infra.nats.bus import connect_bus
from inktable.infra.nats.space import DISK_SUBJECT, FAILURE_SUBJECT, Disk, stream_sizes
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.quota import Level, disk_level, write_failure
from inktable.protocol.refusal import Refusal

log = structlog.get_logger()

_CHECK_EVERY_S = 2.0


@asynccontextmanager
async def watching_disk(url: str, folder: Path, restart: Callable[[], Awaitable[None]]) -> AsyncIterator[None]:
    """Tells the services how much space is free, and restarts NATS if a stream has failed and there is space again.

    Nothing but a restart revives a stream on NATS 2.15.
    """

    suspected = asyncio.Event()

    def disk() -> Disk:
        usage = shutil.disk_usage(folder)
        return Disk(usage.total, usage.free)

    async def revive() -> None:
        await suspected.wait()
        suspected.clear()
        with suppress(Refusal):  # NATS is starting.
            sizes = await stream_sizes(bus)
            cause = await write_failure(bus, sizes)
            if cause and disk_level(disk(), sum(filter(None, sizes.values()))) < Level.FULL:
                log.warning("restarting NATS, since a stream has failed and the disk has space", cause=cause)
                await restart()

    async with connect_bus(url) as bus, Tasks() as tasks:
        await bus.serve(DISK_SUBJECT, lambda reply, _: bus.post(reply, json.dumps(disk()).encode()))
        await bus.subscribe(FAILURE_SUBJECT, lambda subject, data: suspected.set())
        await bus.flush()
        tasks.every(_CHECK_EVERY_S, revive)
        yield

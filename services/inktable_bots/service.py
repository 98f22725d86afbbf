"""Puts the bots service together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from inktable.eventlog.replica import ANNOUNCE_EVERY_S
from inktable.infra.rpc.tokens import Tokens
from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.keys import derive_key
from inktable.infra.runtime.service import Service
from inktable.infra.runtime.settings import Settings
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.store import open_store
from inktable_bots.sharding import RoomSharding
from inktable_bots.supervisor import BotSupervisor


def check_sketches(folder: Path) -> None:
    """Refuses a folder that has no readable drawing. Reading the first one is enough to notice a wrong folder."""
    from inktable.bots.sketches.quickdraw import SketchesError, read_folder

    try:
        next(read_folder(folder, 1, 1))
    except SketchesError as error:
        raise StartupError(str(error)) from None


@asynccontextmanager
async def open_bots(settings: Settings) -> AsyncIterator[Service]:
    url = given if "://" in (given := settings.required("gateway_address")) else f"grpc://{given}"
    if settings.sketches is not None:
        await asyncio.to_thread(check_sketches, settings.sketches)
    async with open_store(settings) as store:
        sharding = RoomSharding(store.bus)
        await sharding.listen()

        async def is_ready() -> bool:
            return store.bus.is_healthy

        try:
            async with Tasks() as tasks:
                supervisor = BotSupervisor(
                    url, Tokens(derive_key(settings, "tokens")), store.hosted_bots, sharding, tasks
                )
                tasks.every(ANNOUNCE_EVERY_S, sharding.announce)
                tasks.every(ANNOUNCE_EVERY_S, supervisor.rebalance)
                tasks.every(60.0, supervisor.forget_gone)
                tasks.spawn(supervisor.follow())
                if settings.sketches is not None:
                    tasks.spawn(supervisor.learn(settings.sketches))
                yield Service(is_ready=is_ready, is_storage_full=store.quota.is_full)
        finally:
            await sharding.announce(leaving=True)

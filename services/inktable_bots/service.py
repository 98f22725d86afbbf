"""Puts the bots service together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from prometheus_client import Gauge

from inktable.client import Client
from inktable.eventlog.replica import ANNOUNCE_EVERY_S
from inktable.eventlog.router import Router
from inktable.infra.rpc.tokens import Tokens
from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.keys import derive_key
from inktable.infra.runtime.service import Service
from inktable.infra.runtime.settings import Settings
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.store import open_store
from inktable_bots.players import Players
from inktable_bots.sharding import RoomSharding
from inktable_bots.supervisor import Supervisor

PLAYING = Gauge("inktable_bots_playing", "The hosted bots that this replica plays for.")
PRACTICE_GAMES = Gauge("inktable_practice_games", "The practice games whose opponents this replica plays.")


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
    async with open_store(settings) as store, Client(url) as gateway:
        sharding = RoomSharding(store.bus)
        await sharding.listen()

        async def is_ready() -> bool:
            return store.bus.is_healthy

        try:
            async with Tasks() as tasks:
                tokens, games = Tokens(derive_key(settings, "tokens")), await Router.open(store.bus, "game")
                players = Players(url, gateway.transport, tokens, store, games)
                hosted = Supervisor(store.hosted_bots, players.play_hosted_bot, sharding, tasks)
                practice = Supervisor(store.practice_games, players.play_practice, sharding, tasks)
                PLAYING.set_function(hosted.count_running)
                PRACTICE_GAMES.set_function(practice.count_running)
                tasks.every(ANNOUNCE_EVERY_S, sharding.announce)
                for supervisor in (hosted, practice):
                    tasks.every(ANNOUNCE_EVERY_S, supervisor.rebalance)
                    tasks.every(60.0, supervisor.forget_gone)
                    tasks.spawn(supervisor.follow())
                if settings.sketches is not None:
                    tasks.spawn(players.learn(settings.sketches))
                yield Service(is_ready=is_ready, is_storage_full=store.quota.is_full)
        finally:
            await sharding.announce(leaving=True)

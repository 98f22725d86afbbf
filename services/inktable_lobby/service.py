"""Puts the lobby service together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from inktable.eventlog.replica import taking_commands
from inktable.eventlog.router import Router
from inktable.infra.redis.connection import open_live
from inktable.infra.redis.ratings import Ratings
from inktable.infra.redis.state_cache import StateCache
from inktable.infra.rpc.internal import internal_api
from inktable.infra.runtime.keys import derive_key
from inktable.infra.runtime.service import Service
from inktable.infra.runtime.settings import Settings
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.hosted_bots import REPLICAS
from inktable.infra.store.store import open_store
from inktable_lobby.calls import Lobby
from inktable_lobby.deck_catalog import Shelf
from inktable_lobby.matchmaking.calls import QuickMatch
from inktable_lobby.matchmaking.matchmaker import PASS_EVERY_S, Matchmaker
from inktable_lobby.matchmaking.record import MatchRecord
from inktable_lobby.platform.games import PlatformGames
from inktable_lobby.platform.players import PlatformPlayers
from inktable_lobby.retention.erasing import Eraser
from inktable_lobby.retention.eviction import Evictor
from inktable_lobby.retention.expiry import Expiry
from inktable_lobby.rooms.bots import BotHire
from inktable_lobby.rooms.directory import Directory
from inktable_lobby.rooms.processor import RoomHost
from inktable_lobby.rooms.tables import Tables


@asynccontextmanager
async def open_lobby(settings: Settings) -> AsyncIterator[Service]:
    async with (
        open_store(settings) as store,
        open_live(settings.required("redis_url"), store.epoch) as live,
        Tasks() as tasks,
    ):
        directory, shelf, games = Directory(store), Shelf(store.decks), await Router.open(store.bus, "game")
        host = RoomHost(store, StateCache(live, "room"), directory, shelf, games, tasks)
        key = derive_key(settings, "rooms")
        tables = Tables(host, directory, shelf, store.players, key)
        hire = BotHire(store, host, directory, await Router.open(store.bus, REPLICAS), key)
        record = MatchRecord(store.records("quick-match"), tasks)
        matchmaker = Matchmaker(record, tables, hire)
        lobby = Lobby(store, host, directory, shelf, hire, matchmaker, key)
        quick_match = QuickMatch(
            record, matchmaker, host, hire, store.players, Ratings(live), key, settings.quick_match_bots_after_s
        )
        tasks.every(PASS_EVERY_S, matchmaker.make_pass)
        Expiry(settings, store, host, directory).start(tasks)
        handlers = lobby.handlers() | tables.handlers() | quick_match.handlers()
        evictor = Evictor(host, directory, record)
        eraser = Eraser(store, host, directory, evictor, tasks)
        handlers |= PlatformPlayers(settings, store, evictor, eraser, tasks).handlers()
        handlers |= PlatformGames(settings, store, host, directory, tables).handlers()

        async def is_ready() -> bool:
            return store.bus.is_connected

        async with taking_commands(store.bus, host):
            yield Service(is_ready=is_ready, add_to_grpc=internal_api("lobby", settings, handlers))

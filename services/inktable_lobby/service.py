"""Puts the lobby service together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from inktable.eventlog.replica import serve_commands
from inktable.eventlog.router import Router
from inktable.formats.blocklist import read_blocklist
from inktable.infra.redis.connection import connect_redis
from inktable.infra.redis.player_names import PlayerNames
from inktable.infra.redis.ratings import Ratings
from inktable.infra.redis.state_cache import StateCache
from inktable.infra.rpc.extended import extended_handlers
from inktable.infra.rpc.internal import internal_api
from inktable.infra.rpc.user_ids import UserIds
from inktable.infra.runtime.keys import derive_key
from inktable.infra.runtime.service import Service
from inktable.infra.runtime.settings import Settings
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.runtime.watched_file import WatchedFile
from inktable.infra.store.people.hosted_bots import REPLICAS
from inktable.infra.store.store import open_store
from inktable.internal.v1.rooms_pb2 import OpenTableRequest
from inktable.v1.match_pb2 import JoinQueueRequest
from inktable.v1.platform_pb2 import CreateGameRequest
from inktable.v1.player_pb2 import CreateGuestRequest
from inktable.v1.room_pb2 import (
    AddBotRequest,
    CreatePracticeRoomRequest,
    CreateRoomRequest,
    ImportDeckRequest,
    PreviewDeckRequest,
    StartGameRequest,
)
from inktable_lobby.calls import Lobby
from inktable_lobby.deck_catalog import DeckCatalog
from inktable_lobby.matchmaking.calls import QuickMatch
from inktable_lobby.matchmaking.matchmaker import PASS_EVERY_S, Matchmaker
from inktable_lobby.matchmaking.record import MatchRecord
from inktable_lobby.platform.games import PlatformGames
from inktable_lobby.platform.players import PlatformPlayers
from inktable_lobby.players.bans import Bans
from inktable_lobby.players.calls import PlayerModeration
from inktable_lobby.players.names import Names
from inktable_lobby.players.own_name import OwnName
from inktable_lobby.players.revoking import Revoker
from inktable_lobby.players.search import PlayerSearch
from inktable_lobby.retention.erasing import Eraser
from inktable_lobby.retention.eviction import Evictor
from inktable_lobby.retention.expiry import Expiry
from inktable_lobby.rooms.bots import BotPool
from inktable_lobby.rooms.directory import Directory
from inktable_lobby.rooms.practice import PracticeRooms
from inktable_lobby.rooms.processor import RoomProcessor
from inktable_lobby.rooms.routing import Rooms
from inktable_lobby.rooms.substitutes import Substitutes
from inktable_lobby.rooms.tables import Tables

# The calls that make the store grow, and that no running game needs.
_GROWTH = (
    CreateGuestRequest,
    CreateRoomRequest,
    CreatePracticeRoomRequest,
    AddBotRequest,
    ImportDeckRequest,
    PreviewDeckRequest,
    StartGameRequest,
    JoinQueueRequest,
    CreateGameRequest,
    OpenTableRequest,
)


@asynccontextmanager
async def open_lobby(settings: Settings) -> AsyncIterator[Service]:
    async with (
        open_store(settings) as store,
        connect_redis(settings.required("redis_url"), store.epoch) as redis_connection,
        Tasks() as tasks,
    ):
        directory, deck_catalog = Directory(store), DeckCatalog(store.decks, tasks)
        games = await Router.open(store.bus, "game")
        processor = RoomProcessor(
            store,
            StateCache(redis_connection, "room"),
            directory,
            deck_catalog,
            games,
            tasks,
            rates_only_seated=settings.rated_games == "seated",
        )
        rooms = Rooms(await Router.open(store.bus, "room"), games, processor)
        key = derive_key(settings, "rooms")
        tables = Tables(rooms, directory, deck_catalog, store.players, key)
        bot_pool = BotPool(store, rooms, directory, await Router.open(store.bus, REPLICAS), key)
        record = MatchRecord(store.records("quick-match"), tasks)
        matchmaker = Matchmaker(record, tables, bot_pool)
        blocklist = WatchedFile("blocklist", settings.blocklist, read_blocklist).watch(tasks)
        lobby = Lobby(store, rooms, directory, deck_catalog, bot_pool, matchmaker, key, blocklist)
        quick_match = QuickMatch(
            record,
            matchmaker,
            rooms,
            bot_pool,
            store.players,
            Ratings(redis_connection),
            key,
            settings.quick_match_bots_after_s,
        )
        tasks.every(PASS_EVERY_S, matchmaker.make_pass)
        Expiry(settings, store, rooms, directory).start(tasks)
        handlers = lobby.handlers() | tables.handlers() | quick_match.handlers()
        handlers |= PracticeRooms(store, rooms, directory, bot_pool, key).handlers()
        handlers |= Substitutes(store, rooms, games).handlers()
        evictor = Evictor(rooms, directory, record)
        eraser = Eraser(store, rooms, directory, evictor, settings.erasure_wipe_mb, tasks)
        bans, names = Bans(store, evictor, tasks), Names(store, derive_key(settings, "users"))
        search = PlayerSearch(store.players, store.revocations, PlayerNames(redis_connection))
        search.start(tasks)
        handlers |= PlayerModeration(
            store, UserIds(settings), bans, Revoker(store, tasks), names, search, rooms, directory, blocklist
        ).handlers()
        handlers |= OwnName(store, names, rooms, games, directory, blocklist).handlers()
        handlers |= PlatformPlayers(settings, store, names, eraser, blocklist, tasks).handlers()
        handlers |= PlatformGames(settings, store, rooms, directory, tables, deck_catalog, bot_pool).handlers()
        handlers = store.quota.admitting(handlers, _GROWTH)
        handlers |= extended_handlers(handlers)

        async def is_ready() -> bool:
            return store.bus.is_healthy

        async with serve_commands(store.bus, processor):
            yield Service(
                is_ready=is_ready,
                is_storage_full=store.quota.is_full,
                add_to_grpc=internal_api("lobby", settings, handlers),
            )

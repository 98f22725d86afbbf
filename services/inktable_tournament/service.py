"""Puts the tournament service together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from inktable.eventlog.outages import Outages
from inktable.eventlog.replica import serve_commands
from inktable.eventlog.router import Router
from inktable.formats.blocklist import read_blocklist
from inktable.infra.redis.connection import connect_redis
from inktable.infra.redis.state_cache import StateCache
from inktable.infra.rpc.internal import internal_api, open_upstream
from inktable.infra.rpc.tokens import Tokens
from inktable.infra.rpc.user_ids import UserIds
from inktable.infra.runtime.keys import accepted_keys, archive_key, derive_key
from inktable.infra.runtime.service import Service
from inktable.infra.runtime.settings import Settings
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.runtime.watched_file import WatchedFile
from inktable.infra.store.store import open_store
from inktable.v1.season_pb2 import CreateSeasonRequest
from inktable.v1.tournament_pb2 import AddEntrantsRequest, AddUsersRequest, CreateTournamentRequest
from inktable_tournament.calls import Calls
from inktable_tournament.exports import Exports
from inktable_tournament.outbox import Outbox
from inktable_tournament.processor import TournamentProcessor
from inktable_tournament.results import ResultsFollower
from inktable_tournament.seasons.calls import SeasonCalls
from inktable_tournament.seasons.tables import Tables
from inktable_tournament.users import Users


@asynccontextmanager
async def open_tournament(settings: Settings) -> AsyncIterator[Service]:
    async with (
        open_upstream("lobby", settings) as lobby,
        open_upstream("rules", settings) as rules,
        open_store(settings) as store,
        connect_redis(settings.required("redis_url"), store.epoch) as redis_connection,
        Tasks() as tasks,
    ):
        outages = Outages(store.records("server"), "tournament-pulse", store.tournaments)
        await outages.start(tasks)
        outbox = Outbox(store, lobby, await Router.open(store.bus, "game"))
        processor = TournamentProcessor(store, StateCache(redis_connection, "tournament"), outages, outbox, tasks)
        await ResultsFollower(store, processor).start(tasks)
        blocklist = WatchedFile("blocklist", settings.blocklist, read_blocklist).watch(tasks)
        calls = Calls(
            store,
            processor,
            lobby,
            Tokens(derive_key(settings, "tokens")),
            derive_key(settings, "tournaments"),
            blocklist,
        )
        handlers = calls.handlers() | Exports(store, processor, rules, archive_key(settings)).handlers()
        id_key, any_tokens = derive_key(settings, "tournaments"), Tokens(*accepted_keys(settings, "tokens"))
        handlers |= Users(store, processor, UserIds(settings), id_key, blocklist).handlers()
        tables = Tables(store, processor, tasks)
        handlers |= SeasonCalls(store, processor, tables, any_tokens, id_key, blocklist).handlers()
        handlers = store.quota.admitting(
            handlers, (CreateTournamentRequest, AddEntrantsRequest, AddUsersRequest, CreateSeasonRequest)
        )

        async def is_ready() -> bool:
            return store.bus.is_healthy and outages.is_current

        async with serve_commands(store.bus, processor):
            yield Service(
                is_ready=is_ready,
                is_storage_full=store.quota.is_full,
                add_to_grpc=internal_api("tournament", settings, handlers),
            )

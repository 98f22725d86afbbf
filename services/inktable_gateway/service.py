"""Puts the gateway together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from functools import partial

from inktable.eventlog.router import Router
from inktable.formats.blocklist import read_blocklist
from inktable.infra.rpc.handlers import Handlers
from inktable.infra.rpc.internal import open_upstream
from inktable.infra.rpc.user_ids import UserIds
from inktable.infra.runtime.keys import ARCHIVE_KEY_RECORDS
from inktable.infra.runtime.service import Service
from inktable.infra.runtime.settings import Settings
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.runtime.watched_file import WatchedFile
from inktable.infra.store.store import open_store
from inktable.v1.audit_pb2 import ListAuditEntriesRequest
from inktable.v1.broadcast_pb2 import GetBroadcastRequest
from inktable.v1.content_pb2 import Withheld
from inktable.v1.feed_pb2 import ListFeedEventsRequest
from inktable.v1.platform_pb2 import GetStatsRequest, MintTokenRequest
from inktable.v1.player_pb2 import ExchangeIdTokenRequest
from inktable.v1.server_pb2 import GetServerInfoRequest
from inktable_gateway.api.calls import Calls, noting_presence
from inktable_gateway.api.chat import ChatCalls
from inktable_gateway.api.event_feed import EventFeed
from inktable_gateway.api.moves import Moves
from inktable_gateway.api.server_info import server_info
from inktable_gateway.api.stats import Stats
from inktable_gateway.api.tournaments import TournamentCalls
from inktable_gateway.audit.listing import list_entries
from inktable_gateway.audit.recorder import Recorder
from inktable_gateway.auth.access import Access
from inktable_gateway.auth.addresses import Addresses
from inktable_gateway.auth.admission import Admission
from inktable_gateway.auth.quotas import Quotas
from inktable_gateway.backend import Backend
from inktable_gateway.broadcast.calls import BroadcastCalls
from inktable_gateway.connections.scheduler import Scheduler
from inktable_gateway.live.confinement import Confinement
from inktable_gateway.live.feeds import Feeds
from inktable_gateway.live.game_feed import GameFeed
from inktable_gateway.live.gateway import Gateway
from inktable_gateway.live.ink_calls import InkCalls
from inktable_gateway.live.presence import PresenceReporter
from inktable_gateway.live.reloads import Reloads
from inktable_gateway.live.room_feed import RoomFeed
from inktable_gateway.live.sessions import Sessions
from inktable_gateway.live.tournaments.feed import TournamentFeed
from inktable_gateway.oidc.exchange import id_token_exchange
from inktable_gateway.overload.shedding import Shedding
from inktable_gateway.overload.signals import Lateness
from inktable_gateway.transport.connect import connect_route
from inktable_gateway.transport.native_grpc import add_public_api
from inktable_gateway.transport.openapi import openapi_routes
from inktable_gateway.transport.web_app import web_app_routes
from inktable_gateway.transport.websocket import websocket_route


@asynccontextmanager
async def open_gateway(settings: Settings) -> AsyncIterator[Service]:
    async with (
        open_upstream("lobby", settings) as lobby,
        open_upstream("rules", settings) as rules,
        open_upstream("scoring", settings) as scoring,
        open_upstream("tournament", settings) as tournament,
        open_store(settings, echo=False) as store,
        Tasks() as tasks,
    ):
        routers = await Router.open(store.bus, "game"), await Router.open(store.bus, "room")
        backend = Backend(store, *routers, lobby, rules, scoring, tournament)
        await store.revocations.catch_up()
        access, presence = Access(settings, store), PresenceReporter(store.bus, tasks)
        scheduler, reloads = Scheduler(), Reloads(tasks)
        rooms = Feeds(store.bus, "room", lambda room_id: RoomFeed(room_id, backend, scheduler, tasks), reloads, tasks)
        games = Feeds(
            store.bus, "game", lambda game_id: GameFeed(game_id, backend, scheduler, reloads, tasks), reloads, tasks
        )
        tournaments = Feeds(
            store.bus, "tournament", lambda log_id: TournamentFeed(log_id, tournament, scheduler, tasks), reloads, tasks
        )
        blocklist = WatchedFile("blocklist", settings.blocklist, read_blocklist).watch(tasks)
        addresses, quotas = Addresses(settings), Quotas(settings)
        ink = InkCalls(backend, games, quotas)
        chat = ChatCalls(backend, rooms, blocklist)
        tasks.spawn(store.chat.follow_withheld(await store.chat.last_position(), chat.show_withheld))
        lateness = Lateness(settings.shed_after_ms / 1000)
        moves = Moves(backend.games, quotas, lateness)
        handlers = Calls(backend, access, games).handlers(moves, ink, chat)
        handlers |= TournamentCalls(tournament, tournaments).handlers()
        handlers[GetBroadcastRequest] = BroadcastCalls(backend, tournaments, tasks).get_broadcast
        handlers[ExchangeIdTokenRequest] = await id_token_exchange(settings, store, handlers[MintTokenRequest], tasks)
        handlers = Admission(settings.max_live_games, store.games.active_index).around(handlers)
        if settings.shed_after_ms:
            handlers = Shedding(lateness, games, scheduler, tasks).around(handlers)
        calls = quotas.around(handlers)
        calls[GetServerInfoRequest] = await server_info(settings, store.records(ARCHIVE_KEY_RECORDS))
        confinement = Confinement(backend, quotas)
        live = Handlers("gateway", access.identify, confinement.around(calls))
        sessions = Sessions(
            Gateway(backend, access, confinement, live, moves.play, rooms, games, tournaments, presence, quotas, tasks),
            scheduler,
        )
        stats = Stats(store, settings.max_live_games, lambda: len(sessions))
        await stats.answer_other_gateways()
        calls |= {GetStatsRequest: stats.get_stats, ListAuditEntriesRequest: partial(list_entries, store.audit)}
        event_feed = EventFeed(scoring, access)
        calls[ListFeedEventsRequest] = event_feed.list_feed_events
        calls = Recorder(store.audit, UserIds(settings).player_id_of, tasks).around(calls)
        calls = {kind: noting_presence(call, presence) for kind, call in calls.items()}
        unary = Handlers("gateway", access.identify, confinement.around(calls))
        tasks.spawn(store.revocations.follow(sessions.check_tokens))

        def withhold(withheld: Withheld) -> None:
            if (feed := games.get(withheld.game_id)) is not None:
                feed.withhold(withheld)

        store.takedowns.on_change.append(withhold)
        await store.takedowns.follow(tasks)

        async def drain() -> None:
            event_feed.end_streams()
            await asyncio.gather(sessions.close_all(), *(feed.relayer.writer.flush() for feed in games.all()))

        store.players.on_change += [rooms.rename, games.rename]
        store.bus.on_loss += [rooms.resync, games.resync, tournaments.resync]
        with closing(scheduler):
            yield Service(
                is_ready=backend.is_ready,
                is_storage_full=store.quota.is_full,
                add_to_grpc=lambda server: add_public_api(
                    server, unary, sessions, event_feed.follow, scheduler, addresses
                ),
                routes=[
                    *web_app_routes(settings),
                    *openapi_routes(settings.public_url),
                    websocket_route(sessions, scheduler, addresses),
                    connect_route(unary, addresses, settings.cors_origins.split()),
                ],
                drain=drain,
            )

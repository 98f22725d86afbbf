"""Puts the scoring service together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from inktable.infra.redis.connection import connect_redis
from inktable.infra.redis.finished_games import FinishedGames
from inktable.infra.redis.histories import Histories
from inktable.infra.redis.ratings import Ratings
from inktable.infra.rpc.internal import internal_api
from inktable.infra.rpc.user_ids import UserIds
from inktable.infra.runtime.keys import derive_key
from inktable.infra.runtime.service import Service
from inktable.infra.runtime.settings import Settings
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.store import open_store
from inktable.internal.v1.reports_pb2 import FileReportRequest
from inktable.internal.v1.webhooks_pb2 import EVENT_SOURCE_FEED
from inktable.v1.feed_pb2 import ListFeedEventsRequest
from inktable.v1.platform_pb2 import ListFinishedGamesRequest
from inktable.v1.score_pb2 import GetScoreboardRequest, ListHistoryRequest, ListLeaderboardRequest
from inktable_scoring.feed.reader import FeedReader
from inktable_scoring.feed.webhook_source import FeedSource
from inktable_scoring.feed.writer import KEEP_UP_EVERY_S, FeedWriter
from inktable_scoring.finished_games import FinishedGameList
from inktable_scoring.history import History
from inktable_scoring.leaderboards import Leaderboards
from inktable_scoring.reports.index import ReportIndex, export_queue
from inktable_scoring.reports.intake import Intake
from inktable_scoring.reports.queue import Queue
from inktable_scoring.reports.sweeper import Sweeper
from inktable_scoring.scoreboards import Scoreboards
from inktable_scoring.storage import export_storage
from inktable_scoring.webhooks.calls import WebhookCalls
from inktable_scoring.webhooks.delivery import Dispatcher
from inktable_scoring.webhooks.guard import Guard
from inktable_scoring.webhooks.sender import open_sender
from inktable_scoring.webhooks.sources import all_sources


@asynccontextmanager
async def open_scoring(settings: Settings) -> AsyncIterator[Service]:
    guard = Guard(allow_private=settings.webhooks_allow_private)
    async with (
        open_store(settings) as store,
        connect_redis(settings.required("redis_url"), store.epoch) as redis_connection,
        open_sender(guard) as sender,
        Tasks() as tasks,
    ):
        redis_connection.check_keeps_keys()
        history = History(store.results, Histories(redis_connection))
        leaderboards = Leaderboards(store.results, Ratings(redis_connection), store.players, store.revocations)
        finished_games = FinishedGameList(store, FinishedGames(redis_connection), UserIds(settings))
        await store.revocations.catch_up()
        tasks.every(1.0, finished_games.catch_up)
        tasks.every(1.0, history.catch_up)
        tasks.every(1.0, leaderboards.catch_up)
        reports = ReportIndex(store.reports)
        feed_writer = FeedWriter(store, settings.keep_events_days, tasks)
        feed = FeedReader(store, feed_writer)
        tasks.every(KEEP_UP_EVERY_S, feed_writer.keep_up)
        sources = {
            **all_sources(store, reports, settings.public_url),
            EVENT_SOURCE_FEED: FeedSource(store, feed_writer, feed),
        }
        tasks.every(0.5, Dispatcher(store, sender, tasks, sources).start_due)
        tasks.every(5.0, Sweeper(store, reports, settings.keep_reports_days).sweep)
        export_queue(reports)
        export_storage(store.quota)
        api = internal_api(
            "scoring",
            settings,
            {
                GetScoreboardRequest: Scoreboards(store).get_scoreboard,
                ListFeedEventsRequest: feed.list_feed_events,
                ListHistoryRequest: history.list_history,
                ListFinishedGamesRequest: finished_games.list_finished_games,
                ListLeaderboardRequest: leaderboards.list_leaderboard,
                FileReportRequest: Intake(store, reports, derive_key(settings, "reports")).file_report,
                **Queue(store, reports).handlers(),
                **WebhookCalls(store, guard, sources).handlers(),
            },
        )

        async def is_ready() -> bool:
            return store.bus.is_healthy and await redis_connection.is_up()

        yield Service(is_ready=is_ready, is_storage_full=store.quota.is_full, add_to_grpc=api)

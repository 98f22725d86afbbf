"""Puts the scoring service together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from inktable.api.internal import internal_api
from inktable.runtime.service import Service
from inktable.runtime.settings import Settings
from inktable.runtime.tasks import Tasks
from inktable.store.histories import Histories
from inktable.store.live import open_live
from inktable.store.ratings import Ratings
from inktable.store.store import open_store
from inktable.v1.score_pb2 import GetScoreboardRequest, ListHistoryRequest, ListLeaderboardRequest
from inktable_scoring.history import History
from inktable_scoring.leaderboards import Leaderboards
from inktable_scoring.scoreboards import Scoreboards


@asynccontextmanager
async def open_scoring(settings: Settings) -> AsyncIterator[Service]:
    async with (
        open_store(settings) as store,
        open_live(settings.required("redis_url"), store.epoch) as live,
        Tasks() as tasks,
    ):
        history = History(store.results, Histories(live))
        leaderboards = Leaderboards(store.results, Ratings(live), store.players)
        tasks.every(1.0, history.catch_up)
        tasks.every(1.0, leaderboards.catch_up)
        api = internal_api(
            "scoring",
            settings,
            {
                GetScoreboardRequest: Scoreboards(store).get_scoreboard,
                ListHistoryRequest: history.list_history,
                ListLeaderboardRequest: leaderboards.list_leaderboard,
            },
        )

        async def is_ready() -> bool:
            return store.bus.is_connected and await live.is_up()

        yield Service(is_ready=is_ready, add_to_grpc=api)

"""Puts the rules service together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from inktable.eventlog.outages import Outages
from inktable.eventlog.replica import serve_commands
from inktable.eventlog.router import Router
from inktable.formats.blocklist import read_blocklist
from inktable.infra.redis.connection import connect_redis
from inktable.infra.redis.state_cache import StateCache
from inktable.infra.rpc.internal import internal_api
from inktable.infra.runtime.keys import archive_key, derive_key
from inktable.infra.runtime.service import Service
from inktable.infra.runtime.settings import Settings
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.runtime.watched_file import WatchedFile
from inktable.infra.store.store import open_store
from inktable.internal.v1.broadcasts_pb2 import ReadDelayedFrameRequest
from inktable.v1.game_pb2 import ExportGameRequest, ListEventsRequest, ListGalleryRequest
from inktable.v1.replay_pb2 import GetFrameRequest, ListFramesRequest, ListInkBatchesRequest, PlayBackRequest
from inktable_rules.delayed_frames import DelayedFrames
from inktable_rules.gallery import Galleries
from inktable_rules.masking import Masking
from inktable_rules.processor import GameProcessor
from inktable_rules.reads import GameReads
from inktable_rules.replays import Replays
from inktable_rules.team_names import TeamNames


@asynccontextmanager
async def open_rules(settings: Settings) -> AsyncIterator[Service]:
    async with (
        open_store(settings) as store,
        connect_redis(settings.required("redis_url"), store.epoch) as redis_connection,
        Tasks() as tasks,
    ):
        # "pulse" is the stored name of the rules replicas' heartbeat.
        outages = Outages(store.records("server"), "pulse", store.games)
        await outages.start(tasks)
        await store.takedowns.follow(tasks)
        blocklist = WatchedFile("blocklist", settings.blocklist, read_blocklist).watch(tasks)
        masking = Masking(lambda: blocklist.value)
        processor = GameProcessor(
            store, StateCache(redis_connection, "game"), outages, await Router.open(store.bus, "room"), masking, tasks
        )
        team_names = TeamNames(store)
        reads = GameReads(processor, store, masking, team_names, archive_key(settings))
        replays = Replays(processor, store, masking, team_names, derive_key(settings, "playback"))
        api = internal_api(
            "rules",
            settings,
            {
                ListEventsRequest: reads.list_events,
                ListGalleryRequest: Galleries(processor, store, masking).list_gallery,
                ExportGameRequest: reads.export_game,
                GetFrameRequest: replays.get_frame,
                ListFramesRequest: replays.list_frames,
                ListInkBatchesRequest: replays.list_ink_batches,
                ReadDelayedFrameRequest: DelayedFrames(store, masking).read_delayed_frame,
                PlayBackRequest: replays.play_back,
            },
        )

        async def is_ready() -> bool:
            return store.bus.is_healthy and outages.is_current

        async with serve_commands(store.bus, processor):
            yield Service(is_ready=is_ready, is_storage_full=store.quota.is_full, add_to_grpc=api)

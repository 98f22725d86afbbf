"""The feed's writer and reader, on logs that the test writes."""

import asyncio
from types import SimpleNamespace

import pytest

from inktable.infra.runtime.clock import now_ms
from inktable.infra.runtime.settings import Settings
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.store import open_store
from inktable.internal.v1.hosts_pb2 import LogEntry
from inktable.protocol import limits, webhook_types
from inktable.protocol.refusal import Refusal
from inktable.v1.feed_pb2 import ListFeedEventsRequest
from inktable.v1.game_log_pb2 import GameCommit
from inktable.v1.player_pb2 import AUTHORITY_ORGANIZER, Actor
from inktable.v1.score_pb2 import Scoreboard
from inktable_lobby.retention.expiry import Expiry
from inktable_scoring.feed import cursors
from inktable_scoring.feed.reader import FeedReader
from inktable_scoring.feed.webhook_source import FeedSource
from inktable_scoring.feed.writer import FeedWriter
from tests.support.reports import server_id
from tests.support.servers import nats_server

pytestmark = pytest.mark.both_nats
KEY = Actor(player_id="key", authority=AUTHORITY_ORGANIZER)


@pytest.fixture
async def store(tmp_path, held):
    return await held(open_store(Settings(nats_url=await held(nats_server(tmp_path)), game_streams=2)))


@pytest.fixture
async def replica(store, held):
    tasks = await held(Tasks())

    def new(keep_days=7):
        reader = FeedReader(store, writer := FeedWriter(store, keep_days, tasks))

        def page(cursor="", types=webhook_types.ALL):
            return reader.list_feed_events(KEY, ListFeedEventsRequest(cursor=cursor, types=types))

        async def pages(cursor=""):
            found = [await page(cursor)]
            while not found[-1].caught_up:
                found.append(await page(found[-1].cursor))
            return found

        async def ids(cursor=""):
            return [event.id for each in await pages(cursor) for event in each.events]

        return SimpleNamespace(writer=writer, source=FeedSource(store, writer, reader), page=page, pages=pages, ids=ids)

    return new


async def log_game(store, rounds=0, moves=0, game_id=None):
    """Logs a game's start, its rounds and some moves. Returns its id and those of its events."""
    game_id, position = game_id or server_id(), 0
    events = [
        {"created": {"seats": [{"player_id": "ana"}]}},
        *({"round_scored": {"round": n + 1}} for n in range(rounds)),
    ]
    for version, event in enumerate([*events, *[{"player_moved": {}}] * moves], 1):
        commit = GameCommit(version=version, events=[{"event": {"table": event}, "everyone": True}])
        position = await store.games.append(
            game_id, LogEntry(version=version, commits=[commit.SerializeToString()]), position
        )
    return game_id, [f"game_{game_id}_started", *(f"game_{game_id}_round_{n + 1}" for n in range(rounds))]


async def test_replicas_that_race_or_are_cut_off_store_each_event_once(store, replica):
    writers, expected = [replica().writer for _ in range(3)], []
    for _ in range(15):
        expected.append((await log_game(store, rounds=3, moves=2))[1])
        async with Tasks() as dying:
            await FeedWriter(store, 7, dying).catch_up(len(expected) / 2000)
        assert all(await asyncio.gather(*(writer.catch_up(None) for writer in writers)))
    ids = await replica().ids()
    assert len(ids) == 60
    assert [[each for each in ids if each in game] for game in expected] == expected


async def test_a_result_follows_its_games_log_although_its_stream_says_that_it_is_older(store, replica):
    await store.results.add(Scoreboard(game_id=(game_id := server_id()), ended_at_ms=now_ms()))
    _, ids = await log_game(store, rounds=20, game_id=game_id)
    assert await replica().ids() == [*ids, f"game_{game_id}_0"]


async def test_a_long_backlog_comes_in_pages_of_limited_size_although_the_logs_end_is_deleted(store, replica):
    game_id, ids = await log_game(store, rounds=450)
    await store.game_metadata.claim(game_id, {str(number): "x" * 512 for number in range(4)})
    for _ in range(4):
        await store.games.delete((await log_game(store))[0])
    pages = await replica().pages()
    assert [event.id for page in pages for event in page.events] == ids
    assert limits.FEED_PAGE_BYTES < max(page.ByteSize() for page in pages) < limits.FEED_PAGE_BYTES + 4096


async def test_only_a_cursor_that_has_missed_expired_events_is_refused(store, replica):
    feed = replica()
    start = (await feed.page()).cursor
    await log_game(store, rounds=1)
    first, second = (await feed.pages(start))[-1].events
    _, later = await log_game(store)
    assert await feed.ids(second.cursor) == later
    await replica(keep_days=1e-9).writer.keep_up()

    for cursor in (start, first.cursor):
        with pytest.raises(Refusal) as refusal:
            await feed.page(cursor)
        assert (refusal.value.reason, refusal.value.metadata) == ("CURSOR_EXPIRED", {"why": "too_old"})
    assert await feed.ids(second.cursor) == await feed.ids() == later
    behind = cursors.offset_in(store.epoch, start)
    assert [each.event_id for each in await feed.source.read(behind, 10)] == later


async def test_a_first_read_leaves_out_what_is_older_than_the_retention(store, replica):
    await log_game(store, rounds=1)
    await store.games.delete((await log_game(store, moves=20))[0])
    feed = replica(keep_days=1e-9)
    assert await feed.ids() == []
    _, ids = await log_game(store, rounds=1)
    assert await feed.ids() == ids


async def test_a_log_expires_only_once_a_feed_that_is_in_use_has_read_it(store, replica):
    async def expires(game_id):
        await store.games.active_index.delete(game_id)
        return await Expiry(Settings(), store, None, None)._delete_game(game_id)

    feed = replica()
    await feed.writer.keep_up()
    assert await expires((await log_game(store))[0])
    assert await feed.ids() == []
    game_id, ids = await log_game(store, rounds=2)
    assert not await expires(game_id)
    await feed.writer.keep_up()
    assert await expires(game_id)
    assert await replica().ids() == ids


async def test_a_webhooks_source_counts_its_own_types_finds_each_event_again_and_holds_no_result(store, replica):
    feed = replica()
    start, expected = await feed.source.first_position(), []
    for _ in range(2):
        game_id, ids = await log_game(store, rounds=2)
        await store.results.add(Scoreboard(game_id=game_id))
        await feed.writer.catch_up(None)
        expected += ids
    found = await feed.source.read(start, 100)
    assert [each.event_id for each in found] == expected
    assert [each.event_id for each in await feed.source.at([each.position for each in found])] == expected
    types = ["game.round_scored", "game.ended"]
    assert [await feed.source.count_after(each.position, types) for each in found] == [4, 3, 2, 2, 1, 0]
    (nothing,) = await feed.source.read(found[-1].position, 100)
    assert (nothing.type, nothing.position) == ("", await feed.source.last_position())

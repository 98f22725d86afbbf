"""The store, against a real NATS and Redis."""

import asyncio
import itertools
import json
from contextlib import aclosing

import pytest

from chaos.cluster.nats_client import jetstream_of
from inktable.eventlog.outages import HEARTBEAT_EVERY_MS, Heartbeat, Outages
from inktable.infra.nats.bus import connect_bus
from inktable.infra.nats.records import Records
from inktable.infra.nats.stream import Conflict
from inktable.infra.redis.connection import connect_redis
from inktable.infra.redis.histories import Histories
from inktable.infra.redis.state_cache import StateCache
from inktable.infra.runtime.clock import now_ms
from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.settings import Settings
from inktable.infra.store.store import open_store
from inktable.internal.v1.hosts_pb2 import LogEntry
from inktable.protocol.refusal import unavailable
from inktable.v1.player_pb2 import Player
from inktable.v1.score_pb2 import HistoryEntry, Scoreboard
from tests.support.game import refused
from tests.support.servers import nats_server, redis_server
from tests.support.waiting import eventually

pytestmark = pytest.mark.both_nats


@pytest.fixture
async def store(tmp_path, held):
    return await held(open_store(Settings(nats_url=await held(nats_server(tmp_path)))))


@pytest.fixture
async def redis_connection(tmp_path, held):
    return await held(connect_redis(await held(redis_server(tmp_path)), "epoch"))


async def write_log(logs, log_id, sizes):
    """Each commit is its own version, as text. Returns the entries' positions."""
    positions, versions = [0], itertools.count(1)
    for size in sizes:
        commits = [str(next(versions)).encode() for _ in range(size)]
        positions.append(await logs.append(log_id, LogEntry(version=int(commits[-1]), commits=commits), positions[-1]))
    return positions[1:]


async def test_of_many_appends_at_one_position_exactly_one_lands(store):
    (position,) = await write_log(store.games, "game", [1])
    appends = [store.games.append("game", LogEntry(version=2, commits=[b"2"]), position) for _ in range(20)]
    outcomes = await asyncio.gather(*appends, return_exceptions=True)
    assert sorted(isinstance(outcome, Conflict) for outcome in outcomes) == [False] + [True] * 19


@pytest.mark.parametrize("after", [0, 1, 2, 4, 603, 604, 605, 606, 999])
async def test_a_log_reads_from_any_version_and_holds_no_other_logs_commits(store, after):
    await asyncio.gather(write_log(store.games, "game", [3, *[2] * 300, 3]), write_log(store.games, "other", [1] * 9))
    assert [int(data) async for _, data in store.games.read("game", after)] == list(range(after + 1, 607))


async def test_a_logs_last_few_commits_are_found_without_a_consumer(store):
    await write_log(store.games, "before", [1] * 50)
    await asyncio.gather(write_log(store.games, "game", [1, 3, 2] * 20), write_log(store.games, "other", [1] * 70))
    asked = []
    await store.bus.subscribe("$JS.API.CONSUMER.CREATE.INKTABLE_GAME_0", lambda subject, data: asked.append(data))
    for after in range(120, -1, -1):
        assert [int(data) async for _, data in store.games.read("game", after)] == list(range(after + 1, 121))
        assert bool(asked) == (after < 116)


async def test_a_reader_leaves_no_consumer_behind_even_if_it_stops_early(store, held):
    await write_log(store.games, "game", [1] * 20)
    async with aclosing(store.games.read("game")) as commits:
        await anext(commits)
    jetstream = await held(jetstream_of(store.bus))

    async def has_no_consumer():
        return not (await jetstream.stream_info("INKTABLE_GAME_0")).state.consumer_count

    await eventually(has_no_consumer, limit_s=15)


async def test_a_game_has_one_result_however_often_it_is_added(store):
    for room_id in ("first", "second"):
        await store.results.add(Scoreboard(game_id="game", room_id=room_id))
    assert [result.room_id async for _, result in store.results.read(0, await store.results.last_position())] == [
        "first"
    ]


async def test_an_older_state_never_replaces_a_newer_one_in_redis(redis_connection):
    cache = StateCache(redis_connection, "game")
    for version in (10, 9):
        cache.put("game", version, version * 2, lambda version=version: b"state %d" % version)
        await cache.write()
    assert await cache.get("game") == (20, b"state 10")


async def test_a_state_that_the_first_release_cached_is_not_read(redis_connection):
    """That release folds a log without the events that it does not know."""
    await redis_connection.redis.hset(f"{redis_connection.prefix}room:one", mapping={"position": 1, "state": b"old"})
    assert await StateCache(redis_connection, "room").get("one") is None


async def test_many_states_are_written_and_read_together_and_each_log_gets_its_own(redis_connection):
    cache = StateCache(redis_connection, "game")
    for number in range(0, 500, 2):
        cache.put(str(number), 1, number, lambda number=number: b"state %d" % number)
    await cache.write()
    found = await asyncio.gather(*(cache.get(str(number)) for number in range(500)))
    assert found == [None if number % 2 else (number, b"state %d" % number) for number in range(500)]


async def test_a_projection_takes_no_batch_that_does_not_start_where_it_is(redis_connection):
    histories = Histories(redis_connection)
    assert await histories.extend(0, 1, [("ana", 1, HistoryEntry(game_id="first"))])
    await redis_connection.redis.flushall()
    assert not await histories.extend(1, 2, [("ana", 2, HistoryEntry(game_id="second"))])
    assert await histories.page("ana", 0, 10) == (0, [])


@pytest.mark.parametrize(("silence_ms", "is_outage"), [(1_000, False), (60_000, True)])
async def test_only_a_long_gap_in_the_shared_heartbeat_is_an_outage_and_it_counts_once(store, silence_ms, is_outage):
    records, last_beat_ms = store.records("server"), now_ms() - silence_ms
    await records.put("pulse", Heartbeat(at_ms=last_beat_ms).SerializeToString())
    last_commit_ms, arrived_ms = last_beat_ms + 400, last_beat_ms + 500

    timings = await asyncio.gather(
        *(Outages(records, "pulse", store.games).since(last_commit_ms, arrived_ms) for _ in range(3))
    )

    at_ms, lost_ms = timings[0]
    assert timings == [(at_ms, lost_ms)] * 3
    assert (at_ms > arrived_ms, lost_ms) == (is_outage, at_ms - last_commit_ms if is_outage else 0)
    assert await Outages(records, "pulse", store.games).since(at_ms, at_ms + 1) == (at_ms + 1, 0)


async def test_a_beat_ends_even_if_storing_it_takes_as_long_as_the_time_between_beats(store, monkeypatch):
    records, times = store.records("server"), [now_ms()]
    put = records.put

    async def slow_put(*arguments, **options):
        assert len(times) == 1
        times.append(times[-1] + HEARTBEAT_EVERY_MS)
        await put(*arguments, **options)

    monkeypatch.setattr(records, "put", slow_put)
    monkeypatch.setattr("inktable.eventlog.outages.now_ms", lambda: times[-1])
    outages = Outages(records, "pulse", store.games)
    await outages.write_heartbeat()
    assert outages.is_current


async def test_a_nats_server_that_is_too_old_is_refused_by_name():
    async def old_server(reader, writer):
        writer.write(b"INFO " + json.dumps({"version": "2.9.10", "max_payload": 1000}).encode() + b"\r\n")
        await reader.readuntil(b"PING\r\n")
        writer.write(b"PONG\r\n")
        await reader.read()
        writer.close()

    async with await asyncio.start_server(old_server, "127.0.0.1", 0) as server:
        with pytest.raises(StartupError, match=r"NATS 2\.9\.10 .* 2\.10\.27"):
            async with connect_bus(f"nats://127.0.0.1:{server.sockets[0].getsockname()[1]}"):
                pass


async def test_a_read_whose_subject_is_purged_under_it_fails_and_does_not_wait_for_ever(store):
    await write_log(store.rooms, "room", [1] * 300)
    async with aclosing(store.rooms.read("room")) as commits:
        for _ in range(20):
            await anext(commits)
        await eventually(lambda: has_pending(store, "INKTABLE_ROOM"))
        await store.rooms.streams[0].purge("room.*.room")
        with refused("UNAVAILABLE"):
            _ = [commit async for commit in commits]


async def has_pending(store, stream):
    """Whether a whole batch has been sent, and more is left."""
    async with jetstream_of(store.bus) as jetstream:
        (consumer,) = await jetstream.consumers_info(stream)
    return consumer.delivered.consumer_seq == 256 and consumer.num_pending


async def test_a_log_that_is_deleted_in_part_or_whole_is_never_read_as_a_shorter_one(store):
    positions = await write_log(store.games, "game", [1, 2, 1])
    await store.games.streams[0].delete(positions[0])
    with refused("GAME_EXPIRED"):
        await anext(store.games.read("game"))
    await store.games.delete("game")
    with refused("GAME_EXPIRED"):
        await anext(store.games.read("game", 4, positions[-1]))


async def test_an_expiry_that_is_cut_off_takes_up_the_same_entry_and_stops_at_what_is_too_young(store):
    async def due(until_ms):
        return [retired.game_ids[0] async for retired in store.retirements.due("logs", until_ms, is_last=True)]

    for game_id in ("first", "second"):
        await store.retirements.add([game_id])
    async with aclosing(store.retirements.due("logs", now_ms(), is_last=True)) as cut_off:
        await anext(cut_off)
    assert await due(now_ms() - 60_000) == []
    assert await due(now_ms()) == ["first", "second"]
    assert await due(now_ms()) == []


async def test_a_name_that_nobody_asks_for_leaves_memory_and_is_read_again(store):
    await store.players.add(player := Player(id="ana", name="Ana"))
    assert "ana" in store.players._known
    for _ in range(2):
        await store.players.forget_old()
    assert "ana" not in store.players._known
    assert await store.players.get("ana") == player


async def test_no_heartbeat_is_written_on_the_word_of_a_leader_that_has_since_been_lost(store, monkeypatch):
    """A leader that is cut off answers reads for a while, and the read of the heartbeat can outlast the move away."""
    records, get = store.records("server"), Records.get

    async def no_leader():
        raise unavailable("The log")

    async def get_while_the_leader_goes(self, key):
        monkeypatch.setattr(store.games, "check_writable", no_leader)
        return await get(self, key)

    monkeypatch.setattr(Records, "get", get_while_the_leader_goes)
    with refused("UNAVAILABLE"):
        await Outages(records, "pulse", store.games).write_heartbeat()
    assert await get(records, "pulse") is None

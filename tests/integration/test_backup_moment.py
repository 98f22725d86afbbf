"""A backup is the store at one moment, whatever is written, rewritten, trimmed and deleted while it runs."""

import asyncio
import itertools
import random
from contextlib import asynccontextmanager

import pytest

from chaos.cluster.nats import nats_cluster
from chaos.cluster.nats_client import jetstream_of
from inktable.infra.nats.bus import connect_bus
from inktable.infra.nats.stream import Stream
from inktable.infra.runtime.errors import StartupError
from inktable.infra.store.backup import copies, moment, saving
from inktable.infra.store.backup.api import ask, patiently
from inktable.infra.store.backup.deletions import Deletions
from inktable.infra.store.backup.scratch import MessageTable
from inktable.infra.store.store import Store
from inktable.internal.v1.feed_pb2 import FeedBatch
from inktable.internal.v1.hosts_pb2 import LogEntry, Watch
from inktable.protocol import limits
from inktable.v1.score_pb2 import Scoreboard
from tests.support.backups import back_up, contents, restore_into
from tests.support.servers import nats_server
from tests.support.waiting import eventually

pytestmark = pytest.mark.both_nats


@pytest.fixture
async def store(tmp_path, held):
    return await store_at(held, await held(nats_server(tmp_path)))


@pytest.fixture
def restored(tmp_path_factory):
    async def restore(file):
        async with nats_server(tmp_path_factory.mktemp("restored")) as url, connect_bus(url) as bus:
            await restore_into(bus, file)
            return await contents(bus)

    return restore


async def store_at(held, url, replicas=1):
    store = Store(await held(connect_bus(url, replicas=replicas)), game_streams=2)
    store.url = url
    await store.ensure()
    return store


class Churn:
    """Appends to and deletes from some subjects at random, and remembers every state that they were in."""

    def __init__(self, bus, stream, prefix, subjects, kept):
        self.stream, self._prefix, self._subjects, self._kept = Stream(bus, stream), prefix, subjects, kept
        self._now, self._chance = [], random.Random(prefix)
        self.states = {()}

    async def append(self):
        subject, data = f"{self._prefix}{self._chance.randrange(self._subjects)}", self._chance.randbytes(8)
        self._now.append((subject, await self.stream.append(subject, data), data))
        if len(same := [each for each in self._now if each[0] == subject]) > self._kept:
            self._now.remove(same[0])
        self.states.add(tuple(self._now))

    async def step(self):
        if (draw := self._chance.random()) < 0.8 or not self._now:
            await self.append()
        elif draw < 0.9 and self._kept == 1:
            subject = self._chance.choice(self._now)[0]
            await self.stream.purge(subject)
            self._now = [each for each in self._now if each[0] != subject]
        else:
            await self.stream.delete(self._now.pop(self._chance.randrange(len(self._now)))[1])
        self.states.add(tuple(self._now))

    def state_in(self, streams):
        return tuple(each for each in streams[self.stream.name] if each.subject.startswith(self._prefix))


@asynccontextmanager
async def repeating(*steps, pause_s=0.0):
    """Repeats each step, side by side, for the length of the block. No step is cut off."""
    stop = asyncio.Event()

    async def repeat(step):
        while not stop.is_set():
            await step()
            await asyncio.sleep(random.uniform(0, 2 * pause_s))

    async with asyncio.TaskGroup() as group:
        for step in steps:
            group.create_task(repeat(step))
        try:
            yield
        finally:
            stop.set()


def playing(store, player):
    """Returns a step that plays a game of two commits, with its writes in the order of the services'."""
    numbers = itertools.count()

    async def play():
        game_id = f"{player}{next(numbers)}"
        position = await store.games.append(game_id, LogEntry(version=1, commits=[b"start"]), 0)
        await Stream(store.bus, "INKTABLE_INK").append(f"ink.{game_id}.1", b"")
        await store.games.append(game_id, LogEntry(version=2, commits=[b"end"], watch=Watch(ended=True)), position)
        await store.results.add(Scoreboard(game_id=game_id))
        await store.games.active_index.delete(game_id)

    return play


def assert_games_are_whole(streams):
    def ids(stream, prefix, at):
        return [each.subject.split(".")[at] for each in streams[stream] if each.subject.startswith(prefix)]

    commits = ids("INKTABLE_GAME_0", "game.", 2) + ids("INKTABLE_GAME_1", "game.", 2)
    results = set(ids("INKTABLE_RESULT", "result.", 1))
    assert set(commits) - results <= set(ids("INKTABLE_RECORD", "record.live-game.", 2))
    assert {game_id for game_id in ids("INKTABLE_INK", "ink.", 1) if game_id.startswith("game")} <= set(commits)
    assert results
    assert all(commits.count(game_id) == 2 for game_id in results)


@pytest.mark.parametrize("servers", [1, 3])
async def test_every_stream_is_restored_to_a_state_that_it_was_in(servers, tmp_path, held, restored):
    url = await held(nats_server(tmp_path)) if servers == 1 else (await held(nats_cluster(tmp_path))).url()
    store = await store_at(held, url, servers)
    records = Churn(store.bus, "INKTABLE_RECORD", "record.webhook.", subjects=5, kept=1)
    chat = Churn(store.bus, "INKTABLE_CHAT", "chat.", subjects=1, kept=limits.CHAT_KEPT_PER_ROOM)
    ink = Churn(store.bus, "INKTABLE_INK", "ink.erased.", subjects=3, kept=10_000)
    for _ in range(limits.CHAT_KEPT_PER_ROOM):
        await chat.append()
    await playing(store, "game-first-")()

    files = [tmp_path / f"backup-{number}" for number in range(3)]
    async with repeating(records.step, chat.step, ink.step, playing(store, "game-"), pause_s=0.01):
        for file in files:
            await back_up(url, file)

    for file in files:
        streams = await restored(file)
        assert [churn.state_in(streams) in churn.states for churn in (records, chat, ink)] == [True] * 3
        assert_games_are_whole(streams)


async def test_records_that_are_rewritten_without_a_pause_are_there_and_agree(store, tmp_path, restored):
    """A snapshot by NATS 2.15 would lack both, if they were rewritten while it read the players before them."""
    players, cursors, counts = store.records("player"), store.records("webhook"), itertools.count()
    for start in range(0, 600, 20):
        await asyncio.gather(*(players.put(f"{key}", random.randbytes(30_000)) for key in range(start, start + 20)))

    async def move_both():
        count = b"%d" % next(counts)
        await cursors.put("first", count)
        await cursors.put("second", count)

    await move_both()
    async with repeating(move_both):
        await back_up(store.url, tmp_path / "backup")

    records = {each.subject: each.data for each in (await restored(tmp_path / "backup"))["INKTABLE_RECORD"]}
    assert int(records["record.webhook.first"]) - int(records["record.webhook.second"]) in (0, 1)
    assert sum(subject.startswith("record.player.") for subject in records) == 600


def after_the_copying(monkeypatch, change):
    """Makes a change once a backup has copied everything, and before it finds its moment."""

    async def find_moment(bus, stream_copies):
        await asyncio.gather(*(copy.catch_up() for copy in stream_copies))
        await change()
        await moment.find_moment(bus, stream_copies)

    monkeypatch.setattr(saving, "find_moment", find_moment)


@pytest.mark.parametrize("overheard", [True, False])
async def test_what_goes_after_it_was_copied_is_not_restored(overheard, store, tmp_path, monkeypatch, restored, held):
    members, uploads = store.records("membership"), Stream(store.bus, "INKTABLE_UPLOAD")
    decks = await (await held(jetstream_of(store.bus))).object_store("inktable_decks")
    for key in ("ana.one", "ana.two", "bo.one", "cy.two"):
        await members.put(key)
    await uploads.append("upload.room.1", b"part")
    await decks.put("deck", b"old")

    async def delete_in_every_way():
        await members.delete("*.one")
        await members.put("bo.one", b"back")
        await members.wipe(await members.get("cy.two"))
        await decks.put("deck", b"new")
        config = (await ask(store.bus, "STREAM.INFO.INKTABLE_UPLOAD"))["config"]
        await ask(store.bus, "STREAM.UPDATE.INKTABLE_UPLOAD", config | {"max_age": 10**8, "duplicate_window": 10**8})
        await eventually(is_empty)

    async def is_empty():
        return await uploads.next(">", 0) is None

    after_the_copying(monkeypatch, delete_in_every_way)
    monkeypatch.setattr(copies, "_MISCOUNTS", 10**9 if overheard else 3)
    monkeypatch.setattr(moment, "_WAIT_S", 20)
    if not overheard:
        monkeypatch.setattr(Deletions, "overhear", lambda *_: None)
    await back_up(store.url, tmp_path / "backup")

    assert await members.keys(">") == ["ana.two", "bo.one"]
    assert await restored(tmp_path / "backup") == await contents(store.bus)


def during_an_observation(monkeypatch, stream, change):
    """Makes a change once, after a copy of the stream has begun to hold messages back."""
    changes = [change]

    async def stream_info(bus, name, ask_leader=copies.stream_info):
        if name == stream and changes:
            await changes.pop()()
        return await ask_leader(bus, name)

    monkeypatch.setattr(copies, "stream_info", stream_info)


async def test_a_feed_that_never_stands_still_is_restored_behind_its_logs(store, tmp_path, monkeypatch, restored):
    game, one_at_a_time = Stream(store.bus, "INKTABLE_GAME_0"), asyncio.Lock()

    async def score_a_round_and_ask(bus, name, ask_leader=copies.stream_info):
        async with one_at_a_time:
            position = await game.append("game.0.busy", LogEntry(version=2).SerializeToString())
            last = await store.feed.last()
            await store.feed.append(FeedBatch(positions={"GAME_0": position}), last.position if last else 0)
            return await ask_leader(bus, name)

    monkeypatch.setattr(copies, "stream_info", score_a_round_and_ask)
    monkeypatch.setattr(moment, "_TRIES_FOR_A_LULL", 2)
    monkeypatch.setattr(moment, "_WAIT_S", 20)
    await back_up(store.url, tmp_path / "backup")

    streams = await restored(tmp_path / "backup")
    read_up_to = FeedBatch.FromString(streams["INKTABLE_FEED"][-1].data).positions["GAME_0"]
    assert 0 < read_up_to <= streams["INKTABLE_GAME_0"][-1].position


async def test_a_full_chat_that_loses_and_gains_a_message_is_restored_exactly(store, tmp_path, monkeypatch, restored):
    chat = Stream(store.bus, "INKTABLE_CHAT")
    await asyncio.gather(*(chat.append("chat.room", b"") for _ in range(limits.CHAT_KEPT_PER_ROOM)))

    async def erase_and_say():
        await chat.delete(5)
        await chat.append("chat.room", b"")

    during_an_observation(monkeypatch, chat.name, erase_and_say)
    monkeypatch.setattr(copies, "_MISCOUNTS", 3)
    await back_up(store.url, tmp_path / "backup")
    assert await restored(tmp_path / "backup") == await contents(store.bus)


async def test_a_burst_is_not_held_in_memory(store, tmp_path, monkeypatch, restored):
    ink, most_held = Stream(store.bus, "INKTABLE_INK"), []

    async def burst():
        await asyncio.gather(*(ink.append("ink.game.1", bytes(10_000)) for _ in range(50)))

    def receive(copy, message, receive=copies.StreamCopy._receive):
        receive(copy, message)
        most_held.append(len(copy._held or ()))

    during_an_observation(monkeypatch, ink.name, burst)
    monkeypatch.setattr(copies.StreamCopy, "_receive", receive)
    monkeypatch.setattr(copies, "_HELD_BYTES", 50_000)
    await back_up(store.url, tmp_path / "backup")
    assert max(most_held) == 5
    assert await restored(tmp_path / "backup") == await contents(store.bus)


async def test_a_backup_outlasts_the_loss_of_a_leader(tmp_path, held, monkeypatch, restored):
    nats = await held(nats_cluster(tmp_path))
    store = await store_at(held, nats.url(), 3)
    await store.records("api-key").put("revoked")

    async def kill_the_leader():
        await (await nats.leader_of("INKTABLE_RECORD")).kill()
        await patiently(store.records("api-key").delete, "revoked")
        await patiently(store.records("api-key").put, "new")

    after_the_copying(monkeypatch, kill_the_leader)
    await back_up(nats.url(), tmp_path / "backup")

    records = (await restored(tmp_path / "backup"))["INKTABLE_RECORD"]
    assert [each.subject for each in records if "api-key" in each.subject] == ["record.api-key.new"]


FAULTS = {
    "has 2 messages of INKTABLE_RECORD, and NATS had 3": lambda rows: rows[:-1],
    "differs from NATS in INKTABLE_RECORD": lambda rows: [row._replace(data=b"wrong") for row in rows],
    "out of order": lambda rows: [rows[0], *rows[:-1]],
}


@pytest.mark.parametrize("fault", FAULTS)
async def test_a_file_with_wrong_contents_never_replaces_the_old_one(fault, store, tmp_path, monkeypatch):
    await store.records("webhook").put("hook")
    (folder := tmp_path / "backups").mkdir()
    (file := folder / "backup").write_text("Monday's")

    def faulty(table, rows_of=MessageTable.__iter__):
        rows = list(rows_of(table))
        return iter(rows and FAULTS[fault](rows))

    monkeypatch.setattr(MessageTable, "__iter__", faulty)
    with pytest.raises(StartupError, match=f"failed its check.*{fault}"):
        await back_up(store.url, file)
    assert [each.read_text() for each in folder.iterdir()] == ["Monday's"]


async def test_streams_of_different_moments_fail_the_check_but_the_servers_own_damage_does_not(
    store, tmp_path, monkeypatch
):
    async def two_moments(bus, stream_copies):
        records = [copy for copy in stream_copies if copy.name == "INKTABLE_RECORD"]
        await moment.find_moment(bus, records)
        await store.games.append("late", LogEntry(version=1, commits=[b"start"]), 0)
        await moment.find_moment(bus, [copy for copy in stream_copies if copy not in records])

    with monkeypatch.context() as patch:
        patch.setattr(saving, "find_moment", two_moments)
        with pytest.raises(StartupError, match="late is not in its active index"):
            await back_up(store.url, tmp_path / "backup")

    await store.games.active_index.delete("late")
    await back_up(store.url, tmp_path / "backup")
    assert (tmp_path / "backup").exists()

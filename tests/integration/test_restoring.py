"""A restore gives NATS every message at its old position, from files of both versions."""

import asyncio
import json
import random
import threading
import zipfile
from itertools import islice

import pytest

from chaos.cluster.nats import nats_cluster
from inktable.infra.nats.bus import NoResponders, connect_bus
from inktable.infra.nats.core.wire import new_inbox
from inktable.infra.nats.stream import Stream
from inktable.infra.runtime.errors import StartupError
from inktable.infra.store.backup import snapshots
from inktable.infra.store.backup.api import ask, checked, patiently, stream_names
from inktable.infra.store.backup.file import MANIFEST
from inktable.infra.store.backup.messages import Message
from inktable.infra.store.backup.nats_formats import s2
from inktable.infra.store.backup.nats_formats.blocks import snapshot_of
from inktable.infra.store.store import Store
from inktable.protocol.refusal import Refusal
from inktable_launcher.embedded import embedded_nats
from inktable_launcher.programs.binaries import NATS_SERVER
from tests.support.backups import back_up, contents, restore_into
from tests.support.process import SIGNING_KEY
from tests.support.servers import chosen_binary, nats_server

pytestmark = pytest.mark.both_nats

RECORDS = {"subjects": ["record.>"], "storage": "file", "discard": "new", "max_msgs_per_subject": 1}
UPLOADS = {"subjects": ["upload.>"], "max_age": 3600 * 10**9}
HEADERS = b"NATS/1.0\r\nNats-Msg-Id: once\r\n\r\n"
NOW_NS, LONG_AGO_NS = 1_790_000_000 * 10**9, 1_000_000_000 * 10**9


@pytest.fixture
async def bus(tmp_path, held):
    return await held(connect_bus(await held(nats_server(tmp_path))))


def write_file(path, streams, **manifest):
    """`streams` has each stream's configuration, number of messages, last position and member."""
    manifest = {"format": "inktable-backup", "version": 2, "made_at_ms": 0, "signing_keys": [SIGNING_KEY]} | manifest
    with zipfile.ZipFile(path, "w") as archive:
        for name, (config, count, last_position, member) in streams.items():
            state = {"messages": count, "first_seq": 0, "last_seq": last_position}
            manifest.setdefault("streams", {})[name] = {"config": config, "state": state}
            archive.writestr(f"{name}.{'messages' if manifest['version'] == 2 else 'snapshot'}", member)
        archive.writestr(MANIFEST, json.dumps(manifest))
    return path


def stream_of(config, messages, last_position):
    return config, len(messages), last_position, b"".join(message.encoded() for message in messages)


def as_stored(messages):
    return [(message.subject, message.position, message.data) for message in messages]


def with_gaps(path):
    """Writes a file with messages of every size, and with long gaps before, between and after them."""
    chance = random.Random(1)
    positions = [*range(5_000_000, 5_000_200, 2), 5_090_000, *range(30_000_000, 30_000_012)]
    sizes = [*range(101), *[128 * 1024] * 12]
    records = [
        Message(at, NOW_NS + at, f"record.é.{at}", HEADERS * (size % 3 == 0), chance.randbytes(size))
        for at, size in zip(positions, sizes, strict=True)
    ]
    streams = {
        "INKTABLE_RECORD": stream_of(RECORDS, records, 30_000_011),
        "INKTABLE_INK": stream_of({"subjects": ["ink.>"]}, [Message(7, NOW_NS, "ink.game.1", b"", b"")], 2_000_000),
        "INKTABLE_CHAT": stream_of({"subjects": ["chat.>"]}, [], 41),
        "INKTABLE_ROOM": stream_of({"subjects": ["room.>"]}, [], 0),
        "INKTABLE_UPLOAD": stream_of(UPLOADS, [Message(3, LONG_AGO_NS, "upload.expired", b"", b"")], 8),
        "INKTABLE_OLD": stream_of(UPLOADS | {"subjects": ["old.>"]}, [Message(3, LONG_AGO_NS, "old.a", b"", b"")], 3),
    }
    return write_file(path, streams), records


async def assert_positions_go_on(bus, records):
    found = await contents(bus)
    assert found["INKTABLE_RECORD"] == as_stored(records)
    assert found["INKTABLE_INK"] == [("ink.game.1", 7, b"")]
    for kind, position in (("ink", 2_000_001), ("chat", 42), ("room", 1), ("upload", 9), ("old", 4)):
        assert await Stream(bus, f"INKTABLE_{kind.upper()}").append(f"{kind}.new", b"") == position
    await Stream(bus, "INKTABLE_RECORD").append(records[0].subject, b"", after=records[0].position)


async def test_positions_outlast_a_restore_and_a_restart(tmp_path):
    file, records = with_gaps(tmp_path / "backup")
    async with embedded_nats(tmp_path, chosen_binary(NATS_SERVER)) as url, connect_bus(url) as bus:
        await restore_into(bus, file)
    async with embedded_nats(tmp_path, chosen_binary(NATS_SERVER)) as url, connect_bus(url) as bus:
        await assert_positions_go_on(bus, records)


async def test_positions_reach_a_clusters_followers(tmp_path, held):
    (file, records), nats = with_gaps(tmp_path / "backup"), await held(nats_cluster(tmp_path))
    bus = await held(connect_bus(nats.url(), replicas=3))
    await restore_into(bus, file)
    for name in await stream_names(bus):
        await patiently(ask, bus, f"STREAM.LEADER.STEPDOWN.{name}")
        await Stream(bus, name).wait_for_leader()
    await assert_positions_go_on(bus, records)


async def test_a_message_keeps_its_time_and_headers(bus, tmp_path_factory, held):
    folder = tmp_path_factory.mktemp("source")
    source = await held(connect_bus(url := await held(nats_server(folder))))
    await Store(source, game_streams=1).ensure()
    await Stream(source, "INKTABLE_CHAT").append("chat.room", b"Hello", once="request")
    await back_up(url, folder / "backup")
    await restore_into(bus, folder / "backup")

    old, new = [(await ask(each, "STREAM.MSG.GET.INKTABLE_CHAT", {"seq": 1}))["message"] for each in (source, bus)]
    assert new == old
    assert new["hdrs"]


def players(count):
    return [Message(at, NOW_NS, f"record.player.{at}", b"", b"Ana") for at in range(1, count + 1)]


async def test_many_small_records_are_restored(bus, tmp_path):
    file = write_file(tmp_path / "backup", {"INKTABLE_RECORD": stream_of(RECORDS, players(60_000), 60_000)})
    await restore_into(bus, file)
    assert len(await Store(bus, 0).records("player").keys()) == 60_000


async def test_a_file_that_lacks_a_message_is_not_restored(bus, tmp_path):
    config, count, last_position, member = stream_of(RECORDS, players(3), 9)
    file = write_file(tmp_path / "backup", {"INKTABLE_RECORD": (config, count + 1, last_position, member)})
    with pytest.raises(StartupError, match="INKTABLE_RECORD is not as the backup describes it"):
        await restore_into(bus, file)
    assert await stream_names(bus) == []


async def test_a_restore_that_breaks_off_leaves_a_cluster_ready_for_the_next(tmp_path, held):
    bus = await held(connect_bus((await held(nats_cluster(tmp_path))).url(), replicas=3))
    *description, member = stream_of(RECORDS, players(3), 3)
    with pytest.raises(StartupError, match="damaged in the stream INKTABLE_RECORD"):
        await restore_into(bus, write_file(tmp_path / "bad", {"INKTABLE_RECORD": (*description, member[:-1])}))
    assert await stream_names(bus) == []

    await restore_into(bus, write_file(tmp_path / "good", {"INKTABLE_RECORD": (*description, member)}))
    assert await contents(bus) == {"INKTABLE_RECORD": as_stored(players(3))}


async def test_a_restore_keeps_nats_waiting_for_a_slow_part_and_retries_a_subject_without_a_subscriber(
    bus, monkeypatch
):
    config, kept_alive, refusals = RECORDS | {"name": "INKTABLE_RECORD"}, threading.Event(), [NoResponders()] * 2

    def slow_snapshot():
        parts = snapshot_of(config, players(3), 3)
        yield from islice(parts, 3)
        assert kept_alive.wait(10)
        yield from parts

    async def request(subject, data, wait_s, request=bus.request, **options):
        if subject.startswith("$JS.SNAPSHOT") and refusals:
            raise refusals.pop()
        if data == s2.IDENTIFIER:
            kept_alive.set()
        return await request(subject, data, wait_s, **options)

    with monkeypatch.context() as patch:
        patch.setattr(snapshots, "_KEEPALIVE_S", 0.05)
        patch.setattr(bus, "request", request)
        await snapshots.load(bus, config, slow_snapshot())
    assert await contents(bus) == {"INKTABLE_RECORD": as_stored(players(3))}


async def natss_own_snapshot(bus, name):
    chunks, inbox = asyncio.Queue(), new_inbox()
    await bus.subscribe_raw(inbox, chunks.put_nowait)
    info = await ask(bus, f"STREAM.SNAPSHOT.{name}", {"deliver_subject": inbox, "no_consumers": True})
    data = b""
    while (chunk := await chunks.get()).data:
        data += chunk.data
        if chunk.reply:
            bus.post(chunk.reply, b"")
    return info["config"], info["state"]["messages"], info["state"]["last_seq"], data


async def test_a_file_of_version_1_is_restored_to_its_cut_from_this_natss_own_snapshots(bus, tmp_path_factory, held):
    folder, chance = tmp_path_factory.mktemp("source"), random.Random(1)
    source = await held(connect_bus(await held(nats_server(folder))))
    # These bring out each kind of literal, copy and repeat in S2.
    far = chance.randbytes(70_000)
    odd = [bytes(200_000), b"abc" * 50, b"abcde" * 900, far, far, chance.randbytes(100), chance.randbytes(300)]
    records = players(30_000)
    records += [Message(40_000 + at, NOW_NS, f"record.odd.{at}", HEADERS, data) for at, data in enumerate(odd)]
    games = [Message(at, NOW_NS, f"game.0.{game}", b"", b"") for at, game in ((3, "old"), (4, "old"), (5, "new"))]
    streams = {
        "INKTABLE_RECORD": stream_of(RECORDS, records, 50_000),
        "INKTABLE_GAME_0": stream_of({"subjects": ["game.>"]}, games, 5),
    }
    await restore_into(source, write_file(folder / "seed", streams))
    streams = {name: await natss_own_snapshot(source, name) for name in streams}
    cut = {"positions": {"INKTABLE_GAME_0": 3}, "records": {}}

    assert await restore_into(bus, write_file(folder / "backup", streams, version=1, cut=cut)) == 0

    *found, index_entry = (await contents(bus))["INKTABLE_RECORD"]
    assert found == as_stored(records)
    assert index_entry == ("record.live-game.old", 50_002, b"")
    assert (await contents(bus))["INKTABLE_GAME_0"] == as_stored(games[:1])


def test_a_peer_that_is_offline_is_waited_for_but_a_lack_of_storage_is_not():
    def refusal(cause):
        return {"error": {"err_code": 10005, "description": f"no suitable peers for placement, {cause}"}}

    with pytest.raises(Refusal):
        checked(refusal("peer offline"))
    with pytest.raises(StartupError):
        checked(refusal("insufficient storage"))

"""Followers come back by themselves, and a service is not ready meanwhile."""

import pytest
from structlog.testing import capture_logs

from chaos.cluster.nats_client import jetstream_of
from inktable.infra.nats import following
from inktable.infra.runtime.settings import Settings
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.logs import SHARDS
from inktable.infra.store.store import open_store
from inktable.internal.v1.hosts_pb2 import LogEntry
from inktable.v1.player_pb2 import Player, Revocation
from tests.support.servers import nats_server
from tests.support.waiting import eventually

pytestmark = pytest.mark.both_nats


@pytest.fixture
async def nats_url(tmp_path, held):
    return await held(nats_server(tmp_path))


@pytest.fixture
async def store(nats_url, held):
    return await held(open_store(Settings(nats_url=nats_url)))


async def test_a_follower_misses_nothing_when_its_consumer_is_lost(store, held):
    stream, jetstream, seen = store.games.streams[0], await held(jetstream_of(store.bus)), []
    await store.games.append("first", LogEntry(version=1), 0)
    (await held(Tasks())).spawn(store.games.follow(stream, range(SHARDS), 0, lambda log_id, *_: seen.append(log_id)))
    await eventually(lambda: seen)

    (consumer,) = await jetstream.consumers_info(stream.name)
    await jetstream.delete_consumer(stream.name, consumer.name)
    await store.games.append("second", LogEntry(version=1), 0)

    await eventually(lambda: seen == ["first", "second"])


async def test_a_follower_that_raises_is_not_ready_until_it_has_handled_that_message(store):
    healthy_at_each_try, names = [], []

    def fail_twice(player):
        healthy_at_each_try.append(store.bus.is_healthy)
        if len(healthy_at_each_try) <= 2:
            raise ZeroDivisionError
        names.append(player.name)

    store.players.on_change.append(fail_twice)
    await store.players.add(Player(id="a", name="Ana"))
    await store.players.add(Player(id="b", name="Bia"))

    await eventually(lambda: names == ["Ana", "Bia"])
    assert healthy_at_each_try == [True, False, False, True]


async def test_a_message_that_can_never_be_handled_is_skipped_loudly(store, held, monkeypatch):
    monkeypatch.setattr(following, "_RESTART_AFTER_S", 0.01)
    revoked = []
    with capture_logs() as logged:
        (await held(Tasks())).spawn(store.revocations.follow(revoked.append))
        position = await store.records("revoked").put("damaged", b"\xff")
        await store.revocations.add(Revocation(player_id="cheat", generation=1))
        await eventually(lambda: revoked == ["cheat"])

    assert store.bus.is_healthy
    assert [(line["event"], line.get("position")) for line in logged if line["log_level"] == "error"] == [
        ("follower failed", None),
        ("follower skipped a message", position),
    ]


async def test_a_follower_that_nats_keeps_refusing_is_not_ready(store, monkeypatch):
    monkeypatch.setattr(following, "_CUT_OFF_AFTER_S", 0.1)

    async with jetstream_of(store.bus) as jetstream:
        await jetstream.delete_stream("INKTABLE_RECORD")
    await eventually(lambda: not store.bus.is_healthy)

    await store.ensure_stream("record")
    await eventually(lambda: store.bus.is_healthy)


async def test_a_follower_goes_on_at_once_when_the_connection_is_made_again(store):
    names = []
    store.players.on_change.append(lambda player: names.append(player.name))
    await store.players.add(Player(id="a", name="Ana"))
    await eventually(lambda: names)

    # The message is stored, but the socket is gone before the consumer delivers it.
    socket = store.bus._connection.socket
    socket._transport.pause_reading()
    async with jetstream_of(store.bus) as jetstream:
        await jetstream.publish("record.player.b", Player(id="b", name="Bia").SerializeToString())
    socket.abort()

    await eventually(lambda: names == ["Ana", "Bia"], limit_s=15)

"""Followers and the connection to NATS come back by themselves, and a service is not ready meanwhile."""

import nats.errors
import pytest
from prometheus_client import REGISTRY
from structlog.testing import capture_logs

from inktable.infra.nats import connection, following
from inktable.infra.nats.bus import connect_bus
from inktable.infra.runtime.settings import Settings
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.store import open_store
from inktable.internal.v1.hosts_pb2 import LogEntry
from inktable.v1.player_pb2 import Player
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
    stream, jetstream, seen = store.games.streams[0], store.bus.client.jetstream(), []
    await store.games.append("first", LogEntry(version=1), 0)
    (await held(Tasks())).spawn(store.games.follow(stream, 0, lambda log_id, entry: seen.append(log_id)))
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
        await store.revocations.set_banned("cheat", True)
        await eventually(lambda: revoked == ["cheat"])

    assert store.bus.is_healthy
    assert [(line["event"], line.get("position")) for line in logged if line["log_level"] == "error"] == [
        ("follower failed", None),
        ("follower skipped a message", position),
    ]


async def test_a_follower_that_nats_keeps_refusing_is_not_ready(store, monkeypatch):
    monkeypatch.setattr(following, "_CUT_OFF_AFTER_S", 0.1)

    await store.bus.client.jetstream().delete_stream("INKTABLE_RECORD")
    await eventually(lambda: not store.bus.is_healthy)

    await store.ensure_stream("record")
    await eventually(lambda: store.bus.is_healthy)


async def echoing(nats_url, held):
    """A bus with a subscription, what that has received, and a count of its reported losses."""
    bus, received, losses = await held(connect_bus(nats_url)), [], []
    bus.on_loss.append(lambda: losses.append(1))
    await bus.subscribe("echo", lambda subject, data: received.append(data))
    return bus, received, losses


async def test_a_connection_that_nats_py_closed_for_good_is_made_again(nats_url, held):
    bus, received, losses = await echoing(nats_url, held)
    unsubscribe = await bus.subscribe("echo", lambda subject, data: received.append(b"unwanted"))
    first, unsent = bus.client, REGISTRY.get_sample_value("inktable_nats_unsent_total")

    first._transport.write(b"NONSENSE\r\n")  # The server answers with an error, as it does to a slow consumer.
    await eventually(lambda: first.is_closed)
    await unsubscribe()
    await eventually(lambda: losses)
    await bus.publish("echo", b"again")

    await eventually(lambda: received == [b"again"])
    assert bus.is_healthy
    assert b"type" in await bus.request("$JS.API.INFO", b"", 2)
    assert REGISTRY.get_sample_value("inktable_nats_unsent_total") == unsent


async def test_a_reconnection_that_died_is_replaced(nats_url, held, monkeypatch):
    monkeypatch.setattr(connection, "_REPLACE_AFTER_S", 0.3)
    bus, received, losses = await echoing(nats_url, held)

    await bus.client.force_reconnect()
    bus.client._reconnection_task.cancel()
    assert not bus.is_healthy
    await eventually(lambda: losses)
    await bus.publish("echo", b"again")

    await eventually(lambda: received == [b"again"])


async def test_messages_that_cannot_be_published_are_counted_and_logged_once(nats_url, held):
    bus = await held(connect_bus(nats_url))
    before = REGISTRY.get_sample_value("inktable_nats_unsent_total")

    with capture_logs() as logged:
        for _ in range(3):
            await bus.publish("large", bytes(bus.client.max_payload + 1))

    assert REGISTRY.get_sample_value("inktable_nats_unsent_total") == before + 3
    assert [(line["event"], line["cause"]) for line in logged] == [
        ("could not publish to NATS", str(nats.errors.MaxPayloadError()))
    ]

"""Core NATS, through a real server."""

import asyncio
import random
import weakref
from collections import Counter

import pytest
from prometheus_client import REGISTRY
from structlog.testing import capture_logs

from chaos.cluster.nats_client import jetstream_of
from inktable.infra.nats import bus as bus_module
from inktable.infra.nats import connection
from inktable.infra.nats.bus import NoResponders, connect_bus
from inktable.infra.nats.core import dispatcher, server_socket
from inktable.infra.nats.objects import Objects
from inktable.infra.nats.stream import Stream
from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.ports import free_port
from inktable_launcher.programs import binaries
from inktable_launcher.programs.children import spawn, stop
from tests.support.certificates import self_signed
from tests.support.game import refused
from tests.support.proxy import Proxy
from tests.support.servers import chosen_binary, nats_server
from tests.support.waiting import eventually

pytestmark = pytest.mark.both_nats


@pytest.fixture(scope="module")
async def nats_url(tmp_path_factory):
    async with nats_server(tmp_path_factory.mktemp("nats")) as url:
        yield url


async def test_a_post_is_unheard_unless_another_connection_subscribes(nats_url, held):
    bus, other, unheard = await held(connect_bus(nats_url, echo=False)), await held(connect_bus(nats_url)), []
    await bus.subscribe("news.*", lambda subject, data: None)
    await other.subscribe("news.shared", lambda subject, data: None)
    await other.flush()

    bus.post("news.shared", b"", if_unheard=lambda: unheard.append("shared"))
    bus.post("news.own", b"", if_unheard=lambda: unheard.append("own"))

    assert await eventually(lambda: unheard) == ["own"]


async def test_nothing_is_kept_of_a_post_that_was_heard(nats_url, held, monkeypatch):
    monkeypatch.setattr(bus_module, "_IF_UNHEARD_KEPT_S", 0.01)
    bus, received, _ = await echoing(nats_url, held)

    def callback():
        received.append("unheard")

    bus.post("echo", b"heard", if_unheard=callback)
    kept = weakref.ref(callback)
    del callback

    await eventually(lambda: received and kept() is None)
    assert received == [b"heard"]


async def test_a_turn_is_written_at_once_and_in_order_with_one_ping(nats_url, held, monkeypatch):
    bus, received, _ = await echoing(nats_url, held)
    await bus.flush()
    socket, writes = bus._connection.socket, []

    def write(data, on_received=(), write=socket.write):
        writes.extend([len(on_received)] if data else [])
        write(data, on_received)

    monkeypatch.setattr(socket, "write", write)

    async def post(data):
        bus.post("echo", data)

    await asyncio.gather(
        post(b"1"),
        bus.flush(),
        bus.request("echo", b"2", 0.01),
        bus.flush(),
        post(b"3"),
        return_exceptions=True,
    )

    await eventually(lambda: received == [b"1", b"2", b"3"])
    assert writes == [2]


async def test_each_request_ends_by_its_own_reply_or_time_limit(nats_url, held):
    bus, asked = await held(connect_bus(nats_url)), {}
    await bus.serve("slow", lambda reply, data: asked.update({data: reply}))
    patient, abandoned = (asyncio.create_task(bus.request("slow", name, 60)) for name in (b"patient", b"abandoned"))
    await eventually(lambda: len(asked) == 2)
    abandoned.cancel()

    for limit_s in (0.05, 0.01):
        with refused("UNAVAILABLE"):
            await bus.request("slow", b"hasty", limit_s)
    with pytest.raises(NoResponders):
        await bus.request("nobody", b"", 60)
    for name in (b"hasty", b"abandoned", b"patient"):
        bus.post(asked[name], name)

    assert await patient == b"patient"


async def test_a_flood_lets_other_work_run_and_its_excess_is_reported_lost(nats_url, held, monkeypatch):
    monkeypatch.setattr(dispatcher, "_MESSAGES_PER_TURN", 2)
    monkeypatch.setattr(dispatcher, "_MOST_WAITING", 10)
    bus, losses, turns, seen = await held(connect_bus(nats_url)), [], [], []
    bus.on_loss.append(lambda: losses.append(1))
    dropped = count("dropped")

    def receive(subject, data):
        seen.append((int(data), len(turns)))
        asyncio.get_running_loop().call_soon(turns.append, 1)

    await bus.subscribe("flood", receive)
    for number in range(1000):
        bus.post("flood", b"%d" % number)

    await eventually(lambda: len(seen) + count("dropped") - dropped == 1000)
    assert losses
    assert seen == sorted(seen)
    assert max(Counter(turn for _, turn in seen).values()) <= 4


async def test_a_handler_that_raises_is_logged_and_stops_nothing(nats_url, held):
    bus, received, losses = await echoing(nats_url, held)
    await bus.subscribe("faulty", lambda subject, data: 1 / 0)
    with capture_logs() as logged:
        bus.post("faulty", b"")
        bus.post("echo", b"next")
        await eventually(lambda: received)
    assert ([line["event"] for line in logged], losses) == (["message handler failed"], [])


async def test_what_cannot_be_sent_is_counted_logged_once_and_leaves_the_connection_whole(nats_url, held):
    bus, received, losses = await echoing(nats_url, held)
    unsent = count("unsent")

    with capture_logs() as logged:
        bus.post("echo", bytes(bus.max_payload + 1))
        for subject in ("", "echo more", "echo\r\n", "e" * 5000):
            bus.post(subject, b"")
    with refused("UNAVAILABLE"):
        await bus.request("echo", b"", 60, {"Nats-Msg-Id": "two\r\nlines"})
    with refused("UNAVAILABLE"):
        await bus.subscribe("two words", print)
    bus.post("echo", largest := bytes(bus.max_payload))

    assert await eventually(lambda: received) == [largest]
    assert (count("unsent"), losses) == (unsent + 5, [])
    assert [line["cause"] for line in logged] == ["the message is larger than NATS allows"]


async def test_after_a_servers_error_the_subscriptions_return_and_what_was_held_is_sent(nats_url, held):
    bus, received, losses = await echoing(nats_url, held)
    unsubscribe = await bus.subscribe("echo", lambda subject, data: received.append(b"unwanted"))
    await bus.flush()
    socket, unsent, reconnects = bus._connection.socket, count("unsent"), count("reconnects")

    socket.write(b"NONSENSE\r\n")
    await socket.closed.wait()
    assert not bus.is_healthy
    await unsubscribe()
    bus.post("echo", b"held")
    await bus.flush()

    await eventually(lambda: received)
    assert b"type" in await bus.request("$JS.API.INFO", b"", 30)
    assert (received, losses, bus.is_healthy) == ([b"held"], [1], True)
    assert (count("unsent"), count("reconnects")) == (unsent, reconnects + 1)


async def test_a_silent_connection_is_replaced(nats_url, held, monkeypatch):
    monkeypatch.setattr(connection, "_PING_EVERY_S", 0.05)
    login, _, port = nats_url.rpartition(":")
    proxy = await held(Proxy(int(port)))
    bus, received, losses = await echoing(f"{login}:{proxy.port}", held)

    proxy.freeze()

    await eventually(lambda: losses)
    await eventually(lambda: bus.post("echo", b"") or received)


async def test_a_server_that_does_not_read_is_sent_no_more(nats_url, held, monkeypatch):
    monkeypatch.setattr(server_socket, "_MOST_UNWRITTEN_BYTES", 1024)
    bus, unsent = await held(connect_bus(nats_url)), count("unsent")
    # The event loop does not turn meanwhile, so whatever the kernel does not take at once stays unwritten.
    for _ in range(200):
        bus.post("nobody", bytes(bus.max_payload))
    assert count("unsent") > unsent
    await eventually(lambda: not bus._connection.socket.is_full)
    await bus.flush()


async def test_without_a_server_messages_are_held_only_up_to_a_size_and_a_time(nats_url, held, monkeypatch):
    monkeypatch.setattr(connection, "_MOST_HELD_BYTES", 1000)
    monkeypatch.setattr(connection, "_HOLD_S", 0.2)
    bus, unsent = await held(connect_bus(nats_url)), count("unsent")
    monkeypatch.setattr(bus._connection._servers, "in_order", lambda leaving: [])
    bus._connection.socket.abort()

    for _ in range(5):
        bus.post("echo", bytes(600))

    assert count("unsent") == unsent + 3
    await eventually(lambda: count("unsent") == unsent + 5)
    with refused("UNAVAILABLE"):
        await bus.request("echo", b"", 600)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("nats://inktable:secret@{}", "Authorization Violation"),
        ("tls://inktable:secret@{}", "does not offer TLS"),
        ("nats://inktable:secret/@{}", "port is not valid"),
        ("http://inktable:secret@{}", "must be like nats://"),
    ],
)
async def test_a_first_connection_that_fails_says_why_without_the_password(nats_url, held, monkeypatch, url, cause):
    try_servers = connection.Connection._try_servers

    async def try_once(self, leaving):
        await try_servers(self, leaving)
        raise TimeoutError

    monkeypatch.setattr(connection.Connection, "_try_servers", try_once)
    with pytest.raises(StartupError, match=cause) as raised:
        await held(connect_bus(url.format(nats_url.rpartition("@")[2])))
    assert "secret" not in str(raised.value)


async def test_objects_are_shared_with_natss_own_client(nats_url, held):
    bus, data = await held(connect_bus(nats_url)), random.Random(1).randbytes(2_000_000)
    await (objects := Objects(bus, "things")).ensure()
    theirs = await (await held(jetstream_of(bus))).object_store("things")

    await theirs.put("theirs", data)
    await theirs.put("deleted", b"gone")
    await theirs.delete("deleted")
    await asyncio.gather(objects.add("ours", data), objects.add("ours", data), objects.add("theirs", b"ignored"))

    assert (await theirs.get("ours")).data == await objects.get("ours") == await objects.get("theirs") == data
    assert (await objects.get("deleted"), await objects.get("missing")) == (None, None)
    assert len(await Stream(bus, "OBJ_things").subjects("$O.things.C.>")) == 2


async def echoing(nats_url, held):
    """A bus with a subscription, what that has received, and a count of its reported losses."""
    bus, received, losses = await held(connect_bus(nats_url)), [], []
    bus.on_loss.append(lambda: losses.append(1))
    await bus.subscribe("echo", lambda subject, data: received.append(data))
    return bus, received, losses


def count(name):
    return REGISTRY.get_sample_value(f"inktable_nats_{name}_total")


@pytest.mark.parametrize("scheme", ["ws", "wss"])
async def test_nats_is_reached_through_a_websocket_and_again_after_a_cut(tmp_path, held, scheme):
    port, (cert, key), log = free_port(), self_signed(tmp_path), tmp_path / "nats.log"
    tls = f'tls {{ cert_file: "{cert}", key_file: "{key}" }}' if scheme == "wss" else "no_tls: true"
    (config := tmp_path / "nats.conf").write_text(
        f'listen: "127.0.0.1:-1"\nauthorization {{ user: ink, password: secret }}\n'
        f'websocket {{ listen: "127.0.0.1:{port}", {tls} }}\n'
    )
    program = await binaries.find(binaries.NATS_SERVER, chosen_binary(binaries.NATS_SERVER))
    server = spawn([str(program), "-c", str(config)], log=log)
    try:
        await eventually(lambda: "Server is ready" in log.read_text())
        async with connect_bus(f"{scheme}://ink:secret@127.0.0.1:{port}", cert if scheme == "wss" else None) as bus:
            await bus.serve("echo", bus.post)
            large, lost = random.Random(1).randbytes(900_000), asyncio.Event()
            assert await bus.request("echo", large, 30) == large
            bus.on_loss.append(lost.set)
            bus._connection.socket.abort()
            await lost.wait()
            assert await bus.request("echo", b"again", 30) == b"again"
    finally:
        await stop(server)

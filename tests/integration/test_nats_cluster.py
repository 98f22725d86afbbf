"""What Inktable relies on in a three-node JetStream cluster."""

import asyncio
from contextlib import suppress

import pytest

from chaos.cluster.nats import nats_cluster
from chaos.cluster.network import Network
from inktable.bots.party import gather_party
from inktable.client import pictomania
from inktable.infra.nats.bus import NoResponders, connect_bus
from inktable.infra.nats.stream import Conflict, Stream
from inktable.protocol.refusal import Refusal
from tests.support.process import Process
from tests.support.tables import pictomania_room, start_drawing
from tests.support.waiting import eventually

pytestmark = [pytest.mark.both_nats, pytest.mark.xdist_group("nats-cluster")]


@pytest.fixture(scope="module")
async def nats(tmp_path_factory):
    async with nats_cluster(tmp_path_factory.mktemp("nats")) as cluster:
        yield cluster


async def append_once_heard(stream, subject, data, after=None):
    """A server learns of a new stream's subjects a moment after the stream is made, and until then stores nothing."""

    async def attempt():
        with suppress(NoResponders):
            return await stream.append(subject, data, after=after)

    return await eventually(attempt)


async def test_of_three_appends_that_race_through_three_servers_exactly_one_is_stored(nats, held):
    streams = [Stream(await held(connect_bus(nats.url([port]), replicas=3)), "RACES") for port in nats.ports]
    await streams[0].ensure(["race.*"])
    position, winners = 0, []
    for race in range(200):
        appends = [append_once_heard(each, "race.one", bytes([race, n]), position) for n, each in enumerate(streams)]
        outcomes = await asyncio.gather(*appends, return_exceptions=True)
        assert sum(isinstance(outcome, Conflict) for outcome in outcomes) == 2, outcomes
        (winner,) = [number for number, outcome in enumerate(outcomes) if not isinstance(outcome, Conflict)]
        position = outcomes[winner]
        winners.append(bytes([race, winner]))
    for stream in streams:
        assert [stored.data async for stored in stream.read("race.one")] == winners


async def test_long_reads_go_on_while_a_server_is_down(held, tmp_path):
    nats = await held(nats_cluster(tmp_path))
    stream = Stream(await held(connect_bus(nats.url(), replicas=3)), "LONG")
    await stream.ensure(["long"])
    written = [str(number).encode() for number in range(300)]
    for data in written:
        await append_once_heard(stream, "long", data)
    await (await nats.leader_of("LONG")).kill()
    await stream.wait_for_leader()
    for _ in range(12):  # A third of the consumers are placed on the dead server.
        assert [stored.data async for stored in stream.read("long")] == written


async def test_losing_the_games_leader_does_not_eat_the_rounds_clock(nats, held, tmp_path):
    server = await held(Process(tmp_path, "serve", nats_url=nats.url(), stream_replicas=3))
    party = await held(gather_party(server.urls(3), pictomania_room()))
    await start_drawing(party)
    leader, live = await nats.leader_of("INKTABLE_GAME_0"), party.lives[0]
    bus = await held(connect_bus(nats.url()))
    while await nats.leader_of("INKTABLE_RECORD") is leader:  # Or the heartbeat would stop on its own.
        with suppress(Refusal):  # Nobody answers while the lead is changing hands.
            await bus.request("$JS.API.STREAM.LEADER.STEPDOWN.INKTABLE_RECORD", b"", 1)

    await live.play(pictomania.guess(1, 1))
    began_s, left_ms = asyncio.get_running_loop().time(), live.view.clock.time_left_ms
    await leader.kill()
    await live.play(pictomania.guess(2, 2))

    credited_ms = sum(
        event.table.clock_credited.credit_ms for event in await party.clients[0].events(live.view.game_id)
    )
    passed_ms = (asyncio.get_running_loop().time() - began_s) * 1000
    assert credited_ms > 3_000
    assert left_ms - live.view.clock.time_left_ms < passed_ms - 2_000


async def test_a_client_leaves_a_server_that_is_cut_off_from_its_peers(held, tmp_path):
    network = await held(Network())
    nats = await held(nats_cluster(tmp_path, network))
    bus, heard = await held(connect_bus(nats.url(), replicas=3)), []
    await bus.subscribe("news", lambda _, data: heard.append(data))
    port = bus.server.port
    elsewhere = await held(connect_bus(nats.url([other for other in nats.ports if other != port])))

    async def is_heard():
        elsewhere.post("news", b"")
        return heard

    with network.partitioned([nats.nodes[nats.ports.index(port)].name]):
        await eventually(is_heard)

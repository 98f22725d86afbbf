"""A gateway that loses the rest of the cluster, while its players still reach it."""

import asyncio
from urllib.parse import urlsplit

import aiohttp
import pytest

from chaos.cluster.network import Network
from chaos.cluster.proxy import Proxy
from inktable.bots.party import gather_party
from inktable.client import Client, pictomania
from inktable.client.silence import SILENCE_S
from inktable.v1.live_pb2 import FollowRequest
from tests.support.gateways import another_gateway
from tests.support.process import Process
from tests.support.servers import nats_server
from tests.support.tables import pictomania_room, start_drawing
from tests.support.waiting import eventually


async def test_a_gateway_that_is_cut_off_sends_its_players_to_another(held, tmp_path):
    nats_url = await held(nats_server(tmp_path))
    server = await held(Process(tmp_path, "serve", nats_url=nats_url))
    network, nats_port = await held(Network()), urlsplit(nats_url).port
    rules_port = next(
        line["grpc_port"] for line in server.log_lines() if (line["event"], line.get("service")) == ("started", "rules")
    )
    addresses = {
        "nats_url": nats_url.replace(f":{nats_port}", f":{await network.link('gateway', 'nats', nats_port)}"),
        "rules_address": f"127.0.0.1:{await network.link('gateway', 'rules', rules_port)}",
    }
    gateway = await held(another_gateway(server, tmp_path, **addresses))
    failed_probes = [0, 1]
    http, grpc = [
        await held(Proxy([gateway.settings[port], server.settings[port]], failed_probes.__getitem__))
        for port in ("port", "grpc_port")
    ]
    urls = [f"http://127.0.0.1:{http.port}", f"grpc://127.0.0.1:{grpc.port}"]
    party = await held(gather_party([*urls, server.url], pictomania_room(), patience_s=30))
    game_id = await start_drawing(party)
    callers = [await held(Client(url, party.clients[0].token, patience_s=30)) for url in urls]
    for caller in callers:
        await caller.view(game_id)

    async def call_as_a_browser():
        url, headers = f"{gateway.url}/inktable.v1.GameService/GetGame", {"authorization": f"Bearer {callers[0].token}"}
        async with (
            aiohttp.ClientSession() as session,
            session.post(url, json={"gameId": game_id}, headers=headers) as reply,
        ):
            assert (reply.status, reply.headers.get("connection")) == (503, "close")

    for live in party.lives:  # Earlier trouble has made these clients patient, so no silence will move them.
        live._connection._silence.note_message = lambda: None
        live._connection._silence.seconds = 60

    with network.partitioned(["gateway"]):
        failed_probes.reverse()
        await asyncio.gather(*(caller.scoreboard(game_id) for caller in callers), call_as_a_browser())
        moved = await party.lives[2].play(pictomania.guess(1, 1))
        await eventually(lambda: all(live.view.version >= moved.version for live in party.lives))

        # A gRPC client of release 0.1.0 leaves a gateway only after a silence.
        async with Client(gateway.grpc_url) as client, client.transport.open_channel() as channel:
            await channel.send(FollowRequest(hello={"token": callers[0].token, "room_id": party.lives[0].room.id}))
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(channel.receive(), SILENCE_S)

    await eventually(gateway.is_ready)
    async with Client(gateway.url, party.clients[0].token) as client, client.live(party.lives[0].room.id) as live:
        await live.play(pictomania.guess(1, 2))

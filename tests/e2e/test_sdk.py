"""The SDK always gives its caller an outcome."""

import asyncio

import pytest

from inktable.client import Client, transport
from inktable.protocol import limits
from inktable.v1.player_pb2 import RefreshTokenRequest
from tests.support.game import refused
from tests.support.grpc_proxy import GrpcProxy
from tests.support.proxy import Proxy
from tests.support.tables import pictomania_room
from tests.support.waiting import eventually


@pytest.mark.parametrize("size", [limits.REQUEST_BYTES, limits.TRANSPORT_BYTES])
async def test_a_message_too_large_for_the_server_to_read_is_refused(guest, held, size):
    client = await guest()
    live = await held(client.live((await client.create_room("pictomania")).id))
    with refused("TOO_LARGE"):
        await asyncio.wait_for(live.say("x" * size), 30)
    assert (await live.say("hello")).text == "hello"


async def test_a_channel_reconnects_with_the_token_that_the_client_has_by_then(server, guest, held):
    ana, bia, proxy = await guest("Ana"), await guest("Bia"), await held(Proxy(server.port))
    room = await bia.join_room((await ana.create_room("pictomania")).code)
    client = await held(Client(proxy.url, ana.token))
    live = await held(client.live(room.id))
    client.token = bia.token
    proxy.cut()
    await live.wait_for(lambda: live.player_id == room.members[1].player_id)
    assert (await client.refresh_token()).name == "Bia"
    assert not (await client.leaderboard("pictomania")).HasField("yours")


async def test_a_call_that_a_table_waits_for_leaves_a_silent_connection_for_a_new_one(
    server, party_of, held, monkeypatch
):
    monkeypatch.setattr(transport, "CALL_TIMEOUT_S", 600)
    party, proxy = await party_of(3, pictomania_room()), await held(Proxy(server.port))
    host = await held(Client(proxy.url, party.clients[0].token))
    await host.refresh_token()
    proxy.freeze()
    game_id = await asyncio.wait_for(host.start_game(party.lives[0].room.id), 60)
    await party.lives[1].wait_for(lambda: party.lives[1].view.game_id == game_id)
    assert proxy.connections > 1


async def test_channels_that_fall_silent_come_back_and_their_messages_arrive_once(server, guest, held):
    host = await guest()
    room = await host.create_room("pictomania")

    async def speak_through_silence(scheme, port):
        proxy = await held(Proxy(port))
        live = await held((await held(Client(f"{scheme}://127.0.0.1:{proxy.port}", host.token))).live(room.id))
        proxy.freeze()
        await asyncio.wait_for(live.say(scheme), 60)
        assert proxy.connections > 1

    await asyncio.gather(
        speak_through_silence("http", server.port), speak_through_silence("grpc", server.settings["grpc_port"])
    )
    live = await held(host.live(room.id))
    await live.wait_for(lambda: live.chat)
    assert sorted(message.text for message in live.chat) == ["grpc", "http"]


@pytest.mark.parametrize("scheme", ["http", "grpc"])
async def test_a_channel_that_carries_nothing_to_the_server_is_replaced(server, guest, held, monkeypatch, scheme):
    host = await guest()
    room = await host.create_room("pictomania")
    proxy = await held(Proxy(server.port) if scheme == "http" else GrpcProxy(server.grpc_address))
    live = await held((await held(Client(proxy.url, host.token))).live(room.id))
    with monkeypatch.context() as patch:
        patch.setattr(transport, "CALL_TIMEOUT_S", 0.2)
        proxy.freeze_requests()
        saying = asyncio.create_task(live.say("anyone?"))
        await eventually(lambda: proxy.connections > 1, limit_s=20)
    assert (await asyncio.wait_for(saying, 60)).text == "anyone?"


async def test_a_grpc_call_that_times_out_is_tried_again_on_a_new_connection(server, guest, held, monkeypatch):
    proxy = await held(Proxy(server.settings["grpc_port"]))
    client = await guest(url=f"grpc://127.0.0.1:{proxy.port}")
    proxy.freeze()
    with monkeypatch.context() as patch, refused("UNAVAILABLE"):
        patch.setattr(transport, "CALL_TIMEOUT_S", 0.2)
        await client.transport.call(RefreshTokenRequest(), client.token)
    assert (await client.transport.call(RefreshTokenRequest(), client.token)).player.name == "Guest"

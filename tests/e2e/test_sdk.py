"""The SDK always gives its caller an outcome."""

import asyncio

import pytest

from inktable.client import Client, over_http
from inktable.protocol import limits
from tests.support.game import refused
from tests.support.proxy import Proxy
from tests.support.tables import pictomania_room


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
    monkeypatch.setattr(over_http, "CALL_TIMEOUT_S", None)
    party, proxy = await party_of(3, pictomania_room()), await held(Proxy(server.port))
    host = await held(Client(proxy.url, party.clients[0].token))
    await host.refresh_token()
    proxy.freeze()
    game_id = await asyncio.wait_for(host.start_game(party.lives[0].room.id), 60)
    await party.lives[1].wait_for(lambda: party.lives[1].view.game_id == game_id)
    assert proxy.connections > 1

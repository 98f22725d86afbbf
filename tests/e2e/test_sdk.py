"""The SDK always gives its caller an outcome."""

import asyncio

import pytest

from inktable import limits
from inktable.client import Client
from tests.support.game import refused
from tests.support.proxy import Proxy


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

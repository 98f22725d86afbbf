"""The SDK always gives its caller an outcome."""

import asyncio

import pytest

from inktable import limits
from tests.support.game import refused


@pytest.mark.parametrize("size", [limits.REQUEST_BYTES, limits.TRANSPORT_BYTES])
async def test_a_message_too_large_for_the_server_to_read_is_refused(guest, held, size):
    client = await guest()
    live = await held(client.live((await client.create_room("pictomania")).id))
    with refused("TOO_LARGE"):
        await asyncio.wait_for(live.say("x" * size), 30)
    assert (await live.say("hello")).text == "hello"

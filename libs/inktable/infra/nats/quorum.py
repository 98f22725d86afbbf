"""Tells whether a client's NATS server is in touch with most of its cluster.

A server that is cut off from its peers still answers its clients' pings, though it can store nothing for them.
"""

import asyncio
from contextlib import suppress

import nats.errors
from nats.aio.client import Client
from nats.aio.msg import Msg

# Any account may ask this, and every server that hears it answers. Unlike JetStream's API, it needs no leader.
_ROLL_CALL, _EVERY_SERVER = "$SYS.REQ.ACCOUNT.PING.STATZ", b'{"include_unused": true}'
_ANSWER_WAIT_S = 1.0


async def reaches_quorum(client: Client, servers: int) -> bool:
    """Whether more than half of a cluster of this many `servers` answer through the client."""
    answers, enough, inbox = 0, asyncio.Event(), client.new_inbox()

    async def count(message: Msg) -> None:
        nonlocal answers
        answers += bool(message.data)
        if answers > servers // 2:
            enough.set()

    with suppress(nats.errors.Error, OSError, RuntimeError):
        subscription = await client.subscribe(inbox, cb=count)
        try:
            async with asyncio.timeout(_ANSWER_WAIT_S):
                await client.publish(_ROLL_CALL, _EVERY_SERVER, inbox)
                await enough.wait()
        finally:
            await subscription.unsubscribe()
    return enough.is_set()

"""Tells whether a NATS server is in touch with most of its cluster.

A server that is cut off from its peers still answers its clients' pings, though it can store nothing for them.
"""

import asyncio
from contextlib import suppress

from inktable.infra.nats.core import wire
from inktable.infra.nats.core.dispatcher import Dispatcher
from inktable.infra.nats.core.server_socket import ServerSocket

# Any account may ask this, and every server that hears it answers. Unlike JetStream's API, it needs no leader.
_ROLL_CALL, _EVERY_SERVER = "$SYS.REQ.ACCOUNT.PING.STATZ", b'{"include_unused": true}'
_ANSWER_WAIT_S = 1.0


async def reaches_quorum(socket: ServerSocket, dispatcher: Dispatcher, servers: int) -> bool:
    """Whether more than half of a cluster of this many `servers` answer through the socket."""
    answers, enough, inbox = 0, asyncio.Event(), wire.new_inbox()

    def count(message: wire.Message) -> None:
        nonlocal answers
        answers += bool(message.data)
        if answers > servers // 2:
            enough.set()

    subscription_id = dispatcher.add(count)
    try:
        roll_call = wire.publish(_ROLL_CALL, _EVERY_SERVER, inbox, None, socket.info["max_payload"])
        socket.write(wire.subscribe(inbox, subscription_id) + roll_call)
        with suppress(TimeoutError):
            async with asyncio.timeout(_ANSWER_WAIT_S):
                await enough.wait()
    finally:
        dispatcher.remove(subscription_id)
        socket.write(wire.unsubscribe(subscription_id))
    return enough.is_set()

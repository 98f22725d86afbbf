import json

from inktable import limits
from inktable_gateway.outbox import Outbox, Outgoing


async def test_a_client_that_stops_reading_is_closed_and_its_backlog_dropped():
    outbox = Outbox()
    for _ in range(limits.UNSENT_MESSAGES_PER_CONNECTION):
        outbox.put(Outgoing(heartbeat={}))
    assert not outbox.closed.is_set()
    outbox.put(Outgoing(heartbeat={}))
    outbox.put(Outgoing(heartbeat={}))
    assert json.loads((await outbox.take()).json)["closing"]["reason"] == "TOO_SLOW"
    assert await outbox.take() is None

import json
from types import SimpleNamespace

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


async def test_a_few_large_messages_close_it_too_but_only_while_they_wait():
    outbox, large = Outbox(), Outgoing(chat={"text": "x" * (limits.UNSENT_BYTES_PER_CONNECTION // 3)})
    for _ in range(5):
        outbox.put(large)
        await outbox.take()
    outbox.put(large)
    outbox.put(large)
    assert not outbox.closed.is_set()
    outbox.put(large)
    assert outbox.refusal.reason == "TOO_SLOW"


async def test_a_message_that_waits_too_long_closes_it(monkeypatch):
    now = SimpleNamespace(s=0)
    monkeypatch.setattr("inktable_gateway.outbox.time", SimpleNamespace(monotonic=lambda: now.s))
    outbox = Outbox()
    for now.s in (1000, 1000 + limits.UNREAD_S):
        outbox.put(Outgoing(heartbeat={}))
    assert not outbox.closed.is_set()
    now.s += 1
    outbox.put(Outgoing(heartbeat={}))
    assert outbox.refusal.reason == "TOO_SLOW"

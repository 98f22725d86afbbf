from types import SimpleNamespace

import pytest

from inktable.infra.runtime.tasks import Tasks
from inktable.protocol import limits
from inktable_gateway.live.send_queue import Outbox, outgoing
from tests.support.readers import Reader
from tests.support.waiting import eventually

HEARTBEAT = outgoing(heartbeat={})


@pytest.fixture
def client():
    return Reader(reading=False)


@pytest.fixture
async def outbox(client, held):
    return Outbox(client, await held(Tasks()))


async def test_a_client_that_stops_reading_is_closed_and_its_backlog_dropped(client, outbox):
    for _ in range(limits.UNSENT_MESSAGES_PER_CONNECTION):
        outbox.put(HEARTBEAT)
    assert not outbox.closed.is_set()
    outbox.put(HEARTBEAT)
    outbox.put(HEARTBEAT)
    client.reading.set()
    await outbox.until_done()
    assert [message.closing.reason for message in client.read] == ["TOO_SLOW"]


async def test_a_message_never_overtakes_one_that_waits(client, outbox):
    outbox.put(outgoing(chat={"id": 1}))
    client.reading.set()
    outbox.put(outgoing(chat={"id": 2}))
    await eventually(lambda: len(client.read) == 2)
    outbox.put(outgoing(chat={"id": 3}))
    assert [message.chat.id for message in client.read] == [1, 2, 3]


async def test_a_few_large_messages_close_it_too_but_only_while_they_wait(client, outbox):
    large = outgoing(chat={"text": "x" * (limits.UNSENT_BYTES_PER_CONNECTION // 3)})
    for count in range(1, 6):
        outbox.put(large)
        client.reading.set()
        await eventually(lambda count=count: len(client.read) == count)
        client.reading.clear()
    outbox.put(large)
    outbox.put(large)
    assert not outbox.closed.is_set()
    outbox.put(large)
    assert outbox.refusal.reason == "TOO_SLOW"


async def test_a_message_that_waits_too_long_closes_it(outbox, monkeypatch):
    now = SimpleNamespace(s=0)
    monkeypatch.setattr("inktable_gateway.live.send_queue.time", SimpleNamespace(monotonic=lambda: now.s))
    for now.s in (1000, 1000 + limits.UNREAD_S):
        outbox.put(HEARTBEAT)
    assert not outbox.closed.is_set()
    now.s += 1
    outbox.put(HEARTBEAT)
    assert outbox.refusal.reason == "TOO_SLOW"


async def test_a_write_that_fails_closes_that_connection_and_spares_the_caller(client, outbox):
    client.send_now = lambda message, now: 1 / 0
    outbox.put(HEARTBEAT)
    assert outbox.refusal.reason == "INTERNAL"

from types import SimpleNamespace

import pytest

from inktable.infra.runtime.tasks import Tasks
from inktable.protocol import limits
from inktable_gateway.live.send_queue import SendQueue, outgoing
from tests.support.readers import Reader
from tests.support.waiting import eventually

HEARTBEAT = outgoing(heartbeat={})


@pytest.fixture
def client():
    return Reader(reading=False)


@pytest.fixture
async def send_queue(client, held):
    return SendQueue(client, await held(Tasks()))


async def test_a_client_that_stops_reading_is_closed_and_its_backlog_dropped(client, send_queue):
    for _ in range(limits.UNSENT_MESSAGES_PER_CONNECTION):
        send_queue.put(HEARTBEAT)
    assert not send_queue.closed.is_set()
    send_queue.put(HEARTBEAT)
    send_queue.put(HEARTBEAT)
    client.reading.set()
    await send_queue.until_done()
    assert [message.closing.reason for message in client.read] == ["TOO_SLOW"]


async def test_a_message_never_overtakes_one_that_waits(client, send_queue):
    send_queue.put(outgoing(chat={"id": 1}))
    client.reading.set()
    send_queue.put(outgoing(chat={"id": 2}))
    await eventually(lambda: len(client.read) == 2)
    send_queue.put(outgoing(chat={"id": 3}))
    assert [message.chat.id for message in client.read] == [1, 2, 3]


async def test_a_few_large_messages_close_it_too_but_only_while_they_wait(client, send_queue):
    large = outgoing(chat={"text": "x" * (limits.UNSENT_BYTES_PER_CONNECTION // 3)})
    for count in range(1, 6):
        send_queue.put(large)
        client.reading.set()
        await eventually(lambda count=count: len(client.read) == count)
        client.reading.clear()
    send_queue.put(large)
    send_queue.put(large)
    assert not send_queue.closed.is_set()
    send_queue.put(large)
    assert send_queue.refusal.reason == "TOO_SLOW"


async def test_a_message_that_waits_too_long_closes_it(send_queue, monkeypatch):
    now = SimpleNamespace(s=0)
    monkeypatch.setattr("inktable_gateway.live.send_queue.time", SimpleNamespace(monotonic=lambda: now.s))
    for now.s in (1000, 1000 + limits.UNREAD_S):
        send_queue.put(HEARTBEAT)
    assert not send_queue.closed.is_set()
    now.s += 1
    send_queue.put(HEARTBEAT)
    assert send_queue.refusal.reason == "TOO_SLOW"


async def test_a_write_that_fails_closes_that_connection_and_spares_the_caller(client, send_queue):
    client.send_now = lambda message, now: 1 / 0
    send_queue.put(HEARTBEAT)
    assert send_queue.refusal.reason == "INTERNAL"

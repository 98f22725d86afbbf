import pytest

from inktable.protocol import limits
from inktable.protocol.refusal import Refusal
from inktable_gateway.connections.outgoing import outgoing
from tests.support.readers import Reader
from tests.support.waiting import eventually

HEARTBEAT = outgoing(heartbeat={})
LARGE = outgoing(chat={"text": "x" * (limits.UNSENT_BYTES_PER_CONNECTION // 3)})


def chat(number):
    return outgoing(chat={"id": number})


@pytest.fixture
def client(scheduler):
    return Reader(scheduler, reading=False)


async def test_a_client_that_stops_reading_is_closed_and_its_queue_dropped(client):
    for _ in range(limits.UNSENT_MESSAGES_PER_CONNECTION):
        client.put(HEARTBEAT)
    assert not client.is_closed
    client.put(HEARTBEAT)
    client.put(HEARTBEAT)
    client.start_reading()
    await eventually(lambda: client.is_finished)
    assert [message.closing.reason for message in client.messages] == ["TOO_SLOW"]


async def test_a_few_large_messages_close_it_too_but_only_while_they_wait(client):
    client.start_reading()
    for count in range(1, 6):
        client.put(LARGE)
        await eventually(lambda count=count: len(client.messages) == count)
    client.put(LARGE)
    client.put(LARGE)
    assert not client.is_closed
    client.put(LARGE)
    assert client.refusal.reason == "TOO_SLOW"


async def test_a_backlog_keeps_its_place_and_counts_against_no_limit(client):
    last = limits.UNSENT_MESSAGES_PER_CONNECTION + 100
    client.put(chat(1))
    client.put_backlog([chat(number) for number in range(2, last)])
    client.put(chat(last))
    client.put_backlog([chat(last + 1)])
    client.start_reading()
    await eventually(lambda: len(client.messages) == last + 1)
    assert [message.id for message in client.all("chat")] == list(range(1, last + 2))


async def test_backlogs_cannot_pile_up(client):
    client.put_backlog([LARGE] * 4)
    assert not client.is_closed
    client.put_backlog([LARGE] * 4)
    assert client.refusal.reason == "TOO_SLOW"


async def test_the_reason_for_closing_follows_what_waits_and_does_not_wait_for_a_backlog(client):
    client.put(chat(0))
    client.put_backlog([HEARTBEAT] * 100)
    client.put(chat(1))
    client.close(Refusal("ROOM_CLOSED", "Closed."))
    client.put(chat(2))
    client.start_reading()
    await eventually(lambda: client.is_finished)
    assert [message.WhichOneof("kind") for message in client.messages] == ["chat", "chat", "closing"]


@pytest.mark.parametrize("queue", [Reader.put, lambda client, message: client.put_backlog([message])])
async def test_a_message_that_waits_too_long_closes_it(client, scheduler, queue):
    scheduler.now = 1000
    queue(client, HEARTBEAT)
    scheduler.now += limits.UNREAD_S
    client.put(HEARTBEAT)
    client.check_progress()
    assert not client.is_closed
    scheduler.now += 1
    client.check_progress()
    assert client.refusal.reason == "TOO_SLOW"


async def test_a_write_that_fails_closes_that_connection_and_spares_the_caller(scheduler):
    client = Reader(scheduler)
    client._send = lambda messages: 1 / 0
    client.put_now(HEARTBEAT)
    assert client.refusal.reason == "INTERNAL"

"""Follows a whole stream. Unlike `Stream.follow`, it keeps each message's time and headers, and limits the bytes."""

import json
from collections.abc import Callable

from inktable.infra.nats.bus import Bus
from inktable.infra.nats.stream import new_consumer_name
from inktable.infra.store.backup.api import QUESTION_WAIT_S, ask
from inktable.infra.store.backup.messages import Message

_PULL_MESSAGES = 1000
_PULL_WAIT_S = 1
_NS_PER_S = 1_000_000_000
# The statuses of a pull that has expired, and of one that has reached its limit of bytes.
_PULL_ENDED = (b"408", b"409")


async def consume(bus: Bus, stream: str, after: int, receive: Callable[[Message], None]) -> None:
    """Passes on the stream's messages after a position. Returns if the consumer fails or a delivery is lost."""
    config = {
        "name": new_consumer_name(),
        "deliver_policy": "by_start_sequence",
        "opt_start_seq": after + 1,
        "ack_policy": "none",
        "num_replicas": 1,
        "mem_storage": True,
        "inactive_threshold": 30 * _NS_PER_S,
    }
    created = await ask(bus, f"CONSUMER.CREATE.{stream}", {"stream_name": stream, "config": config}, QUESTION_WAIT_S)
    consumer = f"{stream}.{created['name']}"
    pull = {"batch": _PULL_MESSAGES, "max_bytes": 2 * bus.max_payload, "expires": _PULL_WAIT_S * _NS_PER_S}
    delivered = 0
    try:
        with bus.inbox() as inbox:
            while True:
                bus.post(f"$JS.API.CONSUMER.MSG.NEXT.{consumer}", json.dumps(pull).encode(), reply=inbox.subject)
                for _ in range(_PULL_MESSAGES):
                    if (delivery := await inbox.next(_PULL_WAIT_S + QUESTION_WAIT_S)) is None:
                        return
                    if not delivery.reply:
                        if delivery.status in _PULL_ENDED:
                            break
                        return
                    tokens = delivery.reply.split(".")
                    position, number, time_ns = map(int, tokens[5:8] if len(tokens) == 9 else tokens[7:10])
                    if number != (delivered := delivered + 1):
                        return
                    receive(Message(position, time_ns, delivery.subject, delivery.headers, delivery.data))
    finally:
        bus.post(f"$JS.API.CONSUMER.DELETE.{consumer}", b"", reply="_INBOX.unheard")

"""Hands incoming messages to their subscriptions' callbacks, in order."""

import asyncio
import itertools
from collections import deque
from collections.abc import Callable

import structlog
from prometheus_client import Counter

from inktable.infra.nats.core.wire import Message

log = structlog.get_logger()

DROPPED = Counter("inktable_nats_dropped", "Messages from NATS that came faster than they were handled.")

# After this many messages the rest wait for the event loop's next turn, so that a flood does not starve other work.
_MESSAGES_PER_TURN = 1024
# Beyond these, messages are dropped here. Left in the socket, they would make NATS hold up their publishers.
_MOST_WAITING, _MOST_WAITING_BYTES = 65_536, 128 * 1024 * 1024

Receive = Callable[[Message], None]


class Dispatcher:
    def __init__(self, on_loss: Callable[[], None]) -> None:
        self._on_loss = on_loss
        self._receivers: dict[str, Receive] = {}
        self._ids = itertools.count(1)
        self._waiting: deque[tuple[str, Message]] = deque()
        self._waiting_bytes = self._dropped = 0
        self._is_behind = False

    def add(self, receive: Receive) -> str:
        """Returns a new subscription id, whose messages go to `receive`."""
        self._receivers[subscription_id := str(next(self._ids))] = receive
        return subscription_id

    def remove(self, subscription_id: str) -> None:
        del self._receivers[subscription_id]

    def put(self, subscription_id: str, message: Message) -> None:
        if len(self._waiting) < _MOST_WAITING and self._waiting_bytes < _MOST_WAITING_BYTES:
            self._waiting.append((subscription_id, message))
            self._waiting_bytes += len(message.data)
        else:
            self._dropped += 1

    def dispatch(self) -> None:
        """Call this after each read from the socket."""
        if not self._is_behind:
            self._take_turn()

    def _take_turn(self) -> None:
        waiting = self._waiting
        for _ in range(min(len(waiting), _MESSAGES_PER_TURN)):
            subscription_id, message = waiting.popleft()
            self._waiting_bytes -= len(message.data)
            if (receive := self._receivers.get(subscription_id)) is not None:
                try:
                    receive(message)
                except Exception as error:
                    log.error("message handler failed", exc_info=error)
        self._is_behind = bool(waiting)
        if waiting:
            asyncio.get_running_loop().call_soon(self._take_turn)
        if self._dropped:
            DROPPED.inc(self._dropped)
            self._dropped = 0
            self._on_loss()

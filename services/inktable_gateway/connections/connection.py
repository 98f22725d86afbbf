"""One live connection with its bounded send queue, whichever transport carries it."""

import asyncio
import math
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Protocol

from inktable.infra.rpc.faults import as_refusal
from inktable.protocol import limits
from inktable.protocol.refusal import Refusal
from inktable_gateway.auth.meters import REFUSALS
from inktable_gateway.connections.outgoing import Outgoing, outgoing
from inktable_gateway.connections.scheduler import Scheduler
from inktable_gateway.kernel import Pen

# A connection gets this much of a turn, so that no flood in either direction holds the others up.
MESSAGES_PER_TURN = 32
# A client that has been silent for longer than this is not reported as present.
HEARD_WITHIN_S = 2.5
# A closed connection has this long to send what waits, and the reason.
CLOSE_WAIT_S = 2.0


class Receiver(Protocol):
    def on_message(self, data: bytes, is_binary: bool) -> None: ...

    def on_closed(self) -> None:
        """Called once, in a later turn of the event loop than the closing, so never from within a `put`."""

    def on_gone(self) -> None:
        """Called once, after `on_closed`, when nothing more will be sent."""


class Connection(ABC):
    """`put` never waits, so a client that stops reading holds nobody up: it is closed."""

    receiver: Receiver

    def __init__(self, scheduler: Scheduler) -> None:
        self.rank, self.is_costly = math.inf, False
        # The receiver may hand a pen down. Ink that it takes need not reach the receiver.
        self.pen: Pen | None = None
        self.is_spectator = self.is_closed = False
        # Why the server closed the connection, if it did.
        self.refusal: Refusal | None = None
        self.last_put_at = self._progressed_at = time.monotonic()
        self._scheduler = scheduler
        self._waiting: list[Outgoing] = []
        self._waiting_bytes = 0
        # What must be sent before `_waiting`, and how many of its messages one write takes.
        self._backlog: list[Outgoing] = []
        self._backlog_per_write = 1
        # How many messages `put_backlog` added. Any before those were waiting already, and outlive a `close`.
        self._backlog_added = 0
        # Whether the transport has asked for no more, and whether the receiver has.
        self._is_full = self._is_paused = False
        self._is_gone = False

    @property
    def takes_json(self) -> bool:
        return False

    @abstractmethod
    def silent_s(self) -> float:
        """For how long the client has not shown that it is there."""

    @abstractmethod
    def read(self) -> None:
        """Passes up to `MESSAGES_PER_TURN` messages to the receiver, stopping if it pauses."""

    @abstractmethod
    def _send(self, messages: list[Outgoing]) -> None: ...

    @abstractmethod
    def _finish(self) -> None:
        """Ends the transport in good order, after the last message."""

    @abstractmethod
    def abort(self) -> None:
        """Ends the transport at once."""

    def put(self, message: Outgoing) -> None:
        if self.is_closed:
            return
        self.last_put_at = self._scheduler.now
        if not (waiting := self._waiting):
            if not self._backlog:
                self._progressed_at = self.last_put_at
                self._scheduler.write_soon(self, self.is_spectator)
        elif (
            len(waiting) >= limits.UNSENT_MESSAGES_PER_CONNECTION
            or self._waiting_bytes + message.size > limits.UNSENT_BYTES_PER_CONNECTION
        ):
            self._close_as_too_slow()
            return
        waiting.append(message)
        self._waiting_bytes += message.size

    def put_now(self, message: Outgoing) -> None:
        """Does what `put` does, for a message that no other is about to follow. It may skip a player's queue."""
        if self._waiting or self._backlog or self._is_full or self.is_spectator or self.is_closed:
            self.put(message)
            return
        self.last_put_at = self._scheduler.now
        try:
            self._send([message])
        except Exception as error:  # The caller has other viewers to serve.
            self.close(as_refusal(error))

    def put_backlog(self, messages: Sequence[Outgoing]) -> None:
        """Queues many messages that the gateway holds anyway, and that therefore do not count against the limits.

        They are sent in slices, as fast as the client takes them. A second backlog behind the first does count.
        """
        if self._backlog:
            for message in messages:
                self.put(message)
        elif messages and not self.is_closed:
            if not self._waiting:
                self._progressed_at = self._scheduler.now
                self._scheduler.write_soon(self, self.is_spectator)
            self._backlog, self._waiting, self._waiting_bytes = [*self._waiting, *messages], [], 0
            self._backlog_added = len(messages)

    def pause(self) -> None:
        """Holds the client's messages back, in order, until `resume`."""
        self._is_paused = True

    def resume(self) -> None:
        self._is_paused = False
        self._scheduler.read_soon(self)

    def check_progress(self) -> None:
        """Closes the connection if its client has stopped reading or answering."""
        has_stalled = (self._waiting or self._backlog) and self._scheduler.now - self._progressed_at > limits.UNREAD_S
        if has_stalled or self.silent_s() > limits.UNREAD_S:
            self._close_as_too_slow()

    def close(self, refusal: Refusal) -> None:
        """Closes the connection, with `refusal` as its last message."""
        if not self.is_closed:
            del self._backlog[-self._backlog_added :]
            self._waiting.append(outgoing(closing=refusal.to_error()))
            self.refusal = refusal
            self._scheduler.write_soon(self, False)
            self._mark_closed()
            asyncio.get_running_loop().call_later(CLOSE_WAIT_S, self.abort)

    def write(self) -> None:
        if self._is_full or not (self._waiting or self._backlog):
            return
        if self._backlog:
            messages = self._backlog[: self._backlog_per_write]
            del self._backlog[: self._backlog_per_write]
        elif len(self._waiting) <= MESSAGES_PER_TURN:
            messages, self._waiting, self._waiting_bytes = self._waiting, [], 0
        else:
            messages, self._waiting = self._waiting[:MESSAGES_PER_TURN], self._waiting[MESSAGES_PER_TURN:]
            self._waiting_bytes -= sum(message.size for message in messages)
        self._progressed_at = self._scheduler.now
        self._send(messages)
        if self._waiting or self._backlog:
            self._write_on()
        elif self.is_closed:
            self._finish()

    def _deliver(self, data: bytes, is_binary: bool) -> None:
        try:
            self.receiver.on_message(data, is_binary)
        except Exception as error:
            self.close(as_refusal(error))

    def _write_on(self) -> None:
        self._scheduler.write_soon(self, self.is_spectator or bool(self._backlog))

    def _close_as_too_slow(self) -> None:
        if not self.is_closed:
            REFUSALS.labels("unread").inc()
            self._waiting, self._backlog = [], []
            self.close(Refusal("TOO_SLOW", "You stopped reading or answering. Connect again."))

    def _mark_closed(self) -> None:
        if not self.is_closed:
            self.is_closed, self.pen = True, None
            self.resume()
            asyncio.get_running_loop().call_soon(self.receiver.on_closed)

    def _mark_gone(self) -> None:
        if not self._is_gone:
            self._is_gone, self._waiting, self._backlog = True, [], []
            self._mark_closed()
            asyncio.get_running_loop().call_soon(self.receiver.on_gone)

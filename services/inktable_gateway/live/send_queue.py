"""The outgoing messages of one live connection, and the bounded queue in which they wait."""

import asyncio
import time
from collections import deque
from typing import Any, Protocol

from inktable.infra.rpc.faults import as_refusal
from inktable.infra.runtime.tasks import Tasks
from inktable.protocol import limits
from inktable.protocol.codecs import encode_json
from inktable.protocol.refusal import Refusal
from inktable.v1.live_pb2 import FollowResponse
from inktable_gateway.auth.meters import REFUSALS

_CLOSE_WAIT_S = 1.0


class Outgoing:
    """A `FollowResponse` that is encoded once, however many connections it goes to."""

    __slots__ = ("_json", "binary")

    def __init__(self, binary: bytes) -> None:
        self.binary, self._json = binary, b""

    @property
    def json(self) -> bytes:
        self._json = self._json or encode_json(FollowResponse.FromString(self.binary)).encode()
        return self._json


def outgoing(**kind: Any) -> Outgoing:
    return Outgoing(FollowResponse(**kind).SerializeToString())


class Sender(Protocol):
    def send_now(self, message: Outgoing, now: float) -> bool:
        """Sends the message if that needs no waiting. Returns whether it did."""

    async def send(self, message: Outgoing) -> None:
        """Sends the message, waiting if need be. Raises `ConnectionError` once the client is gone."""


class SendQueue:
    """One connection's queue. `put` never waits, so a client that stops reading holds nobody up: it is closed."""

    def __init__(self, sender: Sender, tasks: Tasks) -> None:
        self.closed = asyncio.Event()
        self.refusal: Refusal | None = None
        self.last_put_at = self._progressed_at = time.monotonic()
        self._sender, self._tasks = sender, tasks
        self._waiting: deque[Outgoing] = deque()
        self._waiting_bytes = 0
        self._writing: asyncio.Task[None] | None = None

    def put(self, message: Outgoing) -> None:
        if self.closed.is_set():
            return
        now = self.last_put_at = time.monotonic()
        if self._writing is None:
            try:
                if self._sender.send_now(message, now):
                    return
            except Exception as error:  # The caller has other viewers to serve.
                self.close(as_refusal(error))
                return
            self._progressed_at = now
        if (
            len(self._waiting) >= limits.UNSENT_MESSAGES_PER_CONNECTION
            or self._waiting_bytes + len(message.binary) > limits.UNSENT_BYTES_PER_CONNECTION
            or now - self._progressed_at > limits.UNREAD_S
        ):
            REFUSALS.labels("unread").inc()
            self._waiting.clear()
            self.close(Refusal("TOO_SLOW", "You stopped reading. Connect again."))
        else:
            self._queue(message)

    def close(self, refusal: Refusal | None) -> None:
        """Closes the connection, and queues `refusal` as the reason. Pass None if the client is already gone."""
        if not self.closed.is_set():
            if refusal is not None:
                self._queue(outgoing(closing=refusal.to_error()))
            self.refusal = refusal
            self.closed.set()

    async def until_done(self) -> None:
        """Waits until the queue is closed, and then briefly for the closing message to be sent."""
        await self.closed.wait()
        if self._writing is not None:
            await asyncio.wait([self._writing], timeout=_CLOSE_WAIT_S)

    def _queue(self, message: Outgoing) -> None:
        self._waiting.append(message)
        self._waiting_bytes += len(message.binary)
        if self._writing is None:
            self._writing = self._tasks.spawn(self._write())

    async def _write(self) -> None:
        try:
            while self._waiting:
                message, self._progressed_at = self._waiting.popleft(), time.monotonic()
                self._waiting_bytes -= len(message.binary)
                await self._sender.send(message)
        except ConnectionError:
            self.close(None)
        except Exception as error:
            self.close(as_refusal(error))
        else:
            self._writing = None

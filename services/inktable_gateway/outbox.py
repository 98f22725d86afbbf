"""What waits to be sent on one live connection."""

import asyncio
import time
from collections import deque
from functools import cached_property
from typing import Any

from inktable import limits
from inktable.api.codecs import encode_json
from inktable.refusal import Refusal
from inktable.v1.live_pb2 import FollowResponse
from inktable_gateway.meters import REFUSALS


class Outgoing:
    """A message that is encoded once, however many connections it goes to."""

    def __init__(self, **kind: Any) -> None:
        self._message = FollowResponse(**kind)

    @cached_property
    def binary(self) -> bytes:
        return self._message.SerializeToString()

    @cached_property
    def json(self) -> str:
        return encode_json(self._message)


class Outbox:
    """Putting never waits, so a client that stops reading holds nobody up. It is closed instead."""

    def __init__(self) -> None:
        self.closed = asyncio.Event()
        self.refusal: Refusal | None = None
        self.last_put_at = time.monotonic()
        self._waiting: deque[Outgoing] = deque()
        self._waiting_bytes = 0
        self._moved_at = self.last_put_at
        self._woken = asyncio.Event()

    def put(self, message: Outgoing) -> None:
        if self.closed.is_set():
            return
        self.last_put_at = time.monotonic()
        if not self._waiting:
            self._moved_at = self.last_put_at
        self._waiting_bytes += len(message.binary)
        if (
            len(self._waiting) >= limits.UNSENT_MESSAGES_PER_CONNECTION
            or self._waiting_bytes > limits.UNSENT_BYTES_PER_CONNECTION
            or self.last_put_at - self._moved_at > limits.UNREAD_S
        ):
            REFUSALS.labels("unread").inc()
            self._waiting.clear()
            self.close(Refusal("TOO_SLOW", "You stopped reading. Connect again."))
            return
        self._waiting.append(message)
        self._woken.set()

    def close(self, refusal: Refusal | None) -> None:
        """None if the client is gone."""
        if not self.closed.is_set():
            if refusal is not None:
                self._waiting.append(Outgoing(closing=refusal.to_error()))
            self.refusal = refusal
            self.closed.set()
            self._woken.set()

    async def take(self) -> Outgoing | None:
        """None once it is closed and empty."""
        while not self._waiting and not self.closed.is_set():
            self._woken.clear()
            await self._woken.wait()
        if not self._waiting:
            return None
        message, self._moved_at = self._waiting.popleft(), time.monotonic()
        self._waiting_bytes -= len(message.binary)
        return message

"""Core NATS: messages that are not stored, and can be lost."""

import itertools
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

from inktable.infra.nats.connection import UNSENT, Connection, Unsubscribe
from inktable.infra.nats.core import wire
from inktable.infra.nats.core.dispatcher import Receive
from inktable.infra.nats.core.replies import Replies
from inktable.infra.nats.core.servers import Server
from inktable.infra.nats.trace_headers import headers_for
from inktable.infra.nats.versions import Version
from inktable.infra.runtime.health import Health
from inktable.infra.runtime.logs import RareWarning
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.tracing import spans
from inktable.protocol.refusal import Refusal, unavailable

# What `subscribe_raw` receives.
Message = wire.Message

_FLUSH_WAIT_S = 2.0
# A post that was heard gets no answer, so its `if_unheard` is dropped after between one and two times this long.
_IF_UNHEARD_KEPT_S = 2.0
_RECEIVED = wire.Message("", "", b"", b"")


class NoResponders(Refusal):
    def __init__(self) -> None:
        super().__init__("UNAVAILABLE", "Part of the server is not running. Send the same request again.")


class Inbox:
    """A subject of one's own, whose messages are taken one by one. The owner limits how many are sent to it."""

    def __init__(self, replies: Replies) -> None:
        self.subject = wire.new_inbox()
        self._replies = replies
        self._arrived: deque[wire.Message] = deque()
        self._is_broken = False

    def put(self, message: wire.Message) -> None:
        self._arrived.append(message)
        self._replies.resolve(self.subject, None)

    def note_loss(self) -> None:
        self._is_broken = True
        self._replies.resolve(self.subject, None)

    async def next(self, timeout_s: float) -> wire.Message | None:
        """Returns the next message, or None if time runs out or the bus may have lost it."""
        if not self._arrived and not self._is_broken:
            await self._replies.expect(self.subject, timeout_s)
        return self._arrived.popleft() if self._arrived else None


class Bus:
    """Sends messages in the order of the calls. Callbacks run in the socket's read, so keep them short."""

    def __init__(self, replicas: int, *, echo: bool) -> None:
        self._connection = Connection(replicas, echo=echo, on_loss=self._report_loss)
        self.health = Health()
        # How many servers keep each stream.
        self.replicas = replicas
        # Called when messages may have been lost.
        self.on_loss: list[Callable[[], None]] = []
        self._reply_prefix, self._numbers = wire.new_inbox(), itertools.count()
        self._replies = Replies()
        self._inboxes: set[Inbox] = set()
        self._if_unheard: dict[str, Callable[[], None]] = {}
        self._older_if_unheard: dict[str, Callable[[], None]] = {}
        self._warn_unsent = RareWarning()

    @property
    def is_connected(self) -> bool:
        return self._connection.socket.is_open

    @property
    def is_healthy(self) -> bool:
        """Whether NATS is connected, and nothing that uses it has reported a problem."""
        return self.is_connected and not self.health.problems

    @property
    def server(self) -> Server:
        return self._connection.socket.server

    @property
    def server_version(self) -> Version:
        return self._connection.socket.version

    @property
    def is_server_alone(self) -> bool:
        """Whether the connected server keeps all the streams itself, so that none can fail while it stays connected."""
        info = self._connection.socket.info
        return bool(info.get("jetstream")) and "cluster" not in info

    @property
    def max_payload(self) -> int:
        size: int = self._connection.socket.info["max_payload"]
        return size

    def notify(self, subject: str, data: bytes) -> None:
        """Posts a notification, whose fan-out joins the current traces."""
        self.post(subject, data, headers=headers_for(spans.sampled()) if spans.is_on else None)

    def post(
        self,
        subject: str,
        data: bytes,
        *,
        reply: str = "",
        headers: dict[str, str] | None = None,
        if_unheard: Callable[[], None] | None = None,
    ) -> None:
        """Sends a message if it can. One that cannot be sent is counted and logged.

        `if_unheard` is called if NATS says that nobody subscribes. It takes the place of `reply`.
        """
        if if_unheard is not None:
            self._if_unheard[reply := self._new_reply_subject()] = if_unheard
        try:
            self._connection.send(wire.publish(subject, data, reply, headers, self.max_payload))
        except wire.Unsendable as error:
            UNSENT.inc()
            self._warn_unsent("could not publish to NATS", subject=subject, cause=str(error))

    async def request(
        self, subject: str, data: bytes, timeout_s: float, headers: dict[str, str] | None = None, *, resend_s: float = 0
    ) -> bytes:
        """Sends a request and returns the reply. Raises UNAVAILABLE if none comes in time.

        With `resend_s`, the request is repeated at that interval, and the first reply to any copy counts.
        """
        reply_to = self._new_reply_subject()
        for _ in range(round(timeout_s / resend_s) if resend_s else 1):
            try:
                self._connection.send(wire.publish(subject, data, reply_to, headers, self.max_payload))
            except wire.Unsendable as error:
                raise unavailable("The log") from error
            if (message := await self._replies.expect(reply_to, resend_s or timeout_s)) is not None:
                if message.headers and message.status == wire.NO_RESPONDERS:
                    raise NoResponders
                return message.data
        raise unavailable("The log")

    async def subscribe(self, subject: str, receive: Callable[[str, bytes], None]) -> Unsubscribe:
        """`receive` gets each message's subject and data."""
        return await self.subscribe_raw(subject, lambda message: receive(message.subject, message.data))

    async def serve(self, subject: str, receive: Callable[[str, bytes], None]) -> Unsubscribe:
        """`receive` gets each request's reply subject and data."""
        return await self.subscribe_raw(subject, lambda message: receive(message.reply, message.data))

    async def subscribe_raw(self, subject: str, receive: Receive) -> Unsubscribe:
        try:
            subscription_id = self._connection.subscribe(subject, receive)
        except wire.Unsendable as error:
            raise unavailable("The log") from error

        async def unsubscribe() -> None:
            self._connection.unsubscribe(subscription_id)

        return unsubscribe

    @contextmanager
    def inbox(self) -> Iterator[Inbox]:
        inbox = Inbox(self._replies)
        subscription_id = self._connection.subscribe(inbox.subject, inbox.put)
        self._inboxes.add(inbox)
        try:
            yield inbox
        finally:
            self._inboxes.remove(inbox)
            self._connection.unsubscribe(subscription_id)

    async def flush(self) -> None:
        """Returns once the server has everything sent so far, subscriptions included. A turn's calls share a PING."""
        key = self._new_reply_subject()
        try:
            self._connection.when_received(lambda: self._replies.resolve(key, _RECEIVED))
        except wire.Unsendable as error:
            raise unavailable("The log") from error
        if await self._replies.expect(key, _FLUSH_WAIT_S) is None:
            raise unavailable("The log")

    def _new_reply_subject(self) -> str:
        return f"{self._reply_prefix}.{next(self._numbers)}"

    def _on_reply(self, message: wire.Message) -> None:
        if not self._replies.resolve(subject := message.subject, message) and message.status == wire.NO_RESPONDERS:
            if_unheard = self._if_unheard.pop(subject, None) or self._older_if_unheard.pop(subject, None)
            if if_unheard is not None:
                if_unheard()

    async def _forget_heard(self) -> None:
        self._older_if_unheard, self._if_unheard = self._if_unheard, {}

    def _report_loss(self) -> None:
        for inbox in self._inboxes:
            inbox.note_loss()
        for listener in self.on_loss:
            listener()


@asynccontextmanager
async def connect_bus(
    url: str, ca_file: Path | None = None, replicas: int = 1, *, echo: bool = True
) -> AsyncIterator[Bus]:
    """Connects to NATS for the length of the block. Without `echo`, the bus does not receive its own messages."""
    bus = Bus(replicas, echo=echo)
    async with bus._connection.open(url, ca_file), Tasks() as tasks:
        bus._connection.subscribe(f"{bus._reply_prefix}.*", bus._on_reply)
        tasks.every(_IF_UNHEARD_KEPT_S, bus._forget_heard)
        yield bus

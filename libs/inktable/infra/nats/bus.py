"""Core NATS: messages that are not stored, and can be lost."""

import asyncio
import itertools
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import nats.errors
from nats.aio.client import Client
from nats.aio.msg import Msg
from prometheus_client import Counter

from inktable.infra.nats.connection import CLOSE_WAIT_S, Connection, Unsubscribe
from inktable.infra.runtime.health import Health
from inktable.infra.runtime.logs import RareWarning
from inktable.infra.runtime.tasks import Tasks, keeping_cancellation
from inktable.protocol.refusal import Refusal, unavailable

UNSENT = Counter("inktable_nats_unsent", "Messages that could not be published to NATS.")

# A message that was heard gets no answer, so only this many of the latest `if_unheard` callbacks are kept.
_IF_UNHEARD_KEPT = 4096


class NoResponders(Refusal):
    def __init__(self) -> None:
        super().__init__("UNAVAILABLE", "Part of the server is not running. Send the same request again.")


def _is_closed(error: RuntimeError) -> bool:
    """Whether this is uvloop's error for a write to a socket that has just closed, which nats-py does not catch."""
    return "the handler is closed" in str(error)


@contextmanager
def reaching_nats() -> Iterator[None]:
    """Turns the block's NATS and network errors into an UNAVAILABLE refusal."""
    try:
        with keeping_cancellation():
            yield
    except nats.errors.NoRespondersError:
        raise NoResponders from None
    except (nats.errors.Error, TimeoutError, OSError, RuntimeError) as error:
        if isinstance(error, RuntimeError) and not _is_closed(error):
            raise
        raise unavailable("The log") from error


class Bus:
    def __init__(self, url: str, ca_file: Path | None, replicas: int, *, echo: bool) -> None:
        self._connection = Connection(url, ca_file, replicas, echo=echo, on_loss=self._report_loss)
        self.health = Health()
        # How many servers keep each stream.
        self.replicas = replicas
        # Called when messages may have been lost.
        self.on_loss: list[Callable[[], None]] = []
        self._inbox, self._numbers = self.client.new_inbox(), itertools.count()
        self._pending_replies: dict[str, asyncio.Future[Msg | None]] = {}
        self._posted: list[tuple[str, bytes, str]] = []
        self._if_unheard: OrderedDict[str, Callable[[], None]] = OrderedDict()
        self._tasks = Tasks()
        self._warn_unsent = RareWarning()

    @property
    def client(self) -> Client:
        """The current nats-py client. Do not keep it: it is replaced if it closes."""
        return self._connection.client

    @property
    def is_healthy(self) -> bool:
        """Whether NATS is connected, and nothing that uses it has reported a problem."""
        return self.client.is_connected and not self.health.problems

    async def publish(self, subject: str, data: bytes, *, reply: str = "") -> None:
        """Sends a message if it can. One that cannot be sent is counted and logged."""
        try:
            await self.client.publish(subject, data, reply)
        except (nats.errors.Error, RuntimeError) as error:
            if isinstance(error, RuntimeError) and not _is_closed(error):
                raise
            UNSENT.inc()
            self._warn_unsent("could not publish to NATS", subject=subject, cause=str(error))

    def post(self, subject: str, data: bytes, *, if_unheard: Callable[[], None] | None = None) -> None:
        """Publishes in the event loop's next turn. `if_unheard` is called if NATS says that nobody subscribes."""
        reply = ""
        if if_unheard is not None:
            self._if_unheard[reply := f"{self._inbox}.{next(self._numbers)}"] = if_unheard
            if len(self._if_unheard) > _IF_UNHEARD_KEPT:
                self._if_unheard.popitem(last=False)
        if not self._posted:
            self._tasks.spawn(self._publish_posted())
        self._posted.append((subject, data, reply))

    async def request(
        self, subject: str, data: bytes, timeout_s: float, headers: dict[str, str] | None = None, *, resend_s: float = 0
    ) -> bytes:
        """Sends a request and returns the reply. Raises UNAVAILABLE if none comes in time.

        With `resend_s`, the request is repeated at that interval, and the first reply to any copy counts. This is
        cheaper than nats-py's `request`, which makes a random reply subject and uses `wait_for`.
        """
        loop, reply_to = asyncio.get_running_loop(), f"{self._inbox}.{next(self._numbers)}"
        for _ in range(round(timeout_s / resend_s) if resend_s else 1):
            reply = self._pending_replies[reply_to] = loop.create_future()
            timer = loop.call_later(resend_s or timeout_s, self._resolve, reply_to, None)
            try:
                with reaching_nats():
                    await self.client.publish(subject, data, reply_to, headers)
                message: Msg | None = await reply
            finally:
                timer.cancel()
                del self._pending_replies[reply_to]
            if message is not None:
                if message.headers and message.headers.get("Status") == "503":
                    raise NoResponders
                return message.data
        raise unavailable("The log")

    async def subscribe(self, subject: str, receive: Callable[[str, bytes], None]) -> Unsubscribe:
        """`receive` gets each message's subject and data."""
        return await self.subscribe_raw(subject, lambda message: receive(message.subject, message.data))

    async def serve(self, subject: str, receive: Callable[[str, bytes], None]) -> Unsubscribe:
        """`receive` gets each request's reply subject and data."""
        return await self.subscribe_raw(subject, lambda message: receive(message.reply, message.data))

    async def subscribe_raw(self, subject: str, receive: Callable[[Msg], None]) -> Unsubscribe:
        async def deliver(message: Msg) -> None:
            receive(message)

        with reaching_nats():
            return await self._connection.subscribe(subject, deliver)

    async def flush(self) -> None:
        """Returns once the server has received everything sent so far, subscriptions included."""
        with reaching_nats():
            await self.client.flush(2)

    async def _publish_posted(self) -> None:
        posted, self._posted = self._posted, []
        for subject, data, reply in posted:
            await self.publish(subject, data, reply=reply)

    def _resolve(self, reply_to: str, message: Msg | None) -> None:
        if (reply := self._pending_replies.get(reply_to)) is not None and not reply.done():
            reply.set_result(message)
        elif (if_unheard := self._if_unheard.pop(reply_to, None)) is not None:
            if_unheard()

    def _report_loss(self) -> None:
        for listener in self.on_loss:
            listener()


@asynccontextmanager
async def connect_bus(
    url: str, ca_file: Path | None = None, replicas: int = 1, *, echo: bool = True
) -> AsyncIterator[Bus]:
    """Connects to NATS for the length of the block. Without `echo`, the bus does not receive its own messages."""
    bus = Bus(url, ca_file, replicas, echo=echo)
    await bus._connection.open()
    try:
        await bus.subscribe_raw(f"{bus._inbox}.*", lambda message: bus._resolve(message.subject, message))
        async with Tasks() as tasks:
            tasks.spawn(bus._connection.supervise())
            yield bus
    finally:
        await bus._tasks.finish(CLOSE_WAIT_S)
        await bus._connection.close()

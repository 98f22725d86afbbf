"""Core NATS: messages that are not stored, and can be lost."""

import asyncio
import itertools
import re
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import nats.errors
import structlog
from nats.aio.client import Client
from nats.aio.msg import Msg

from inktable.infra.nats.versions import OLDEST_NATS
from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.tasks import Tasks, keeping_cancellation, within
from inktable.protocol.refusal import Refusal, unavailable

log = structlog.get_logger()

_CONNECT_WAIT_S = 5.0
_CLOSE_WAIT_S = 2.0

Unsubscribe = Callable[[], Awaitable[None]]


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


def without_password(url: str) -> str:
    return ",".join(server.rpartition("@")[2] for server in re.split(r",(?=\w+://)", url))


class Bus:
    def __init__(self, replicas: int) -> None:
        self.client = Client()
        # How many servers keep each stream.
        self.replicas = replicas
        # Called when messages may have been lost.
        self.on_loss: list[Callable[[], None]] = []
        self._last_error: Exception | None = None
        self._inbox, self._numbers = self.client.new_inbox(), itertools.count()
        self._pending_replies: dict[str, asyncio.Future[Msg | None]] = {}
        self._posted: list[tuple[str, bytes]] = []
        self._tasks = Tasks()

    @property
    def is_connected(self) -> bool:
        return self.client.is_connected

    async def publish(self, subject: str, data: bytes, *, reply: str = "") -> None:
        try:
            await self.client.publish(subject, data, reply)
        except (nats.errors.OutboundBufferLimitError, nats.errors.ConnectionClosedError):
            pass
        except RuntimeError as error:
            if not _is_closed(error):
                raise

    def post(self, subject: str, data: bytes) -> None:
        """Publishes in the event loop's next turn, for a caller that cannot await."""
        if not self._posted:
            self._tasks.spawn(self._publish_posted())
        self._posted.append((subject, data))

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
            subscription = await self.client.subscribe(subject, cb=deliver, pending_msgs_limit=65_536)

        async def unsubscribe() -> None:
            with suppress(nats.errors.Error):
                await subscription.unsubscribe()

        return unsubscribe

    async def flush(self) -> None:
        """Returns once the server has received everything sent so far, subscriptions included."""
        with reaching_nats():
            await self.client.flush(2)

    async def _publish_posted(self) -> None:
        posted, self._posted = self._posted, []
        for subject, data in posted:
            await self.publish(subject, data)

    def _resolve(self, reply_to: str, message: Msg | None) -> None:
        if (reply := self._pending_replies.get(reply_to)) is not None and not reply.done():
            reply.set_result(message)

    async def _connect(self, url: str, ca_file: Path | None, echo: bool) -> None:
        try:
            for server in url.split(","):
                _ = urlsplit(server).port
            tls = ssl.create_default_context(cafile=ca_file) if ca_file or url.startswith("tls:") else None
            connecting = self.client.connect(
                url.split(","),
                tls=tls,
                no_echo=not echo,
                max_reconnect_attempts=-1,
                reconnect_time_wait=0.25,  # type: ignore[arg-type]
                ping_interval=2,
                max_outstanding_pings=3,
                error_cb=self._on_error,
                reconnected_cb=self._report_loss,
            )
            await within(_CONNECT_WAIT_S, connecting)
        except (nats.errors.Error, OSError, ValueError) as error:
            cause = str(self._last_error or error) or "no answer"
            raise StartupError(f"cannot connect to NATS at {without_password(url)}: {cause}") from None

    def _check_version(self) -> None:
        version = self.client.connected_server_version
        if (version.major, version.minor, version.patch) < OLDEST_NATS:
            found, needed = f"{version.major}.{version.minor}.{version.patch}", ".".join(map(str, OLDEST_NATS))
            raise StartupError(f"NATS {found} can lose the order of moves; use {needed} or later")

    async def _on_error(self, error: Exception) -> None:
        if isinstance(error, nats.errors.SlowConsumerError):
            await self._report_loss()
        elif not isinstance(error, nats.errors.Error | OSError):
            log.error("message handler failed", exc_info=error)
        elif self.client.is_connected or (self.client.is_reconnecting and type(error) is not type(self._last_error)):
            log.warning("NATS error", cause=str(error))
        self._last_error = error

    async def _report_loss(self) -> None:
        for listener in self.on_loss:
            listener()


@asynccontextmanager
async def connect_bus(
    url: str, ca_file: Path | None = None, replicas: int = 1, *, echo: bool = True
) -> AsyncIterator[Bus]:
    """Connects to NATS for the length of the block. Without `echo`, the bus does not receive its own messages."""
    bus = Bus(replicas)
    with keeping_cancellation():
        await bus._connect(url, ca_file, echo)
    try:
        bus._check_version()
        await bus.subscribe_raw(f"{bus._inbox}.*", lambda message: bus._resolve(message.subject, message))
        yield bus
    finally:
        await bus._tasks.finish(_CLOSE_WAIT_S)
        with suppress(nats.errors.Error, OSError):
            await within(_CLOSE_WAIT_S, bus.client.close())

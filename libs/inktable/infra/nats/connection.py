"""One connection to NATS, which is made again for as long as it is wanted."""

import asyncio
import random
import re
import ssl
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import nats.errors
import structlog
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription
from prometheus_client import Counter

from inktable.infra.nats.quorum import reaches_quorum
from inktable.infra.nats.versions import FALLBACK_NATS, OLDEST_NATS, PREFERRED_NATS, Version, dotted
from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.tasks import keeping_cancellation, within

log = structlog.get_logger()

RECONNECTS = Counter("inktable_nats_reconnects", "Times that a connection to NATS was made again.")
DROPPED = Counter("inktable_nats_dropped", "Messages from NATS that came faster than they were handled.")

_CONNECT_WAIT_S = 5.0
CLOSE_WAIT_S = 2.0
_CHECK_EVERY_S = 0.25
# nats-py's reconnection can die, or wait for ever on a socket that does not drain. After this long it is replaced.
_REPLACE_AFTER_S = 5.0
# Leaving a server takes two roll calls that fail. That is done before the others have elected a leader in its place.
_ROLL_CALL_EVERY_S = 1.0

Deliver = Callable[[Msg], Awaitable[None]]
Unsubscribe = Callable[[], Awaitable[None]]


def without_password(url: str) -> str:
    return ",".join(server.rpartition("@")[2] for server in re.split(r",(?=\w+://)", url))


class Connection:
    """Holds a nats-py client, and replaces it when it gives up, or when its server is cut off from the cluster.

    nats-py reconnects after a lost socket, but closes for good after most errors that a server sends.
    """

    def __init__(
        self, url: str, ca_file: Path | None, servers: int, *, echo: bool, on_loss: Callable[[], None]
    ) -> None:
        """`servers` is how many keep each stream. `on_loss` is called whenever messages may have been lost."""
        self.client = Client()
        self._servers = servers
        self._url, self._ca_file, self._echo, self._on_loss = url, ca_file, echo, on_loss
        self._last_error: Exception | None = None
        # Each wanted subscription, with the one that the current client has for it.
        self._subscriptions: dict[tuple[str, Deliver], Subscription] = {}

    async def open(self) -> None:
        """Connects, or raises StartupError."""
        try:
            await self._connect(self.client)
        except (nats.errors.Error, OSError, ValueError) as error:
            cause = str(self._last_error or error) or "no answer"
            raise StartupError(f"cannot connect to NATS at {without_password(self._url)}: {cause}") from None
        server = self.client.connected_server_version
        if (version := (server.major, server.minor, server.patch)) < OLDEST_NATS:
            await self.close()
            raise StartupError(
                f"NATS {dotted(version)} can lose the order of moves; use {dotted(OLDEST_NATS)} or later"
            )
        _warn_if_untested(version)

    async def close(self) -> None:
        await _close(self.client)

    async def subscribe(self, subject: str, deliver: Deliver) -> Unsubscribe:
        self._subscriptions[subject, deliver] = await _subscribe(self.client, subject, deliver)

        async def unsubscribe() -> None:
            if (subscription := self._subscriptions.pop((subject, deliver), None)) is not None:
                with suppress(nats.errors.Error):
                    await subscription.unsubscribe()

        return unsubscribe

    async def supervise(self) -> None:
        """Replaces the client whenever it has closed, has not reconnected in time, or is cut off. It never returns."""
        connected_at = called_at = time.monotonic()
        while True:
            await asyncio.sleep(_CHECK_EVERY_S)
            with suppress(nats.errors.Error, OSError, RuntimeError):
                if self.client.is_connected:
                    connected_at = time.monotonic()
                    if self._servers > 1 and connected_at - called_at > _ROLL_CALL_EVERY_S:
                        called_at = connected_at
                        await self._stay_with_quorum()
                elif self.client.is_closed or time.monotonic() - connected_at > _REPLACE_AFTER_S:
                    await self._replace_client(Client())

    async def _stay_with_quorum(self) -> None:
        """Moves to another server if that one reaches most of the cluster, and the current one does not."""
        if await reaches_quorum(self.client, self._servers):
            return
        other = Client()
        try:
            await self._connect(other)
            # Asking both at once tells a server that is cut off from a moment in which everything was slow.
            here, there = await asyncio.gather(*(reaches_quorum(each, self._servers) for each in (self.client, other)))
            if there and not here:
                log.warning("leaving a NATS server that is frozen, or cut off from its cluster")
                await self._replace_client(other)
        finally:
            if other is not self.client:
                await _close(other)

    async def _replace_client(self, client: Client) -> None:
        if self.client.is_closed:
            self._note_error(self.client.last_error or nats.errors.ConnectionClosedError())
        await _close(self.client)
        try:
            if not client.is_connected:
                await self._connect(client)
            for wanted in list(self._subscriptions):
                subscription = await _subscribe(client, *wanted)
                if wanted in self._subscriptions:
                    self._subscriptions[wanted] = subscription
                else:
                    await subscription.unsubscribe()
            await client.flush(2)
        except BaseException:
            await _close(client)
            raise
        # Callers compare this count to notice a reconnection.
        client.stats["reconnects"] = self.client.stats["reconnects"] + 1
        self.client = client
        await self._on_reconnected()

    async def _connect(self, client: Client) -> None:
        url, ca_file = self._url, self._ca_file
        servers, current = url.split(","), self.client.connected_url
        for server in servers:
            _ = urlsplit(server).port
        # A random order spreads the replicas over the servers. The one that is being left comes last.
        random.shuffle(servers)
        servers.sort(key=lambda server: current is not None and urlsplit(server).netloc == current.netloc)
        connecting = client.connect(
            servers,
            dont_randomize=True,
            tls=ssl.create_default_context(cafile=ca_file) if ca_file or url.startswith("tls:") else None,
            no_echo=not self._echo,
            max_reconnect_attempts=-1,
            reconnect_time_wait=0.25,  # type: ignore[arg-type]
            ping_interval=2,
            max_outstanding_pings=3,
            # Without this, a publisher waits for ever once the buffer of a silent connection is full.
            flush_timeout=2,
            error_cb=self._on_error,
            reconnected_cb=self._on_reconnected,
        )
        with keeping_cancellation():
            await within(_CONNECT_WAIT_S, connecting)

    async def _on_reconnected(self) -> None:
        RECONNECTS.inc()
        log.info("reconnected to NATS")
        self._last_error = None
        self._on_loss()

    async def _on_error(self, error: Exception) -> None:
        if isinstance(error, nats.errors.SlowConsumerError):
            DROPPED.inc()
            self._on_loss()
        if isinstance(error, nats.errors.Error | OSError):
            self._note_error(error)
        else:
            log.error("message handler failed", exc_info=error)

    def _note_error(self, error: Exception) -> None:
        """Logs an error unless it repeats the last one. Those of the first connection are reported by `open`."""
        if self._subscriptions and type(error) is not type(self._last_error):
            log.warning("NATS error", cause=str(error) or type(error).__name__)
        self._last_error = error


@cache
def _warn_if_untested(version: Version) -> None:
    if not (PREFERRED_NATS.has(version) or FALLBACK_NATS.has(version)):
        log.warning("Inktable is not tested with this NATS", version=dotted(version), tested=str(PREFERRED_NATS))


async def _subscribe(client: Client, subject: str, deliver: Deliver) -> Subscription:
    return await client.subscribe(subject, cb=deliver, pending_msgs_limit=65_536)


async def _close(client: Client) -> None:
    with suppress(nats.errors.Error, OSError, RuntimeError):
        await within(CLOSE_WAIT_S, client.close())

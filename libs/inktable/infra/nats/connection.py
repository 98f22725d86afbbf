"""One connection to NATS, which is made again for as long as it is wanted.

All that is sent in one turn of the event loop leaves in one write, in the order in which it was sent.
"""

import asyncio
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path

import structlog
from prometheus_client import Counter

from inktable.infra.nats.core import wire
from inktable.infra.nats.core.dispatcher import Dispatcher, Receive
from inktable.infra.nats.core.quorum import reaches_quorum
from inktable.infra.nats.core.server_socket import ServerSocket
from inktable.infra.nats.core.servers import Servers, without_password
from inktable.infra.nats.versions import FALLBACK_NATS, OLDEST_NATS, PREFERRED_NATS, Version, dotted
from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.logs import RareWarning
from inktable.infra.runtime.tasks import Tasks

log = structlog.get_logger()

RECONNECTS = Counter("inktable_nats_reconnects", "Times that a connection to NATS was made again.")
UNSENT = Counter("inktable_nats_unsent", "Messages that could not be published to NATS.")

_CONNECT_WAIT_S = 5.0
_RETRY_AFTER_S = 0.25
_PING_EVERY_S = 2.0
# Leaving a server takes two roll calls that fail. That is done before the others have elected a leader in its place.
_ROLL_CALL_EVERY_S = 1.0
# Without a server, messages wait for the next one, up to these limits. After that, sending fails at once.
_HOLD_S, _MOST_HELD_BYTES = 5.0, 2 * 1024 * 1024
# A turn that sends more than this is written in parts, so that the socket's own limit applies to it.
_MOST_BYTES_PER_WRITE = 1024 * 1024

Unsubscribe = Callable[[], Awaitable[None]]


class Connection:
    # The current socket, or the last one while there is none.
    socket: ServerSocket
    _servers: Servers
    _tls: ssl.SSLContext | None

    def __init__(self, cluster_size: int, *, echo: bool, on_loss: Callable[[], None]) -> None:
        """`cluster_size` servers keep each stream. `on_loss` is called whenever messages may have been lost."""
        self._cluster_size, self._echo, self._on_loss = cluster_size, echo, on_loss
        self._loop = asyncio.get_running_loop()
        self._dispatcher = Dispatcher(on_loss)
        # The SUB line of each subscription, by its id.
        self._subscriptions: dict[str, bytes] = {}
        self._unwritten: list[bytes] = []
        self._unwritten_bytes = 0
        self._on_received: list[Callable[[], object]] = []
        self._is_write_due = self._is_holding = False
        self._last_error, self._warn = "", RareWarning()

    @asynccontextmanager
    async def open(self, url: str, ca_file: Path | None) -> AsyncIterator[None]:
        """Stays connected for the length of the block. Raises StartupError if it cannot connect at first."""
        try:
            self._servers = Servers(url)
            self._tls = ssl.create_default_context(cafile=ca_file) if ca_file or "tls://" in url else None
            async with asyncio.timeout(_CONNECT_WAIT_S):
                self.socket = await self._connect()
        except (OSError, ValueError) as error:
            cause = self._last_error or str(error) or "no answer"
            raise StartupError(f"cannot connect to NATS at {without_password(url)}: {cause}") from None
        self._is_holding = True
        try:
            _check_version(self.socket.version)
            async with Tasks() as tasks:
                # The pause keeps a server that drops every connection from causing a busy loop.
                tasks.every(_RETRY_AFTER_S, self._reconnect_when_lost, aligned=False)
                tasks.every(_PING_EVERY_S, self._check_alive)
                if self._cluster_size > 1:
                    tasks.every(_ROLL_CALL_EVERY_S, self._stay_with_quorum)
                yield
        finally:
            self._write()
            self._is_holding = False
            await self.socket.close()

    def send(self, data: bytes) -> None:
        """Adds to the next write, or raises `Unsendable`."""
        if self.socket.is_open:
            if self.socket.is_full:
                raise wire.Unsendable("NATS is not reading")
        elif not self._is_holding or self._unwritten_bytes > _MOST_HELD_BYTES:
            raise wire.Unsendable("there is no connection")
        self._add(data)

    def when_received(self, callback: Callable[[], object]) -> None:
        """Calls back once the server has all that was sent so far. That is never, if the socket is lost first."""
        self.send(b"")
        self._on_received.append(callback)

    def subscribe(self, subject: str, receive: Receive) -> str:
        """Returns the subscription's id. It lasts through reconnections."""
        wire.check_subject(subject)
        subscription_id = self._dispatcher.add(receive)
        line = self._subscriptions[subscription_id] = wire.subscribe(subject, subscription_id)
        if self.socket.is_open:
            self._add(line)
        return subscription_id

    def unsubscribe(self, subscription_id: str) -> None:
        if self._subscriptions.pop(subscription_id, None) is not None:
            self._dispatcher.remove(subscription_id)
            if self.socket.is_open or self._unwritten:  # Its SUB may be among what is held.
                self._add(wire.unsubscribe(subscription_id))

    def _add(self, data: bytes) -> None:
        self._unwritten.append(data)
        self._unwritten_bytes += len(data)
        if self._unwritten_bytes > _MOST_BYTES_PER_WRITE:
            self._write()
        if not self._is_write_due:
            self._is_write_due = True
            self._loop.call_soon(self._end_turn)

    def _end_turn(self) -> None:
        self._is_write_due = False
        self._write()

    def _write(self) -> None:
        if self.socket.is_open:
            self.socket.write(b"".join(self._unwritten), self._on_received)
            self._unwritten, self._unwritten_bytes, self._on_received = [], 0, []

    async def _check_alive(self) -> None:
        if self.socket.is_open:
            self.socket.check_alive()

    async def _reconnect_when_lost(self) -> None:
        while self.socket.is_open:  # A socket also closes when another has taken its place.
            await self.socket.closed.wait()
        stop_holding = self._loop.call_later(_HOLD_S, self._stop_holding)
        try:
            self._move_to(await self._connect(leaving=self.socket))
        finally:
            stop_holding.cancel()

    def _stop_holding(self) -> None:
        if not self.socket.is_open:
            UNSENT.inc(sum(data.startswith((b"PUB", b"HPUB")) for data in self._unwritten))
            self._unwritten, self._unwritten_bytes, self._on_received = [], 0, []
            self._is_holding = False

    async def _stay_with_quorum(self) -> None:
        """Moves to another server if that one reaches most of the cluster, and the current one does not."""
        current = self.socket
        if not current.is_open or await self._reaches_quorum(current) or current.closed.is_set():
            return
        if (other := await self._try_servers(leaving=current)) is None:
            return
        try:
            # Asking both at once tells a server that is cut off from a moment in which everything was slow.
            here, there = await asyncio.gather(self._reaches_quorum(current), self._reaches_quorum(other))
            if there and not here and self.socket is current:
                log.warning("leaving a NATS server that is frozen, or cut off from its cluster")
                self._move_to(other)
        finally:
            if other is not self.socket:
                other.abort()

    async def _reaches_quorum(self, socket: ServerSocket) -> bool:
        return await reaches_quorum(socket, self._dispatcher, self._cluster_size)

    def _move_to(self, socket: ServerSocket) -> None:
        self.socket.abort()
        self.socket, self._is_holding = socket, True
        socket.write(b"".join(self._subscriptions.values()))
        self._write()
        RECONNECTS.inc()
        log.info("reconnected to NATS")
        self._on_loss()

    async def _connect(self, leaving: ServerSocket | None = None) -> ServerSocket:
        while (socket := await self._try_servers(leaving)) is None:  # noqa: ASYNC110
            await asyncio.sleep(_RETRY_AFTER_S)
        return socket

    async def _try_servers(self, leaving: ServerSocket | None) -> ServerSocket | None:
        if leaving is not None:
            self._servers.discover(leaving.server, leaving.info.get("connect_urls") or ())
        for server in self._servers.in_order(leaving.server if leaving else None):
            socket = ServerSocket(server, self._dispatcher, self._note_error)
            try:
                await socket.open(self._tls, echo=self._echo)
            except (OSError, ValueError) as error:
                self._note_error(str(error) or "no answer")
            else:
                return socket
        return None

    def _note_error(self, cause: str) -> None:
        if self._subscriptions:  # The errors of the first connection are reported by `open`.
            self._warn("NATS error", cause=cause)
        self._last_error = cause


@cache
def _check_version(version: Version) -> None:
    if version < OLDEST_NATS:
        raise StartupError(f"NATS {dotted(version)} can lose the order of moves; use {dotted(OLDEST_NATS)} or later")
    if not (PREFERRED_NATS.has(version) or FALLBACK_NATS.has(version)):
        log.warning("Inktable is not tested with this NATS", version=dotted(version), tested=str(PREFERRED_NATS))

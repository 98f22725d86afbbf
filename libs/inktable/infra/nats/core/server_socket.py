"""A socket to one NATS server, from its handshake until it closes."""

import asyncio
import json
import re
import ssl
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from inktable.infra.nats.core import wire
from inktable.infra.nats.core.dispatcher import Dispatcher
from inktable.infra.nats.core.servers import Server
from inktable.infra.nats.core.websocket import connect_websocket
from inktable.infra.nats.versions import Version

_HANDSHAKE_WAIT_S = 2.0
_CLOSE_WAIT_S = 2.0
_MOST_UNWRITTEN_BYTES = 32 * 1024 * 1024
_MOST_UNANSWERED_CHECKS = 3


class ServerSocket(asyncio.Protocol):
    _transport: asyncio.Transport

    def __init__(self, server: Server, dispatcher: Dispatcher, on_error: Callable[[str], None]) -> None:
        self.server = server
        # The server's latest INFO.
        self.info: dict[str, Any] = {}
        self.is_open = False
        # Whether the server has left so much unread that nothing more should be written.
        self.is_full = False
        self.closed = asyncio.Event()
        self._dispatcher, self._on_error = dispatcher, on_error
        # This parser reads only the greeting, which comes before TLS, and so may deliver nothing.
        self._parser = wire.Parser(lambda subscription_id, message: None, self._on_line)
        # For each PING that is still unanswered, what its PONG calls.
        self._pings: deque[Sequence[Callable[[], object]]] = deque()
        self._unanswered_checks = 0
        self._handshake_step = asyncio.Event()
        self._close_cause = ""

    @property
    def version(self) -> Version:
        return tuple(map(int, re.findall(r"\d+", self.info["version"])[:3]))

    async def open(self, tls: ssl.SSLContext | None, *, echo: bool) -> None:
        """Connects and logs in, or raises OSError. Without `tls`, it still uses TLS if the server demands that."""
        loop = asyncio.get_running_loop()
        try:
            async with asyncio.timeout(_HANDSHAKE_WAIT_S):
                if self.server.websocket_url:
                    await connect_websocket(self, self.server, tls)
                else:
                    await loop.create_connection(lambda: self, self.server.host, self.server.port)
                await self._next_handshake_step()
                if not self.server.websocket_url and (tls or self.info.get("tls_required")):
                    await self._start_tls(tls or ssl.create_default_context())
                self._parser = wire.Parser(self._dispatcher.put, self._on_line)
                options = {"verbose": False, "protocol": 1, "headers": True, "no_responders": True, "echo": echo}
                login = self.server.credentials if self.info.get("auth_required") else {}
                self.write(f"CONNECT {json.dumps(options | login)}\r\n".encode(), [self._handshake_step.set])
                await self._next_handshake_step()
        except BaseException:
            self.abort()
            raise
        self._transport.set_write_buffer_limits(_MOST_UNWRITTEN_BYTES)
        self.is_open = True

    def write(self, data: bytes, on_received: Sequence[Callable[[], object]] = ()) -> None:
        """Writes unless the socket is closing. `on_received` are called once the server has read all this."""
        if on_received:
            self._pings.append(on_received)
            data += wire.PING
        if data and not self._transport.is_closing():
            self._transport.write(data)

    def check_alive(self) -> None:
        """Closes the socket if the server has answered none of the last few checks."""
        self._unanswered_checks += 1
        if self._unanswered_checks > _MOST_UNANSWERED_CHECKS:
            self._fail("the server has stopped answering")
        else:
            self.write(b"", [self._note_alive])

    async def close(self) -> None:
        """Closes the socket after what has been written, if the server takes that soon."""
        self.is_open = False
        try:
            self._transport.close()
            with suppress(TimeoutError):
                async with asyncio.timeout(_CLOSE_WAIT_S):
                    await self.closed.wait()
        finally:
            self.abort()

    def abort(self) -> None:
        self.is_open = False
        if hasattr(self, "_transport") and not self.closed.is_set():
            self._transport.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = transport  # type: ignore[assignment]

    def data_received(self, data: bytes) -> None:
        self._parser.feed(data)
        self._dispatcher.dispatch()

    def pause_writing(self) -> None:
        self.is_full = True

    def resume_writing(self) -> None:
        self.is_full = False

    def connection_lost(self, exc: Exception | None) -> None:
        self._close_cause = self._close_cause or str(exc or "the server closed the connection")
        if self.is_open:
            self._on_error(self._close_cause)
        self.is_open = False
        self.closed.set()
        self._handshake_step.set()

    async def _next_handshake_step(self) -> None:
        await self._handshake_step.wait()
        self._handshake_step.clear()
        if self.closed.is_set():
            raise ConnectionError(self._close_cause)

    async def _start_tls(self, context: ssl.SSLContext) -> None:
        if not (self.info.get("tls_required") or self.info.get("tls_available")):
            raise ConnectionError("the server does not offer TLS")
        # Anybody could have written what came before TLS, so no address in it is kept.
        self.info.pop("connect_urls", None)
        loop = asyncio.get_running_loop()
        secure = await loop.start_tls(self._transport, self, context, server_hostname=self.server.tls_name)
        if secure is None:
            raise ConnectionError("the server closed the connection")
        self._transport = secure

    def _on_line(self, line: str) -> None:
        operation, _, rest = line.partition(" ")
        if operation == "PONG" and self._pings:
            for on_received in self._pings.popleft():
                on_received()
        elif operation == "PING":
            self.write(wire.PONG)
        elif operation == "INFO":
            if not self.info:
                self._handshake_step.set()
            self.info |= json.loads(rest)
        elif operation == "-ERR" and "permissions violation" in rest.lower():
            self._on_error(rest.strip("'"))
        elif operation == "-ERR":
            self._fail(rest.strip("'"))

    def _fail(self, cause: str) -> None:
        self._close_cause = cause
        self._transport.abort()

    def _note_alive(self) -> None:
        self._unanswered_checks = 0

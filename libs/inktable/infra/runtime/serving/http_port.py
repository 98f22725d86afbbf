"""An HTTP port on which no client can hold a connection by being slow."""

import asyncio
import errno
import socket
import ssl
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from typing import cast

from aiohttp import web
from aiohttp.typedefs import Handler

from inktable.infra.runtime.open_files import open_file_limit
from inktable.infra.runtime.serving import connection_limits
from inktable.infra.runtime.tasks import Tasks
from inktable.protocol import limits
from inktable.protocol.codecs import too_large

_BACKLOG = 1024
# A crowd that connects at once is taken in over several turns of the event loop, so that it holds no game up.
_ACCEPTED_PER_TURN = 16
_ACCEPT_AGAIN_S = 0.1
_SEND_TIMEOUT_RESPONSE_S = 1.0


class _Connection(web.RequestHandler):
    """aiohttp's protocol, with a deadline that runs whenever no handler does.

    The deadline covers the TLS handshake, the headers, a response that is not read, and the time between requests.
    """

    def __init__(self, server: web.Server, accepted: socket.socket) -> None:
        loop = asyncio.get_running_loop()
        super().__init__(server, loop=loop, access_log=None, auto_decompress=False)  # type: ignore[arg-type]
        self._accepted, self._is_taken_over = accepted, False
        self._deadline: asyncio.TimerHandle | None = None
        self.cut_in(connection_limits.REQUEST_WAIT_S)

    def cut_in(self, wait_s: float) -> None:
        self.clear_deadline()
        if self._accepted.fileno() >= 0 and not self._is_taken_over:
            self._deadline = asyncio.get_running_loop().call_later(wait_s, self._cut)

    def clear_deadline(self) -> None:
        if self._deadline is not None:
            self._deadline.cancel()

    def connection_lost(self, error: BaseException | None) -> None:
        self.clear_deadline()
        super().connection_lost(error)

    def give_up_transport(self) -> tuple[asyncio.Transport, bytes] | None:
        transport, self.transport, self._is_taken_over = self.transport, None, True
        self.connection_lost(None)
        if transport is not None and transport.get_write_buffer_size():
            transport.abort()  # A new protocol would not be told that the buffer is full.
            return None
        return None if transport is None or transport.is_closing() else (transport, self._message_tail)

    def _cut(self) -> None:
        # Closing the transport would wait for the client to read, and during the handshake there is no transport.
        with suppress(OSError):
            self._accepted.shutdown(socket.SHUT_RDWR)


@web.middleware
async def _pausing_the_deadline(request: web.Request, handler: Handler) -> web.StreamResponse:
    connection, wait_s = cast(_Connection, request.protocol), connection_limits.IDLE_CONNECTION_S
    connection.clear_deadline()
    try:
        response = await handler(request)
        if response.status == web.HTTPRequestTimeout.status_code:
            response.force_close()
            wait_s = _SEND_TIMEOUT_RESPONSE_S
        return response
    finally:
        connection.cut_in(wait_s)


def take_over(request: web.Request) -> tuple[asyncio.Transport, bytes] | None:
    """Takes an upgraded connection from aiohttp, which then forgets it. The handler must return `TakenOver()`.

    Returns the transport and the bytes that came behind the request, or None if the client has gone or has not read
    its earlier responses.
    """
    return cast(_Connection, request.protocol).give_up_transport()


class TakenOver(web.StreamResponse):
    """A response that sends nothing."""

    async def prepare(self, request: web.BaseRequest) -> None:
        pass

    async def write_eof(self, data: bytes = b"") -> None:
        pass


async def read_body(request: web.Request) -> bytes:
    """Returns the body, still compressed if it was sent so.

    Raises `TimeoutError` if it stops or trickles, and a `Refusal` if it is too large.
    """
    body, loop, wait_s = bytearray(), asyncio.get_running_loop(), connection_limits.REQUEST_WAIT_S
    started_at = loop.time()
    while not request.content.at_eof():
        earned_until = started_at + len(body) / connection_limits.SLOWEST_BYTES_PER_S
        async with asyncio.timeout_at(min(loop.time(), earned_until) + wait_s):
            body += await request.content.readany()
        if len(body) > limits.REQUEST_BYTES:
            raise too_large()
    return bytes(body)


class _Acceptor:
    """Accepts connections in uvloop's stead.

    uvloop takes one for each turn of the event loop, which starves newcomers when turns are long. It also drops them
    silently when it is out of open files.
    """

    def __init__(self, listener: socket.socket, server: web.Server, tls: ssl.SSLContext | None, tasks: Tasks) -> None:
        self._listener, self._server, self._tls, self._tasks = listener, server, tls, tasks
        self._loop = asyncio.get_running_loop()

    async def run(self) -> None:
        self._listener.setblocking(False)
        self._listener.listen(_BACKLOG)
        while True:
            try:
                self._admit((await self._loop.sock_accept(self._listener))[0])
                with suppress(BlockingIOError):
                    for _ in range(_ACCEPTED_PER_TURN - 1):
                        self._admit(self._listener.accept()[0])
                await asyncio.sleep(0)
            except OSError as error:
                if error.errno in (errno.EMFILE, errno.ENFILE):
                    connection_limits.warn_of_dropped_connections()
                await asyncio.sleep(_ACCEPT_AGAIN_S)

    def _admit(self, accepted: socket.socket) -> None:
        # The system hands out the lowest free descriptor, so all those below this one are in use.
        if accepted.fileno() >= open_file_limit() - connection_limits.RESERVED_OPEN_FILES:
            accepted.close()
            connection_limits.warn_of_dropped_connections()
        else:
            self._tasks.spawn(self._connect(accepted))

    async def _connect(self, accepted: socket.socket) -> None:
        with suppress(OSError):  # The client left, or failed the TLS handshake.
            await self._loop.connect_accepted_socket(
                lambda: _Connection(self._server, accepted), accepted, ssl=self._tls
            )


@asynccontextmanager
async def serving_http(
    listener: socket.socket, routes: Iterable[web.RouteDef], tls: ssl.SSLContext | None = None
) -> AsyncIterator[None]:
    """Serves the routes for the length of the block. Then it closes the port, and gives requests time to end."""
    app = web.Application(middlewares=[_pausing_the_deadline])
    app.add_routes(routes)
    runner = web.AppRunner(app, shutdown_timeout=connection_limits.STOP_GRACE_S)
    await runner.setup()
    assert runner.server is not None
    try:
        with listener:
            async with Tasks() as tasks:
                tasks.spawn(_Acceptor(listener, runner.server, tls, tasks).run())
                yield
    finally:
        await runner.cleanup()

"""The WebSocket handshake at `/live`, after which the connection layer has the socket."""

import base64
import hashlib

from aiohttp import hdrs, web
from aiohttp.http import WS_KEY

from inktable.infra.runtime.serving.http_port import TakenOver, take_over
from inktable_gateway.auth.addresses import Addresses
from inktable_gateway.connections.scheduler import Scheduler
from inktable_gateway.connections.websocket import WebSocket
from inktable_gateway.live.sessions import Sessions

_SWITCHING = (
    b"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: upgrade\r\nSec-WebSocket-Accept: %s\r\n\r\n"
)


def websocket_route(sessions: Sessions, scheduler: Scheduler, addresses: Addresses) -> web.RouteDef:
    checker = web.WebSocketResponse(compress=False)

    async def handle(request: web.Request) -> web.StreamResponse:
        if not checker.can_prepare(request):
            await web.WebSocketResponse().prepare(request)  # This raises the error that says what is wrong.
        addresses.note_http(request)
        if (taken := take_over(request)) is not None:
            transport, received = taken
            key = request.headers[hdrs.SEC_WEBSOCKET_KEY].encode()
            transport.write(_SWITCHING % base64.b64encode(hashlib.sha1(key + WS_KEY).digest()))
            sessions.open(WebSocket(scheduler, transport, received))
        return TakenOver()

    return web.get("/live", handle)

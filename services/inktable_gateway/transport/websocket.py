"""The live channel over a WebSocket. The server answers in binary or in JSON, to match the client's first frame."""

import asyncio
import struct
import time

from aiohttp import WSMsgType, web

from inktable.protocol import limits
from inktable.protocol.codecs import decode_binary, decode_json
from inktable.v1.live_pb2 import FollowRequest
from inktable_gateway.auth.addresses import Addresses
from inktable_gateway.live.send_queue import Outgoing
from inktable_gateway.live.session import HEARD_WITHIN_S
from inktable_gateway.live.sessions import Sessions

# A socket can stay open long after its phone is gone. Every WebSocket client answers pings on its own.
_PING_EVERY_S = 1.0
# A frame is written directly while the socket's buffer holds at most 64 KiB, because waking a task for each viewer
# costs more than the write. Beyond that it waits in the send queue, which enforces the limits.
_BUFFERED_BYTES = 64 * 1024
_TEXT, _BINARY, _PING = 0x81, 0x82, b"\x89\x00"


class WebSocketLink:
    def __init__(self, socket: web.WebSocketResponse, transport: asyncio.Transport) -> None:
        self._socket, self._transport = socket, transport
        self._binary: bool | None = None
        self._heard_at = self._pinged_at = time.monotonic()

    def is_alive(self) -> bool:
        return time.monotonic() - self._heard_at < HEARD_WITHIN_S

    async def receive(self) -> FollowRequest:
        while True:
            frame = await self._socket.receive()
            self._heard_at = time.monotonic()
            if frame.type is WSMsgType.PING:
                await self._socket.pong(frame.data)
            elif frame.type in (WSMsgType.BINARY, WSMsgType.TEXT):
                binary = frame.type is WSMsgType.BINARY
                self._binary = binary if self._binary is None else self._binary
                return (
                    decode_binary(FollowRequest, frame.data)
                    if binary
                    else decode_json(FollowRequest, frame.data.encode())
                )
            elif frame.type is not WSMsgType.PONG:
                raise ConnectionError

    def send_now(self, message: Outgoing, now: float) -> bool:
        """Writes the frame straight to the transport, bypassing aiohttp, which sends only from a task.

        Returns False if the buffer is full or the client seems to be gone.
        """
        transport, is_gone = self._transport, now - self._heard_at > limits.UNREAD_S
        if is_gone or transport.is_closing() or transport.get_write_buffer_size() > _BUFFERED_BYTES:
            return False
        transport.write(_frame(_BINARY, message.binary) if self._binary else _frame(_TEXT, message.json))
        self._ping_if_due(now)
        return True

    async def send(self, message: Outgoing) -> None:
        kind, payload = (WSMsgType.BINARY, message.binary) if self._binary else (WSMsgType.TEXT, message.json)
        await self._socket.send_frame(payload, kind)
        if (now := time.monotonic()) - self._heard_at > limits.UNREAD_S or self._transport.is_closing():
            raise ConnectionError
        self._ping_if_due(now)

    def _ping_if_due(self, now: float) -> None:
        """Pings a client that has been silent. Something is sent at least once a second, so pings need no timer."""
        if now - self._heard_at > _PING_EVERY_S and now - self._pinged_at > _PING_EVERY_S:
            self._pinged_at = now
            self._transport.write(_PING)


def _frame(first_byte: int, payload: bytes) -> bytes:
    """Encodes a whole message as one uncompressed frame from a server: RFC 6455, section 5.2."""
    if (size := len(payload)) < 126:
        return struct.pack("!BB", first_byte, size) + payload
    if size < 65_536:
        return struct.pack("!BBH", first_byte, 126, size) + payload
    return struct.pack("!BBQ", first_byte, 127, size) + payload


def websocket_route(sessions: Sessions, addresses: Addresses) -> web.RouteDef:
    async def handle(request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(autoping=False, compress=False, max_msg_size=limits.TRANSPORT_BYTES)
        addresses.note_http(request)
        await socket.prepare(request)
        if request.transport is not None:
            await sessions.serve(WebSocketLink(socket, request.transport))
        # Abort the transport, or a client that does not read would keep its buffer for ever. The abort must come before
        # the cancel, which would start a graceful close, after which uvloop ignores an abort.
        closing = asyncio.create_task(socket.close())
        await asyncio.wait([closing], timeout=1.0)
        if request.transport is not None:
            request.transport.abort()
        closing.cancel()
        return socket

    return web.get("/live", handle)

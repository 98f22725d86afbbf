"""A minimal live connection, which passes each message's bytes to a handler without parsing them."""

import asyncio
from collections.abc import Callable

from picows import WSError, WSFrame, WSListener, WSMsgType, WSTransport, ws_connect

from inktable.protocol.refusal import Refusal, unavailable
from inktable.v1.live_pb2 import FollowRequest, FollowResponse, Hello

_WELCOME_WAIT_S = 60.0
# Looking a member up in its enum is slow enough to show in a profile.
_BINARY, _CONTINUATION, _CLOSE = WSMsgType.BINARY, WSMsgType.CONTINUATION, WSMsgType.CLOSE

# Handlers, keyed by the field number of the `FollowResponse` kind that each takes. Other kinds are dropped unparsed.
Handlers = dict[int, Callable[[bytes], None]]


class Link(WSListener):
    def __init__(self, handlers: Handlers, on_lost: Callable[[Refusal], None]) -> None:
        self.pen_epoch = 0
        self._handlers: Handlers = {
            **handlers,
            FollowResponse.WELCOME_FIELD_NUMBER: self._on_welcome,
            FollowResponse.CLOSING_FIELD_NUMBER: self._on_closing,
        }
        self._on_lost = on_lost
        self._transport: WSTransport | None = None
        self._greeted = asyncio.Event()
        self._why_closed = Refusal("UNAVAILABLE", "The server closed a live connection.")
        self._parts: list[bytes] = []

    async def open(self, url: str, token: str, room_id: str, room_version: int = 0) -> None:
        await self.follow(url, Hello(token=token, room_id=room_id, room_version=room_version))

    async def follow(self, url: str, hello: Hello) -> None:
        """Connects and waits for the welcome, or raises a `Refusal`. `url` is the server's http:// or https:// URL."""
        live_url = f"ws{url.rstrip('/')[len('http') :]}/live"
        try:
            async with asyncio.timeout(_WELCOME_WAIT_S):
                await ws_connect(lambda: self, live_url, websocket_handshake_timeout=None, max_redirects=0)
                self.send(FollowRequest(hello=hello).SerializeToString())
                await self._greeted.wait()
        except (OSError, WSError) as error:
            raise unavailable("The server's WebSocket") from error
        if self._transport is None:
            raise self._why_closed

    def send(self, data: bytes) -> None:
        if self._transport is not None:
            self._transport.send(_BINARY, data)

    def close(self) -> None:
        transport, self._transport = self._transport, None
        if transport is not None:
            transport.disconnect(graceful=False)

    def on_ws_connected(self, transport: WSTransport) -> None:
        self._transport = transport

    def on_ws_frame(self, transport: WSTransport, frame: WSFrame) -> None:
        kind = frame.msg_type
        if kind is _BINARY or kind is _CONTINUATION:
            data = frame.get_payload_as_bytes()
            if self._parts or not frame.fin:  # A proxy may split a message.
                self._parts.append(data)
                if not frame.fin:
                    return
                data, self._parts = b"".join(self._parts), []
            # A message holds one field, whose number is in its first byte.
            if data and (handle := self._handlers.get(data[0] >> 3)):
                handle(data)
        elif kind is _CLOSE:
            transport.disconnect()

    def on_ws_disconnected(self, transport: WSTransport) -> None:
        if self._transport is not None and self._greeted.is_set():
            self._on_lost(self._why_closed)
        self._transport = None
        self._greeted.set()

    def _on_welcome(self, data: bytes) -> None:
        self.pen_epoch = FollowResponse.FromString(data).welcome.pen_epoch
        self._greeted.set()

    def _on_closing(self, data: bytes) -> None:
        self._why_closed = Refusal.from_error(FollowResponse.FromString(data).closing)

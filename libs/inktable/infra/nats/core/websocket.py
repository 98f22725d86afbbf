"""Carries NATS's protocol in a WebSocket's messages, for a `ws://` or `wss://` URL."""

import asyncio
import ssl

from picows import WSError, WSFrame, WSListener, WSMsgType, WSTransport, ws_connect

from inktable.infra.nats.core.servers import Server


async def connect_websocket(protocol: asyncio.Protocol, server: Server, tls: ssl.SSLContext | None) -> None:
    """Does what the event loop's `create_connection` does, or raises OSError."""
    context = (tls or ssl.create_default_context()) if server.websocket_url.startswith("wss:") else None
    try:
        await ws_connect(lambda: _Tunnel(protocol), server.websocket_url, ssl_context=context, max_redirects=0)
    except WSError as error:
        raise ConnectionError(str(error)) from error


class _Tunnel(WSListener):
    def __init__(self, protocol: asyncio.Protocol) -> None:
        self._protocol = protocol

    def on_ws_connected(self, transport: WSTransport) -> None:
        self._protocol.connection_made(_Transport(transport))

    def on_ws_frame(self, transport: WSTransport, frame: WSFrame) -> None:
        if frame.msg_type == WSMsgType.CLOSE:
            transport.disconnect()
        elif frame.msg_type in (WSMsgType.BINARY, WSMsgType.CONTINUATION):
            self._protocol.data_received(frame.get_payload_as_bytes())

    def pause_writing(self) -> None:
        self._protocol.pause_writing()

    def resume_writing(self) -> None:
        self._protocol.resume_writing()

    def on_ws_disconnected(self, transport: WSTransport) -> None:
        self._protocol.connection_lost(None)


class _Transport(asyncio.Transport):
    def __init__(self, websocket: WSTransport) -> None:
        super().__init__()
        self._websocket, self._socket = websocket, websocket.underlying_transport

    def write(self, data: bytes | bytearray | memoryview) -> None:
        self._websocket.send(WSMsgType.BINARY, data)

    def set_write_buffer_limits(self, high: int | None = None, low: int | None = None) -> None:
        self._socket.set_write_buffer_limits(high, low)

    def is_closing(self) -> bool:
        return self._socket.is_closing()

    def close(self) -> None:
        self._socket.close()

    def abort(self) -> None:
        self._socket.abort()

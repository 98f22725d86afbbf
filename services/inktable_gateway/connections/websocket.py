"""A live connection over a WebSocket (RFC 6455). It answers in binary or in JSON, to match the client's first frame."""

import asyncio
import os
from contextlib import suppress

from aiohttp import WSCloseCode

from inktable.protocol import limits
from inktable_gateway.connections.connection import MESSAGES_PER_TURN, Connection
from inktable_gateway.connections.outgoing import Outgoing
from inktable_gateway.connections.scheduler import Scheduler
from inktable_gateway.kernel import frame, take_frame

# A frame's first byte is its opcode, plus `_FINAL` unless more fragments follow.
_FINAL = 0x80
_CONTINUATION, _TEXT, _BINARY, _CLOSE, _PING, _PONG = 0x0, 0x1, 0x2, 0x8, 0x9, 0xA
_CONTROL_BYTES = 125
# A socket can stay open long after its phone is gone. Every WebSocket client answers pings on its own.
_PING_EVERY_S = 1.0
_PING_FRAME = frame(_FINAL | _PING, b"")
_READ_BYTES = 32 * 1024
# Nearly all reads are tiny, and Python allocates a buffer of under 512 bytes much faster than a large one.
_FIRST_READ_BYTES = 448
# A binary backlog costs only copying, so a write takes more of it than of one that must be turned into JSON.
_BINARY_BACKLOG_PER_WRITE = 8


class WebSocket(Connection, asyncio.Protocol):
    """A plain socket is read only when the scheduler says so. With TLS, the transport reads ahead and decrypts."""

    def __init__(self, scheduler: Scheduler, transport: asyncio.Transport, received: bytes) -> None:
        """`received` is what came behind the handshake."""
        super().__init__(scheduler)
        self._transport = transport
        self._is_tls = transport.get_extra_info("ssl_object") is not None
        self._descriptor: int = transport.get_extra_info("socket").fileno()
        self._received = bytearray(received)
        # Whether `_received` may hold whole frames, and whether more input is taken meanwhile.
        self._has_frames, self._is_listening = bool(received), False
        # The opcode of a fragmented message, and its payload so far.
        self._fragments: tuple[int, bytearray] | None = None
        self._is_binary: bool | None = None
        self._has_sent_close = False
        self._heard_at = self._pinged_at = self.last_put_at
        transport.set_protocol(self)
        transport.pause_reading()
        self.resume()

    @property
    def takes_json(self) -> bool:
        return not self._is_binary

    def silent_s(self) -> float:
        return self._scheduler.now - self._heard_at

    def pause(self) -> None:
        super().pause()
        self._listen(False)

    def resume(self) -> None:
        super().resume()
        self._listen(not self._is_gone)

    def read(self) -> None:
        if self._is_listening and not (self._has_frames or self._is_tls):
            try:
                data = os.read(self._descriptor, _FIRST_READ_BYTES)
                if len(data) == _FIRST_READ_BYTES:
                    with suppress(OSError):  # An error shows again at the next read.
                        data += os.read(self._descriptor, _READ_BYTES)
            except BlockingIOError:
                return
            except OSError:
                data = b""
            if not data:
                self.abort()
                return
            # Most reads are one frame of ink, from a player who has the pen.
            if self.pen is not None and not (self._received or self._fragments) and self.pen.draw_frame(data):
                self._heard_at = self._scheduler.now
                return
            self._received += data
        self._take_frames()

    def data_received(self, data: bytes) -> None:
        self._received += data
        self._has_frames = True
        if len(self._received) > _READ_BYTES:
            self._listen(False)
        self._scheduler.read_soon(self)

    def pause_writing(self) -> None:
        self._is_full = True

    def resume_writing(self) -> None:
        self._is_full = False
        self._write_on()

    def connection_lost(self, error: Exception | None) -> None:
        self._take_frames()
        self._mark_gone()
        self._listen(False)

    def _listen(self, is_listening: bool) -> None:
        if is_listening != self._is_listening:
            self._is_listening = is_listening
            if self._is_tls:
                if not self._transport.is_closing():
                    (self._transport.resume_reading if is_listening else self._transport.pause_reading)()
            elif is_listening:
                self._scheduler.watch(self._descriptor, self)
            else:
                self._scheduler.unwatch(self._descriptor)

    def _take_frames(self) -> None:
        received = self._received
        if self._is_gone or not received:
            return
        self._heard_at = self._scheduler.now
        left = MESSAGES_PER_TURN
        while received:
            if self._is_paused or not left:
                self._has_frames = True
                if not left:
                    self._scheduler.read_soon(self)
                return
            try:
                taken = take_frame(received)
            except ValueError:
                self._end(WSCloseCode.MESSAGE_TOO_BIG)
                return
            if taken is None:
                break
            left -= 1
            self._on_frame(taken[0], taken[1])
        self._has_frames = False
        if self._is_tls and not self._is_paused:
            self._listen(not self._is_gone)

    def _on_frame(self, first_byte: int, payload: bytes) -> None:
        is_final, opcode = first_byte & _FINAL, first_byte & ~_FINAL
        if opcode in (_CLOSE, _PING, _PONG) and is_final and len(payload) <= _CONTROL_BYTES:
            if opcode == _CLOSE:
                self._end(WSCloseCode.OK)
            elif opcode == _PING and not (self._is_full or self._has_sent_close):
                self._transport.write(frame(_FINAL | _PONG, payload))
        elif opcode in (_TEXT, _BINARY) and self._fragments is None:
            if is_final:
                self._on_message(opcode, payload)
            else:
                self._fragments = opcode, bytearray(payload)
        elif opcode == _CONTINUATION and self._fragments is not None:
            opcode, so_far = self._fragments
            so_far += payload
            if len(so_far) > limits.TRANSPORT_BYTES:
                self._end(WSCloseCode.MESSAGE_TOO_BIG)
            elif is_final:
                self._fragments = None
                self._on_message(opcode, bytes(so_far))
        else:
            self._end(WSCloseCode.PROTOCOL_ERROR)

    def _on_message(self, opcode: int, payload: bytes) -> None:
        if opcode == _TEXT:
            try:
                payload.decode()
            except UnicodeDecodeError:
                self._end(WSCloseCode.INVALID_TEXT)
                return
        if self._is_binary is None:
            self._is_binary = opcode == _BINARY
            self._backlog_per_write = _BINARY_BACKLOG_PER_WRITE if self._is_binary else 1
        if not self.is_closed:
            self._deliver(payload, opcode == _BINARY)

    def _send(self, messages: list[Outgoing]) -> None:
        if len(messages) == 1 and self._is_binary:
            data = messages[0].binary_frame
        else:
            data = b"".join([each.binary_frame if self._is_binary else each.json_frame for each in messages])
        # Something is sent at least once a second, so pings need no timer.
        now = self._scheduler.now
        if now - self._heard_at > _PING_EVERY_S and now - self._pinged_at > _PING_EVERY_S:
            self._pinged_at = now
            data += _PING_FRAME
        self._transport.write(data)

    def _finish(self) -> None:
        self._send_close(WSCloseCode.OK)

    def _send_close(self, code: WSCloseCode) -> None:
        if not self._has_sent_close:
            self._has_sent_close = True
            self._transport.write(frame(_FINAL | _CLOSE, code.to_bytes(2)))

    def _end(self, code: WSCloseCode) -> None:
        """Answers the client's close frame, or tells it how it broke the protocol, and closes the socket."""
        self._received.clear()
        if not self._transport.is_closing():
            self._send_close(code)
        self.abort()

    def abort(self) -> None:
        # A graceful close would wait for a client that does not read.
        if not self._is_gone:
            self._mark_gone()
            self._listen(False)
            self._transport.abort()

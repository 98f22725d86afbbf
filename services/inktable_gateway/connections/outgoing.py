"""A message to clients, framed once however many connections it goes to."""

from typing import Any

from inktable.protocol.codecs import encode_json
from inktable.v1.live_pb2 import FollowResponse, Heartbeat
from inktable_gateway.kernel import frame

_TEXT_FRAME, _BINARY_FRAME = 0x81, 0x82


class Outgoing:
    """An encoded `FollowResponse`. It is held as a binary WebSocket frame, which is what most clients take."""

    __slots__ = ("_json_frame", "binary_frame", "size")

    def __init__(self, binary: bytes) -> None:
        self.size = len(binary)
        self.binary_frame = frame(_BINARY_FRAME, binary)
        self._json_frame = b""

    @property
    def binary(self) -> bytes:
        return self.binary_frame[len(self.binary_frame) - self.size :]

    @property
    def json_frame(self) -> bytes:
        if not self._json_frame:
            self._json_frame = frame(_TEXT_FRAME, encode_json(FollowResponse.FromString(self.binary)).encode())
        return self._json_frame


def outgoing(**kind: Any) -> Outgoing:
    return Outgoing(FollowResponse(**kind).SerializeToString())


HEARTBEAT = outgoing(heartbeat=Heartbeat())

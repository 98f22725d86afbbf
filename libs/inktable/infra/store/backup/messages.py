"""A stored message, and how a backup's file encodes it."""

import struct
from collections.abc import Iterator
from typing import IO, NamedTuple

# The position and the time, then the sizes of the subject, the headers and the data, which follow.
_HEAD = struct.Struct("<QqHII")
# NATS stores no larger message.
_MAX_BYTES = 64 * 1024 * 1024


class Message(NamedTuple):
    position: int
    time_ns: int
    subject: str
    # The headers in NATS's wire format, or nothing.
    headers: bytes
    data: bytes

    def encoded(self) -> bytes:
        subject = self.subject.encode()
        head = _HEAD.pack(self.position, self.time_ns, len(subject), len(self.headers), len(self.data))
        return head + subject + self.headers + self.data


def decoded(source: IO[bytes]) -> Iterator[Message]:
    """Yields the encoded messages in a file. Raises ValueError unless they are whole and in order."""
    previous = 0
    while head := source.read(_HEAD.size):
        if len(head) < _HEAD.size:
            raise ValueError("a message is cut short")
        position, time_ns, subject_size, headers_size, data_size = _HEAD.unpack(head)
        data_at = subject_size + headers_size
        if len(body := source.read(min(data_at + data_size, _MAX_BYTES))) < data_at + data_size:
            raise ValueError("a message is cut short")
        if position <= previous:
            raise ValueError("the messages are out of order")
        previous = position
        yield Message(position, time_ns, body[:subject_size].decode(), body[subject_size:data_at], body[data_at:])

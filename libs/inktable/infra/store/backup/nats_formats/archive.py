"""Reads the kind of snapshot that NATS 2.15 makes, which lists a stream's messages one by one."""

from collections.abc import Iterator
from typing import IO

from inktable.infra.store.backup.messages import Message
from inktable.infra.store.backup.nats_formats import s2

_MAGIC = b"NATSARC1"


def is_archive(snapshot: IO[bytes]) -> bool:
    return _Reader(snapshot).take(len(_MAGIC)) == _MAGIC


def messages_in(snapshot: IO[bytes]) -> Iterator[Message]:
    reader = _Reader(snapshot)
    reader.take(len(_MAGIC))
    while True:
        name_size, zigzag_time, position, headers_size, data_size = (reader.varint() for _ in range(5))
        name, headers, data = reader.take(name_size).decode(), reader.take(headers_size), reader.take(data_size)
        if not name:
            return
        if position:  # The stream's state is an entry too, with no position.
            yield Message(position, zigzag_time // 2, name, headers, data)


class _Reader:
    def __init__(self, snapshot: IO[bytes]) -> None:
        self._blocks = s2.decompressed(snapshot)
        self._data, self._at = b"", 0

    def take(self, size: int) -> bytes:
        while self._at + size > len(self._data):
            if (block := next(self._blocks, None)) is None:
                raise ValueError("a snapshot ends early")
            self._data, self._at = self._data[self._at :] + block, 0
        self._at += size
        return self._data[self._at - size : self._at]

    def varint(self) -> int:
        value = 0
        for shift in range(0, 64, 7):
            (byte,) = self.take(1)
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                return value
        raise ValueError("a number is too long")

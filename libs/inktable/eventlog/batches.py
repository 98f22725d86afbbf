"""Gathers the commands or the replies of one turn of the event loop into as few NATS messages as will hold them."""

import asyncio
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")

# A batch is handled without a pause, so it is kept short. A larger part than this travels alone.
PARTS_PER_BATCH, BYTES_PER_BATCH = 128, 256 * 1024


class Batches(Generic[T]):
    """Calls `send` with each destination and its parts, in the order in which they were added."""

    def __init__(self, send: Callable[[str, list[T]], None]) -> None:
        self._send = send
        self._parts: dict[str, list[T]] = {}
        self._sizes: dict[str, int] = {}

    def add(self, destination: str, part: T, size: int) -> None:
        if (parts := self._parts.get(destination)) is None:
            if not self._parts:
                asyncio.get_running_loop().call_soon(self.flush)
            self._parts[destination], self._sizes[destination] = [part], size
        elif len(parts) < PARTS_PER_BATCH and self._sizes[destination] + size <= BYTES_PER_BATCH:
            parts.append(part)
            self._sizes[destination] += size
        else:
            self._parts[destination], self._sizes[destination] = [part], size
            self._send(destination, parts)

    def flush(self) -> None:
        waiting, self._parts, self._sizes = self._parts, {}, {}
        for destination, parts in waiting.items():
            self._send(destination, parts)

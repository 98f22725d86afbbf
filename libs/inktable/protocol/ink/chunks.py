"""The keys and order of chunks."""

from collections.abc import Callable, Iterable
from typing import Protocol, TypeVar

from inktable.protocol import limits

Key = tuple[int, int, int]


class Keyed(Protocol):
    canvas_id: int
    pen_epoch: int
    sequence: int


K = TypeVar("K", bound=Keyed)


def key_of(chunk: Keyed) -> Key:
    """Returns the key that identifies a chunk. Chunks are applied in the order of their keys."""
    return chunk.canvas_id, chunk.pen_epoch, chunk.sequence


def in_order(chunks: Iterable[K]) -> list[K]:
    """Sorts chunks by key, keeping only the first chunk with each key."""
    by_key: dict[Key, K] = {}
    for chunk in chunks:
        by_key.setdefault(key_of(chunk), chunk)
    return [by_key[key] for key in sorted(by_key)]


def in_parts(chunks: Iterable[K], size_of: Callable[[K], int]) -> list[list[K]]:
    """Splits chunks into lists that each fit one request or frame, in JSON too."""
    parts: list[list[K]] = []
    size = 0
    for chunk in chunks:
        if not parts or size > limits.REQUEST_BYTES // 8 or len(parts[-1]) == limits.CHUNKS_PER_REQUEST:
            parts.append([])
            size = 0
        parts[-1].append(chunk)
        size += size_of(chunk)
    return parts

"""A compact set of chunk keys."""

from collections.abc import Sequence

from inktable.protocol.ink.chunks import Key, Keyed


class KeySet:
    """A set of chunk keys. Sequence numbers are mostly consecutive, so they are stored as bitmaps of 256 each."""

    def __init__(self) -> None:
        self._pages: dict[Key, int] = {}

    def __contains__(self, chunk: Keyed) -> bool:
        bits = self._pages.get((chunk.canvas_id, chunk.pen_epoch, chunk.sequence >> 8), 0)
        return bits >> (chunk.sequence & 255) & 1 == 1

    def add(self, chunk: Keyed) -> bool:
        """Adds the chunk's key, and returns whether it was new."""
        page = chunk.canvas_id, chunk.pen_epoch, chunk.sequence >> 8
        before = self._pages.get(page, 0)
        after = self._pages[page] = before | 1 << (chunk.sequence & 255)
        return after != before

    def add_run(self, chunks: Sequence[Keyed]) -> None:
        """Adds keys of one canvas and pen epoch, whose sequence numbers rise."""
        first, last = chunks[0], chunks[-1]
        if last.sequence - first.sequence == len(chunks) - 1 and first.sequence >> 8 == last.sequence >> 8:
            page = first.canvas_id, first.pen_epoch, first.sequence >> 8
            self._pages[page] = self._pages.get(page, 0) | (1 << len(chunks)) - 1 << (first.sequence & 255)
        else:
            for chunk in chunks:
                self.add(chunk)

    def discard(self, chunk: Keyed) -> bool:
        """Removes the chunk's key, and returns whether it was there."""
        if was_there := chunk in self:
            self._pages[chunk.canvas_id, chunk.pen_epoch, chunk.sequence >> 8] ^= 1 << (chunk.sequence & 255)
        return was_there

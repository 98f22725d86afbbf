"""One round's ink, held compactly, without duplicates."""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set

from inktable.protocol import limits
from inktable.protocol.ink.chunks import Key, Keyed, in_order
from inktable.protocol.ink.encoded_chunks import IN_BATCH, EncodedChunk, encode_chunks
from inktable.protocol.refusal import Refusal
from inktable.v1.ink_pb2 import InkBatch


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


class _Canvas:
    def __init__(self) -> None:
        self.chunks = self.points = 0
        # The canvas's chunks, encoded as an `InkBatch`.
        self.encoded = bytearray()

    def has_room_for(self, chunks: int, points: int) -> bool:
        return self.chunks + chunks <= limits.CHUNKS_PER_CANVAS and self.points + points <= limits.POINTS_PER_CANVAS


class RoundInk:
    def __init__(self) -> None:
        self.stored = KeySet()
        # The chunks that have been handed to this gateway's ink writer.
        self.queued = KeySet()
        self._known = KeySet()
        self._canvases: defaultdict[int, _Canvas] = defaultdict(_Canvas)

    def check_room_for(self, encoded_chunks: Sequence[EncodedChunk]) -> None:
        adding: dict[int, tuple[int, int]] = {}
        for chunk in encoded_chunks:
            if chunk not in self._known:
                chunks, points = adding.get(chunk.canvas_id, (0, 0))
                adding[chunk.canvas_id] = chunks, points = chunks + 1, points + chunk.points
                if not self._canvases[chunk.canvas_id].has_room_for(chunks, points):
                    most = f"{limits.CHUNKS_PER_CANVAS} chunks and {limits.POINTS_PER_CANVAS} points"
                    raise Refusal("CANVAS_FULL", f"A canvas holds {most}.")

    def add(self, encoded_chunks: Iterable[EncodedChunk]) -> list[EncodedChunk]:
        """Adds the chunks, and returns those that were not already here."""
        new = []
        for chunk in encoded_chunks:
            if self._known.add(chunk):
                new.append(chunk)
                canvas = self._canvases[chunk.canvas_id]
                canvas.chunks += 1
                canvas.points += chunk.points
                canvas.encoded += IN_BATCH + chunk.encoded
        return new

    def drop(self, canvas_ids: Set[int]) -> None:
        for canvas_id in canvas_ids:
            self._canvases.pop(canvas_id, None)

    def on(self, canvas_ids: Set[int]) -> list[EncodedChunk]:
        """Returns the chunks on these canvases, in the order of their keys."""
        encoded = b"".join(self._canvases[each].encoded for each in canvas_ids if each in self._canvases)
        return in_order(encode_chunks(InkBatch.FromString(encoded).chunks))

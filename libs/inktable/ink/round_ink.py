"""One round's ink, held compactly, without duplicates."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from inktable import limits
from inktable.ink.chunks import Key, in_order
from inktable.refusal import Refusal
from inktable.v1.ink_pb2 import InkBatch, InkChunk


class KeySet:
    """Sequences come in runs, so they are kept as bits, 256 to a page."""

    def __init__(self) -> None:
        self._pages: defaultdict[Key, int] = defaultdict(int)

    def __contains__(self, chunk: InkChunk) -> bool:
        page, bit = divmod(chunk.sequence, 256)
        return bool(self._pages.get((chunk.canvas_id, chunk.pen_epoch, page), 0) >> bit & 1)

    def add(self, chunk: InkChunk) -> bool:
        """Returns whether the key is new."""
        page, bit = divmod(chunk.sequence, 256)
        key = chunk.canvas_id, chunk.pen_epoch, page
        bits = self._pages[key]
        self._pages[key] = bits | 1 << bit
        return not bits >> bit & 1


class RoundInk:
    def __init__(self) -> None:
        self.stored = KeySet()
        # Handed to this gateway's writer.
        self.queued = KeySet()
        self._known = KeySet()
        # Encoded batches, which join into one batch.
        self._encoded = bytearray()
        self._chunk_counts: Counter[int] = Counter()
        self._point_counts: Counter[int] = Counter()

    def check_room_for(self, chunks: Sequence[InkChunk]) -> None:
        for canvas_id in {chunk.canvas_id for chunk in chunks}:
            new = [chunk for chunk in chunks if chunk.canvas_id == canvas_id and chunk not in self._known]
            if (
                self._chunk_counts[canvas_id] + len(new) > limits.CHUNKS_PER_CANVAS
                or self._point_counts[canvas_id] + sum(len(chunk.stroke.x) for chunk in new) > limits.POINTS_PER_CANVAS
            ):
                most = f"{limits.CHUNKS_PER_CANVAS} chunks and {limits.POINTS_PER_CANVAS} points"
                raise Refusal("CANVAS_FULL", f"A canvas holds {most}.")

    def add(self, chunks: Iterable[InkChunk]) -> list[InkChunk]:
        """Returns those that are new."""
        new = [chunk for chunk in chunks if self._known.add(chunk)]
        for chunk in new:
            self._chunk_counts[chunk.canvas_id] += 1
            self._point_counts[chunk.canvas_id] += len(chunk.stroke.x)
        self._encoded += InkBatch(chunks=new).SerializeToString()
        return new

    def on(self, canvas_ids: frozenset[int]) -> list[InkChunk]:
        if canvas_ids.isdisjoint(self._chunk_counts):
            return []
        chunks = InkBatch.FromString(bytes(self._encoded)).chunks
        return in_order(chunk for chunk in chunks if chunk.canvas_id in canvas_ids)

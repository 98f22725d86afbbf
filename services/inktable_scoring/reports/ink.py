"""A drawing as evidence: its stored form, and the moment of the replay that shows it."""

import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from inktable.internal.v1.reports_pb2 import EvidenceInk
from inktable.protocol.ink.chunks import in_order
from inktable.protocol.ink.key_set import KeySet
from inktable.v1.ink_pb2 import InkBatch, InkChunk


class PackedInk(NamedTuple):
    compressed: bytes
    chunk_count: int
    shown_at_ms: int


def pack(stored: Iterable[InkBatch], most_bytes: int) -> PackedInk:
    """Makes evidence of one canvas's batches. An erasure may have stored some of them twice, and out of order."""
    seen = KeySet()
    batches = [
        InkBatch(at_ms=batch.at_ms, chunks=in_order(filter(seen.add, batch.chunks)))
        for batch in sorted(stored, key=lambda batch: batch.at_ms)
    ]
    chunks = in_order(chunk for batch in batches for chunk in batch.chunks)
    return PackedInk(_compress(chunks, most_bytes), len(chunks), _shown_at_ms(batches))


def _compress(chunks: Sequence[InkChunk], most_bytes: int) -> bytes:
    """A drawing that does not fit loses its end. A canvas within its limits fits `EVIDENCE_BYTES` whole."""
    while len(packed := zlib.compress(EvidenceInk(chunks=chunks).SerializeToString())) > most_bytes and chunks:
        chunks = chunks[: int(len(chunks) * 0.95 * most_bytes / len(packed))]
    return packed


def decompress(packed: bytes) -> Sequence[InkChunk]:
    return EvidenceInk.FromString(zlib.decompress(packed)).chunks if packed else ()


def _shown_at_ms(batches: Iterable[InkBatch]) -> int:
    """The time of the last batch after which the canvas showed at least half of the most that it ever did.

    That is the latest batch, unless the drawer has since cleared or undone the drawing.
    """
    # The points on show, after each stroke or clear that still stands.
    shown = [0]
    most = at_ms = 0
    for batch in batches:
        for chunk in batch.chunks:
            if chunk.HasField("clear"):
                shown.append(0)
            elif chunk.HasField("undo"):
                del shown[max(1, len(shown) - 1) :]
            elif chunk.stroke.continues and shown[-1]:
                shown[-1] += len(chunk.stroke.x)
            else:
                shown.append(shown[-1] + len(chunk.stroke.x))
        most = max(most, shown[-1])
        if 2 * shown[-1] >= most:
            at_ms = batch.at_ms
    return at_ms

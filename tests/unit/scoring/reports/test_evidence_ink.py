"""A drawing as evidence."""

import pytest

from inktable.protocol import limits
from inktable.v1.ink_pb2 import InkBatch, InkChunk
from inktable_scoring.reports.ink import decompress, pack

UNDO, CLEAR = {"undo": {}}, {"clear": {}}


def stroke(points, continues=False):
    return {"stroke": {"x": range(points), "continues": continues}}


def batches(*kinds):
    return [InkBatch(at_ms=at, chunks=[InkChunk(sequence=at, **kind)]) for at, kind in enumerate(kinds, 1)]


@pytest.mark.parametrize(
    ("kinds", "moment"),
    [
        ([stroke(9), stroke(1)], 2),
        ([stroke(9), stroke(1), UNDO], 3),
        ([stroke(9), CLEAR, stroke(1)], 1),
        ([stroke(9), CLEAR, stroke(8)], 3),
        ([stroke(9), CLEAR, UNDO], 3),
        ([UNDO, stroke(5), stroke(5, continues=True), UNDO, UNDO], 3),
    ],
)
def test_its_moment_is_the_latest_unless_the_drawing_has_been_taken_back(kinds, moment):
    assert pack(batches(*kinds), limits.EVIDENCE_BYTES).shown_at_ms == moment


def test_repeated_batches_count_once_and_ink_past_the_limit_loses_its_end():
    stored = batches(*map(stroke, range(1, 100)))
    chunks, whole = [batch.chunks[0] for batch in stored], pack(stored[::-1] + stored, limits.EVIDENCE_BYTES)
    assert (list(decompress(whole.compressed)), whole.chunk_count) == (chunks, 99)
    cut = pack(stored, len(whole.compressed) - 1).compressed
    assert len(cut) < len(whole.compressed)
    assert list(decompress(cut)) == chunks[:93]

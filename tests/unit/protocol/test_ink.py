import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inktable.protocol import limits
from inktable.protocol.codecs import encode_json
from inktable.protocol.ink.chunks import in_parts
from inktable.protocol.ink.drawing import strokes_on
from inktable.protocol.ink.key_set import KeySet
from inktable.v1.ink_pb2 import InkChunk, SendInkRequest


def chunks(script, canvas_id=1):
    """A digit starts a stroke at that x, "+" continues it, "u" is undo and "c" is clear."""
    kinds = {"u": {"undo": {}}, "c": {"clear": {}}, "+": {"stroke": {"continues": True, "x": [99]}}}
    return [
        InkChunk(canvas_id=canvas_id, sequence=number, **(kinds.get(step) or {"stroke": {"x": [int(step)]}}))
        for number, step in enumerate(script)
    ]


def shown(ink):
    return [list(stroke.x) for stroke in strokes_on(1, ink)]


@pytest.mark.parametrize(
    ("script", "strokes"),
    [
        ("1++2", [[1, 99, 99], [2]]),
        ("12+u", [[1]]),
        ("12c3", [[3]]),
        ("12cu", [[1], [2]]),
        ("uu1", [[1]]),
        ("1c+", [[99]]),
    ],
)
def test_what_a_canvas_shows(script, strokes):
    assert shown(chunks(script)) == strokes


def test_the_order_of_arrival_duplicates_and_other_canvases_make_no_difference():
    ink = chunks("1+2u3+c4+u5") * 2 + chunks("789", canvas_id=2)
    random.Random(1).shuffle(ink)
    assert shown(ink) == [[5]]


def test_a_later_connections_chunks_come_after_an_earlier_ones():
    assert shown([InkChunk(canvas_id=1, pen_epoch=2, undo={}), *chunks("12")]) == [[1]]


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 1), st.sampled_from([0, 1, 255, 256, 257, 2**32 - 1]))))
def test_a_key_set_is_a_set(keys):
    compact, plain = KeySet(), set()
    for key in keys:
        chunk = InkChunk(canvas_id=key[0], pen_epoch=key[1], sequence=key[2])
        assert (chunk in compact, compact.add(chunk)) == (key in plain, key not in plain)
        plain.add(key)
    for key in keys:
        assert compact.discard(InkChunk(canvas_id=key[0], pen_epoch=key[1], sequence=key[2])) == (key in plain)
        plain.discard(key)


def test_parts_fit_a_request_even_in_json():
    stroke = {"x": [100] * 512, "y": [100] * 512, "t_ms": [100] * 512}
    ink = [InkChunk(sequence=number, stroke=stroke) for number in range(100)] + chunks("u" * 600)
    parts = in_parts(ink, InkChunk.ByteSize)
    assert [chunk for part in parts for chunk in part] == ink
    assert max(map(len, parts)) <= limits.CHUNKS_PER_REQUEST
    assert max(len(encode_json(SendInkRequest(chunks=part))) for part in parts) < limits.REQUEST_BYTES

import random

from inktable.bots.sketchers.vision import Vision
from inktable.bots.sketches import Sketchbook
from inktable.v1.ink_pb2 import TOOL_ERASER, InkChunk

WORDS = ["cat", "house", "bicycle", "fish", "tree", "sun", "umbrella"]


def strokes(word, left=0, **style):
    drawing = Sketchbook.built_in().drawing(word, "en", random.Random(1))
    points = [([left + round(x * 1500) for x, _ in line], [round(y * 1500) for _, y in line]) for line in drawing]
    return [{"stroke": {"x": x, "y": y, "t_ms": [0] * len(x), "width": 24} | style} for x, y in points]


async def seen(*parts, since=0):
    chunks = [InkChunk(canvas_id=1, sequence=number, **part) for number, part in enumerate(parts)]
    odds = await Vision(Sketchbook.built_in()).look(chunks, WORDS, "en", since)
    return odds and WORDS[odds.index(max(odds))]


async def test_a_bot_sees_neither_what_was_cleared_nor_what_was_rubbed_out():
    assert await seen(*strokes("cat")) == "cat"
    assert await seen(*strokes("cat"), {"clear": {}}) is None
    assert await seen(*strokes("cat"), *strokes("cat", tool=TOOL_ERASER)) is None
    assert await seen(*strokes("cat"), *strokes("cat", tool=TOOL_ERASER), *strokes("house")) == "house"


async def test_a_bot_can_set_aside_a_drawing_that_stays_on_the_canvas_beside_the_next():
    old = strokes("bicycle")
    assert await seen(*old, since=len(old)) is None
    assert await seen(*old, *strokes("fish", left=2000), since=len(old)) == "fish"
    assert await seen(*old, {"clear": {}}, *strokes("sun"), since=len(old)) == "sun"

"""A round's animation keeps its ink's order and pace, and ends with the words."""

import pytest

from inktable.formats.archives.gif_gallery import Panel, animation
from inktable.formats.archives.lettering import Lettering
from inktable.formats.archives.pace import MOST_FRAMES, frame_times, timed_marks
from inktable.v1.ink_pb2 import InkChunk
from tests.support.gifs import BLUE, RED, amount, frames_of

WORDS = 0xB3195C


def line(colour, ms=1000, continues=False, from_ms=0):
    x = range(400, 3701, 330)
    t_ms = [from_ms + step * ms // 10 for step in range(11)]
    return {"stroke": {"x": x, "y": [1500] * 11, "t_ms": t_ms, "colour": colour, "width": 90, "continues": continues}}


def marks_of(*stored, opened_ms=0):
    return timed_marks([(InkChunk(sequence=n, **kind), ms) for n, (kind, ms) in enumerate(stored)], opened_ms)


def test_a_stroke_ends_by_the_time_it_was_stored_and_before_the_next_and_an_undone_one_is_left_out():
    first, second, clear = marks_of(
        (line(RED), 5000),
        (line(RED, continues=True, from_ms=1000), 9000),
        (line(BLUE), 9000),
        ({"undo": {}}, 9000),
        (line(BLUE, 3500), 9000),
        ({"clear": {}}, 9500),
    )
    assert (first.at_ms[0], first.at_ms[-1], len(first.stroke.x)) == (3500, 5500, 22)
    assert (second.at_ms[0], second.at_ms[-1], clear) == (5500, 9000, (None, [9500]))


def test_a_stroke_that_claims_to_be_older_than_its_canvas_is_squeezed():
    (mark,) = marks_of((line(RED, 900_000), 3000), opened_ms=1000)
    assert (mark.at_ms[0], mark.at_ms[-1]) == (1000, 3000)


@pytest.mark.parametrize(
    ("times", "frames"), [([5], 1), (range(0, 3001, 10), 31), ([0, 600_000], 21), (range(0, 900_000, 50), MOST_FRAMES)]
)
def test_short_ink_plays_in_real_time_a_lull_is_cut_and_long_ink_is_sped_up(times, frames):
    moments = frame_times(times)
    assert (len(moments), moments[0], moments[-1]) == (frames, times[0], times[-1])


def test_drawings_grow_in_their_order_a_clear_wipes_one_and_the_words_come_last():
    ana = marks_of((line(RED), 1000), ({"clear": {}}, 4000))
    panels = [Panel("Ana", "WINDMILL", ana), Panel("Bia", "", marks_of((line(BLUE), 3000))), Panel("Caio", "", [])]
    cover, *growing, last = frames_of(animation("Round 1", panels, Lettering()))
    red, blue = ([amount(frame, colour) for frame in growing] for colour in (RED, BLUE))
    assert red[:-1] == sorted(red[:-1])
    assert blue == sorted(blue)
    assert (len(set(red)), len(set(blue)), blue[red.index(max(red))], red[-1]) == (12, 12, 0, 0)
    assert sum(frame.info["duration"] for frame in growing) == 4100
    assert amount(cover, BLUE) == amount(last, BLUE) == blue[-1]
    assert [amount(frame, WORDS) > 0 for frame in (cover, growing[-1], last)] == [False, False, True]


def test_ink_of_more_colours_than_a_gif_has_keeps_its_paper_white():
    marks = marks_of(*((line(number * 55_000, 0), 0) for number in range(300)))
    assert (
        frames_of(animation("Round 1", [Panel("Ana", "", marks)], Lettering()))[-1].getpixel((100, 100)) == (255,) * 3
    )

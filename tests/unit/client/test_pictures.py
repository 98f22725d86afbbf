import asyncio
import sys
import threading

import pytest

from inktable.client import pictures
from inktable.client.pictures import picture_in_thread, picture_of
from inktable.protocol import limits
from inktable.v1.ink_pb2 import TOOL_ERASER, InkChunk, StrokePart
from tests.support.process import run

WHITE, RED, BLUE = (255, 255, 255), (0xE0, 0x31, 0x31), (0x1C, 0x7E, 0xD6)


def stroke(points, width=400, colour=0xE03131, **more):
    x, y = zip(*points, strict=True)
    return StrokePart(x=x, y=y, t_ms=[0] * len(x), width=width, colour=colour, **more)


def at(picture, x, y):
    """The pixel at a point of the canvas."""
    return picture.getpixel((x * picture.width // limits.CANVAS_WIDTH, y * picture.height // limits.CANVAS_HEIGHT))


@pytest.mark.parametrize(("width", "height"), [(1, 1), (28, 21), (30, 23), (512, 384), (limits.PICTURE_WIDTH, 3072)])
def test_a_blank_canvas_is_white_paper_of_the_size_asked_for(width, height):
    picture = picture_of([], width)
    assert (picture.mode, picture.size, picture.getextrema()) == ("RGB", (width, height), ((255, 255),) * 3)


@pytest.mark.parametrize("width", [0, -1, limits.PICTURE_WIDTH + 1, 1.5])
def test_any_other_width_is_refused(width):
    with pytest.raises(ValueError, match="from 1 to 4096"):
        picture_of([], width)


def test_caps_and_dots_are_round_and_later_strokes_cover_earlier_ones():
    picture = picture_of(
        [
            stroke([(500, 500), (3000, 500)]),
            stroke([(1000, 500)], 200, 0x1C7ED6),
            stroke([(2000, 0), (2000, 1000)], 100, tool=TOOL_ERASER),
        ]
    )
    assert [at(picture, x, 500) for x in (280, 320, 1000, 1500, 2000, 3180)] == [WHITE, RED, BLUE, RED, WHITE, RED]
    assert (at(picture, 330, 330), at(picture, 1085, 585)) == (WHITE, RED)


@pytest.mark.parametrize(("ms_apart", "tool", "is_thinner"), [(500, 0, False), (5, 0, True), (5, TOOL_ERASER, False)])
def test_a_line_thins_where_the_pen_hurries_and_an_eraser_does_not(ms_apart, tool, is_thinner):
    line = stroke([(200 * n, 1500) for n in range(1, 20)], tool=tool)
    line.t_ms[:] = [ms_apart * n for n in range(19)]
    picture = picture_of([stroke([(0, 1500), (4095, 1500)], 512, 0x1C7ED6), line])
    ink = WHITE if tool else RED
    assert [at(picture, 200, 1680), at(picture, 3600, 1600)] == [ink, ink]
    assert at(picture, 3600, 1680) == (BLUE if is_thinner else ink)


def test_a_large_picture_has_no_seams_between_its_bands():
    picture = picture_of([stroke([(2000, 0), (2000, 3071)], 20)], 2048)
    assert len({picture.crop((980, y, 1020, y + 1)).tobytes() for y in range(5, picture.height - 5)}) == 1
    assert at(picture, 2000, 1500) == RED


@pytest.mark.parametrize("budget", [3_000_000, 30_000])
def test_ink_that_costs_too_much_is_painted_on_a_coarser_grid(monkeypatch, budget):
    monkeypatch.setattr(pictures, "_SAMPLES", budget)
    monkeypatch.setattr(pictures, "_COATS", 0)
    thicknesses, draw = [], pictures._draw
    monkeypatch.setattr(pictures, "_draw", lambda *given: (thicknesses.append(given[2]), draw(*given)))
    picture = picture_of([stroke([(500, 500), (3000, 500)])] * 20)
    assert max(thicknesses) < 400 * 2048 / 4096
    assert (picture.size, at(picture, 1500, 500), at(picture, 1500, 1000)) == ((512, 384), RED, WHITE)


def test_the_thinnest_dot_shows():
    assert picture_of([stroke([(4095, 3071)], 1, 0)]).getpixel((511, 383)) != WHITE


async def test_painting_leaves_the_loop_free_and_stops_when_it_is_cancelled(monkeypatch):
    began, may_go_on, ended, drawn, paint = asyncio.Event(), threading.Event(), asyncio.Event(), [], pictures._paint
    loop = asyncio.get_running_loop()

    def held_draw(*arguments):
        drawn.append(arguments)
        loop.call_soon_threadsafe(began.set)
        assert may_go_on.wait(60)

    def watched_paint(*arguments):
        try:
            return paint(*arguments)
        finally:
            loop.call_soon_threadsafe(ended.set)

    monkeypatch.setattr(pictures, "_draw", held_draw)
    monkeypatch.setattr(pictures, "_paint", watched_paint)
    chunks = [InkChunk(canvas_id=1, sequence=n, stroke=stroke([(n, n)])) for n in range(3)]
    painting = asyncio.create_task(picture_in_thread(1, chunks, 512))
    await began.wait()
    painting.cancel()
    await asyncio.wait([painting])
    may_go_on.set()
    await ended.wait()
    assert len(drawn) == 1


WITHOUT_PILLOW = """
import asyncio, sys
import inktable.client, inktable_cli.main, inktable.formats.archives.gallery
assert "PIL" not in sys.modules
sys.modules["PIL"] = None
async def main():
    await inktable.client.Client("http://example.invalid").live("room").picture(1)
asyncio.run(main())
"""


async def test_pillow_is_imported_only_for_a_picture_and_the_error_without_it_names_the_extra():
    error = (await run(WITHOUT_PILLOW, command=[sys.executable, "-c"])).stderr.splitlines()[-1]
    assert error.startswith("ModuleNotFoundError: Pictures need Pillow")
    assert 'pip install "./clients/python[pictures]"' in error

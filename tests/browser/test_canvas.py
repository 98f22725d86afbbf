import asyncio
import base64
import io
import math

import pytest
from PIL import Image, ImageChops, ImageStat
from playwright.async_api import expect

from inktable.bots.party import gather_party
from inktable.client import pictomania, table
from inktable.v1.ink_pb2 import TOOL_ERASER
from tests.support.browser.visitor import DESKTOP, PHONE, TV, is_inked, shows_ink
from tests.support.process import Process
from tests.support.tables import everyone, pictomania_room
from tests.support.waiting import eventually


@pytest.fixture
def drawing(seated):
    async def start(*devices):
        lives, *visitors = await seated(pictomania_room(), ["Ana", "Bia"], *devices)
        await asyncio.gather(everyone(lives, pictomania.ready()), *(visitor.press("Ready") for visitor in visitors))
        await lives[0].wait_for(lambda: lives[0].my_canvas)
        return lives[0], *visitors

    return start


def strokes_of_lia(live):
    return live.strokes(live.view.public.table.canvases[2].id)


async def is_blank(canvas, point):
    return not await is_inked(canvas, point)


async def test_a_corner_to_corner_line_is_corner_to_corner_at_any_size_and_survives_a_resize(drawing):
    _, phone, wide = await drawing(PHONE, TV)
    await phone.stroke([(0.005, 0.005), (0.995, 0.995)])
    along = [(0.01, 0.01), (0.5, 0.5), (0.99, 0.99)]
    await wide.press(wide.page.locator("button.pile", has_text="Lia"))
    seen = wide.page.get_by_role("dialog").locator("canvas")
    await shows_ink(seen, *along)

    for visitor, canvas, size in [(wide, seen, (700, 900)), (phone, phone.easel, (640, 360))]:
        width = await canvas.evaluate("(canvas) => canvas.width")
        await visitor.page.set_viewport_size({"width": size[0], "height": size[1]})
        await eventually(lambda canvas=canvas, width=width: canvas.evaluate("(c, width) => c.width !== width", width))
        await shows_ink(canvas, *along)
        assert await is_blank(canvas, (0.9, 0.1))


async def test_a_phone_on_its_side_shows_every_canvas_and_the_tools_at_once(drawing):
    _, phone = await drawing(PHONE)
    await phone.button("End my round").wait_for()
    for width, height in [(640, 360), (915, 412)]:
        await phone.page.set_viewport_size({"width": width, "height": height})
        for part in [*await phone.page.locator("canvas, .tools, .my-word").all(), phone.button("End my round")]:
            await expect(part).to_be_in_viewport(ratio=0.99)
        assert (await phone.easel.bounding_box())["width"] > 300


async def test_a_second_finger_makes_no_zigzag_and_does_not_scroll_the_page(drawing):
    watcher, phone = await drawing(PHONE)
    await phone.page.set_viewport_size({"width": 360, "height": 420})
    assert await phone.page.evaluate("document.documentElement.scrollHeight > innerHeight")
    first = [await phone.on_easel((x, 0.2)) | {"id": 0} for x in (0.1, 0.3, 0.5, 0.7)]
    second = [await phone.on_easel((0.8, y)) | {"id": 1} for y in (0.95, 0.75, 0.5)]
    steps = [("touchStart", first[:1]), ("touchStart", [first[0], second[0]]), ("touchMove", [first[1], second[1]])]
    steps += [
        ("touchMove", [first[2], second[2]]),
        ("touchEnd", [second[2]]),
        ("touchMove", first[3:]),
        ("touchEnd", []),
    ]
    for kind, fingers in steps:
        await phone.devtools("Input.dispatchTouchEvent", type=kind, touchPoints=fingers)

    await watcher.wait_for(lambda: any(stroke.x[-1] > 0.69 * 4096 for stroke in strokes_of_lia(watcher)))
    (stroke,) = strokes_of_lia(watcher)
    assert list(stroke.x) == sorted(stroke.x)
    assert all(abs(y - 0.2 * 3072) < 20 for y in stroke.y)
    assert await phone.page.evaluate("[scrollY, visualViewport.scale]") == [0, 1]


async def test_the_tools_a_stylus_and_a_tap(drawing):
    watcher, lia, other = await drawing(DESKTOP, DESKTOP)
    canvases = [lia.easel, other.drawing_by("Lia")]

    async def everywhere(condition, point):
        for canvas in canvases:
            await eventually(lambda canvas=canvas: condition(canvas, point))

    await lia.press("Red")
    await lia.press("Thick")
    await lia.stroke([(0.2, 0.2)])
    await lia.stroke([(0.1, 0.6), (0.9, 0.6)], pointer="pen")
    await everywhere(is_inked, (0.2, 0.2))
    await everywhere(is_inked, (0.5, 0.6))
    await watcher.wait_for(lambda: len(strokes_of_lia(watcher)) == 2)
    dot = strokes_of_lia(watcher)[0]
    assert (len(dot.x), dot.colour, dot.width) == (1, 0xE03131, 150)

    await lia.press("Eraser")
    await lia.stroke([(0.5, 0.4), (0.5, 0.8)])
    await everywhere(is_blank, (0.5, 0.6))
    await lia.press("Undo")
    await everywhere(is_inked, (0.5, 0.6))
    await lia.press("Clear")
    await everywhere(is_blank, (0.2, 0.2))
    await lia.page.keyboard.press("Control+z")
    await everywhere(is_inked, (0.2, 0.2))


async def test_a_pause_covers_the_game_and_a_pen_held_down_through_it_draws_no_more(drawing):
    host, lia = await drawing(PHONE)
    await lia.stroke([(0.1, 0.1), (0.4, 0.1)], lift=False)
    await host.play(table.pause())
    await lia.sees("The host or a moderator has paused the game.")
    await lia.check("paused")
    await host.play(table.resume())
    await lia.button("Undo").wait_for()
    await lia.devtools("Input.dispatchTouchEvent", type="touchMove", touchPoints=[await lia.on_easel((0.4, 0.9))])
    await lia.devtools("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
    await lia.stroke([(0.9, 0.9)])
    await host.wait_for(lambda: len(strokes_of_lia(host)) == 2)
    assert max(strokes_of_lia(host)[0].y) < 0.2 * 3072

    await lia.press("Words")
    await lia.page.get_by_role("dialog").wait_for()
    await host.play(table.pause())
    await expect(lia.page.get_by_role("dialog")).to_have_count(0)


async def test_after_a_server_restart_or_a_locked_phone_the_player_has_the_same_seat_and_drawing(tmp_path, held, visit):
    server = await held(Process(tmp_path, "serve"))
    party, lia = await held(gather_party(server.urls(2), pictomania_room())), await visit("Lia", PHONE)
    host = party.lives[0]
    await lia.join(f"{server.url}/#/{host.room.code}")
    await party.start()
    await asyncio.gather(everyone(party.lives, pictomania.ready()), lia.press("Ready"))
    word = await lia.page.locator(".my-word .word").inner_text()
    await lia.stroke([(0.1, 0.2), (0.9, 0.2)])

    await server.kill()
    await lia.sees("Reconnecting…")
    await lia.stroke([(0.1, 0.5), (0.9, 0.5)])
    await lia.check("reconnecting")
    await server.start()
    await expect(lia.page.get_by_text("Reconnecting…")).to_be_hidden()
    await host.wait_for(lambda: len(strokes_of_lia(host)) == 2)

    # A locked phone's page stands still, and its socket is gone when it wakes.
    await lia.devtools("Page.setWebLifecycleState", state="frozen")
    await server.kill()
    await server.start()
    await host.draw(host.my_canvas, [(100, 1536, 0), (4000, 1536, 50)], width=200)
    await host.ink_stored()
    await lia.devtools("Page.setWebLifecycleState", state="active")
    await lia.page.bring_to_front()
    await shows_ink(lia.drawing_by("Player 1"), (0.5, 0.5))
    await shows_ink(lia.easel, (0.5, 0.2), (0.5, 0.5))
    await expect(lia.page.locator(".my-word .word")).to_have_text(word)


async def test_the_python_sdks_picture_is_what_the_app_shows(drawing):
    drawer, wide = await drawing(TV)
    canvas = drawer.my_canvas
    for row, width in enumerate((12, 24, 48, 120, 300)):
        wave = [(200 + 25 * n, 300 + 550 * row + round(150 * math.sin(n / 5)), n * n // 8) for n in range(70)]
        await drawer.draw(canvas, wave, colour=0x1C7ED6, width=width)
        await drawer.draw(canvas, [(2200, 300 + 550 * row, 0)], width=width)
    await drawer.draw(
        canvas, [(2500, 200, 0), (3900, 1500, 1), (2600, 1600, 2), (4095, 3071, 3)], colour=0xE03131, width=90
    )
    await drawer.draw(canvas, [(900, 100, 0), (1100, 3000, 1)], width=200, tool=TOOL_ERASER)
    await drawer.wait_for(lambda: len(drawer.strokes(canvas)) == 12)
    await wide.press(wide.page.locator("button.pile", has_text="Ana"))
    seen = wide.page.get_by_role("dialog").locator("canvas")

    async def is_alike():
        url = await seen.evaluate("(canvas) => canvas.toDataURL()")
        shown = Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))).convert("RGB")
        difference = ImageChops.difference(shown, await drawer.picture(canvas, shown.width))
        # Only the shades of edges may differ.
        return max(ImageStat.Stat(difference).mean) < 1 and max(high for _, high in difference.getextrema()) < 160

    await eventually(is_alike)


async def test_a_hairline_is_readable_in_a_thumbnail(drawing):
    drawer, phone = await drawing(PHONE)
    await drawer.draw(drawer.my_canvas, [(100, 1536, 0), (4000, 1536, 100)], width=4)
    await shows_ink(phone.drawing_by("Ana"), (0.5, 0.5))

"""What real phones do to a page: keyboards, Back, sleep, lost networks and the home screen."""

import asyncio
import io

import pytest
from PIL import Image
from playwright.async_api import expect

from inktable.client import pictomania
from tests.support.browser.layout import layout_faults
from tests.support.browser.phone import FAKE_WAKE_LOCK, LOCKS_HELD, SHOW_KEYBOARD, Network
from tests.support.browser.visitor import PHONE, shows_ink
from tests.support.tables import everyone, pictomania_room
from tests.support.waiting import eventually

# A drop-down's arrow and padding take about 40 px.
CUT_CHOICES = """(selects) => selects.flatMap((select) => {
  const [pen, { text }] = [new OffscreenCanvas(1, 1).getContext("2d"), select.selectedOptions[0]];
  pen.font = getComputedStyle(select).font;
  return pen.measureText(text).width > select.clientWidth - 40 ? [text] : [];
})"""


@pytest.fixture
def playing(server, guest, held, visit):
    """Lia draws on a phone, in a game of four."""

    async def start(**options):
        clients = [await guest(name) for name in ("Ana", "Bia", "Caio")]
        room = await clients[0].create_room(pictomania_room())
        for client in clients[1:]:
            await client.join_room(room.code)
        lia = await visit("Lia", PHONE, **options)
        network = await Network.of(lia)
        await lia.page.add_init_script(FAKE_WAKE_LOCK)
        await lia.join(f"{server.url}/#/{room.code}")
        lives = [await held(client.live(room.id)) for client in clients]
        await clients[0].start_game(room.id)
        for live in lives:
            await live.wait_for(lambda live=live: live.view.version)
        await asyncio.gather(everyone(lives, pictomania.ready()), lia.press("Ready"))
        await lia.button("Undo").wait_for()
        return lives[0], lia, network

    return start


def has_left(host):
    return host.view.public.table.seats[3].removed


async def back(visitor):
    await visitor.page.evaluate("history.back()")


async def test_back_closes_one_dialog_at_a_time_and_then_asks_before_leaving_the_game(playing):
    host, lia, _ = await playing()
    dialogs, address = lia.page.get_by_role("dialog"), lia.page.url
    await lia.press("Menu")
    await lia.press("How to play")
    await expect(lia.page.locator("dialog")).to_have_count(2)
    for left in (1, 0):
        await back(lia)
        await expect(lia.page.locator("dialog")).to_have_count(left)

    # A dialog that was closed by its button leaves no Back that does nothing.
    await lia.press("Menu")
    await lia.press("Close")
    for answer in (back, lambda lia: lia.press("Keep playing")):
        await back(lia)
        await expect(dialogs).to_have_accessible_name("Leave the game?")
        await lia.check("back-asks")
        await answer(lia)
        await expect(dialogs).to_have_count(0)

    await lia.page.reload()
    await lia.button("Undo").wait_for()
    assert (lia.page.url, has_left(host), await lia.page.evaluate(LOCKS_HELD)) == (address, False, 1)
    await lia.page.evaluate("locks[0].release(); document.dispatchEvent(new Event('visibilitychange'))")
    await lia.page.wait_for_function(f"() => {LOCKS_HELD} === 1")
    await back(lia)
    await lia.press("Leave the room")
    await host.wait_for(lambda: has_left(host))
    await lia.page.locator(".home").wait_for()
    await lia.page.wait_for_function(f"() => {LOCKS_HELD} === 0")
    await expect(lia.page.locator(".departure.waiting, .departure.failed")).to_have_count(0)


async def test_outside_a_game_back_skips_the_dialogs_that_were_closed(server, visit):
    lia = await visit("Lia", PHONE)
    await lia.page.goto(f"{server.url}/#/replay")
    await lia.page.goto(f"{server.url}/#/")
    for _ in range(2):
        await lia.press(lia.button("How to play").first)
        await lia.press("Close")
    await back(lia)
    await expect(lia.page).to_have_url(f"{server.url}/#/replay")


async def test_the_tools_fit_a_thumb_and_a_dialog_keeps_clear_of_the_clock_and_the_keyboard(playing):
    host, lia, network = await playing()
    page, bar = lia.page, lia.page.locator(".top-bar")
    await page.set_viewport_size({"width": 320, "height": 568})
    for tray, choice in (("Colour", "Red"), ("Line width", "Thick")):
        await lia.press(tray)
        assert await layout_faults(page.locator(".tools, .top-bar")) == {}
        await lia.check(f"tray-{choice}")
        await lia.press(choice)
        await expect(lia.button(choice)).to_be_hidden()
    assert (await page.locator(".tools").bounding_box())["height"] < 50
    await lia.stroke([(0.5, 0.5)])
    canvas = host.view.public.table.canvases[3].id
    await host.wait_for(lambda: host.strokes(canvas))
    (dot,) = host.strokes(canvas)
    assert (dot.colour, dot.width) == (0xE03131, 150)

    await network.cut()
    await lia.sees("Reconnecting…")
    assert await layout_faults(bar) == {}
    await lia.check("offline-bar")
    await page.set_viewport_size(PHONE["viewport"])
    # The guess dialog is the tallest.
    await lia.press(page.locator("button.pile").first)
    await lia.check("offline-dialog")
    top = (await page.get_by_role("dialog").bounding_box())["y"]
    for part in (page.get_by_role("timer"), page.get_by_text("Reconnecting…")):
        box = await part.bounding_box()
        assert 0 <= box["y"] < box["y"] + box["height"] <= top
    await lia.press("Close")
    await network.restore()

    await lia.press("Chat")
    await page.evaluate(SHOW_KEYBOARD, [330, 100])
    for part in (page.get_by_role("dialog"), page.get_by_role("textbox")):
        box = await part.bounding_box()
        assert 100 < box["y"] < box["y"] + box["height"] <= 430


async def test_strokes_and_a_departure_made_offline_survive_a_reload_that_is_offline_too(playing):
    host, lia, network = await playing(service_worker=True)
    page, canvas = lia.page, host.view.public.table.canvases[3].id
    await lia.stroke([(0.1, 0.2), (0.9, 0.2)])
    await host.wait_for(lambda: host.strokes(canvas))
    await eventually(
        lambda: page.evaluate(
            """async () => {
              await navigator.serviceWorker.ready;
              const files = performance.getEntriesByType("resource").filter(({ name }) => name.includes("/assets/"));
              return (await Promise.all(files.map(({ name }) => caches.match(name)))).every(Boolean);
            }"""
        )
    )
    await network.cut()
    await lia.sees("Reconnecting…")
    await lia.stroke([(0.1, 0.5), (0.9, 0.5)])
    await lia.stroke([(0.1, 0.8), (0.9, 0.8)], lift=False)
    await page.reload()
    await lia.sees("Connecting")
    await lia.devtools("Input.dispatchTouchEvent", type="touchCancel", touchPoints=[])
    await network.restore()
    await host.wait_for(lambda: len(host.strokes(canvas)) == 3)
    await shows_ink(lia.easel, (0.5, 0.2), (0.5, 0.5), (0.5, 0.8))
    await page.wait_for_function("() => sessionStorage['inktable-ink'] === ''")

    await network.cut()
    await back(lia)
    await lia.press("Leave the room")
    await page.locator(".home").wait_for()
    await page.reload()
    await lia.sees("the room does not know yet that you left")
    await lia.check("left-offline")
    assert not has_left(host)
    await network.restore()
    await lia.sees("The room now knows that you left.")
    await host.wait_for(lambda: has_left(host))

    kept = await page.evaluate(
        "caches.open(location.origin + '/').then((cache) => cache.keys()).then((all) => all.map(({ url }) => url))"
    )
    assert {url.split("/")[3] for url in kept} <= {"", "assets", "icon.svg"}
    # The copy is never preferred to the server's page.
    await page.evaluate("caches.open(location.origin + '/').then((cache) => cache.put('/', new Response('Old')))")
    await page.reload()
    await page.locator(".home").wait_for()


async def test_a_departure_that_is_refused_says_so(server, visit):
    lia = await visit("Lia", PHONE)
    await lia.create_room(server.url, "Pictomania")
    details = [{"type": "google.rpc.ErrorInfo", "value": "", "debug": {"reason": "TOKEN_EXPIRED"}}]
    error = {"code": "unauthenticated", "details": details}
    await lia.page.route("**/LeaveRoom", lambda route: route.fulfill(status=401, json=error))
    await lia.press("Menu")
    await lia.press("Leave the room")
    await lia.press(lia.page.locator(".danger"))
    await lia.page.locator(".home").wait_for()
    await lia.sees("Leaving the room failed")


@pytest.mark.parametrize("locale", ["en-US", "pt-BR", "it", "es"])
async def test_a_game_with_bots_is_offered_above_the_fold(server, visit, locale):
    lia = await visit("Lia", PHONE, locale)
    await lia.page.goto(server.url)
    for width, height in ((360, 640), (320, 568)):
        await lia.page.set_viewport_size({"width": width, "height": height})
        assert await layout_faults(lia.page.locator(".home")) == {}
        await expect(lia.page.locator(".quick-start button").nth(1)).to_be_in_viewport(ratio=1)
    if locale == "pt-BR":
        await lia.check("home-small")
        await lia.page.get_by_label("Seu nome").fill("Lia")
        await lia.press(lia.button("Criar sala").first)
        await lia.press("Menu")
        await expect(lia.page.get_by_label("Palavras")).to_contain_text("Português")
        assert await lia.page.locator("select").evaluate_all(CUT_CHOICES) == []


async def test_nothing_lies_under_a_notch_or_the_home_indicator(server, visit):
    lia = await visit("Lia", PHONE)
    await lia.create_room(server.url, "Pictomania")
    await lia.devtools("Emulation.setSafeAreaInsetsOverride", insets={"top": 40, "bottom": 30, "left": 20, "right": 20})
    await lia.press("Menu")
    for part in (".top-bar", ".dock > *", "dialog"):
        box = await lia.page.locator(part).first.bounding_box()
        assert 40 <= box["y"] < box["y"] + box["height"] <= 610, part
        assert 20 <= box["x"] < box["x"] + box["width"] <= 340, part


async def test_the_app_can_be_installed(server, visit):
    lia = await visit("Lia", PHONE)
    await lia.page.goto(server.url)
    session = await lia.page.context.new_cdp_session(lia.page)
    found = await session.send("Page.getAppManifest")
    manifest = found["manifest"]
    assert (found["errors"], manifest["name"], manifest["startUrl"]) == ([], "Inktable", f"{server.url}/")
    assert manifest["display"] == "kStandalone"
    apples = await lia.page.locator("link[rel=apple-touch-icon]").evaluate("(link) => link.href")
    for url, sizes in {apples: "192x192", **{icon["url"]: icon["sizes"] for icon in manifest["icons"]}}.items():
        picture = Image.open(io.BytesIO(await (await lia.page.request.get(url)).body()))
        assert (picture.format, "{}x{}".format(*picture.size)) == ("PNG", sizes)

"""Seeing a game's ending out, its gallery and the files made of it, the evening's score, and the TV between games."""

import asyncio
import io
import random
import re

import pytest
from PIL import Image
from playwright.async_api import expect

from inktable.client import no_limite, pictomania, table
from inktable.protocol import limits
from inktable.v1.moderation_pb2 import TakeDownRequest, TakeDownResponse
from inktable.v1.table_pb2 import GAME_STATUS_PAUSED, GAME_STATUS_PLAYING
from tests.support.browser.visitor import PHONE, TV, client_of, shows_ink
from tests.support.tables import everyone, in_step, no_limite_room, pictomania_room, roll_and_order

BLUE = 0x1C7ED6
ROOF = [(600, 2400, 0), (600, 2400, 10), (2048, 600, 500), (2048, 600, 510), (3400, 2400, 999)]
FLOOR = [(x, 2700, x) for x in range(400, 3800, 100)]
_SHARING = """navigator.canShare = () => true;
navigator.share = async ({ files: [file] }) => { window.shared = [file.type, navigator.userActivation.isActive]; };"""


@pytest.fixture
def playing(server, guest, held, visit):
    """A started game whose last seat is also open on a phone. Gives the host's client, all channels and the phone."""

    async def start(settings, names, locale="en-US"):
        clients = [await guest(name) for name in names]
        room = await clients[0].create_room(settings)
        for client in clients[1:]:
            await client.join_room(room.code)
        phone = await visit(names[-1], PHONE, locale)
        stored = {"inktable-token": clients[-1].token, "inktable-name": names[-1]}
        await phone.page.add_init_script(f"if (location.host) Object.assign(localStorage, {stored})")
        await phone.page.goto(f"{server.url}/#/{room.code}")
        lives = [await held(client.live(room.id)) for client in clients]
        await clients[0].start_game(room.id)
        for live in lives:
            await live.wait_for(lambda live=live: live.view.version)
        await phone.page.locator(".game").wait_for()
        return clients[0], lives, phone

    return start


async def play_pictomania(lives, drawn_round=1):
    """Ana wins. Everyone draws in one round, in which Bia mistakes Ana's drawing. Returns its word and Bia's guess."""
    for number in range(1, 6):
        await everyone(lives, pictomania.ready())
        if number == drawn_round:
            hand = lives[0].view.private.pictomania.hand
            mistake = lives[0].view.public.pictomania.lists[hand.symbol].words[hand.number % 7]
            await lives[1].play(pictomania.guess(0, hand.number % 7 + 1))
            for live in lives:
                for stroke in (ROOF, FLOOR):
                    await live.draw(live.my_canvas, stroke, width=90, colour=BLUE)
                await live.ink_stored()
        await lives[2].play(pictomania.guess(0, lives[0].view.private.pictomania.hand.number))
        for live in lives[:-1]:
            await live.play(pictomania.finish())
        await in_step(lives)
        if number < 5:
            await everyone(lives, pictomania.ready())
    return hand.word, mistake


async def saved(visitor, button):
    async with visitor.page.expect_download() as downloading:
        await visitor.press(button)
    return Image.open(io.BytesIO(await asyncio.to_thread((await (await downloading.value).path()).read_bytes)))


def blue_pixels(image):
    colours = image.convert("RGB").getcolors(1 << 24)
    return sum(count for count, (red, _, blue) in colours if red < 60 and blue > 190)


def status_of(live):
    return live.view.public.table.status


@pytest.mark.timeout(300)
async def test_the_gallery_is_saved_and_moderated_and_the_tv_goes_from_winner_to_slides_to_lobby(
    server, playing, visit, platform
):
    settings = pictomania_room()
    settings.private = True
    _, lives, lia = await playing(settings, ["Ana", "Bia", "Lia"])
    tv = await visit("TV", TV)
    await tv.page.clock.install()
    await tv.page.goto(f"{server.url}/#/table/{lives[0].room.code}")
    await tv.page.locator(".game").wait_for()
    word, mistake = await play_pictomania(lives)
    await lia.button("Scores").evaluate_all("(buttons) => buttons.forEach((button) => button.click())")

    async def tv_reaches(selector):
        while not await tv.page.locator(selector).count():
            await tv.page.clock.fast_forward(2000)

    await tv_reaches(".tv-winner")
    await tv.check("tv-winner")
    await tv_reaches(".tv-slide canvas")
    await shows_ink(tv.page.locator(".tv-slide canvas"), (0.5, 0.88))
    await tv.check("tv-slide")
    await tv_reaches(".tv-lobby .qr")
    await expect(tv.page.locator(".evening li").first).to_have_text("1Ana 1 win3")
    for size in (TV["viewport"], {"width": 1280, "height": 720}):
        await tv.page.set_viewport_size(size)
        await tv.check(f"tv-lobby-{size['height']}")
        for part in await tv.page.locator(".tv-players li, .evening li").all():
            await expect(part).to_be_in_viewport(ratio=0.99)
        assert (await tv.page.locator(".qr").bounding_box())["height"] > size["height"] / 2
        assert await tv.page.evaluate("document.documentElement.scrollHeight") == size["height"]

    await lia.press("See who won")
    tiles = lia.page.locator(".album .tile")
    await expect(tiles).to_have_count(3)
    await expect(tiles.first).to_have_text(f"{word}by AnaTaken for “{mistake}”")
    await lia.check("ending-results")
    await lia.press(tiles.first)
    await lia.check("ending-drawing")
    assert blue_pixels(picture := await saved(lia, "Save a picture")) > 10_000
    gif = await saved(lia, "Save an animation")
    assert (picture.format, gif.format, gif.info["loop"]) == ("PNG", "GIF", 0)
    ink = [gif.seek(frame) or blue_pixels(gif) for frame in (0, 1, gif.n_frames // 2, gif.n_frames - 1)]
    assert ink[1] < ink[2] < ink[3] == pytest.approx(ink[0], rel=0.1)
    await lia.press("Close")
    await lia.press("Save them all")
    all_three = blue_pixels(await saved(lia, "Save a picture"))
    await lia.press("Close")

    await lia.press(lia.page.locator(".album .flag").nth(1))
    await lia.press("Offensive")
    await lia.sees("Report sent.")
    await lia.press(lia.page.locator(".album .flag").nth(1))
    await lia.press("Hide this player")
    await expect(tiles).to_have_text([f"{word}by Ana", re.compile("by Lia")])
    key = await platform()
    drawing = {"game_id": lives[0].view.game_id, "canvas_id": (await key.gallery(lives[0].view.game_id))[0].canvas_id}
    await key.call(TakeDownRequest(content={"drawing": drawing}), TakeDownResponse)
    await expect(tiles).to_have_count(1)
    await lia.press("Save them all")
    assert blue_pixels(await saved(lia, "Save a picture")) == pytest.approx(all_three / 3, rel=0.1)
    await lia.page.evaluate(_SHARING + ";0")
    await lia.press("Save an animation")
    await lia.press("Share")
    assert await lia.page.evaluate("shared") == ["image/gif", True]
    await lia.press("Close")
    await lia.press("Back to the room")
    await lia.sees("Tonight’s score")
    await lia.check("lobby-evening")


@pytest.mark.timeout(300)
async def test_a_full_canvas_and_typed_guesses_make_an_animation_and_a_player_who_was_offline_sees_who_won(playing):
    host, lives, lia = await playing(
        no_limite_room(last_space=1, guess_burst=20), ["Ana", "Bia", "Caio", "Lia"], "pt-BR"
    )

    async def play_to_the_end(scribbles):
        while not lives[0].view.public.table.HasField("ending"):
            await roll_and_order(lives)
            public = lives[0].view.public
            drawer = lives[public.no_limite.lead_seat]
            (seat,) = set(public.table.sides[public.no_limite.turn].seats) - {public.no_limite.lead_seat}
            if scribbles:
                await drawer.draw(drawer.my_canvas, scribbles.pop(), colour=BLUE)
                await drawer.ink_stored()
            for text in ("zzq " * 19 + "zzq", *drawer.view.private.no_limite.words):
                await lives[seat].play(no_limite.guess(text))
            await everyone(lives, no_limite.ready())

    wander = random.Random(1).randrange
    full = [(n % 250 * 16 + wander(60), n // 250 * 12 + wander(60), n) for n in range(limits.POINTS_PER_CANVAS)]
    await play_to_the_end([ROOF, full])
    await lia.press(lia.page.locator(".album .tile").first)
    await lia.sees("zzq zzq")
    await lia.check("ending-typed-guess")
    assert blue_pixels(await saved(lia, "Salvar animação")) > 10_000
    await lia.press("Fechar")
    await lia.check("ending-results-pt")

    await host.start_game(lives[0].room.id)
    for live in lives:
        await live.wait_for(lambda live=live: status_of(live) == GAME_STATUS_PLAYING)
    await lia.page.locator(".game").wait_for()
    address = lia.page.url
    await lia.page.goto("about:blank")
    await play_to_the_end([])
    await host.start_game(lives[0].room.id)
    await lia.page.goto(address)
    await lia.sees("A próxima partida começou.")
    await expect(lia.page.locator(".standings .first")).to_be_visible()
    await expect(lia.page.locator(".phase-roll")).to_be_visible()


@pytest.mark.timeout(300)
async def test_a_rematch_waits_for_a_player_who_reloads_and_sees_the_ending_out(server, visit, guest, held):
    ana, bia = await visit("Ana", PHONE), await visit("Bia")
    link = await ana.create_room(server.url, "Pictomania")
    await bia.join(link)
    room = await (caio := await guest("Caio")).join_room(link.rpartition("/")[2])
    clients = [await held(await client_of(server, each)) for each in (ana, bia)]
    lives = [await held(client.live(room.id)) for client in (*clients, caio)]
    await clients[0].start_game(room.id)
    for live in lives:
        await live.wait_for(lambda live=live: live.view.version)
    await bia.page.locator(".game").wait_for()
    await play_pictomania(lives, drawn_round=5)
    await ana.page.locator(".reveal").wait_for()
    await ana.button("Scores").evaluate_all("(buttons) => buttons.forEach((button) => button.click())")
    await ana.press("See who won")
    await ana.sees("Bia is still watching the ending. A rematch will wait for them.")
    await ana.check("ending-host")
    await ana.press("Rematch")
    await ana.sees("The next game is ready")
    await ana.check("ending-host-waits")
    for _ in range(2):
        await bia.sees("The next game is waiting for you.")
        await shows_ink(bia.page.locator(".reveal canvas").first, (0.5, 0.88))
        await bia.check("ending-rematch-waits")
        await bia.page.reload()
    await bia.page.locator(".reveal").wait_for()
    await bia.button("Scores").evaluate_all("(buttons) => buttons.forEach((button) => button.click())")
    assert status_of(lives[0]) == GAME_STATUS_PAUSED
    await bia.press("See who won")
    await bia.sees("Ana wins!")
    await expect(bia.button("Ready")).to_be_visible()
    await lives[0].wait_for(lambda: status_of(lives[0]) == GAME_STATUS_PLAYING)

    await lives[0].play(table.abandon())
    await ana.press("Back to the room")
    await ana.press("Reset the score")
    await ana.press(ana.page.get_by_role("dialog").locator(".danger"))
    await expect(bia.page.locator(".evening")).to_have_count(0)

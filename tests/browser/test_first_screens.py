"""What a newcomer's phone must have in view, and the first stroke that they draw."""

import asyncio

import pytest
from playwright.async_api import expect

from inktable.client import pictomania
from tests.support.browser.layout import layout_faults, scrolls
from tests.support.browser.visitor import PHONE, client_of, shows_ink
from tests.support.tables import everyone, pictomania_room
from tests.support.waiting import eventually


@pytest.mark.parametrize("locale", ["en-US", "pt-BR", "it-IT", "es-ES"])
async def test_a_phone_shows_every_way_to_start_either_game_without_scrolling(server, visit, locale):
    ana = await visit("Ana", PHONE, locale)
    await ana.page.goto(server.url)
    await expect(ana.page.locator(".box button")).to_have_count(8)
    await ana.check(f"home-{locale}")
    last = await ana.page.locator(".box button").last.bounding_box()
    assert last["y"] + last["height"] <= PHONE["viewport"]["height"]
    assert await layout_faults(ana.page.locator(".boxes")) == {}


async def test_a_tip_leaves_a_phone_most_of_its_paper_at_a_full_table(server, guest, held, visit):
    clients, lia = [await guest(name) for name in "ABCDE"], await visit("Lia", PHONE, "pt-BR", first_time=True)
    room = await clients[0].create_room(pictomania_room())
    for client in clients[1:]:
        await client.join_room(room.code)
    await lia.page.goto(f"{server.url}/#/{room.code}")
    await lia.page.get_by_label("Seu nome", exact=True).fill("Lia")
    await lia.page.keyboard.press("Enter")
    await lia.page.locator(".people").wait_for()
    lives = [await held(client.live(room.id)) for client in [*clients, await held(await client_of(server, lia))]]
    await clients[0].start_game(room.id)
    for live in lives:
        await live.wait_for(lambda live=live: live.view.version)
    await everyone(lives, pictomania.ready())
    widths = []
    for tip in ("folha branca", "desenhos dos outros"):
        await lia.sees(tip)
        await lia.check(f"tip-{len(widths)}")
        assert not await scrolls(lia.page)
        widths.append((await lia.easel.bounding_box())["width"])
        await lia.press(lia.page.locator(".got-it"))
    await expect(lia.page.locator(".coach")).to_have_count(0)
    assert min(widths) > 0.8 * (await lia.easel.bounding_box())["width"]


async def test_against_bots_no_stroke_is_lost_under_a_tip_or_just_after_it(server, held, visit):
    ana, flowing = await visit("Ana", PHONE, first_time=True), asyncio.Event()

    def delay_the_servers_answers(route):
        async def answer(message):
            await flowing.wait()
            route.send(message)

        route.connect_to_server().on_message(answer)

    flowing.set()
    await ana.page.route_web_socket("**", delay_the_servers_answers)
    await ana.create_room(server.url, "Pictomania")
    client = await held(await client_of(server, ana))
    (room,) = await client.my_rooms()
    for _ in range(2):
        await client.add_bot(room.id)
    await client.start_game(room.id)
    live = await held(client.live(room.id))
    await ana.page.locator(".coach.holds").wait_for()
    for button in ("Got it", "Ready"):
        await ana.press(button)
    await ana.page.locator(".draw-phase .coach.holds").wait_for()
    await ana.stroke([(0.1, 0.2), (0.3, 0.2), (0.9, 0.2)])
    await ana.sees("Below are the others")
    flowing.clear()
    await ana.press("Got it")
    await expect(ana.page.locator(".coach")).to_have_count(0)
    await ana.stroke([(0.1, 0.7), (0.9, 0.7)])
    flowing.set()

    async def both_are_stored():
        return live.my_canvas is not None and len(live.strokes(live.my_canvas)) == 2

    await eventually(both_are_stored)
    await shows_ink(ana.easel, (0.2, 0.2), (0.8, 0.2), (0.5, 0.7))
    await client.leave_room(room.id)


async def test_against_bots_the_reveal_waits_for_its_tip(server, held, visit):
    ana = await visit("Ana", PHONE, first_time=True)
    await ana.page.add_init_script(
        'localStorage["inktable-tips"] = "pictomania.study pictomania.draw pictomania.guess"'
    )
    await ana.page.clock.install()
    await ana.create_room(server.url, "Pictomania")
    client = await held(await client_of(server, ana))
    (room,) = await client.my_rooms()
    await client.update_settings(room.id, pictomania_room(study_ms=50, draw_ms=50))
    for _ in range(2):
        await client.add_bot(room.id)
    await client.start_game(room.id)
    await ana.page.locator(".reveal .coach.holds").wait_for()
    pile = ana.page.locator(".open-pile")
    before = await pile.inner_text()
    for _ in range(5):
        await ana.page.clock.run_for(1000)
        assert await pile.inner_text() == before
    await ana.press("Got it")
    await expect(pile).not_to_have_text(before, use_inner_text=True)
    await client.leave_room(room.id)

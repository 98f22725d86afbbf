import asyncio

import pytest
from playwright.async_api import expect

from inktable.client import Client
from tests.support.browser.pictomania_screens import end_round_early
from tests.support.browser.visitor import PHONE
from tests.support.process import Process
from tests.support.tables import pictomania_room


async def at_home(visitor, server, title, button, name_label="Your name"):
    await visitor.page.goto(server.url)
    await visitor.page.get_by_label(name_label).fill(visitor.name)
    await visitor.press(visitor.page.get_by_role("region", name=title).get_by_role("button", name=button))


async def client_of(visitor, server, held):
    return await held(Client(server.url, await visitor.page.evaluate("sessionStorage['inktable-token']")))


@pytest.mark.timeout(600)
async def test_one_browser_and_two_hosted_bots_play_pictomania_to_the_end(server, visit, held):
    ana = await visit("Ana")
    await ana.create_room(server.url, "Pictomania")
    client = await client_of(ana, server, held)
    (room,) = await client.my_rooms()
    await client.update_settings(room.id, pictomania_room(draw_ms=24_000))
    for count in (1, 2):
        await ana.press("Add a bot")
        await expect(ana.page.locator(".people .tag", has_text="bot")).to_have_count(count)
    await ana.sees("words from the bots’ sketchbook")
    await ana.check("lobby-with-bots")
    live = await held(client.live(room.id))
    await ana.press("Start the game")

    for number in range(1, 6):
        await ana.sees(f"Round {number}/5")
        await ana.press("Ready")
        await ana.easel.wait_for()
        await ana.draw()
        await live.wait_for(lambda: len({chunk.canvas_id for chunk in live.ink}) == 3)
        await expect(ana.page.locator("button.pile", has_text="(bot)")).to_have_count(2)
        await end_round_early(ana)
        await ana.page.locator(".reveal").wait_for()
        await ana.button("Scores").evaluate_all("(buttons) => buttons.forEach((button) => button.click())")
        assert sum(card.pile == 0 for card in live.view.public.pictomania.reveal.cards) == 2
        await ana.press("Ready" if number < 5 else "See who won")

    await expect(ana.page.locator(".standings li", has_text="(bot)")).to_have_count(2)
    await ana.check("results-with-bots")
    assert not live.view.public.table.rated
    await client.leave_room(room.id)


async def test_play_with_bots_starts_a_game_at_once_in_the_players_language(server, visit, held):
    gio = await visit("Gio", PHONE, locale="it-IT")
    await at_home(gio, server, "No Limite", "Gioca con i bot", "Il tuo nome")
    await gio.page.locator("main.game").wait_for()
    await gio.check("no-limite-with-bots")
    client = await client_of(gio, server, held)
    (room,) = await client.my_rooms()
    assert (room.settings.deck, sum(member.bot for member in room.members)) == ("no-limite-sketchbook-it", 3)
    await client.leave_room(room.id)


async def test_a_room_queues_as_a_party_meets_a_stranger_and_one_of_them_plays_again_with_bots(tmp_path, held, visit):
    server = await held(Process(tmp_path, "serve", quick_match_bots_after_s=2))
    ana, bia, caio = await visit("Ana"), await visit("Bia", PHONE), await visit("Caio", PHONE)
    await bia.join(await ana.create_room(server.url, "Pictomania"))
    await ana.press("Quick match together")
    await bia.sees("The 2 of you stay together.")
    await bia.page.keyboard.press("Escape")
    await expect(ana.page.get_by_role("dialog")).to_have_count(0)
    await ana.press("Quick match together")
    await ana.sees("2 in the queue")
    await ana.check("quick-match-party")

    await at_home(caio, server, "Pictomania", "Quick match")
    await asyncio.gather(*(player.sees("Round 1/5") for player in (ana, bia, caio)))
    await caio.press("Menu")
    await caio.press("Leave the room")
    await caio.press("Confirm")
    await caio.page.locator(".home").wait_for()
    await caio.check("home")

    await bia.button("Play again").wait_for()
    await bia.check("results-quick-match")
    await bia.press("Play again")
    await bia.button("Fill the table with bots").wait_for()
    await bia.check("quick-match-offer")
    await bia.press("Fill the table with bots")
    await bia.sees("Round 1/5")
    await bia.press("Ready")
    await expect(bia.page.locator("button.pile", has_text="(bot)")).to_have_count(2)
    await bia.check("draw-with-bots")

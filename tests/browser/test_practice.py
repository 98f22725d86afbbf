from playwright.async_api import expect

from inktable.client import Client
from tests.support.browser.visitor import PHONE
from tests.support.platform import call, mint
from tests.support.tables import pictomania_room

NOTE = "Practice game: the deal was chosen"


async def test_a_practice_game_says_so_in_play_in_its_results_in_its_replay_and_in_the_console(
    server, platform, visit, held
):
    key, ana = await platform(), await visit("Ana", PHONE)
    user = await mint(key, "Ana")
    room = await (await held(Client(server.url, user.token))).practice(pictomania_room().game, 42)
    await ana.page.goto(f"{server.url}/#/enter/{user.token}/{room.id}")
    await ana.sees(NOTE)
    await ana.check("practice")
    await call(key, "EndGame", game_id=room.game_id)
    await expect(ana.page.locator(".results")).to_contain_text(NOTE)
    await ana.page.goto(f"{server.url}/#/replay/{room.game_id}")
    await expect(ana.page.locator(".replay")).to_contain_text(NOTE)

    await ana.page.goto(f"{server.url}/admin#/games/{room.game_id}")
    await (field := ana.page.locator("input[type=password]")).fill(key.token)
    await field.press("Enter")
    await expect(ana.page.get_by_text("Practice", exact=True)).to_be_visible()

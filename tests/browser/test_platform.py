from playwright.async_api import expect

from tests.support.browser.visitor import PHONE
from tests.support.gateways import another_gateway
from tests.support.platform import alone, call, mint
from tests.support.tables import pictomania_room


async def test_a_server_without_guests_is_entered_by_a_platforms_link(server, platform, visit, held, tmp_path):
    url = (await held(another_gateway(server, tmp_path, guests="false"))).url
    key, ana = await platform(), await visit("Ana", PHONE)
    minted = [await mint(key, name) for name in ("Ana", "Bia", "Caio")]
    created = await call(key, "CreateGame", settings=pictomania_room(), sides=alone(minted))
    await ana.page.goto(url)
    await ana.sees("This server has no guests")
    await expect(ana.page.get_by_role("textbox")).to_have_count(0)
    await expect(ana.page.get_by_role("button")).to_have_text(["How to play"] * 2)
    await ana.check("no-guests")
    await ana.page.goto(f"{url}/#/t")
    await ana.sees("tournaments are created through the site")

    await ana.page.goto(f"{url}/#/enter/{minted[0].token}/{created.room.id}")
    await ana.sees("Waiting for Bia and Caio")
    assert ana.page.url == f"{url}/#/{created.room.code}"
    await call(key, "EndGame", game_id=created.game_id)
    await call(key, "ErasePlayer", player_id=minted[1].player.id)
    await ana.page.goto(f"{url}/#/replay/{created.game_id}")
    await ana.page.get_by_text("Anonymous").first.wait_for(state="attached")

    kept = await ana.page.evaluate("localStorage['inktable-platform-token']")
    await ana.page.goto(url)
    await ana.sees("Playing as Ana")
    await ana.page.wait_for_function("(old) => localStorage['inktable-platform-token'] !== old", arg=kept)
    await ana.check("platform-user")
    await call(key, "BanPlayer", player_id=minted[0].player.id)
    await ana.press(ana.button("Create a room").first)
    await ana.sees("You are banned")

    await ana.page.goto(f"{url}/#/enter/{minted[1].token}")
    await ana.sees("This link no longer works")
    assert ana.page.url == f"{url}/#/enter"

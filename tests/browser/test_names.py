"""A person stays the same person: renaming, being somebody else, namesakes, blank names and chat that was read."""

import re

from playwright.async_api import expect

from inktable.client import display_names, table
from inktable.v1.room_pb2 import RemovePlayerRequest, RemovePlayerResponse
from tests.support.browser.visitor import PHONE, TV, Visitor
from tests.support.tables import pictomania_room


async def become(visitor, name, still_playing=None):
    await visitor.press("Not you?")
    await visitor.page.get_by_label("The new player’s name").fill(name)
    if still_playing:
        await visitor.page.get_by_label(f"{still_playing} is still playing in another tab").check()
    await visitor.check("somebody-else")
    async with visitor.page.expect_event("load"):
        await visitor.press("Switch player")


async def test_a_rename_leaves_no_ghost_and_no_name_or_new_guest_undoes_a_removal(server, guest, held, visit):
    ana, dora = await guest("Ana"), await visit("Dora", PHONE)
    room = await ana.create_room(pictomania_room())
    live, field = await held(ana.live(room.id)), dora.page.get_by_label("Your name", exact=True)

    async def members_are(*names):
        await live.wait_for(lambda: [member.name for member in live.room.members] == ["Ana", *names])

    await dora.page.goto(f"{server.url}/#/{room.code}")
    for blank, message in (("   ", "Type your name first."), ("\u3164\u2800", "A name needs a letter or a symbol")):
        await field.fill(blank)
        await dora.press("Join")
        await dora.sees(message)
    await dora.check("blank-name")
    await field.fill("Dora")
    await dora.press("Join")
    await members_are("Dora")
    dora_id = live.room.members[1].player_id

    await dora.press("Change your name")
    await field.fill("Dorinha")
    await dora.check("rename")
    await dora.press("Save")
    await members_are("Dorinha")
    await dora.page.goto(server.url)
    await expect(field).to_have_value("Dorinha")
    await field.fill("Dorothy")
    await dora.check("home-rename")
    await dora.press("Save")
    await members_are("Dorothy")
    await expect(dora.button("Save")).to_have_count(0)

    await ana.call(RemovePlayerRequest(room_id=room.id, player_id=dora_id), RemovePlayerResponse)
    await field.fill("Dora.")
    await dora.page.get_by_label("Have a code?").fill(room.code)
    await dora.press("Join")
    await dora.sees("You were removed from this room.")
    await become(dora, "Not Dora")
    await expect(field).to_have_value("Not Dora")
    await dora.page.goto(f"{server.url}/#/{room.code}")
    await dora.sees("You were removed from this room.")
    await members_are()


async def test_another_tab_can_be_another_player_and_a_device_can_be_handed_on(server, visit):
    ana = await visit("Ana")
    link = await ana.create_room(server.url, "Pictomania")
    tab = Visitor(await ana.page.context.new_page(), "Bia", ana.device)
    await tab.page.goto(server.url)
    await become(tab, "Bia", still_playing="Ana")
    await tab.page.get_by_label("Have a code?").fill(link[-6:].lower())
    await tab.page.keyboard.press("Enter")
    await ana.sees("Bia")
    for page, name in [(ana.page, "Ana"), (tab.page, "Bia")]:
        await page.reload()
        await expect(page.get_by_role("listitem").filter(has_text="you").locator(".name")).to_have_text(name)

    await tab.press("Change your name")
    await become(tab, "Caio")
    for page in (ana.page, tab.page):
        await expect(page.locator(".people .name")).to_have_text(["Ana", "Caio"])
    assert tab.errors == []


async def test_namesakes_are_told_apart_everywhere_and_read_chat_stays_read(server, seated, visit):
    lives, lia = await seated(pictomania_room(), ["Robin", "robin\u200b"], PHONE)
    host, other = lives
    shown = display_names({player.id: player.name for player in host.players})
    robins = [shown[live.player_id].replace("\u200b", "") for live in lives]
    assert all(re.fullmatch(r"[Rr]obin #\d+", name) for name in robins)
    tv = await visit("TV", TV)
    await tv.page.goto(f"{server.url}/#/table/{host.room.code}")

    await other.say("Hello")
    badge = lia.page.locator(".badge")
    await expect(badge).to_have_text("1")
    await lia.press("Chat")
    await expect(lia.page.locator(".chat .author")).to_have_text(robins[1])
    await lia.page.reload()
    await host.say("Again")
    await lia.press("Menu")
    await expect(lia.page.locator(".people .name")).to_have_text([*robins, "Lia", "TV"])
    await lia.check("namesakes")
    await lia.press("Close")
    await expect(badge).to_have_text("1")
    await lia.press("Chat")
    await expect(lia.page.locator(".chat .author")).to_have_text(robins[::-1])

    await lia.press("Close")
    for name in robins:
        await tv.sees(name)
    await host.play(table.abandon())
    await lia.page.goto(f"{server.url}/#/replay/{host.view.game_id}")
    await expect(lia.page.get_by_role("combobox", name="As seen by").locator("optgroup option")).to_contain_text(robins)

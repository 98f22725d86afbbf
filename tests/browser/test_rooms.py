"""Running a room from a phone: the lock and the code, taking people out, the lent role, and every way to a start."""

import re

from playwright.async_api import expect

from inktable.client import table
from inktable.v1.room_pb2 import UpdateMemberRequest, UpdateMemberResponse
from tests.support.browser.layout import layout_faults
from tests.support.browser.visitor import PHONE, client_of
from tests.support.game import refused
from tests.support.tables import no_limite_room, pictomania_room

LONG_NAME = "Francisca Albuquerque de Menezes"
QUICK_AWAY = {"away_after_ms": 2_000, "unary_away_after_ms": 2_000}


async def fits(visitor, screen, scope):
    """At both phones' widths, no word is cut or broken, and every target takes a thumb."""
    for width in (320, 360):
        await visitor.page.set_viewport_size({"width": width, "height": 640})
        assert await layout_faults(visitor.page.locator(scope)) == {}, (screen, width)
        await visitor.check(f"{screen}-at-{width}")


async def joined(guest, held, code, *names):
    clients = [await guest(name) for name in names]
    return [await held(client.live((await client.join_room(code)).id)) for client in clients]


def entry_of(visitor, name):
    return visitor.page.locator(".members > li").filter(has_text=name)


async def test_a_freed_player_comes_back_and_a_removed_one_meets_a_lock_and_a_new_code(server, visit, guest, held):
    ana, bia = await visit("Ana", PHONE), await visit("Bia", PHONE)
    link = await ana.create_room(server.url, "Pictomania")
    await ana.sees("To start, invite 2 more players.")
    await fits(ana, "lobby-alone", ".invite, .seats-card, .start")
    await bia.join(link)
    await bia.sees("Invite 1 more player. Then Ana starts the game.")
    await joined(guest, held, link[-6:], LONG_NAME)

    await ana.press("Manage Bia")
    await ana.sees("It is no ban: Bia can come back.")
    await fits(ana, "take-out", ".manage, .explained")
    await ana.press("Free the seat")
    await bia.sees("Your seat was freed")
    await bia.check("seat-freed")
    await bia.press("Join again")
    await expect(entry_of(ana, "Bia")).to_be_visible()

    await ana.press(f"Manage {LONG_NAME}")
    await ana.press("Remove for good")
    for option in ("Change the code", "Lock the room"):
        await ana.press(ana.page.get_by_role("checkbox", name=option))
    await fits(ana, "remove", "dialog dialog .dialog-body")
    await ana.press("Confirm")
    await bia.sees("The room’s code is now")
    code = await bia.page.locator(".code").inner_text()
    for visitor in (ana, bia):
        await expect(visitor.page).to_have_url(re.compile(f"#/{code}$"))
    await ana.press("Menu")
    await ana.page.go_back()
    await expect(ana.page.get_by_role("dialog")).to_have_count(0)
    await expect(ana.page).to_have_url(re.compile(f"#/{code}$"))
    for tried, reason in [(link[-6:], "ROOM_NOT_FOUND"), (code, "ROOM_LOCKED")]:
        with refused(reason):
            await (await guest("Francisca.")).join_room(tried)

    await bia.page.goto("about:blank")
    await bia.page.goto(link)
    await bia.press("Join")
    await bia.sees("The room is locked")
    await expect(bia.page).to_have_url(re.compile(f"#/{code}$"))
    await bia.press("TV view")
    await bia.page.goto(await bia.page.get_by_role("link", name="Open here").get_attribute("href"))
    await expect(bia.page.locator(".is-table")).to_contain_text(code)
    await ana.press("Unlock the room")
    await ana.button("Lock the room").wait_for()
    await joined(guest, held, code, "Caio")


async def test_a_host_who_leaves_the_page_lends_the_role_and_gets_it_back(server, visit, guest):
    ana, bia = await guest("Ana"), await visit("Bia", PHONE)
    room = await ana.create_room(pictomania_room(), spectator=True)
    async with ana.live(room.id):
        await bia.join(f"{server.url}/#/{room.code}")
        await ana.update_settings(room.id, pictomania_room(QUICK_AWAY))
    await bia.sees("Ana is away. You are the host until they are back.")
    await expect(entry_of(bia, "Bia")).to_contain_text("host for now")
    await bia.press("Manage Ana")
    await bia.sees("You only stand in for Ana")
    await expect(bia.button("Remove for good")).to_have_count(0)
    await bia.press("Close")
    async with ana.live(room.id):
        await bia.sees("Ana is back, and is the host again.")
        await expect(entry_of(bia, "Ana").locator(".tag")).to_have_text(["host"])


async def test_a_seventh_is_told_that_the_game_is_full_and_is_swapped_in_for_the_rematch(server, visit, guest, held):
    ana, gil = await visit("Ana", PHONE), await visit("Gil", PHONE)
    link = await ana.create_room(server.url, "Pictomania")
    lives = await joined(guest, held, link[-6:], "Bia", "Caio", "Duda", "Edu", LONG_NAME)
    await ana.press("Start the game")
    await lives[0].wait_for(lambda: lives[0].view.version)
    await gil.join(link)
    await gil.sees("The game is full.")
    async with await client_of(server, ana) as host, host.live(lives[0].room.id) as live:
        await live.wait_for(lambda: live.view.version)
        await live.play(table.abandon())

    await ana.sees("The game is full, so Gil will watch.")
    await fits(ana, "results-full", ".start")
    await ana.press("Swap seats")
    await fits(ana, "swap-seats", ".choices")
    await ana.press(LONG_NAME)
    await gil.sees("You have a seat in the next game.")
    await gil.press("Back to the room")
    await gil.button(f"Give my seat to {LONG_NAME}").wait_for()
    await fits(gil, "lobby-full", ".invite, .seats-card, .start")
    await ana.press("Rematch")
    await gil.button("Ready").wait_for()


async def test_teams_that_are_uneven_without_someone_who_is_away_still_start(server, visit, guest, held):
    host, ana = await guest("Host"), await visit("Ana", PHONE, "pt-BR")
    room = await host.create_room(no_limite_room(QUICK_AWAY))
    await ana.page.goto(f"{server.url}/#/{room.code}")
    await ana.page.get_by_label("Seu nome").fill("Ana")
    await ana.page.keyboard.press("Enter")
    await ana.page.locator(".room").wait_for()
    lives = await joined(guest, held, room.code, "Bia", LONG_NAME, "Duda")
    for live in lives:
        change = {"player_id": live.player_id, "team": 1}
        await host.call(UpdateMemberRequest(room_id=room.id, change=change), UpdateMemberResponse)

    await ana.sees("Host está ausente e fica de fora desta vez. Os times estão desiguais.")
    await fits(ana, "lobby-uneven", ".invite, .seats-card, .start")
    await ana.press("Equilibrar e começar")
    await lives[0].wait_for(lambda: lives[0].view.version)
    assert [len(side.seats) for side in lives[0].view.public.table.sides] == [2, 2]


async def test_too_few_players_and_words_that_are_gone_each_have_a_way_to_a_start(server, visit):
    ana = await visit("Ana", PHONE)
    await ana.create_room(server.url, "Pictomania")
    await ana.press("Add 2 bots")
    await ana.sees("3 players so far. Start when everyone is here.")
    # A deck goes only when a server restarts without it, so this refusal is made here.
    gone = {
        "code": "not_found",
        "details": [{"type": "google.rpc.ErrorInfo", "value": "", "debug": {"reason": "DECK_NOT_FOUND"}}],
    }
    await ana.page.route("**/StartGame", lambda route: route.fulfill(status=404, json=gone), times=1)
    await ana.press("Start the game")
    await ana.sees("The server does not have those words.")
    await ana.press("Use the standard words")
    await ana.press("Start the game")
    await ana.button("Ready").wait_for()

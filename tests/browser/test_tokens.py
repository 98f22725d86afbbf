"""Limited tokens and view-only links in the app, on a server with guests off."""

import pytest
from playwright.async_api import expect

from inktable.client import Client
from inktable.v1.tournament_state_pb2 import TournamentSettings
from tests.support.browser.visitor import PHONE, TV
from tests.support.gateways import another_gateway
from tests.support.platform import call, mint, new_user_id
from tests.support.tables import pictomania_room

STORED_TOKEN = "localStorage['inktable-platform-token']"


@pytest.fixture(scope="module")
async def url(server, tmp_path_factory):
    async with another_gateway(server, tmp_path_factory.mktemp("gateway"), guests="false") as gateway:
        yield gateway.url


def at(url, link):
    """A shared link names the machine's address on its network, which the browser cannot reach."""
    return f"{url}/#{link.partition('#')[2]}"


async def test_the_app_offers_what_a_token_may_do_and_says_when_it_has_ended(url, platform, visit, held):
    key, ana, user_id = await platform(), await visit("Ana", PHONE), new_user_id()
    host = await held(Client(url, (await mint(key, "Bia")).token))
    room = await host.create_room(pictomania_room())

    async def enter(**limits):
        await ana.page.goto(f"{url}/#/enter/{(await mint(key, 'Ana', user_id, **limits)).token}")

    await enter(permissions={"list_rooms": True})
    await ana.sees("Playing as Ana")
    await ana.page.reload()
    buttons = ["Not you?", "Join", "How to play", "How to play", "Public rooms"]
    await expect(ana.page.get_by_role("button")).to_have_text(buttons)
    await ana.check("limited-home")
    await ana.page.goto(f"{url}/#/t")
    await ana.sees("Your access does not allow that")

    await enter(room_id=room.id, permissions={})
    await ana.sees("You can read the chat, but not write in it")
    assert ana.page.url == f"{url}/#/{room.code}"
    await expect(ana.button("Send")).to_have_count(0)
    await ana.check("limited-room")
    await call(key, "RevokeTokens", user_id=user_id)
    await ana.sees("You have been signed out")
    await ana.check("signed-out")

    # A slow machine could outlast so short a token on the way in by a link, so it is put where that would leave it.
    short = (await mint(key, "Ana", user_id, room_id=room.id, lifetime_seconds=2)).token
    await ana.page.evaluate("(token) => { sessionStorage['inktable-platform-token'] = token; }", short)
    await ana.page.reload()
    await ana.sees("Your session has expired")
    await ana.page.goto(url)
    await ana.sees("Enter again from the site")
    await expect(ana.button("Create a room")).to_have_count(0)
    await ana.check("expired-home")


async def test_a_tv_and_a_shared_replay_open_by_view_only_links(url, platform, visit, held):
    key, ana, tv, user_id = await platform(), await visit("Ana"), await visit("TV", TV), new_user_id()
    others = [await held(Client(url, (await mint(key, name)).token)) for name in ("Bia", "Caio")]
    room = await others[0].create_room(pictomania_room())
    await others[1].join_room(room.code)
    await ana.page.goto(f"{url}/#/enter/{(await mint(key, 'Ana', user_id, room_id=room.id)).token}")
    await tv.page.goto(f"{url}/#/table/{room.code}")
    await tv.sees("needs a link of its own")
    await ana.press("TV view")
    link = await ana.page.get_by_role("textbox", name="Link for the TV").input_value()
    await ana.check("tv-link")
    await ana.page.keyboard.press("Escape")
    await tv.page.goto(at(url, link))
    await tv.sees("Caio")
    assert tv.page.url == f"{url}/#/table/{room.id}"
    game_id = await others[0].start_game(room.id)
    await tv.page.reload()
    await tv.sees("Round 1")
    await tv.check("tv-without-guests")

    await call(key, "EndGame", game_id=game_id)
    await ana.page.goto(f"{url}/#/replay/{game_id}")
    await ana.press("Share")
    await ana.sees("Anyone with this link can watch")
    link = await ana.page.get_by_role("textbox").input_value()
    await ana.check("share-without-guests")
    # This browser's own token reaches no other room, and must outlast the link.
    own_room = await others[0].create_room(pictomania_room())
    await tv.page.goto(f"{url}/#/enter/{(await mint(key, 'Dora', room_id=own_room.id)).token}")
    await tv.sees(own_room.code)
    kept = await tv.page.evaluate(STORED_TOKEN)
    await tv.page.goto(at(url, link))
    await tv.press("Share")
    await expect(tv.page.get_by_role("textbox")).to_have_value(link)
    async with tv.page.expect_download():
        await tv.press("Download the archive")
    assert await tv.page.evaluate(STORED_TOKEN) == kept

    await call(key, "RevokeTokens", user_id=user_id)
    await tv.page.reload()
    await tv.sees("This link no longer works")
    await tv.page.goto(f"{url}/#/table/{room.id}")
    await tv.sees("This link no longer works")
    await tv.check("dead-link")


async def test_a_tournament_is_projected_watched_and_replayed_by_a_view_only_link(url, platform, visit, held):
    key, ana, screen = await platform(), await visit("Ana"), await visit("Screen")
    organizer = await held(Client(url, (await mint(key, "Ana", user_id := new_user_id())).token))
    desk = await organizer.create_tournament(TournamentSettings(title="Cup", room=pictomania_room(), rounds=1))
    await desk.add_entrants(b"Bia\nCaio\nDora\n")
    await desk.manage(seat_round=1)
    await desk.manage(start_round=1)
    for link in await desk.links():
        await (await held(Client(url, link.token))).tournament(desk.id).attend()
    await ana.page.goto(f"{url}/#/t/{desk.id}/{organizer.token}")
    await ana.sees("Cup")
    # The organizer's token goes with its creator's, and their next token brings the tournament back.
    await call(key, "RevokeTokens", user_id=user_id)
    await ana.page.goto(f"{url}/#/enter/{(await mint(key, 'Ana', user_id, lifetime_seconds=300)).token}")
    await ana.sees("Playing as Ana")
    await ana.page.goto(f"{url}/#/t/{desk.id}/sheet")
    await ana.sees("These links work until")
    await ana.page.goto(f"{url}/#/t/{desk.id}/setup")
    link = await ana.page.get_by_role("textbox", name="Public page").input_value()
    await ana.check("tournament-link")

    await screen.page.goto(at(url, link))
    await screen.press(screen.page.get_by_role("link", name="Projector"))
    await expect(screen.page.locator(".projector .qr")).to_be_visible()
    await screen.check("projector-without-guests")
    await screen.page.goto(f"{url}/#/t/{desk.id}/tables")
    await screen.press(screen.page.get_by_role("link", name="Watch"))
    await screen.page.locator(".room.is-table").wait_for()
    await call(key, "EndGame", game_id=(await key.tournament(desk.id).get()).rounds[0].tables[0].games[0].game_id)
    await screen.page.goto(f"{url}/#/t/{desk.id}/tables")
    await screen.press(screen.page.get_by_role("link", name="Replay"))
    await screen.press("Share")
    await screen.sees("This link opens only for those who may already see the game")

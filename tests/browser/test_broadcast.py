from playwright.async_api import expect

from inktable.client import pictomania, table
from inktable.v1.player_pb2 import CreateViewTokenRequest, CreateViewTokenResponse
from inktable.v1.tournament_state_pb2 import TOURNAMENT_FORMAT_KNOCKOUT
from tests.support.broadcast import draw, playing, start_round
from tests.support.browser.layout import scrolls
from tests.support.browser.visitor import PHONE, TV, shows_ink
from tests.support.platform import call
from tests.support.tables import (
    end_pictomania_round,
    everyone,
    no_limite_room,
    pictomania_room,
    roll_and_order,
)
from tests.support.tokens import ask

HD = {"viewport": {"width": 1280, "height": 720}}
NAMES = ["Ana", "Bia", "Caio", "Duda", "Edu", "Fabi", "<b>Gil</b>", "Maximiliana Albuquerque"]
MIDDLE = (2000 / 4096, 1500 / 3072)


async def test_a_hall_and_a_phone_follow_the_tables_live_and_then_a_round_behind(server, visit, held, key):
    event, tables = await playing(held, server.url, NAMES, pictomania_room(), format=TOURNAMENT_FORMAT_KNOCKOUT)
    for lives in tables:
        await everyone(lives, pictomania.ready())
    lives, address = tables[1], f"{server.url}/#/broadcast/{event.desk.id}"
    hall, phone = await visit("Hall", TV), await visit("Phone", PHONE, locale="pt-BR")
    await hall.page.goto(address)
    await phone.page.goto(f"{server.url}/#/t/{event.desk.id}")
    await phone.check("broadcast-entry")
    await phone.press(phone.page.get_by_role("link", name="Transmissão"))
    await phone.page.get_by_role("combobox", name="Mesa em destaque").select_option("2")
    await hall.page.locator(".tile", has_text="Table 2").click()
    featured = hall.page.get_by_role("region", name="Featured table")
    await expect(featured.get_by_role("heading", name="Table 2")).to_be_visible()
    canvas_id = await draw(lives[0])
    await shows_ink(featured.locator("canvas").first, MIDDLE)
    await expect(featured.locator(".drawn")).to_have_text(["?"] * 4)
    await expect(hall.page.get_by_role("region", name="Bracket").locator("li")).to_have_count(len(NAMES))
    await shows_ink(phone.page.locator(".featured canvas").first, MIDDLE)
    await hall.check("broadcast-live")
    await phone.check("broadcast-live")
    assert not await scrolls(hall.page)

    organizer, word = await visit("Olga", PHONE), lives[0].view.private.pictomania.hand.word
    await organizer.page.goto(f"{server.url}/#/t/{event.desk.id}/{event.desk.client.token}")
    await organizer.press(organizer.page.get_by_role("link", name="Setup"))
    await organizer.press(organizer.page.get_by_label("Broadcast a round behind"))
    await expect(organizer.page.get_by_label("OBS source")).to_have_value(f"{address}/bare/transparent")
    await organizer.page.get_by_label("OBS source").scroll_into_view_if_needed()
    await organizer.check("broadcast-setup")
    await hall.sees("goes on air when the first round")
    await end_pictomania_round(lives)
    await expect(featured.locator(".drawn").first).to_contain_text(word, timeout=30_000)
    await shows_ink(featured.locator("canvas").first, MIDDLE)
    await hall.check("broadcast-behind")

    await call(key, "TakeDown", content={"drawing": {"game_id": lives[0].view.game_id, "canvas_id": canvas_id}})
    await expect(featured.locator(".veil")).to_have_count(1)
    await hall.page.get_by_role("link", name="All tables").click()
    await expect(featured).to_have_count(0)
    await hall.check("broadcast-tables")

    # The first round's tables stay up until the final has something to show.
    for each in tables:
        await ask(event.desk.client, "Play", request_id="end", game_id=each[0].view.game_id, move=table.finish())
    await event.round_done()
    (final,) = await start_round(event, held, 2)
    await hall.sees("Final")
    await expect(hall.page.locator(".tile")).to_have_count(2)
    await everyone(final, pictomania.ready())
    await end_pictomania_round(final)
    await expect(hall.page.locator(".tile")).to_have_count(1)
    await hall.page.get_by_role("link", name="Bracket").click()
    await expect(hall.page.locator(".stage .won")).to_have_count(4)
    await hall.check("broadcast-bracket")


async def test_a_private_tournaments_obs_source_has_no_controls_and_outlasts_an_outage(server, visit, held):
    room = no_limite_room(spectators_watch_all_play=True)
    room.private = True
    event, (lives, _) = await playing(held, server.url, NAMES, room, team_size=2)
    request = CreateViewTokenRequest(view={"tournament_id": event.desk.id})
    token = (await event.desk.client.call(request, CreateViewTokenResponse)).token
    obs, address = await visit("OBS", HD), f"{server.url}/#/broadcast/{event.desk.id}/bare/transparent"
    await obs.page.goto(f"{address}/table-1?view={token}")
    await expect(obs.page.locator(".featured .board-card")).to_be_visible()
    await obs.check("broadcast-roll")
    await roll_and_order(lives)
    await expect(obs.page.locator(".featured canvas")).to_have_count(2)
    await expect(obs.page.locator("body")).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    await expect(obs.page.locator("a, select, button:enabled").locator("visible=true")).to_have_count(0)

    await obs.page.route("**/GetBroadcast", lambda route: route.abort())
    async with obs.page.expect_event("requestfailed"):
        for seat in lives[0].view.public.no_limite.drawer_seats:
            await draw(lives[seat])
    await obs.page.unroute("**/GetBroadcast")
    await shows_ink(obs.page.locator(".featured canvas").first, MIDDLE)
    await obs.check("broadcast-obs")
    assert not await scrolls(obs.page)

    await obs.page.goto(f"{address}/standings")
    await expect(obs.page.locator(".broadcast section")).to_have_count(1)
    await expect(obs.page.locator(".ranking li")).to_have_count(4)

"""What a tournament's pages say of its standings, its words and who plays on."""

import re

from playwright.async_api import expect

from inktable.client import no_limite, pictomania, table
from tests.browser.test_tournament import everyone_attends, follow
from tests.browser.test_tournament_rulings import PROJECTOR, open_page
from tests.support.broadcast import start_round
from tests.support.browser.layout import clipped_texts, layout_faults, scrolls
from tests.support.browser.visitor import PHONE, TV
from tests.support.organizing import organize
from tests.support.tables import end_pictomania_round, everyone, no_limite_room, pictomania_room, roll_and_order
from tests.support.tokens import ask

# Keeps every text that a page has shown for the time left in a call.
NOTE_WAITS = """window.waits = new Set();
new MutationObserver(() => waits.add(document.querySelector("p:has(+ .awaited)")?.textContent ?? ""))
  .observe(document, { subtree: true, childList: true, characterData: true });"""


async def finish(event, tables):
    for lives in tables:
        await ask(event.desk.client, "Play", request_id="end", game_id=lives[0].view.game_id, move=table.finish())
    return await event.round_done()


async def adjust(event, round_number, table_number, competitor, points):
    change = {"game": {"round": round_number, "table": table_number}, "competitor": competitor, "points": points}
    return await event.desk.manage(rule={"reason": "Miscounted", "adjust": change})


async def test_a_margin_just_below_zero_has_no_minus_sign(server, visit, held):
    settings = {"table_size": 6, "rounds": 2, "format": "TOURNAMENT_FORMAT_ROTATION"}
    event = await organize(held, server.url, list("ABCDEFGHIJK"), pictomania_room(), **settings)
    for number in (1, 2):
        cup = await finish(event, await start_round(event, held, number))
    # Whoever sits at the table of five and then at that of six gets -1/5 + 1/6.
    for played, size, points in zip(cup.rounds, (5, 6), (1, -1), strict=True):
        number, seated = next((n, each) for n, each in enumerate(played.tables, 1) if len(each.competitors) == size)
        cup = await adjust(event, played.number, number, seated.competitors[0], points)
    name = next(line.name for line in cup.standings if -0.05 < line.margin < 0)
    await open_page(olga := await visit("Olga"), server, event.desk)
    await follow(olga, "Standings")
    row = olga.page.get_by_role("row").filter(has=olga.page.get_by_role("rowheader", name=name, exact=True))
    await expect(row.get_by_role("cell").nth(4)).to_have_text("0.0")


async def test_setup_names_the_default_words_even_if_the_decks_cannot_be_listed(server, visit, held):
    event = await organize(held, server.url, ["Ana"], pictomania_room())
    olga = await visit("Olga")
    await olga.page.route("**/ListDecks", lambda route: route.abort())
    await open_page(olga, server, event.desk)
    await follow(olga, "Setup")
    await expect(olga.page.get_by_role("combobox", name="Words").locator("option:checked")).to_have_text("English")


async def test_a_delayed_broadcast_gives_no_result_away_before_the_ending_is_on_air(server, visit, held):
    settings = {"rounds": 1, "broadcast_behind": True}
    event = await organize(held, server.url, ["Ana", "Bia", "Caio"], pictomania_room(), **settings)
    (lives,) = await start_round(event, held)
    await everyone(lives, pictomania.ready())
    await end_pictomania_round(lives)
    await finish(event, [lives])
    await adjust(event, 1, 1, 3, 50)
    hall = await visit("Hall", TV)
    await hall.page.route("**/GetBroadcast", lambda route: route.abort())
    await hall.page.goto(f"{server.url}/#/broadcast/{event.desk.id}/bare/title/standings")
    await hall.sees("before round 1")
    lines = hall.page.locator(".ranking li")
    await expect(lines).to_have_text(["1Ana0.00", "1Bia0.00", "1Caio0.00"])
    await expect(hall.page.locator("header")).not_to_contain_text(re.compile("Finished|Winner"))
    await hall.page.unroute("**/GetBroadcast")
    await expect(lines.first).to_have_text("1Caio1.00")
    await expect(hall.page.locator("header")).to_contain_text("Winner: Caio")


async def test_a_no_show_of_a_knockout_is_promised_no_table(server, visit, held):
    event = await organize(held, server.url, list("ABCDEFGHI"), pictomania_room(), format="TOURNAMENT_FORMAT_KNOCKOUT")
    absent = event.entrants.pop("I")
    await event.desk.manage(start_round=1)
    await everyone_attends(event)
    await event.desk.manage(end_wait_round=1)
    await open_page(ivo := await visit("Ivo", PHONE), server, absent)
    await ivo.sees("You have no more games")
    await expect(ivo.button("I’m here")).to_have_count(0)
    await ivo.photograph("knockout-no-show")


async def test_a_small_field_is_projected_in_larger_text(server, visit, held):
    event = await organize(held, server.url, [f"Maria Wanderley {n}" for n in range(18)], pictomania_room())
    screen = await visit("Screen", PROJECTOR)
    await screen.page.goto(f"{server.url}/#/t/{event.desk.id}/screen")
    await expect(screen.page.locator(".figures bdi")).to_have_count(18)
    assert await screen.page.evaluate("parseFloat(getComputedStyle(document.documentElement).fontSize)") > 20
    await screen.photograph("projector-few")
    names = screen.page.locator(".figures .who")
    assert await names.evaluate_all("(cells) => cells.every((cell) => cell.scrollWidth <= cell.clientWidth)")
    assert not await scrolls(screen.page)


async def test_a_720p_screen_shows_long_names_whole_and_the_calls_time_from_the_start(server, visit, held):
    places = ["Copacabana", "Ipanema", "Botafogo", "Laranjeiras", "Santa Teresa", "Vila Isabel", "Madureira"]
    people = ["Maria Fernanda de", "João Guilherme de"]
    rows = [f"{person} {place},Os Rabiscadores de {place}" for place in places for person in people]
    event = await organize(held, server.url, ["Zeca"], no_limite_room(), format="TOURNAMENT_FORMAT_KNOCKOUT")
    await event.desk.manage(remove_player_id=(await event.desk.get()).entrants[0].player_id)
    await event.desk.add_entrants("\n".join(["name,team", *rows]).encode())
    event.entrants = {link.name: await event.enter(link.token) for link in await event.desk.links()}
    await event.desk.manage(start_round=1)
    screen = await visit("Screen", PROJECTOR)
    await screen.page.add_init_script(NOTE_WAITS)
    await screen.page.goto(f"{server.url}/#/t/{event.desk.id}/screen")
    assert await layout_faults(screen.page.locator(".awaited"), touch=False) == {}
    await screen.photograph("projector-long-names")
    waits = [text for text in await screen.page.evaluate("[...waits]") if text]
    assert waits
    assert not any(" 0:00" in text for text in waits)

    await event.desk.manage(cancel_call_round=1)
    await finish(event, await start_round(event, held))
    lives, *_ = await start_round(event, held, 2)
    await screen.page.goto(f"{server.url}/#/broadcast/{event.desk.id}/table-1")
    await expect(screen.page.locator(".stage")).to_have_count(2)
    await screen.page.locator(".featured .board-card").wait_for()
    faults = await layout_faults(screen.page.locator(".ranking, .bracket, .tile"), touch=False)
    await screen.photograph("broadcast-long-names")
    assert faults == {}
    await expect(screen.page.locator(".ranking li").last).to_contain_text("Round 1")

    await roll_and_order(lives)
    await lives[0].wait_for(lambda: lives[0].view.public.table.canvases)
    seats = lives[0].view.public.table.seats
    drawer = lives[lives[0].view.public.no_limite.lead_seat]
    guesser = next(
        live for live in lives if live is not drawer and seats[live.view.seat].side == seats[drawer.view.seat].side
    )
    await guesser.play(no_limite.guess(drawer.view.private.no_limite.words[0]))
    won_by = screen.page.locator(".slot.won .time-bar")
    await expect(won_by).to_contain_text("Os Rabiscadores de")
    await screen.photograph("broadcast-won-by")
    assert await clipped_texts(won_by.locator("span").last) == []


async def test_a_tile_of_six_keeps_the_ends_of_long_names(server, visit, held):
    places = ["Copacabana", "Ipanema", "Botafogo", "Laranjeiras", "Tijuca", "Madureira"]
    people = ["Maria Fernanda de", "João Guilherme de", "Ana Carolina de", "Pedro Henrique de"]
    names = [f"{person} {place}" for person in people for place in places]
    event = await organize(held, server.url, names, pictomania_room(), table_size=6)
    for lives in await start_round(event, held):
        await everyone(lives, pictomania.ready())
    screen = await visit("Screen", PROJECTOR)
    await screen.page.goto(f"{server.url}/#/broadcast/{event.desk.id}")
    await expect(screen.page.locator(".tile .thumbnails")).to_have_count(4)
    await screen.photograph("broadcast-tiles-of-six")
    ends = screen.page.locator(".tile .one-line-name > :last-child")
    assert sorted(each.strip() for each in await ends.all_text_contents()) == sorted(places * len(people))
    assert await layout_faults(ends, touch=False) == {}

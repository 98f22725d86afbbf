"""Mending a tournament's slips at the desk."""

import pytest
from playwright.async_api import expect

from tests.support.browser.layout import layout_faults
from tests.support.browser.visitor import DESKTOP, PHONE
from tests.support.organizing import organize
from tests.support.tables import no_limite_room, pictomania_room


async def open_page(visitor, server, calls):
    await visitor.page.goto(f"{server.url}/#/t/{calls.id}/{calls.client.token}")


@pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "desktop"])
async def test_start_is_not_where_seat_was(server, visit, held, device):
    event = await organize(held, server.url, ["Ana", "Bia", "Caio"], pictomania_room())
    await open_page(olga := await visit("Olga", device), server, event.desk)
    seat = await olga.button("Seat round 1").bounding_box()
    await olga.press("Seat round 1")
    start = await olga.button("Start all tables").bounding_box()
    assert start["y"] > seat["y"] + seat["height"]
    await olga.photograph("desk-seated")


async def test_an_organizer_mends_the_roster_and_a_call(server, visit, held):
    names = ["Jhon", "Ana", "Bia", "Caio", "Duda", "Edu", "Lia", "Oops"]
    event = await organize(held, server.url, names, pictomania_room(), check_in=True)
    olga, lia = await visit("Olga", PHONE), await visit("Lia", PHONE)
    await open_page(olga, server, event.desk)
    await olga.press("Manage Jhon")
    await olga.page.get_by_text("Change the name or club").tap()
    await olga.page.get_by_label("Name", exact=True).fill("John")
    await olga.page.get_by_label("Club", exact=True).fill("Rio")
    await olga.check("desk-rename")
    await olga.press("Save")
    await olga.button("Manage Rio").wait_for()
    for button in ("Manage Oops", "Remove", "Confirm"):
        await olga.press(button)
    await olga.sees("7 players")
    for button in ("Check everyone in", "Confirm", "Manage Lia", "Undo the check-in"):
        await olga.press(button)
    await olga.sees("6 of 7 have checked in.")

    await olga.press("Seat round 1")
    for button in ("Move John", "Confirm"):
        await olga.press(button)
    await expect(olga.page.locator("dialog")).to_have_count(0)
    await olga.press("Seat again")
    await olga.sees("undoes those moves")
    for button in ("Cancel", "Start all tables"):
        await olga.press(button)
    await olga.check("desk-start")
    await olga.press("Confirm")
    await olga.sees("1 has no table until they check in: Lia")
    await olga.check("desk-called")
    await open_page(lia, server, event.entrants["Lia"])
    await lia.press("I’m here")
    await lia.sees("You are marked as here.")
    await expect(olga.page.locator(".table-card").get_by_text("Lia")).to_be_visible()
    await olga.press("Cancel the call")
    await olga.sees("look over the tables")

    await event.desk.manage(
        set_attendance={
            "player_id": (await event.desk.get()).entrants[1].player_id,
            "attendance": "ATTENDANCE_WITHDRAWN",
        }
    )
    await lia.sees("7 players (1 withdrawn)")
    await expect(lia.page.get_by_role("row").filter(has_text="Ana")).to_contain_text("withdrawn")
    await lia.check("standings-withdrawn")


async def test_a_short_team_is_warned_of_and_a_team_is_renamed(server, visit, held):
    event = await organize(held, server.url, ["Oops"], no_limite_room(), format="TOURNAMENT_FORMAT_KNOCKOUT")
    desk = event.desk
    await desk.manage(remove_player_id=(await desk.get()).entrants[0].player_id)
    await desk.add_entrants(b"name,team\nLia,Agias\nAna,Agias\nBia,Lobos\nCaio,Lobos\n")
    entrants = {link.name: await event.enter(link.token) for link in await desk.links()}
    olga, lia = await visit("Olga", PHONE, "pt-BR"), await visit("Lia", PHONE)
    await open_page(olga, server, desk)
    await olga.press(olga.page.get_by_role("region", name="Times").get_by_role("button").first)
    await olga.page.get_by_label("Nome", exact=True).fill("Águias")
    await olga.check("desk-team")
    await olga.press("Salvar")
    await olga.sees("Águias")

    await desk.manage(start_round=1)
    await open_page(lia, server, entrants["Lia"])
    for name in ("Bia", "Caio"):
        await entrants[name].attend()
    await lia.sees("your team forfeits unless a teammate opens their link")
    await expect(olga.page.locator(".awaited li")).to_have_text(["Ana · Águias"])
    await olga.sees("eliminação do torneio para: Águias.")
    await olga.check("desk-short-team")
    assert await layout_faults(olga.page.locator(".next-step"), touch=False) == {}
    await olga.press("Começar sem esperar")
    await expect(olga.page.locator("dialog")).to_contain_text("eliminação do torneio para: Águias.")
    await olga.press("Confirmar")
    await olga.page.get_by_role("link", name="Mesas", exact=True).tap()
    await olga.sees("Lia (veio), Ana")
    await olga.check("desk-stranded")

import asyncio
import io

import openpyxl
from playwright.async_api import expect

from inktable.bots.entrants import play_round
from inktable.v1 import tournament_pb2 as api
from inktable.v1.tournament_state_pb2 import TournamentSettings
from tests.support.browser.visitor import PHONE
from tests.support.organizing import organize
from tests.support.platform import mint, new_user_id
from tests.support.tables import pictomania_room


async def follow(visitor, name):
    await visitor.press(visitor.page.get_by_role("link", name=name, exact=True).first)


async def test_an_organizer_joins_tournaments_in_a_season_and_mends_a_match(server, visit, held):
    rosters = (["John Smith", "Bia", "Caio"], ["Jhon Smith", "Bia", "Caio"], ["Duda"])
    events = [await organize(held, server.url, names, pictomania_room(), rounds=1) for names in rosters]
    for event in events[:2]:
        await event.desk.manage(start_round=1)
    await asyncio.gather(*(play_round(event.entrants.values()) for event in events[:2]))
    olga, public = await visit("Olga", PHONE), await visit("Public")
    for number, event in enumerate(events):
        await olga.page.goto("about:blank")
        await olga.page.goto(f"{server.url}/#/t/{event.desk.id}/{event.desk.client.token}")
        await follow(olga, "Setup")
        if number == 0:
            await olga.page.get_by_label("The season’s title").fill("Winter <b>League</b>")
            await olga.check("season-start")
        await olga.press("Add to the season" if number else "Start a season")
        await olga.sees("Season: Winter <b>League</b>")
    await olga.press("Enter the season’s players")
    await events[2].desk.wait_for(lambda now: len(now.entrants) == 5)
    await olga.check("season-card")
    await olga.press("Take out")
    await olga.press("Confirm")
    await expect(olga.button("Add to the season")).to_be_visible()

    await olga.page.goto(f"{server.url}/#/t/{events[0].desk.id}")
    await follow(olga, "Season: Winter <b>League</b>")
    await expect(olga.page.locator(".season-table tbody tr")).to_have_count(4)
    await olga.page.get_by_text("The season’s settings").click()
    await olga.page.get_by_text("Add a tournament").click()
    await olga.check("season-organizer")
    await olga.press("Jhon Smith")
    await olga.page.get_by_text("Whose result is this?").click()
    await olga.page.get_by_label("The same person as").select_option(label="John Smith")
    await olga.check("season-match")
    await olga.press("Move the result there")
    await expect(olga.page.locator(".season-table tbody tr")).to_have_count(3)

    await public.page.goto(await olga.page.locator("input.link").input_value())
    await expect(public.button("John Smith")).to_be_visible()
    await expect(public.button("Take out")).to_have_count(0)
    await public.check("season")
    async with public.page.expect_download() as saving:
        await public.press(public.page.get_by_role("button", name="CSV"))
    assert (await (await saving.value).path()).read_text().startswith('\ufeff"rank","name"')
    async with public.page.expect_download() as saving:
        await public.press("Save Excel")
    sheet = openpyxl.load_workbook(io.BytesIO((await (await saving.value).path()).read_bytes())).active
    assert ([cell.value for cell in sheet[1][-2:]], sheet["A2"].value, sheet.max_row) == (["Cup", "Cup"], 1, 4)
    await follow(public, "Cup")
    await public.sees("Season: Winter <b>League</b>")

    await olga.page.keyboard.press("Escape")
    await olga.press("Delete the season")
    await olga.press("Confirm")
    await follow(olga, "Setup")
    await expect(olga.button("Start a season")).to_be_visible()
    await expect(olga.page.locator(".season-link")).to_have_count(0)


async def test_a_platforms_user_is_taken_to_their_table_in_a_private_tournament(server, visit, key, holding):
    settings = TournamentSettings(title="Cup", room=pictomania_room())
    settings.room.private = True
    made = await key.call(api.CreateTournamentRequest(settings=settings), api.CreateTournamentResponse)
    cup, ids = key.tournament(made.tournament.id), [new_user_id() for _ in range(3)]
    minted = [await mint(key, name, user_id) for name, user_id in zip(["Lia", "Ana", "Bia"], ids, strict=True)]
    await cup.add_users(*ids)
    lia = await visit("Lia", PHONE)
    await lia.page.goto(f"{server.url}/#/enter/{minted[0].token}/t/{cup.id}")
    await lia.sees("You’re in!")
    await cup.manage(start_round=1)
    for other in minted[1:]:
        await (await holding(other.token)).tournament(cup.id).attend()
    await lia.page.locator(".room").wait_for()
    assert f"/#/t/{cup.id}/play/" in lia.page.url

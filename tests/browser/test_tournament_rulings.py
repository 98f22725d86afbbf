"""Forfeits, a tournament's replays, its final and its projector."""

import io
import re
import time

import openpyxl
from playwright.async_api import expect

from inktable.protocol import limits
from tests.browser.test_tournament import everyone_attends, follow, sit_down
from tests.support.browser.layout import layout_faults, scrolls
from tests.support.browser.visitor import PHONE
from tests.support.organizing import organize
from tests.support.tables import no_limite_room, pictomania_room

PROJECTOR = {"viewport": {"width": 1280, "height": 720}}
LONG_TEAM = "Os Lobos da Serra da Mantiqueira"
# The number of the projector's slide, and the texts of the selected elements that lie wholly inside it.
WHOLLY_SHOWN = """(selector) => {
    const slide = document.querySelector(".slide").getBoundingClientRect();
    const isInside = ({ left, right, top, bottom }) =>
        left >= slide.left - 1 && right <= slide.right + 1 && top >= slide.top - 1 && bottom <= slide.bottom + 1;
    const texts = [...document.querySelectorAll(selector)]
        .filter((part) => getComputedStyle(part).visibility === "visible" && isInside(part.getBoundingClientRect()))
        .map((part) => part.textContent);
    return [document.querySelector("header > b").textContent, texts];
}"""
NEXT_SLIDE = """async (button) => { button.click(); await new Promise((resolve) => setTimeout(resolve)); }"""


async def open_page(visitor, server, calls):
    await visitor.page.goto(f"{server.url}/#/t/{calls.id}/{calls.client.token}")


async def forfeit(event, name, round_number=1):
    cup = await event.desk.get()
    competitor = next(each.number for each in cup.competitors if each.name == name)
    decision = {"game": {"round": round_number, "table": 1}, "competitor": competitor}
    await event.desk.manage(rule={"reason": "Wrote letters", "forfeit": decision})


async def test_a_forfeit_in_a_running_game_is_told_and_mended_by_a_replay(server, visit, held):
    event = await organize(held, server.url, ["Lia", "Ana", "Bia", "Caio", "Duda"], pictomania_room(), table_size=5)
    olga, lia = await visit("Olga", PHONE), await visit("Lia", PHONE, "pt-BR")
    await open_page(lia, server, event.entrants["Lia"])
    await event.desk.manage(start_round=1)
    await everyone_attends(event)
    await lia.page.locator(".room").wait_for()
    await expect(lia.page.get_by_text("Rodada 0")).to_have_count(0)
    for name in ("Ana", "Bia", "Caio", "Duda"):
        await sit_down(event.entrants[name], held)
    await lia.sees("Rodada 1/5")

    await open_page(olga, server, event.desk)
    await follow(olga, "Replay so far")
    await olga.sees("Still being played.")
    await olga.press("Jump to")
    await expect(olga.page.get_by_role("dialog").get_by_role("option")).to_have_text(["Round 1"])
    await olga.sees("The round begins")
    await olga.press("Close")
    await olga.press("Share")
    await olga.sees("this link opens only for arbiters")
    await olga.sees("This link works only on this computer.")
    await olga.press("Close")
    await follow(olga, "Cup")

    await forfeit(event, "Lia")
    await expect(lia.page.get_by_role("dialog")).to_contain_text("Wrote letters")
    await lia.check("forfeit-told")
    await follow(lia, "Voltar para o torneio")
    await lia.sees("Você perdeu este jogo por W.O.")
    await lia.check("forfeit-place")

    await follow(olga, "Rulings")
    await olga.press("Lift")
    await olga.sees("it still counts as last place")
    await olga.page.get_by_label("Play the game again").check()
    await olga.page.get_by_label("Reason").fill("It was another table")
    await olga.check("forfeit-lift")
    await olga.press("Lift, and play again")
    await olga.sees("the game is played again")
    cup = await event.desk.wait_for(lambda now: now.rounds[0].tables[0].games[-1].room_code)
    await lia.page.wait_for_url(f"**/play/{cup.rounds[0].tables[0].games[1].room_id}")


async def test_named_teams_play_a_final_that_is_called_during_a_replay(server, visit, held):
    event = await organize(held, server.url, ["Zeca"], no_limite_room(), rounds=1, cut=2, table_size=3)
    teams = {"Lia": "Águias", "Ana": "Águias", "Bia": LONG_TEAM, "Caio": LONG_TEAM, "Duda": "Onças", "Edu": "Onças"}
    await event.desk.add_entrants("\n".join(["name,team", *map(",".join, teams.items())]).encode())
    event.entrants = {link.name: await event.enter(link.token) for link in await event.desk.links()}
    await event.desk.manage(start_round=1)
    await everyone_attends(event)
    olga, lia = await visit("Olga"), await visit("Lia", PHONE)
    for name in event.entrants.keys() - {"Lia"}:
        await sit_down(event.entrants[name], held)
    await open_page(lia, server, event.entrants["Lia"])
    await lia.sees("Round 1")
    await expect(lia.page.locator(".room")).to_contain_text(LONG_TEAM)
    await expect(lia.page.get_by_text("Team Blue")).to_have_count(0)
    await lia.check("team-names")
    assert await layout_faults(lia.page.locator(".game"), touch=False) == {}

    await forfeit(event, "Onças")
    await forfeit(event, LONG_TEAM)
    await lia.sees("Águias wins!")
    await follow(lia, "Watch the replay")
    caption = lia.page.get_by_role("region", name="Cup")
    await expect(caption).to_contain_text("Cup · Round 1 · Table 1")
    await lia.page.get_by_label("Position").press("End")
    await lia.sees("Ruling 1: Onças forfeits")
    await lia.sees("It counts as: 1st Águias (0), 2nd")
    await lia.sees("Águias wins!")
    await lia.check("replay-ruling")

    await open_page(olga, server, event.desk)
    await olga.press("Seat the final")
    await olga.sees("Final: look over the tables")
    cup = await event.desk.get()
    finalists = [cup.competitors[number - 1].name for number in cup.rounds[1].tables[0].competitors]
    left_out = await visit("Left out", PHONE)
    await open_page(left_out, server, next(event.entrants[name] for name in teams if teams[name] not in finalists))
    await left_out.sees("Final: you have no table so far")

    # Lia is still in the replay, and only her page answers for her.
    await event.desk.manage(start_round=2)
    await lia.sees("Final · Table 1: You are marked as here.")
    del event.entrants["Lia"]
    await everyone_attends(event)
    await lia.page.wait_for_url("**/play/*")
    await left_out.sees("You have no more games")

    await forfeit(event, next(name for name in finalists if name != "Águias"), 2)
    await olga.sees("Winner: Águias")
    await follow(olga, "Tables")
    await expect(olga.page.locator(".table-score")).to_have_count(2)
    await expect(olga.page.locator(".table-card")).not_to_contain_text("pts")
    await lia.page.goto(f"{server.url}/#/t/{event.desk.id}")
    await lia.sees("You won the tournament!")
    await lia.check("tournament-won")
    async with lia.page.expect_download() as saving:
        await lia.press("Save Excel")
    sheet = openpyxl.load_workbook(io.BytesIO((await (await saving.value).path()).read_bytes())).active
    assert [cell.value for cell in sheet[2][:3]] == [1, "Águias", 1]
    await follow(olga, "Projector view")
    await olga.sees("Winner: Águias")
    await olga.check("projector-winner")


async def test_a_link_that_was_cut_short_says_so(server, visit, held):
    event = await organize(held, server.url, ["Lia"], pictomania_room())
    lia, token = await visit("Lia", PHONE), event.entrants["Lia"].client.token
    for cut in (token[:-8], token[:12]):
        await lia.page.goto("about:blank")
        await lia.page.goto(f"{server.url}/#/t/{event.desk.id}/{cut}")
        await lia.sees("This link is incomplete")
    await lia.check("link-cut-short")


async def test_a_720p_projector_shows_everyone_in_a_full_hall(server, visit, held):
    event = await organize(held, server.url, ["Ana", "Bia", "Caio"], pictomania_room())
    names = [
        f"{'Maximiliana Wanderley Moura' if n % 5 else 'Rui'} {n}" for n in range(3, limits.ENTRANTS_PER_TOURNAMENT)
    ]
    await event.desk.add_entrants("\n".join(["name", *names]).encode())
    screen = await visit("Screen", PROJECTOR)
    await screen.page.goto(f"{server.url}/#/t/{event.desk.id}/screen")

    async def everyone_is_shown(picture, parts):
        await screen.page.evaluate("document.fonts.ready")
        counter, seen, slides = screen.page.locator("header > b"), set(), set()
        await screen.photograph(picture)
        while len(slides) < int((await counter.inner_text()).partition("/")[2]):
            slide, shown = await screen.page.evaluate(WHOLLY_SHOWN, parts)
            seen.update(shown)
            slides.add(slide)
            await screen.page.locator("header > button").last.evaluate(NEXT_SLIDE)
        assert not await scrolls(screen.page)
        assert seen == {*names, *event.entrants}

    await screen.sees("Caio")
    await everyone_is_shown("projector-standings", ".figures bdi")
    await event.desk.manage(start_round=1)
    await screen.sees("Waiting for 1024")
    await everyone_is_shown("projector-called", ".flow .name")
    awaited, now_s = set(), time.time()
    for page in range(43):
        await screen.page.clock.set_fixed_time(now_s + page * 6)
        await screen.page.locator("header > button").last.evaluate(NEXT_SLIDE)
        await screen.sees(re.compile(f"^{int(now_s / 6 + page) % 43 + 1}/43$"))
        awaited.update(await screen.page.locator(".awaited li").all_inner_texts())
    assert awaited == {*names, *event.entrants}
    await event.entrants["Ana"].attend()
    await event.desk.manage(end_wait_round=1)
    await expect(screen.page.locator(".awaited")).to_have_count(0)
    await everyone_is_shown("projector-no-shows", ".flow .name")

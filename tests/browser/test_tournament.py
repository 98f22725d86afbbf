import asyncio
import csv

from playwright.async_api import expect

from inktable.client import Client, no_limite, pictomania
from inktable.v1.table_pb2 import GAME_STATUS_PLAYING
from tests.support.browser.phone import FAKE_WAKE_LOCK, LOCKS_HELD
from tests.support.browser.visitor import PHONE
from tests.support.organizing import organize
from tests.support.tables import everyone, in_step, no_limite_room, pictomania_room, roll_and_order
from tests.support.waiting import eventually
from tests.unit.formats.rosters.test_roster_files import FILES


async def create_tournament(organizer, url, *, check_in=False, private=False):
    """Returns the public page's address."""
    page = organizer.page
    await page.goto(url)
    await page.get_by_role("link", name="Tournaments").click()
    await page.get_by_label("Title").fill("Spring <b>Cup</b>")
    await page.get_by_label("Your name").fill(organizer.name)
    await page.get_by_text("More options").click()
    await page.get_by_label("Rounds", exact=True).fill("2")
    await page.get_by_label("Ask for a check-in").set_checked(check_in)
    await page.get_by_label("Private").set_checked(private)
    await organizer.press("Create the tournament")
    await organizer.sees("First, add the entrants")
    return page.url


async def paste(organizer, *names):
    await organizer.page.get_by_label("Names, one a line").fill("\n".join(names))
    await organizer.press("Preview")
    await organizer.press("Add them")


async def follow(visitor, name):
    await visitor.press(visitor.page.get_by_role("link", name=name, exact=True).first)


async def links_by_name(organizer):
    await follow(organizer, "Everyone’s links")
    await organizer.page.locator(".slips li").first.wait_for()
    await organizer.check("tournament-links")
    text = await organizer.page.get_by_role("textbox", name="Everyone’s links").input_value()
    await follow(organizer, "Back to the tournament")
    return dict(line.split("\t") for line in text.splitlines())


async def sit_down(entrant, held):
    async def room_id():
        return (await entrant.my_table()).room_id

    live = await held(entrant.client.live(await eventually(room_id)))
    await live.wait_for(lambda: live.view.version)
    return live


async def everyone_attends(event):
    for entrant in event.entrants.values():
        await entrant.attend()


async def say_ready(lives, phone):
    await asyncio.gather(everyone(lives, pictomania.ready()), phone.press("Ready"))


async def test_an_organizer_runs_an_event_whose_entrant_is_taken_to_each_table(server, visit, held):
    olga, lia, public = await visit("Olga"), await visit("Lia", PHONE), await visit("Public", PHONE)
    address = await create_tournament(olga, server.url)
    await paste(olga, "Lia", "Ana", "João", "Nobody")
    links = await links_by_name(olga)
    clients = [await held(Client(server.url, links[name].rpartition("/")[2])) for name in ("Ana", "João")]
    entrants = [client.tournament(address.rpartition("/")[2]) for client in clients]
    await lia.page.add_init_script(FAKE_WAKE_LOCK)
    await lia.page.goto(links["Lia"])
    await lia.sees("You’re in!")
    assert lia.page.url == address
    await lia.page.wait_for_function(f"() => {LOCKS_HELD} === 1")

    async def start_round(number):
        await olga.press(f"Seat round {number}")
        await olga.press("Start all tables")
        await olga.press("Confirm")
        await olga.sees("calling the players")
        for entrant in entrants:
            await entrant.attend()

    await start_round(1)
    await expect(olga.page.locator(".awaited li")).to_have_text(["Nobody"])
    await olga.check("tournament-called")
    await olga.press("Start without them")
    await olga.press("Confirm")
    lives = [await sit_down(entrant, held) for entrant in entrants]
    for number in range(1, 6):
        await lia.sees(f"Round {number}/5")
        await in_step(lives)
        await say_ready(lives, lia)
        for live in lives:
            await live.wait_for(lambda live=live: live.my_canvas)
        await everyone(lives, pictomania.finish())
        await lia.page.locator(".reveal").wait_for()
        await lia.button("Scores").evaluate_all("(buttons) => buttons.forEach((button) => button.click())")
        await (say_ready(lives, lia) if number < 5 else lia.press("See who won"))
    await lia.check("tournament-results")
    await expect(lia.button("Rematch")).to_have_count(0)

    # Nobody guessed, so the three tie.
    await public.page.goto(address)
    standings = public.page.get_by_role("table", name="Standings").locator("tbody")
    await expect(standings.locator("b")).to_have_text(["0.50", "0.50", "0.50", "0.00"])
    await olga.press("Ruling")
    await olga.page.get_by_label("Who").select_option(label="João")
    await olga.page.get_by_label("Add to the score").fill("3")
    await olga.page.get_by_label("Reason").fill("A <i>right</i> guess was lost")
    await olga.check("tournament-rule")
    await olga.press("Record the ruling")
    await expect(standings.locator("b")).to_have_text(["1.00", "0.25", "0.25", "0.00"])
    await expect(standings.locator("th")).to_have_text(["João", "Lia", "Ana", "Nobody"])
    await public.check("tournament-standings")
    async with public.page.expect_download() as saving:
        await public.press("Save CSV")
    saved = (await (await saving.value).path()).read_text(encoding="utf-8")
    assert saved.startswith("\ufeff")
    assert "João" in list(csv.reader(saved.splitlines()))[1]
    await follow(public, "Rulings")
    await expect(public.page.locator(".rulings li")).to_contain_text(["+3 to João’s score"])
    await expect(public.page.locator(".rulings li")).to_contain_text(["A <i>right</i> guess was lostOlga"])
    await expect(public.page.get_by_role("link", name="Replay")).to_have_attribute(
        "href", f"#/replay/{lives[0].view.game_id}"
    )

    # Lia has not touched her phone since the results.
    await lia.sees("You are 2nd of 4 so far")
    await start_round(2)
    for entrant in entrants:
        await sit_down(entrant, held)
    await lia.sees("Round 1/5")
    await follow(olga, "Enter as arbiter")
    await olga.press("Menu")
    await olga.press("End the game")
    await olga.press("Confirm")
    await lia.sees("The game ended with no winner.")
    await lia.press("Back to the tournament")
    await lia.sees("You finished 2nd of 4")
    await lia.check("tournament-entrant")

    await lia.page.goto(f"{server.url}/#/leaderboard")
    await lia.sees("You are number")
    await lia.check("leaderboard")


async def test_a_second_roster_adds_only_the_new_person(server, visit):
    olga = await visit("Olga")
    await create_tournament(olga, server.url)
    await olga.page.get_by_label("Or choose a file").set_input_files(FILES / "again-a.csv")
    await olga.press("Add them")
    await olga.sees("3 entrants added.")
    await olga.page.get_by_label("Or choose a file").set_input_files(FILES / "again-b.csv")
    await expect(olga.page.get_by_text("is already on the roster")).to_have_count(3)
    await olga.check("roster-again")
    await olga.press("Add them")
    await olga.sees("1 entrant added.")


async def test_a_roster_is_uploaded_and_a_reissued_link_shuts_out_the_old_one(server, visit):
    olga, lia = await visit("Olga"), await visit("Lia", PHONE, "pt-BR")
    address = await create_tournament(olga, server.url, check_in=True, private=True)
    sheet = "name;club;shoe\nLia;Sé;37\nAna;Sé;38\n".encode("cp1252")
    await olga.page.get_by_label("Or choose a file").set_input_files(
        {"name": "roster.csv", "mimeType": "text/csv", "buffer": sheet}
    )
    await olga.sees("Columns that are not used: shoe.")
    await olga.press("Add them")
    await olga.sees("2 entrants added.")
    await olga.check("tournament-entrants")

    await lia.page.goto(address)
    await lia.sees("Isto é só para quem participa.")
    links = await links_by_name(olga)
    await lia.page.goto(links["Lia"])
    await lia.press("Estou aqui")
    await olga.sees("1 of 2 have checked in.")

    await olga.press("Manage Lia")
    await olga.press("New link")
    await olga.press("Confirm")
    await lia.sees("Este link não funciona mais.")
    field = olga.page.get_by_role("textbox", name="Lia’s link")
    await expect(field).not_to_have_value(links["Lia"])
    await lia.page.goto(await field.input_value())
    await lia.sees("Você está dentro!")

    # An organizer who plays keeps both parts.
    await olga.page.goto(links["Ana"])
    await olga.press("I’m here")
    await olga.sees("2 of 2 have checked in.")
    await olga.page.goto(f"{server.url}/#/t")
    await olga.sees("Olga (organizer) · Ana (entrant)")
    await olga.check("tournament-create")


async def test_an_empty_round_is_played_again_and_an_entrant_who_leaves_is_not_sent_back(server, visit, held):
    event = await organize(held, server.url, ["Lia", "Ana", "Bia", "Caio"], pictomania_room(), rounds=1)
    olga, lia, address = await visit("Olga"), await visit("Lia", PHONE), f"{server.url}/#/t/{event.desk.id}"
    await event.desk.manage(start_round=1)
    await event.entrants["Lia"].attend()
    await event.desk.manage(end_wait_round=1)
    await olga.page.goto(f"{address}/{event.desk.client.token}")
    await follow(olga, "Tables")
    await olga.press("Play the round again")
    await olga.page.get_by_label("Reason").fill("The bus was late")
    await olga.check("tournament-replay-round")
    await olga.press("Record the ruling")
    await follow(olga, "Rulings")
    await olga.sees("Round 1 is played again")
    await expect(olga.button("Lift")).to_have_count(0)

    await everyone_attends(event)
    await event.desk.manage(start_round=1)
    await everyone_attends(event)
    for name in ("Ana", "Bia", "Caio"):
        await sit_down(event.entrants[name], held)
    await lia.page.goto(f"{address}/{event.entrants['Lia'].client.token}")
    for button in ("Menu", "Leave the room", "Confirm"):
        await lia.press(button)
    await lia.sees("You have left your game")
    await lia.page.reload()
    await lia.sees("You have left your game")
    await expect(lia.page.get_by_text("Back to your table")).to_have_count(0)


async def test_an_arbiter_enters_a_table_and_rules_on_a_card(server, visit, held):
    room = no_limite_room()
    event = await organize(held, server.url, ["Ana", "Bia", "Caio", "Duda"], room, team_size=2)
    await event.desk.manage(start_round=1)
    await everyone_attends(event)
    lives = [await sit_down(entrant, held) for entrant in event.entrants.values()]
    olga = await visit("Olga")
    await olga.page.goto(f"{server.url}/#/t/{event.desk.id}/{event.desk.client.token}")
    await follow(olga, "Enter as arbiter")
    await olga.press("Menu")
    await olga.press("Pause")
    await olga.sees("An arbiter or a moderator has paused the game.")
    await olga.press("Resume")
    await lives[0].wait_for(lambda: lives[0].view.public.table.status == GAME_STATUS_PLAYING)
    await in_step(lives)
    lives.sort(key=lambda live: live.view.seat)
    await roll_and_order(lives)
    game = lives[0].view.public.no_limite
    for word in lives[game.lead_seat].view.private.no_limite.words:
        await lives[game.roller_seat].play(no_limite.guess(word))
    await lives[0].play(no_limite.challenge())
    await olga.sees("has challenged the round. An arbiter decides.")
    await olga.press("Make a ruling")
    await olga.page.get_by_label("Reason").fill("Letters in the drawing")
    await olga.press("Confirm")
    await olga.sees("is taken away.")
    await lives[0].wait_for(lambda: lives[0].view.public.no_limite.rulings)
    assert not lives[0].view.public.no_limite.cards[0].HasField("won_by")

"""The players' side of moderation. The console has its own tests."""

import re

from playwright.async_api import expect

from inktable.client import Client, no_limite, pictomania, table
from inktable.v1 import moderation_pb2, report_pb2
from inktable.v1.report_pb2 import REPORT_CAUSE_CHEATING, REPORT_CAUSE_OFFENSIVE, REPORT_CAUSE_SPAM
from inktable.v1.tournament_pb2 import GetTournamentRequest, GetTournamentResponse
from tests.support.browser.pictomania_screens import end_round_early
from tests.support.browser.visitor import DESKTOP, PHONE, client_of, shows_ink
from tests.support.platform import alone, call, mint
from tests.support.tables import everyone, no_limite_room, pictomania_room, start_drawing

CAUSES = {"Offensive": REPORT_CAUSE_OFFENSIVE, "Cheating": REPORT_CAUSE_CHEATING, "Spam": REPORT_CAUSE_SPAM}
REMOVED, HIDDEN = "Removed by a moderator", "Hidden by you"
MIDDLE = (0.5, 0.5)
_HIDDEN_IDS = "localStorage['inktable-hidden-players']"
# The thanks are brief, so the page notes them for a test that is too slow to catch them.
_COUNT_TAPS = """() => {
    Object.assign(window, { taps: 0, thanked: false, onpointerdown: () => window.taps++ });
    const note = () => (window.thanked ||= document.body.textContent.includes("Thank you."));
    new MutationObserver(note).observe(document.body, { childList: true, characterData: true, subtree: true });
}"""


async def moderate(key, method, **fields):
    request = getattr(moderation_pb2, f"{method}Request")(**fields)
    return await key.call(request, getattr(moderation_pb2, f"{method}Response"))


async def report(visitor, target, cause, key, author_id):
    """Reports by tapping the target and then the cause, and returns the report as the moderators get it."""
    await visitor.page.evaluate(_COUNT_TAPS)
    await visitor.press(target)
    async with visitor.page.expect_response("**/CreateReport") as answered:
        await visitor.press(cause)
    created = report_pb2.CreateReportResponse.FromString(await (await answered.value).body())
    await visitor.page.wait_for_function("() => window.thanked")
    assert await visitor.page.evaluate("taps") == 2
    stored = await key.call(report_pb2.GetReportRequest(report_id=created.report_id), report_pb2.GetReportResponse)
    assert (stored.report.reporter.name, stored.report.author.id) == (visitor.name, author_id)
    assert stored.report.cause == CAUSES[cause]
    return stored.report


async def refuse_once(visitor, method, reason, **metadata):
    """Stands in for a refusal that the shared server cannot be brought to give at a known moment."""
    info = {"reason": reason, "metadata": metadata}
    error = {"code": "unknown", "details": [{"type": "google.rpc.ErrorInfo", "value": "", "debug": info}]}
    await visitor.page.route(f"**/{method}", lambda route: route.fulfill(status=400, json=error), times=1)


async def draw_across(live):
    await live.wait_for(lambda: live.my_canvas)
    await live.draw(live.my_canvas, [(400, 1536, 0), (2048, 1536, 20), (3700, 1536, 40)], width=200)
    await live.ink_stored()
    return live.my_canvas


async def say(visitor, text):
    await visitor.page.get_by_label("Say something").fill(text)
    await visitor.press("Send")


async def test_pictomania_is_reported_hidden_and_taken_down(server, seated, platform):
    key = await platform()
    lives, lia, max_ = await seated(pictomania_room(), ["Ana", "Bia", "Caio", "Duda"], PHONE, DESKTOP)
    ana, bia = lives[:2]
    game_id = ana.view.game_id
    await lia.press("Ready")
    await max_.press("Ready")
    await everyone(lives, pictomania.ready())
    canvas_id = await draw_across(ana)
    await draw_across(bia)
    await lia.draw()
    await expect(lia.page.get_by_role("button", name="Report this drawing")).to_have_count(5)
    await expect(lia.button("Report this drawing: Lia")).to_have_count(0)
    await lia.check("flags-pictomania")

    drawing = await report(lia, "Report this drawing: Ana", "Offensive", key, ana.player_id)
    assert (drawing.content.drawing.game_id, drawing.content.drawing.canvas_id) == (game_id, canvas_id)
    await expect(lia.page.get_by_role("dialog")).to_have_count(0)

    # Hiding outlasts a reload, and changes nothing for anyone else.
    await lia.press("Report this drawing: Bia")
    await lia.check("report-drawing")
    await lia.press("Hide this player")
    await lia.page.reload()
    await expect(lia.page.locator(".pile", has_text="Bia")).to_contain_text(HIDDEN)
    await expect(lia.drawing_by("Bia")).to_have_count(0)
    await shows_ink(max_.drawing_by("Bia"), MIDDLE)

    own = next(canvas.id for canvas in ana.view.public.table.canvases if canvas.pen_seat == 4)
    for taken in (canvas_id, own):
        await moderate(key, "TakeDown", content={"drawing": {"game_id": game_id, "canvas_id": taken}})
    await lia.sees("A moderator removed your drawing")
    await expect(lia.button("Undo")).to_have_count(0)
    for visitor in (lia, max_):
        await expect(visitor.page.locator(".pile", has_text="Ana")).to_contain_text(REMOVED)
        await expect(visitor.button("Report this drawing: Ana")).to_have_count(0)
        await visitor.check("removed-pictomania")
    await lia.press(lia.page.locator("button.pile", has_text="Bia"))
    await expect(lia.page.get_by_role("dialog")).to_contain_text(HIDDEN)
    await lia.check("hidden-guess-dialog")
    await lia.press("Close")

    # The dialog stays open as the game moves on.
    await max_.press("Report this drawing: Bia")
    await everyone(lives, pictomania.finish())
    await end_round_early(lia)
    await max_.page.locator(".reveal").wait_for()
    await expect(max_.page.get_by_role("dialog").get_by_role("heading").first).to_have_text("Bia")
    await max_.press("Close")
    await max_.button("Scores").evaluate_all("(buttons) => buttons.forEach((button) => button.click())")
    name = await report(max_, max_.page.locator(".tally").get_by_role("button", name="Ana"), "Spam", key, ana.player_id)
    assert name.text == "Ana"
    for _ in range(5):
        await max_.press("Previous")
    await max_.check("flags-reveal")
    await report(max_, "Report this drawing: Bia", "Cheating", key, bia.player_id)

    await ana.play(table.abandon())
    await lia.page.goto(f"{server.url}/#/replay/{game_id}/{drawing.elapsed_ms}")
    await expect(lia.page.get_by_label("Position")).to_have_value(str(drawing.elapsed_ms))
    await expect(lia.page.get_by_role("region", name="Ana")).to_contain_text(REMOVED)
    await expect(lia.page.get_by_role("region", name="Bia")).to_contain_text(HIDDEN)
    await lia.check("removed-replay")
    await lia.press("Show Bia again")
    await lia.page.get_by_label("Position").press("End")
    await shows_ink(lia.drawing_by("Bia"), MIDDLE)


async def test_a_guess_is_reported_hidden_and_taken_down_from_the_game_its_replay_and_its_archive(
    server, party_of, platform, visit
):
    key, party, lia = await platform(), await party_of(4, no_limite_room()), await visit("Lia", PHONE)
    lives = party.lives
    await lia.join(f"{server.url}/#/{lives[0].room.code}")
    await lia.press("Just watch")
    await lia.button("Take a seat").wait_for()
    settings = lives[0].room.settings
    settings.game.no_limite.spectators_watch_all_play = True
    await party.clients[0].update_settings(lives[0].room.id, settings)
    game_id = await start_drawing(party)
    drawer = lives[lives[0].view.public.no_limite.lead_seat]
    guesser = next(live for live in lives if live.view.seat not in live.view.public.no_limite.drawer_seats)
    drawer_name, guesser_name = (f"Player {live.view.seat + 1}" for live in (drawer, guesser))
    canvas_id = await draw_across(drawer)
    await report(lia, f"Report this drawing: {drawer_name}", "Cheating", key, drawer.player_id)
    words = list(drawer.view.private.no_limite.words)
    for text in ("a rude guess", "a plain guess", words[0]):
        await guesser.play(no_limite.guess(text))
    await expect(lia.page.locator(".guesses .right .flag")).to_be_visible()
    await lia.check("flags-no-limite")
    for word in words[1:]:
        await guesser.play(no_limite.guess(word))

    guesses = lia.page.get_by_role("log", name="Guesses")
    flag = guesses.locator("p", has_text="a rude guess").get_by_role("button")
    guess = await report(lia, flag, "Offensive", key, guesser.player_id)
    assert guess.text == "a rude guess"
    await lia.press(flag)
    await lia.check("report-guess")
    await lia.press("Hide this player")
    await expect(guesses).to_have_text(f"Hidden: {guesser_name}")
    await lia.press(f"Show {guesser_name} again")
    await moderate(key, "TakeDown", content=guess.content)
    await expect(guesses).to_contain_text(REMOVED)
    await expect(guesses).to_contain_text("a plain guess")
    await lia.check("removed-guess")
    assert "rude" not in await lia.page.content()

    # A replay that is already open loses what is taken down later.
    await lives[0].play(table.abandon())
    await lia.page.clock.install()
    await lia.page.goto(f"{server.url}/#/replay/{game_id}/{guess.elapsed_ms}")
    await expect(guesses).to_contain_text(REMOVED)
    await lia.drawing_by(drawer_name).wait_for()
    await moderate(key, "TakeDown", content={"drawing": {"game_id": game_id, "canvas_id": canvas_id}})
    await lia.page.clock.fast_forward("01:00")
    await expect(lia.page.locator(".gallery")).to_contain_text(REMOVED)

    archive = (await party.clients[0].export(game_id)).encode()
    await lia.page.goto(f"{server.url}/#/replay")
    await lia.page.get_by_label("Choose a file").set_input_files({"name": "game", "mimeType": "", "buffer": archive})
    await lia.sees("A moderator removed something from this game.")
    await lia.press("Jump to")
    await lia.press(lia.page.get_by_role("dialog").get_by_role("button", name=f"{guesser_name}: ({REMOVED})"))
    await expect(lia.page.locator(".gallery")).to_contain_text(REMOVED)
    await lia.check("removed-archive")


async def test_chat_and_names_are_reported_hidden_and_moderated(server, guest, held, platform, visit):
    key, client, lia = await platform(), await guest("Troll"), await visit("Lia", PHONE)
    link = await lia.create_room(server.url, "Pictomania")
    room = await client.join_room(link[-6:])
    async with await client_of(server, lia) as own:
        await own.update_settings(room.id, pictomania_room())
    troll, other = await held(client.live(room.id)), await guest("Bia")
    await other.join_room(room.code)
    bia = await held(other.live(room.id))
    await say(lia, "Hello, everybody")
    await troll.say("a rude message, which goes on for long enough to need a second line")
    await troll.say("another")
    log = lia.page.get_by_role("log")
    await expect(log.locator("time")).to_have_text([re.compile(r"\d:\d\d")] * 3)
    await expect(log.locator("p", has_text="Hello").get_by_role("button")).to_have_count(0)
    await lia.check("flags-lobby")

    flag = log.locator("p", has_text="rude").get_by_role("button", name="Report this message")
    message = await report(lia, flag, "Offensive", key, troll.player_id)
    assert message.text.startswith("a rude message")
    assert (await report(lia, "Manage Troll", "Offensive", key, troll.player_id)).content.HasField("name")
    await moderate(key, "TakeDown", content=message.content)
    await moderate(key, "RenamePlayer", player_id=troll.player_id, name="Tom")
    await expect(log.locator("p").nth(1)).to_contain_text(f"Tom {REMOVED}")
    await expect(lia.page.locator("main")).not_to_contain_text(re.compile("Troll|rude"))

    await lia.press("Manage Tom")
    await lia.check("report-name-host")
    await lia.page.evaluate(f"{_HIDDEN_IDS} = Array.from({{ length: 500 }}, (_, n) => n).join(' ')")
    await lia.press("Hide this player")
    await expect(log.locator("p")).to_have_count(1)
    assert (await lia.page.evaluate(_HIDDEN_IDS)).split() == [*map(str, range(1, 500)), troll.player_id]
    await lia.press("Start the game")
    await lia.button("Ready").wait_for()
    await troll.say("hidden")
    await bia.say("shown")
    await expect(lia.page.locator(".badge")).to_have_text("1")
    await lia.press("Chat")
    await expect(log.locator("p")).to_have_text([re.compile("Hello"), re.compile("shown")])
    await lia.check("hidden-chat")
    await lia.press("Show Tom again")
    await expect(log.locator("p")).to_have_count(5)

    await lia.press(log.locator("p", has_text="another").get_by_role("button", name="Report this message"))
    await lia.check("report-message")
    said = next(said for said in troll.chat if said.text == "another")
    await moderate(key, "TakeDown", content={"message": {"room_id": room.id, "message_id": said.id}})
    await lia.press("Spam")
    await lia.sees("it is already gone")
    await refuse_once(lia, "CreateReport", "RATE_LIMITED", retry_after_ms="600000")
    await lia.press("Report this message: Bia")
    await lia.press("Spam")
    await lia.sees("too many reports")

    await moderate(key, "MutePlayer", player_id=message.reporter.id, duration_seconds=3600, reason="<b>Shouting</b>")
    await say(lia, "HELLO")
    await lia.sees(re.compile(r"A moderator has muted you\..* Until: .*\d:\d\d.* Reason: <b>Shouting</b>"))
    await lia.check("muted")
    await call(key, "BanPlayer", player_id=message.reporter.id, duration_seconds=86_400, reason="More shouting")
    for text in ("You are banned", "Until: ", "Reason: More shouting"):
        await lia.sees(text)
    await lia.check("banned")
    await lia.page.goto(server.url)
    await lia.page.get_by_label("Your name").fill("Somebody else")
    await lia.press(lia.button("Create a room").first)
    await lia.sees(re.compile("You are banned.*More shouting"))


async def test_a_game_without_a_host_keeps_its_spectators_apart(server, platform, held, visit):
    key, lia, max_ = await platform(), await visit("Lia", PHONE), await visit("Max", PHONE)
    minted = [await mint(key, name) for name in ("Lia", "Bia", "Caio")]
    created = await call(key, "CreateGame", settings=pictomania_room(), sides=alone(minted))
    for each in minted[1:]:
        await held((await held(Client(server.url, each.token))).live(created.room.id))
    await lia.page.goto(f"{server.url}/#/enter/{minted[0].token}/{created.room.id}")
    await lia.button("Ready").wait_for()
    await max_.join(f"{server.url}/#/{created.room.code}")
    await max_.press("Chat")
    await max_.sees("only other spectators see your messages")
    await say(max_, "It is a cat")
    await expect(max_.page.get_by_role("log")).to_contain_text("Max spectators only It is a cat")
    await max_.check("spectators-chat")

    await lia.press("Menu")
    await lia.check("people")
    await report(lia, "Report or hide Bia", "Offensive", key, minted[1].player.id)
    for label in ("Manage Max", "Remove", "Confirm"):
        await lia.press(label)
    await max_.sees("You were removed from this room.")
    await lia.press("Close")
    await moderate(key, "PauseGame", game_id=created.game_id)
    await lia.sees("A moderator has paused the game.")
    await moderate(key, "KickPlayer", room_id=created.room.id, player_id=minted[0].player.id)
    await lia.sees("You were removed from this room.")
    await lia.check("kicked")


async def test_a_refused_spectator_or_name_is_explained_and_a_renamed_guest_keeps_the_new_name(server, platform, visit):
    lia, tv = await visit("Lia", PHONE), await visit("TV")
    link = await lia.create_room(server.url, "Pictomania")
    await lia.page.get_by_label("No spectators").check()
    await lia.page.get_by_role("combobox", name="Game").select_option("No Limite")
    await lia.page.get_by_role("region", name="Team Blue").wait_for()
    await expect(lia.page.get_by_role("link", name="TV view")).to_have_count(0)
    await tv.page.goto(link.replace("#/", "#/table/"))
    await tv.sees("This room takes no spectators.")
    await tv.sees("The TV view is a spectator too.")
    await tv.check("no-spectators")
    await refuse_once(tv, "CreateGuest", "NAME_NOT_ALLOWED")
    await tv.page.goto(link)
    await tv.page.get_by_label("Your name").fill("Rude")
    await tv.press("Join")
    await tv.sees("That name is not allowed here.")
    await expect(tv.page.get_by_label("Your name")).to_have_value("Rude")

    async with await client_of(server, lia) as own:
        await moderate(await platform(), "RenamePlayer", player_id=(await own.refresh_token()).id, name="Tom")
    await lia.page.reload()
    await lia.page.wait_for_function("() => sessionStorage['inktable-name'] === 'Tom'")
    await expect(lia.page.locator(".people .name")).to_have_text(["Tom"])


async def test_a_tournament_can_refuse_spectators(server, guest, visit):
    olga = await visit("Olga")
    await olga.page.goto(f"{server.url}/#/t")
    await olga.page.get_by_label("Title").fill("Closed Cup")
    await olga.page.get_by_label("Your name").fill(olga.name)
    await olga.page.get_by_text("More options").click()
    await olga.page.get_by_label("No spectators").check()
    await olga.press("Create the tournament")
    await olga.sees("First, add the entrants")
    request = GetTournamentRequest(tournament_id=olga.page.url.rpartition("/")[2])
    assert (await (await guest()).call(request, GetTournamentResponse)).tournament.settings.room.no_spectators

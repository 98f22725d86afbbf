import gzip

from playwright.async_api import expect

from inktable.client import no_limite, pictomania, table
from tests.support.browser.visitor import DESKTOP, PHONE, is_inked, shows_ink
from tests.support.tables import end_pictomania_round, in_step, no_limite_room, pictomania_room, start_drawing

LEFT, RIGHT = (0.2, 0.5), (0.8, 0.5)
_DROP = """(text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "dropped"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


async def draw_across(live):
    """A line from left to right that takes 0.9 s, and is stored a second after it is sent."""
    await live.draw(live.my_canvas, [(400 + step * 330, 1536, step * 90) for step in range(11)], width=90)


async def jump(visitor, label):
    await visitor.press("Jump to")
    await visitor.press(visitor.page.get_by_role("dialog").get_by_role("button", name=label).first)


async def test_a_stranger_watches_pictomania_scrubs_its_ink_and_shares_a_moment(server, party_of, visit):
    party = await party_of(4, pictomania_room())
    game_id, lives = await start_drawing(party), party.lives
    hands = [live.view.private.pictomania.hand for live in lives]
    await draw_across(lives[0])
    await lives[0].ink_stored()
    await lives[1].play(pictomania.guess(0, hands[0].number))
    await end_pictomania_round(lives)
    await lives[0].play(table.abandon())

    ana = await visit("Ana")
    page, drawing = ana.page, ana.drawing_by("Player 1")
    pile, position = page.get_by_role("region", name="Player 1"), page.get_by_label("Position")
    await page.goto(f"{server.url.replace('127.0.0.1', 'game-night.test')}/#/replay/{game_id}")
    await ana.sees("The game ended with no winner.")
    await ana.press("Jump to")
    await page.get_by_role("dialog").get_by_role("combobox").select_option("1")
    await ana.check("replay-jump")
    await page.keyboard.press("Escape")
    await jump(ana, "Player 2 guesses Player 1’s drawing")
    await shows_ink(drawing, LEFT, RIGHT)
    await expect(pile).to_contain_text(hands[0].word)
    await expect(pile.get_by_role("listitem")).to_have_text(f"{hands[0].number}Player 2right")
    await ana.check("replay-pictomania")

    # Backwards, the end of the line goes well before its start.
    guessed_ms = ms = int(await position.input_value())
    while await is_inked(drawing, RIGHT):
        await position.fill(str(ms := ms - 150))
        await page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    await shows_ink(drawing, LEFT)

    await position.fill(str(guessed_ms))
    await page.get_by_role("combobox", name="As seen by").select_option(label="Player 3")
    await ana.press("Share")
    link = await page.get_by_role("textbox").input_value()
    assert link.endswith(f"/#/replay/{game_id}/{guessed_ms}/2")
    await ana.press("Copy link")
    await ana.sees("Link copied.")
    async with page.expect_download() as download:
        await ana.press("Download the archive")
    assert (await (await download.value).path()).read_text() == await party.clients[0].export(game_id)

    bia = await visit("Bia", PHONE, "pt-BR")
    await bia.page.goto(link)
    await expect(bia.page.get_by_role("region", name="Player 3")).to_contain_text(hands[2].word)
    await expect(bia.page.get_by_role("region", name="Player 1")).to_have_text("Player 1??Player 2")
    await bia.check("replay-pictomania")
    await bia.page.keyboard.press("Space")
    await bia.sees("Rodada 2/5")


async def test_an_archive_file_plays_no_limite_and_keeps_its_blind_canvases(server, party_of, visit):
    party = await party_of(4, no_limite_room())
    game_id, lives = await start_drawing(party), party.lives
    words = lives[0].view.private.no_limite.words
    for live in lives[:2]:
        await draw_across(live)
    await lives[1].ink_stored()
    await lives[3].play(no_limite.guess("<b>xq</b>"))
    await lives[2].play(no_limite.guess(words[0]))
    await in_step(lives)

    ana = await visit("Ana", PHONE)
    page, picker = ana.page, ana.page.get_by_label("Choose a file")
    await page.goto(f"{server.url}/#/replay/{game_id}")
    await ana.sees("That must wait until the game ends.")
    await lives[0].play(table.abandon())
    archive = await party.clients[0].export(game_id)
    await page.goto(f"{server.url}/#/replay")
    await picker.wait_for()
    for text, message in [
        ("name,team\nAna,1", "not a game’s archive"),
        (archive[:-300], "damaged or cut short"),
        ('{"tournament":{"formatVersion":1}}\n' + archive, "a whole tournament"),
        (archive.replace('"version":2,', '"version":9,'), "damaged or cut short"),
    ]:
        await page.evaluate(_DROP, text)
        await ana.sees(message)
    await ana.check("replay-file")

    saved = gzip.compress(archive.replace("\n", "\r\n").encode("utf-8-sig"))
    await picker.set_input_files({"name": "game.gz", "mimeType": "application/gzip", "buffer": saved})
    await jump(ana, "<b>xq</b>")
    await ana.sees(words[2])
    await expect(page.get_by_role("log")).to_contain_text("<b>xq</b>")
    await shows_ink(ana.drawing_by("Player 2"), LEFT, RIGHT)
    await ana.check("replay-no-limite")
    # A wide screen sizes the drawings by the room that the page gives them.
    await page.set_viewport_size(DESKTOP["viewport"])
    assert (await ana.drawing_by("Player 2").bounding_box())["height"] > 200
    await ana.check("replay-no-limite-wide")
    await page.get_by_role("combobox", name="As seen by").select_option(label="Player 3")
    await expect(ana.drawing_by("Player 2")).to_have_count(0)
    await shows_ink(ana.drawing_by("Player 1"), LEFT)
    await expect(page.get_by_role("log")).to_be_empty()
    await expect(page.locator(".word.unknown")).to_have_count(3)


async def test_the_private_switch_keeps_a_stranger_from_the_replay(server, guest, held, visit):
    ana, stranger = await visit("Ana"), await visit("Stranger")
    link = await ana.create_room(server.url, "Pictomania")
    for client in (await guest("Bia"), await guest("Caio")):
        live = await held(client.live((await client.join_room(link[-6:])).id))
    await ana.press(ana.page.get_by_label("Private replays"))
    await live.wait_for(lambda: live.room.settings.private)
    await ana.press("Start the game")
    await ana.button("Ready").wait_for()  # The lobby has a menu too, which closes when the game's screen comes.
    for button in ("Menu", "End the game", "Confirm"):
        await ana.press(button)
    await ana.sees("The game ended with no winner.")
    await live.wait_for(lambda: live.view.game_id)
    for visitor in (ana, stranger):
        await visitor.page.goto(f"{server.url}/#/replay/{live.view.game_id}")
    await expect(ana.page.get_by_label("Position")).to_be_visible()
    await stranger.sees("only for those who take part")

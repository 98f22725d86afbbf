"""The viewer saves a round as a GIF."""

import os
from pathlib import Path

from inktable.client import no_limite, table
from inktable.v1.moderation_pb2 import TakeDownRequest, TakeDownResponse
from tests.support.browser.visitor import PHONE
from tests.support.gifs import BLUE, RED, amount, frames_of
from tests.support.tables import end_pictomania_round, in_step, no_limite_room, pictomania_room, start_drawing

_NOTE_TEXTS = """() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
        window.written.push(text);
        fillText.call(this, text, ...rest);
    };
}"""


async def draw_red_then_blue(lives):
    for live, colour in zip(lives, (RED, BLUE), strict=False):
        points = [(400 + step * 330, 1536, step * 50) for step in range(11)]
        await live.draw(live.my_canvas, points, width=90, colour=colour)
        await live.ink_stored()


async def saved(visitor, name, button="Save an animation"):
    """The file's frames, and the texts that were written on them, without the footer."""
    await visitor.page.evaluate("window.written = []")
    async with visitor.page.expect_download() as download:
        await visitor.press(button)
    file = await download.value
    assert file.suggested_filename.endswith("-round-1.gif")
    if folder := os.environ.get("INKTABLE_TEST_SCREENSHOTS"):
        await file.save_as(Path(folder) / f"{name}.gif")
    return frames_of((await file.path()).read_bytes()), (await visitor.page.evaluate("written"))[1:]


async def test_a_round_grows_in_order_and_lacks_a_drawing_that_was_just_taken_down(server, party_of, platform, visit):
    party, key, bia = await party_of(4, pictomania_room()), await platform(), await visit("Bia", PHONE, "pt-BR")
    game_id, lives = await start_drawing(party), party.lives
    words, blue_canvas = [live.view.private.pictomania.hand.word for live in lives], lives[1].my_canvas
    await draw_red_then_blue(lives)
    await end_pictomania_round(lives)
    await lives[0].play(table.abandon())
    await bia.page.goto(f"{server.url}/#/replay/{game_id}/0")
    await bia.page.evaluate(_NOTE_TEXTS)
    await bia.press("Compartilhar")
    await bia.check("replay-share")

    (cover, *frames), written = await saved(bia, "pictomania", "Salvar animação")
    red, blue = ([amount(frame, colour) for frame in frames] for colour in (RED, BLUE))
    assert (red, blue) == (sorted(red), sorted(blue))
    assert (blue[1], red[0] < red[-1] / 4, len(set(blue)) > 3) == (0, True, True)
    assert (amount(cover, BLUE) > 0, written) == (True, ["Player 1", "Player 2", *words[:2]])

    drawing = {"game_id": game_id, "canvas_id": blue_canvas}
    await key.call(TakeDownRequest(content={"drawing": drawing}), TakeDownResponse)
    frames, written = await saved(bia, "taken-down", "Salvar animação")
    assert (amount(frames[-1], RED) > 0, max(amount(frame, BLUE) for frame in frames)) == (True, 0)
    assert "Removido pela moderação" in written


async def test_a_running_round_holds_only_what_the_point_of_view_knows(server, party_of, platform, visit):
    party, key, ana = await party_of(4, no_limite_room()), await platform(), await visit("Ana")
    game_id, lives = await start_drawing(party), party.lives
    words = lives[0].view.private.no_limite.words
    await draw_red_then_blue(lives)
    await lives[2].play(no_limite.guess(words[0]))
    await in_step(lives)

    async def with_the_key(route):
        """A key, like an arbiter, may replay a running game."""
        await route.continue_(headers={**route.request.headers, "authorization": f"Bearer {key.token}"})

    await ana.page.route("**/inktable.v1.ReplayService/*", with_the_key)
    await ana.page.goto(f"{server.url}/#/replay/{game_id}/0")
    await ana.page.evaluate(_NOTE_TEXTS)
    for viewer, expected in (
        ("Show all", ["Player 1", "Player 2", *[" · ".join(words)] * 2]),
        ("Player 3", ["Player 1", words[0]]),
    ):
        await ana.page.get_by_role("combobox", name="As seen by").select_option(label=viewer)
        await ana.press("Share")
        frames, written = await saved(ana, viewer)
        assert (written, any(amount(frame, BLUE) for frame in frames)) == (expected, viewer == "Show all")
        await ana.press("Close")

    await lives[0].play(table.abandon())
    archive = {"name": "game", "mimeType": "text/plain", "buffer": (await key.export(game_id)).encode()}
    await ana.page.goto(f"{server.url}/#/replay")
    await ana.page.get_by_label("Choose a file").set_input_files(archive)
    await ana.press("Share")
    assert amount((await saved(ana, "from-file"))[0][-1], BLUE) > 0

"""The app in the engines of Safari and Firefox. One seat is the browser's, and SDK clients take the others."""

import asyncio
import base64
import io
import os
from contextlib import ExitStack

import pytest
from PIL import Image

from inktable.client import no_limite, pictomania
from tests.support.browser import engines, webdrivers
from tests.support.browser.driven import DrivenVisitor
from tests.support.tables import everyone, in_step, no_limite_room, pictomania_room
from tests.support.waiting import eventually

pytestmark = [pytest.mark.timeout(600), pytest.mark.filterwarnings("ignore:setting remote_server_addr")]

_ENGINES = {
    "webkit": (webdrivers.webkit, engines.find_webkit),
    "firefox": (webdrivers.firefox, lambda: engines.find_firefox() and engines.find_geckodriver()),
}
# A thick line across the middle of a canvas.
_LINE = [(400, 1536, 0), (2048, 1536, 50), (3600, 1536, 100)]
# Stands in for a phone's share sheet, and keeps each file as a data URL.
_SHARING = """window.shared = [];
navigator.canShare = () => true;
navigator.share = async ({ files: [file] }) => {
  const reader = Object.assign(new FileReader(), { onload: () => shared.push(reader.result) });
  reader.readAsDataURL(file);
};"""


@pytest.fixture
async def lia(request):
    start, is_installed = _ENGINES[request.param]
    if not is_installed():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"No {request.param} was found; see `make test`.")
    stack = ExitStack()
    try:
        visitor = DrivenVisitor(await asyncio.to_thread(stack.enter_context, start()), request.param)
        yield visitor
        assert await visitor.errors() == []
    finally:
        await asyncio.to_thread(stack.close)


async def start_with(lia, server, party):
    """Seats the browser last, and starts the game."""
    await lia.open(f"{server.url}/#/{party.lives[0].room.code}")
    await lia.type("input[autocomplete=nickname]", "Lia")
    await lia.press("Join")
    await lia.sees("Player 1")
    await lia.check("lobby")
    await party.start()
    return party.lives


async def draw_line(live):
    await live.wait_for(lambda: live.my_canvas)
    await live.draw(live.my_canvas, _LINE, width=120)


async def play_pictomania_round(lia, lives, is_first):
    """The browser guesses both drawings, and one of the others guesses its drawing."""
    if is_first:
        await lia.sees("a secret word")
        await lia.check("study")
        await lia.press("Skip tips")
    await lia.press("Ready")
    await everyone(lives, pictomania.ready())
    await asyncio.gather(*map(draw_line, lives))
    word = await lia.text_of(".my-word .word")
    await lia.draw()
    await lia.shows_ink(".pile canvas", (0.5, 0.5))
    canvas = next(each.id for each in lives[0].view.public.table.canvases if each.pen_seat == 2)
    await lives[0].wait_for(lambda: len(lives[0].strokes(canvas)) == 2)
    if is_first:
        await lia.reload()
        await lia.shows_ink(".paper canvas", (0.5, 0.8))
        await lia.press("Player 1", "button.pile")
        await lia.text_of("dialog")
        await lia.check("guess")
        await lia.back()
        await lia.has_no("dialog")
        await lia.check("draw")
    for seat, live in enumerate(lives):
        hand = live.view.private.pictomania.hand
        await lia.press(f"Player {seat + 1}", "button.pile")
        await lia.press(hand.word, "dialog button")
        await lia.press(f"Place card {hand.number}", "dialog button")
        await lia.has_no("dialog")
    (number,) = (each.words[:].index(word) + 1 for each in lives[0].view.public.pictomania.lists if word in each.words)
    await lives[0].play(pictomania.guess(2, number))
    await lia.press("End my round")
    await lia.sees("You have ended your round")
    await lives[0].play(pictomania.finish())
    await lia.press("Scores")
    await lia.sees("Guessed 2 drawings right")
    await lia.check("tally")


@pytest.mark.parametrize("lia", ["firefox"], indirect=True)
async def test_a_round_of_pictomania(server, party_of, lia):
    await play_pictomania_round(lia, await start_with(lia, server, await party_of(2, pictomania_room())), is_first=True)


@pytest.mark.parametrize("lia", ["webkit"], indirect=True)
async def test_a_whole_game_of_pictomania(server, party_of, lia):
    lives = await start_with(lia, server, await party_of(2, pictomania_room()))
    for number in range(1, 6):
        await lia.sees(f"{number}/5")
        await play_pictomania_round(lia, lives, is_first=number == 1)
        if number < 5:
            await everyone(lives, pictomania.ready())
        await lia.press("Ready" if number < 5 else "See who won")
    await lia.sees("Lia wins!")
    await lia.shows_ink(".gallery-place canvas", (0.5, 0.8))
    await lia.check("results-pictomania")
    await lia.script(_SHARING)
    for button, kind in (("Save a picture", "PNG"), ("Save an animation", "GIF")):
        await lia.press("Save them all")
        await lia.press(button, "dialog button")
        await lia.press("Share", "dialog button")
        address = await eventually(lambda: lia.script("return shared.pop()"))
        assert Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2]))).format == kind
        await lia.press("Close", "dialog button")
        await lia.has_no("dialog")


@pytest.mark.parametrize("lia", ["webkit"], indirect=True)
async def test_a_whole_game_of_no_limite(server, party_of, lia):
    """The browser's team wins every card that it may guess, so the browser gets both to draw and to guess."""
    host, mate, rival = lives = await start_with(lia, server, await party_of(3, no_limite_room(last_space=12)))
    own_seat, roles = 3, set()
    await lia.press("Skip tips")

    def game():
        return host.view.public.no_limite

    async def act(seat, move, *press):
        """Makes a seat's move, by the page if the seat is the browser's."""
        version = host.view.version
        await (lia.press(*press) if seat == own_seat else lives[seat].play(move))
        await host.wait_for(lambda: host.view.version > version)
        await in_step(lives)

    while not host.view.public.table.HasField("ending"):
        await act(game().roller_seat, no_limite.roll(no_limite.PINK), "Pink")
        if game().phase == no_limite.WILDCARD:
            await act(game().lead_seat, no_limite.choose_line(1), None, ".line-choice")
        await act(game().lead_seat, no_limite.order([0, 1, 2]), "Start the timer")
        if game().phase == no_limite.ORDER:
            (other_drawer,) = set(game().drawer_seats) - {game().lead_seat}
            await act(other_drawer, no_limite.accept_order(), "Agree")

        if own_seat in game().drawer_seats:
            roles.add("draw")
            await lia.draw()
            await lia.check("drawing")
            words = await lia.script(
                "return [...document.querySelectorAll('.timer .word')].map((it) => it.textContent)"
            )
            for word in words:
                await mate.play(no_limite.guess(word))
        else:
            roles.add("guess")
            await draw_line(mate)
            await lia.shows_ink(".play canvas", (0.5, 0.5))
            await lia.type(".play input", "a wonky house", enter=True)
            await lia.sees("a wonky house")
            await lia.check("guessing")
            for word in list(mate.view.private.no_limite.words):
                await lia.type(".play input", word, enter=True)
        await lia.sees("All three words were guessed!")
        await lia.check("review")
        await everyone([host, mate, rival], no_limite.ready())
        await act(own_seat, None, "Ready")

    assert roles == {"draw", "guess"}
    await lia.sees("Team Blue wins!")
    await lia.check("results-no-limite")

"""The example portal, with the settings that its README gives, on another site than Inktable's."""

import asyncio
import re
import shlex
import sys

import aiohttp
import pytest
from playwright.async_api import expect

from inktable.client import Client, pictomania
from inktable.infra.runtime.ports import free_port
from inktable_launcher.programs.children import spawn, stop
from tests.support.browser.visitor import DESKTOP, PHONE
from tests.support.examples import ROOT, examples
from tests.support.gateways import another_gateway
from tests.support.process import environment, http_get
from tests.support.tables import NEVER_MS
from tests.support.waiting import eventually

RECORD = "window.heard = []; addEventListener('message', (event) => heard.push(event.data))"
# Runs the portal with clocks that a slow machine cannot run down.
UNHURRIED = f"""import functools, runpy, sys
from inktable.v1 import pictomania_pb2 as game
game.PictomaniaSettings = functools.partial(
    game.PictomaniaSettings, study_ms={NEVER_MS}, draw_ms={NEVER_MS}, reveal_ms={NEVER_MS}
)
runpy.run_path(sys.argv[1], run_name="__main__")"""
CAN_STORE = """["localStorage", "sessionStorage"].map((name) => {
  try { window[name].setItem("a", "b"); return true; } catch { return false; }
})"""


@pytest.fixture
async def portal(server, platform, held, tmp_path):
    """Gives the portal's port."""
    serve, start = examples("examples/portal/README.md", "Run it")
    port = free_port()
    settings = {
        word.partition("=")[0].removeprefix("INKTABLE_").lower(): word.partition("=")[2]
        for word in shlex.split(serve.replace("localhost:8000", f"owl.test:{port}"))
        if word.startswith("INKTABLE_")
    }
    gateway = await held(another_gateway(server, tmp_path, **settings | {"brand_logo": ROOT / settings["brand_logo"]}))
    key = await platform(*re.findall(r"--scope (\w+)", start))
    variables = environment() | {"SERVER": gateway.url, "KEY": key.token, "PORT": str(port)}
    process = spawn(
        [sys.executable, "-c", UNHURRIED, str(ROOT / start.split()[-1])], env=variables, log=tmp_path / "portal.log"
    )

    async def is_up():
        assert process.poll() is None, (tmp_path / "portal.log").read_text()
        return (await http_get(f"http://127.0.0.1:{port}/"))[0] == 200

    try:
        await eventually(is_up, limit_s=120)
        yield port
    finally:
        await stop(process)


async def seat_by_sdk(port, name):
    """Does what the portal's page does. Gives a client and its room's id."""
    async with aiohttp.ClientSession(f"http://127.0.0.1:{port}", raise_for_status=True) as http:
        session = await (await http.post("/sign-in", data={"name": name})).json()
        headers = {"X-Session": session["session"]}
        seat, token = [await (await http.post(path, headers=headers)).json() for path in ("/seat", "/token")]
    return Client(seat["url"], token["token"]), seat["room"]


@pytest.mark.timeout(600)
async def test_a_whole_game_is_played_through_it_without_storage(portal, wary_visitor, held):
    ana, page = wary_visitor, wary_visitor.page
    await page.add_init_script(RECORD)
    await page.goto(f"http://owl.test:{portal}/")
    await ana.check("portal")
    await page.get_by_label("Your name").fill("Ana")
    await ana.press("Find a table")
    others = await asyncio.gather(*(seat_by_sdk(portal, name) for name in ("Bia", "Caio")))
    game = page.frame_locator("iframe")
    # The browser is Italian, and the portal asks for its own language.
    await expect(game.get_by_text("Waiting for")).to_be_visible()
    frame = page.frames[1]
    assert await frame.evaluate(CAN_STORE) == [False, False]
    assert await page.evaluate("heard") == [{"inktable": 1, "type": "ready"}]

    lives = [await held((await held(client)).live(room_id)) for client, room_id in others]

    async def press(name):
        await game.get_by_role("button", name=name, exact=True).click()

    async def others_play(move):
        for live in lives:
            await live.play(move)

    for number in range(1, 6):
        await expect(game.get_by_text(f"Round {number}/5")).to_be_visible()
        if number == 3:
            await frame.evaluate("location.reload()")
            await page.wait_for_function("heard.filter(({ type }) => type === 'gameStarted').length === 2")
        for live in lives:
            await live.wait_for(lambda live=live, number=number: live.view.public.table.round == number)
        await others_play(pictomania.ready())
        await press("Ready")
        await game.locator(".paper canvas").click()
        for live in lives:
            await live.wait_for(lambda live=live: live.my_canvas is not None)
        if number == 1:
            await page.set_viewport_size(PHONE["viewport"])
            await ana.check("portal-game-narrow")
            await page.set_viewport_size(DESKTOP["viewport"])
            await ana.sees("The game is on.")
            await ana.check("portal-game")
        await game.locator("button.pile", has_text="Bia").click()
        await game.get_by_role("dialog").locator("button.line:enabled").first.click()
        await game.get_by_role("button", name="Place card").click()
        await press("End my round")
        await press("End it anyway")
        await lives[0].play(pictomania.finish())
        await game.locator(".reveal").wait_for()
        await game.get_by_role("button", name="Scores").evaluate_all("(all) => all.forEach((each) => each.click())")
        if number < 5:
            await others_play(pictomania.ready())
        await press("Ready" if number < 5 else "See who won")

    await ana.sees("You finished in place")
    await ana.check("portal-results")
    await game.get_by_role("link", name="Watch the replay").click()
    await expect(game.locator(".replay")).to_be_visible()
    await press("Go back")
    await press("Back to Night Owl Club")
    await expect(page.get_by_role("button", name="Find a table")).to_be_visible()

    await lives[0].wait_for(lambda: lives[0].view.public.table.HasField("ending"))
    view = lives[0].view
    table, ids = view.public.table, {"roomId": lives[0].room.id, "gameId": view.game_id}
    standings = [
        {"playerIds": [table.seats[each.side].player_id], "score": table.sides[each.side].score, "place": each.place}
        for each in table.ending.standings
    ]
    loaded = [{"type": "ready"}, {"type": "gameStarted", **ids}]
    ended = {"type": "gameEnded", **ids, "outcome": "COMPLETED", "standings": standings}
    expected = [*loaded, *loaded, ended, {"type": "leave"}]
    assert await page.evaluate("heard") == [{"inktable": 1, **message} for message in expected]

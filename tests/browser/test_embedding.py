"""The app in a frame, under a path prefix, and with a platform's brand."""

import time
from types import SimpleNamespace

import aiohttp
import jwt
import pytest
from playwright.async_api import expect

from inktable.client import Client, pictomania
from inktable.client import table as moves
from inktable.infra.runtime.keys import derive_key
from inktable.infra.runtime.ports import free_port
from inktable.infra.runtime.settings import Settings
from inktable.v1.room_pb2 import ROOM_STATUS_OPEN
from tests.support.browser.phone import Network
from tests.support.browser.site import PREFIX, site
from tests.support.browser.visitor import DESKTOP, PHONE
from tests.support.gateways import another_gateway
from tests.support.platform import alone, call, mint, new_user_id
from tests.support.process import SIGNING_KEY, run
from tests.support.tables import no_limite_room, pictomania_room
from tests.support.waiting import eventually

pytestmark = pytest.mark.xdist_group("embedding")

NAME = 'Sun & <b>"Sand"</b>'
LOGO = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 128 64" width="128" height="64">
<script>document.title = "ran"</script><circle cx="40" cy="32" r="28" fill="#f08c00"/>
<path d="M4 56q20-24 40-6t40-4 40 2v14H4z" fill="#1864ab"/></svg>"""
# `tokens` are handed out in turn, and the last one from then on.
EMBED = """async ({ tokens, ...options }) => {
  const { embed } = await import("/embed.js");
  Object.assign(window, { tokens, heard: [] });
  const getToken = () => (window.tokens.length > 1 ? window.tokens.shift() : window.tokens[0]);
  const onMessage = (message) => heard.push(message);
  window.game = embed(document.querySelector("iframe"), { ...options, getToken, onMessage });
}"""
RENEW = "(given) => { tokens = given; game.renewToken() }"
FRAME = """(url) => new Promise((onload) => {
  window.heard = [];
  addEventListener("message", (event) => heard.push(event.data));
  Object.assign(document.querySelector("iframe"), { src: url, onload: () => onload() });
})"""


@pytest.fixture(scope="module")
async def sunny(server, tmp_path_factory):
    """A gateway with a light brand, and the site that may frame it and serves it under a prefix."""
    folder, port = tmp_path_factory.mktemp("sunny"), free_port()
    (folder / "logo").write_text(LOGO)
    home = f"http://sun.test:{port}"
    brand = {"brand_name": NAME, "brand_logo": folder / "logo", "brand_background": "#fdf0d5", "brand_accent": "1864ab"}
    settings = {"embed_origins": f"{home},http://*.clubs.test:{port}", "return_url": f"{home}/?from=game&a=1"}
    settings["public_url"] = home + PREFIX
    async with another_gateway(server, folder, **brand, **settings) as gateway, site(port, gateway.url) as proxy:
        yield SimpleNamespace(url=gateway.url, home=home, port=port, site=proxy)


@pytest.fixture
def table(platform):
    async def seat(settings=None, names=("Ana", "Bia", "Caio"), user_id=None):
        key = await platform()
        minted = [await mint(key, names[0], user_id), *[await mint(key, name) for name in names[1:]]]
        sides = (
            alone(minted) if len(names) == 3 else [{"player_ids": [m.player.id for m in minted[n::2]]} for n in (0, 1)]
        )
        return key, minted, await call(key, "CreateGame", settings=settings or pictomania_room(), sides=sides)

    return seat


def expiring(token, in_s):
    claims = jwt.decode(token, options={"verify_signature": False}) | {"exp": int(time.time()) + in_s}
    key = derive_key(Settings(signing_key=SIGNING_KEY), "tokens")
    return jwt.encode(claims, key, headers=jwt.get_unverified_header(token))


async def hears(page, *types):
    """Waits for these messages, and checks that there have been no others since the last call."""
    await page.wait_for_function("(count) => heard.length >= count", arg=len(types))
    heard = await page.evaluate("heard.splice(0)")
    assert [message["type"] for message in heard] == list(types)
    return heard[-1]


async def test_a_parent_keeps_a_game_going_with_fresh_tokens(sunny, table, visit, held):
    key, minted, created = await table(user_id=(user_id := new_user_id()))
    page, token = (await visit("Ana")).page, minted[0].token
    await page.goto(sunny.home)
    tokens = [expiring(token, -1), token]
    await page.evaluate(EMBED, {"url": sunny.url, "room": created.room.id, "tokens": tokens, "language": "pt"})
    game = page.frame_locator("iframe")
    assert (await hears(page, "ready", "tokenRefused"))["reason"] == "TOKEN_EXPIRED"
    for each in minted[1:]:
        await held((await held(Client(sunny.url, each.token))).live(created.room.id))
    await expect(game.get_by_text("Rodada 1/5")).to_be_visible()
    await hears(page, "gameStarted")
    assert token not in await page.frames[1].evaluate("JSON.stringify([localStorage, sessionStorage, location])")

    # Neither a fresh token nor a bad one disturbs the game.
    await game.locator(".game").evaluate("(screen) => (screen.dataset.kept = 'yes')")
    fresh = expiring(token, 3600)
    async with page.expect_request(lambda request: request.headers.get("authorization") == f"Bearer {fresh}"):
        await page.evaluate(RENEW, [fresh])
    await page.evaluate(RENEW, ["não", fresh])
    assert (await hears(page, "tokenRefused"))["reason"] == "UNAUTHENTICATED"
    await expect(game.locator(".game")).to_have_attribute("data-kept", "yes")

    # The user's own language outlasts the reload, after which the helper reports no second start.
    await game.get_by_role("button", name="Menu").click()
    await game.get_by_label("Idioma").select_option("en")
    await expect(game.get_by_text("Round 1/5")).to_be_visible()
    await hears(page, "ready")

    await page.evaluate("tokens = [new Promise(() => {})]")
    await call(key, "RevokeTokens", player_id=minted[0].player.id)
    assert (await hears(page, "tokenRefused"))["reason"] == "TOKEN_REVOKED"
    await page.evaluate(RENEW, [(await mint(key, "Ana", user_id)).token])
    await expect(game.get_by_text("Round 1/5")).to_be_visible()

    # A game that ends while the frame is loading is reported all the same.
    await page.evaluate("window.kept = tokens; tokens = [new Promise(() => {})]")
    await page.frames[1].evaluate("location.reload()")
    await hears(page, "ready")
    await call(key, "EndGame", game_id=created.game_id)
    await page.evaluate("tokens = kept; game.renewToken()")
    assert (await hears(page, "gameEnded"))["outcome"] == "ABANDONED"

    await call(key, "BanPlayer", player_id=minted[0].player.id)
    await expect(game.get_by_text("You are banned")).to_be_visible()
    assert (await hears(page, "tokenRefused"))["reason"] == "PLAYER_BANNED"
    await game.get_by_role("link", name=f"Back to {NAME}").click()
    await hears(page, "leave")
    assert page.frames[1].url.startswith(sunny.url)


async def test_back_stays_in_a_framed_game_and_the_parent_hears_of_leaving_once_the_room_has(sunny, table, visit, held):
    _, minted, created = await table()
    ana = await visit("Ana")
    page, network = ana.page, await Network.of(ana)
    await page.goto(sunny.home)
    await page.evaluate(EMBED, {"url": sunny.url, "room": created.room.id, "tokens": [minted[0].token]})
    lives = [await held((await held(Client(sunny.url, each.token))).live(created.room.id)) for each in minted[1:]]
    await hears(page, "ready", "gameStarted")
    await expect(page.locator("iframe")).to_have_attribute("allow", "screen-wake-lock")
    game = page.frame_locator("iframe")
    await game.get_by_role("button", name="Menu").click()
    await page.evaluate("history.back()")
    await expect(game.get_by_role("dialog")).to_have_count(0)
    await page.evaluate("history.back()")

    await network.cut()
    await game.get_by_role("button", name="Leave the room").click()
    await expect(game.get_by_text("the room does not know yet")).to_be_visible()
    await game.locator(".status-page").wait_for()
    assert await page.evaluate("heard") == []
    assert minted[0].token not in await page.frames[1].evaluate("JSON.stringify([localStorage, sessionStorage])")
    await network.restore()
    await hears(page, "leave")
    await lives[0].wait_for(lambda: lives[0].view.public.table.seats[0].removed)


async def test_a_token_is_said_to_be_expiring_by_the_servers_clock(sunny, table, visit):
    _, minted, _ = await table()
    page = (await visit("Ana")).page
    await page.goto(sunny.home)
    # This device is a day behind. The test then lets it sleep through all but half a minute of the token's life.
    await page.add_init_script("window.late = 864e5; const now = Date.now; Date.now = () => now() - late")
    await page.evaluate(EMBED, {"url": sunny.url, "tokens": [expiring(minted[0].token, 3600), minted[1].token]})
    game = page.frame_locator("iframe")
    await expect(game.get_by_text("Playing as Ana")).to_be_visible()
    await hears(page, "ready")
    await page.frames[1].evaluate("late -= 3570e3")
    assert (await hears(page, "tokenExpiring"))["inMs"] <= 32_000
    await expect(game.get_by_text("Playing as Bia")).to_be_visible()


async def test_only_a_listed_parent_may_frame_the_app_or_speak_to_it(sunny, server, table, visit):
    _, minted, _ = await table()
    ana = await visit("Ana")
    page = ana.page
    for parent, url in [
        (f"http://other.test:{sunny.port}", sunny.url),
        (f"http://clubs.test:{sunny.port}", sunny.url),
        (sunny.home, f"{sunny.url}/admin/"),
        (sunny.home, server.url),
    ]:
        await page.goto(parent)
        await page.evaluate(FRAME, url)
        await eventually(lambda: any("frame-ancestors" in error for error in ana.errors))
        await expect(page.frame_locator("iframe").locator("#app")).to_have_count(0)
        ana.errors.clear()

    # Some proxies replace the policy. The app then still hears no unlisted parent.
    send = "([token, to]) => frames[0].postMessage({ inktable: 1, type: 'enter', token }, to)"
    other = f"http://other.test:{sunny.port}"
    await page.goto(other)
    await page.evaluate(FRAME, f"{other}{PREFIX}/?embed&no-policy")
    asked = []
    page.on("request", lambda request: "RefreshToken" in request.url and asked.append(request.headers["authorization"]))
    await page.frames[1].evaluate("void addEventListener('message', () => setTimeout(() => (window.got = true)))")
    await page.evaluate(send, [minted[1].token, other])
    await page.frames[1].wait_for_function("window.got")
    await expect(page.frame_locator("iframe").get_by_text("Connecting")).to_be_visible()
    assert await page.evaluate("heard") == []

    # Nor does it hear another window of a listed origin.
    await page.goto(f"http://a.b.clubs.test:{sunny.port}")
    await page.evaluate(FRAME, f"{sunny.url}/?embed")
    await page.evaluate("void document.body.append(document.createElement('iframe'))")
    await page.frames[2].evaluate(send.replace("frames", "parent.frames"), [minted[2].token, sunny.url])
    await page.evaluate(send, [minted[0].token, sunny.url])
    await expect(page.frame_locator("iframe").first.get_by_text("Playing as Ana")).to_be_visible()
    await hears(page, "ready")
    assert asked == [f"Bearer {minted[0].token}"]

    # Where the browser does not name the parent, "ready" goes in vain to the exact origin, then "hello" names it.
    await page.goto(f"http://old.clubs.test:{sunny.port}")
    async with page.expect_console_message(lambda message: f"('{sunny.home}')" in message.text):
        await page.evaluate(EMBED, {"url": PREFIX, "tokens": [minted[0].token]})
    await expect(page.frame_locator("iframe").get_by_text("Playing as Ana")).to_be_visible()
    ana.errors[:] = [error for error in ana.errors if "target origin" not in error]
    # The helper, for its part, hears only its frame.
    await page.evaluate("postMessage({ inktable: 1, type: 'gameStarted' }, origin)")
    await page.frame_locator("iframe").get_by_role("link", name=f"Back to {NAME}").click()
    await hears(page, "ready", "leave")


async def test_a_plain_frame_takes_a_guest_and_a_lost_connection_loses_no_message(sunny, party_of, visit):
    party, page = await party_of(3, pictomania_room()), (await visit("Ana")).page
    host, game = party.lives[0], page.frame_locator("iframe")
    await page.goto(sunny.home)
    await page.evaluate(FRAME, f"{sunny.home}{PREFIX}/#/{host.room.code}")
    await game.get_by_label("Your name").fill("Ana")
    await game.get_by_role("button", name="Join").click()
    await expect(game.locator(".lobby")).to_be_visible()
    first = await party.start()
    assert (await hears(page, "ready", "gameStarted"))["gameId"] == first

    sunny.site.is_cut = True
    try:
        await host.play(moves.abandon())
        await host.wait_for(lambda: host.room.status == ROOM_STATUS_OPEN)
        second = await party.start()
    finally:
        sunny.site.is_cut = False
    await page.wait_for_function("heard.length >= 2")
    heard = await page.evaluate("heard.map(({ type, gameId }) => [type, gameId])")
    assert heard == [["gameEnded", first], ["gameStarted", second]]


async def test_all_of_it_works_under_a_prefix(sunny, platform, visit):
    ana, base = await visit("Ana"), sunny.home + PREFIX
    page = ana.page
    sunny.site.missed.clear()
    await page.add_init_script("document.execCommand = () => false; delete window.AudioContext")
    link = await ana.create_room(f"{base}/", "Pictomania")
    code = await page.locator(".code").inner_text()
    assert link == f"{base}/#/{code}"
    await ana.press("Copy link")
    await ana.sees("It is selected")
    await expect(page.get_by_role("link", name="TV view")).to_have_attribute("href", f"{base}/#/table/{code}")
    assert await page.evaluate("document.fonts.load('1em Nunito').then((faces) => faces.length)") == 1
    found = await (await page.context.new_cdp_session(page)).send("Page.getAppManifest")
    manifest = found["manifest"]
    assert (found["errors"], manifest["name"], manifest["startUrl"]) == ([], NAME, f"{base}/")
    width_of = "async (src) => { const icon = new Image(); icon.src = src; await icon.decode(); return icon.width }"
    assert await page.evaluate(width_of, manifest["icons"][0]["url"]) == 512
    await page.goto(f"{base}/#/leaderboard")
    await expect(page).to_have_title(f"Leaderboards · {NAME}")
    await ana.check("light-leaderboard")
    key = await platform()
    await page.goto(f"{base}/admin")
    await page.get_by_label("API key").fill(key.token)
    await page.keyboard.press("Enter")
    await ana.sees("Sign out")
    await page.goto(f"{base}/admin/#/games")
    await ana.sees("Sign out")
    assert sunny.site.missed == []

    await page.goto(f"{base}?lang=it#/{code}", wait_until="commit")
    await ana.sees("Copia")
    assert page.url == f"{base}/?lang=it#/{code}"
    # Before the slash was added, the page asked for its files outside the prefix.
    ana.errors[:] = [error for error in ana.errors if "/games/" not in error]

    url = f"http://127.0.0.1:{sunny.port}{PREFIX}/"
    async with Client(url) as bia:
        await bia.sign_in("Bia")
        async with bia.live((await bia.join_room(code)).id) as live:
            await live.say("under a prefix")
    await ana.sees("under a prefix")
    assert "no such game" in (await run("replay", "export", "a" * 16, "--server", url)).stderr.lower()


async def test_a_page_with_no_prefix_asks_for_no_redirect(server, visit):
    page, asked = (await visit("Ana")).page, []
    page.on("request", lambda request: asked.append(request.url))
    await page.goto(server.url)
    await expect(page.get_by_label("Your name")).to_be_visible()
    assert [url for url in asked if "?" in url] == []


@pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "desktop"])
async def test_a_branded_game_is_readable_and_leads_back(sunny, table, visit, held, device):
    is_phone = device is PHONE
    key, minted, created = await (table() if is_phone else table(no_limite_room(), ("Ana", "Bia", "Caio", "Duda")))
    ana = await visit("Ana", device)
    page = ana.page
    await page.goto(sunny.url)
    await expect(page.get_by_role("heading", level=1)).to_have_text(NAME)
    await expect(page.locator("body")).to_have_css("background-color", "rgb(253, 240, 213)")
    await page.evaluate("document.fonts.ready.then(() => document.querySelector('.logo img').decode())")
    await ana.check("light-home")
    await page.goto(f"{sunny.url}/#/enter/{minted[0].token}/{created.room.id}")
    lives = [await held((await held(Client(sunny.url, each.token))).live(created.room.id)) for each in minted[1:]]
    await expect(page.locator(".play:not([inert])")).to_be_visible()
    if is_phone:
        for live in lives:
            await live.wait_for(lambda live=live: live.view.public.table.round)
            await live.play(pictomania.ready())
        await ana.press("Ready")
        await ana.draw()
    await ana.check("light-game")
    await call(key, "EndGame", game_id=created.game_id)
    await expect(ana.button(f"Back to {NAME}")).to_be_visible()
    await ana.check("light-results")
    await ana.press(page.get_by_role("link", name=NAME) if is_phone else f"Back to {NAME}")
    await page.wait_for_url(f"{sunny.home}/?from=game&a=1")

    await page.goto(f"{sunny.url}/#/enter/{expiring(minted[0].token, -1)}")
    await ana.press(page.get_by_role("link", name=f"Back to {NAME}"))
    await page.wait_for_url(f"{sunny.home}/?from=game&a=1")


async def test_the_brand_is_in_the_page_itself_and_its_logo_runs_no_script(sunny, server, visit):
    async with aiohttp.ClientSession() as http:
        branded, plain, logo = [await http.get(url) for url in (sunny.url, server.url, f"{sunny.url}/brand/logo.svg")]
        assert "Inktable" not in await branded.text()
        assert "brand" not in await plain.text()
        await logo.read()
    policy, usual = (each.headers["Content-Security-Policy"].split("; frame-ancestors ") for each in (branded, plain))
    assert (policy[0], usual[1]) == (usual[0], "'none'")
    assert "sandbox" in logo.headers["Content-Security-Policy"]

    page = (await visit("Ana")).page
    await page.goto(sunny.url)
    await page.wait_for_function("() => document.querySelector('.logo img')?.naturalWidth === 128")
    async with page.expect_download():
        await page.evaluate("location.assign(document.querySelector('link[rel=icon]').href)")
    assert await page.title() == NAME

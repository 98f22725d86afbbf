"""The app takes an ID token wherever it takes a minted one."""

from playwright.async_api import expect

from inktable.infra.runtime.ports import free_port
from tests.support.browser.site import site
from tests.support.gateways import another_gateway
from tests.support.issuer import Issuer
from tests.support.platform import alone, call, mint, new_user_id
from tests.support.tables import pictomania_room

EMBED = """async ({ token, ...options }) => {
  const { embed } = await import("/embed.js");
  Object.assign(window, { token, heard: [] });
  const onMessage = (told) => heard.push(told);
  window.game = embed(document.querySelector("iframe"), { ...options, getToken: () => window.token, onMessage });
}"""


async def test_a_user_enters_by_a_link_and_in_a_frame(server, platform, visit, held, tmp_path):
    issuer, key, subject, port = await held(Issuer()), await platform(), new_user_id(), free_port()
    home = f"http://game-night.test:{port}"
    url = (await held(another_gateway(server, tmp_path, guests="off", embed_origins=home, **issuer.settings))).url
    await held(site(port, url))
    minted = [await mint(key, "Ana", f"{issuer.url}#{subject}"), await mint(key, "Bia"), await mint(key, "Caio")]
    room = (await call(key, "CreateGame", settings=pictomania_room(), sides=alone(minted))).room
    good, bad = (issuer.id_token(sub=subject, name="Aña", azp=party) for party in (None, "other"))
    ana = await visit("Ana")

    await ana.page.goto(f"{url}/#/enter/{bad}/{room.id}")
    await ana.sees("did not accept your sign-in")
    await ana.page.goto(f"{url}/#/enter/{good}/{room.id}")
    await ana.sees("Waiting for Bia and Caio")
    assert good not in await ana.page.evaluate("JSON.stringify([localStorage, sessionStorage, location])")
    await ana.page.goto(url)
    await ana.sees("Playing as Aña")

    await ana.page.goto(home)
    await ana.page.evaluate(EMBED, {"url": url, "room": room.id, "token": bad})
    await ana.page.wait_for_function("heard.some(({ reason }) => reason === 'ID_TOKEN_INVALID')")
    await ana.page.evaluate("(good) => { token = good; game.renewToken() }", good)
    await expect(ana.page.frame_locator("iframe").get_by_text("Waiting for Bia and Caio")).to_be_visible()

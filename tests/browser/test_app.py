"""The home page and the room: languages, keyboard, players' text, word lists, and a home network."""

import asyncio
import re

import aiohttp
import pytest
from playwright.async_api import expect

from inktable.bots.party import gather_party
from inktable.client import pictomania, table
from inktable.infra.store.store import open_store
from tests.support.browser.visitor import DESKTOP, PHONE, shows_ink
from tests.support.game import refused
from tests.support.process import Process
from tests.support.servers import nats_server
from tests.support.tables import everyone, pictomania_room

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "desktop"])
async def test_from_the_home_page_by_how_to_play_and_the_public_rooms_into_a_room(server, visit, guest, held, device):
    host, settings = await guest(f"Host {device['viewport']['width']}"), pictomania_room()
    settings.listed = True
    room = (await held(host.live((await host.create_room(settings)).id))).room
    lia = await visit("Lia", device)
    await lia.page.goto(server.url)
    await lia.check("home")
    await lia.press(lia.button("How to play").last)
    await lia.check("how-to")
    await lia.page.keyboard.press("Escape")
    await lia.press("Public rooms")
    await lia.sees("Type your name first.")
    await lia.page.keyboard.type("Lia")
    await lia.press("Public rooms")
    entry = lia.page.get_by_role("listitem").filter(has_text=room.members[0].name)
    await expect(entry).to_contain_text("English · 1 player")
    await lia.check("public-rooms")
    await lia.press(entry.get_by_role("link", name="Join"))
    await lia.sees(room.code)

    await lia.page.goto(server.url)
    await lia.press(lia.page.get_by_role("link", name=f"Back to {room.code}"))
    await lia.press("Menu")
    await lia.check("menu")
    await lia.press("Leave the room")
    await lia.press("Confirm")
    await lia.sees("Have a code?")
    await expect(lia.page.get_by_role("link", name="Back to")).to_have_count(0)


async def test_the_first_load_is_under_200_kb_from_this_server_alone_under_a_strict_policy(server, visit):
    lia, requests = await visit("Lia"), []
    lia.page.on("request", lambda request: requests.append(request.url))
    response = await lia.page.goto(server.url)
    await lia.sees("Create a room")
    await lia.page.evaluate("document.fonts.ready.then(() => true)")

    policy = response.headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    assert all(url.startswith(server.url) for url in requests)
    assert {url.rpartition(".")[2] for url in requests} >= {"js", "css", "woff2", "svg"}
    assert re.findall(r"/(en|pt|it|es)-[\w-]+\.js", " ".join(requests)) == ["en"]
    async with aiohttp.ClientSession(auto_decompress=False, headers={"accept-encoding": "gzip"}) as session:
        assert sum([len(await (await session.get(url)).read()) for url in set(requests)]) < 200_000


@pytest.mark.parametrize(
    ("locale", "name", "code", "refusal", "create", "deck"),
    [
        (
            "pt-PT",
            "Seu nome",
            "Tem um código?",
            "Nenhuma sala aberta tem esse código.",
            "Criar sala",
            "pictomania-pt-BR",
        ),
        (
            "it-IT",
            "Il tuo nome",
            "Hai un codice?",
            "Nessuna stanza aperta ha quel codice.",
            "Crea una stanza",
            "pictomania-it",
        ),
        (
            "es-MX",
            "Tu nombre",
            "¿Tienes un código?",
            "Ninguna sala abierta tiene ese código.",
            "Crear una sala",
            "pictomania-es",
        ),
        ("ja-JP", "Your name", "Have a code?", "No open room has that code.", "Create a room", "pictomania-en"),
    ],
)
async def test_the_app_its_refusals_and_a_new_rooms_deck_follow_the_browsers_language(
    server, visit, locale, name, code, refusal, create, deck
):
    lia = await visit("Lia", PHONE, locale)
    await lia.page.goto(server.url)
    await lia.page.get_by_label(name).fill("Lia")
    await lia.page.get_by_label(code).fill("AAAAAA")
    await lia.page.keyboard.press("Enter")
    await lia.sees(refusal)
    await lia.press(lia.button(create).first)
    await expect(lia.page.locator(".settings-card select").nth(1)).to_have_value(deck)
    await lia.check(f"lobby-{locale}")


async def test_names_and_chat_stay_text_and_a_removed_player_is_told(server, visit):
    host, other = await visit("Ana", PHONE), await visit(MARKUP, PHONE)
    link = await host.create_room(server.url, "Pictomania")
    await other.page.goto(link)
    await other.sees("invited")
    await other.check("invited")
    await other.join(link)
    await other.page.get_by_label("Say something").fill(MARKUP + "W" * 300)
    await other.press("Send")
    await expect(host.page.get_by_role("log").locator("bdi")).to_have_text([MARKUP, MARKUP + "W" * 300])
    await expect(host.page.locator("main img")).to_have_count(0)
    await host.sees("To start, invite 1 more player.")
    await host.check("long-text")

    await host.press(f"Manage {MARKUP}")
    await host.check("manage")
    await host.press("Remove for good")
    await host.press("Confirm")
    await other.sees("You were removed from this room.")
    await other.page.reload()
    await other.sees("You were removed from this room.")
    await other.check("removed")


async def test_the_enter_that_confirms_a_composition_sends_nothing(server, visit):
    lia = await visit("Lia")
    await lia.create_room(server.url, "Pictomania")
    line = lia.page.get_by_label("Say something")
    await line.focus()
    enter = {"type": "keyDown", "key": "Enter", "text": "\r"}
    await lia.devtools("Input.imeSetComposition", text="ねこ", selectionStart=2, selectionEnd=2)
    await lia.devtools("Input.dispatchKeyEvent", windowsVirtualKeyCode=13, **enter)
    await lia.devtools("Input.insertText", text="猫")
    await lia.devtools("Input.dispatchKeyEvent", windowsVirtualKeyCode=229, **enter)  # As Safari reports it.
    await lia.page.keyboard.type("!")
    await lia.page.keyboard.press("Enter")
    await expect(lia.page.get_by_role("log").locator("bdi")).to_have_text(["Lia", "猫!"])


async def test_a_round_can_be_played_by_keyboard_alone_and_sounds_can_be_muted(seated):
    lives, lia = await seated(pictomania_room(), ["Ana", "Bia"], DESKTOP)

    async def tab_to(target):
        await target.wait_for()
        for _ in range(80):
            if await target.evaluate("(element) => element === document.activeElement"):
                return await lia.page.keyboard.press("Enter")
            await lia.page.keyboard.press("Tab")
        return pytest.fail(f"the keyboard does not reach {target}")

    await lia.page.evaluate(
        "window.notes = 0; const start = OscillatorNode.prototype.start;"
        "OscillatorNode.prototype.start = function (at) { notes++; start.call(this, at); }; 0"
    )
    await tab_to(lia.button("Ready"))
    await everyone(lives, pictomania.ready())
    await tab_to(lia.page.locator("button.pile", has_text="Bia"))
    notes = await lia.page.evaluate("notes")
    assert notes > 0
    await lia.page.keyboard.press("Escape")
    await tab_to(lia.button("Mute sounds"))
    await tab_to(lia.page.locator("button.pile", has_text="Bia"))
    await tab_to(lia.page.locator("li:nth-child(4) > button.line").first)
    await tab_to(lia.button("Place card 4"))
    await tab_to(lia.button("End my round"))
    await tab_to(lia.button("End it anyway"))
    await lives[0].play(pictomania.finish())
    await lia.page.locator(".reveal").wait_for()

    await lives[0].wait_for(lambda: lives[0].view.public.pictomania.HasField("reveal"))
    assert [(card.seat, card.pile, card.number) for card in lives[0].view.public.pictomania.reveal.cards] == [(2, 1, 4)]
    assert await lia.page.evaluate("notes") == notes


async def test_a_latecomer_watches_to_the_results_and_a_table_address_without_its_code_asks_for_it(
    server, seated, visit
):
    (lives,) = await seated(pictomania_room(), ["Ana", "Bia", "Caio"])
    lia, host = await visit("Lia"), lives[0]
    await lia.page.goto(f"{server.url}/#/table/{host.room.id}")
    await lia.sees("/#/table/CODE")
    await lia.join(f"{server.url}/#/{host.room.code}")
    await lia.sees("play in the next game")
    await host.play(table.abandon())
    await lia.sees("The game ended with no winner.")
    await lia.press("Back to the room")
    await lia.sees("Waiting for Ana to start")


async def test_players_whose_game_the_server_has_lost_are_told_and_are_back_in_the_room(tmp_path, visit, held):
    server = await held(Process(tmp_path, "serve", nats_url=await held(nats_server(tmp_path))))
    party, lia = await held(gather_party(server.urls(2), pictomania_room())), await visit("Lia", PHONE)
    await lia.join(f"{server.url}/#/{party.lives[0].room.code}")
    game_id = await party.start()
    await lia.button("Ready").wait_for()
    async with open_store(server.store_settings) as store:
        await store.games.delete(game_id)

    with refused("GAME_EXPIRED"):
        await party.lives[0].play(pictomania.ready())
    await lia.sees("The server lost this game.")
    await lia.sees("Waiting for Player 1 to start")
    await lia.check("game-lost")


async def test_at_home_the_link_carries_an_address_for_phones_and_the_app_runs_over_plain_http(
    tmp_path, held, visit, guest
):
    server = Process(tmp_path, "serve")
    server.settings["public_url"] = f"http://game-night.test:{server.port}"
    await held(server)
    host, phone = await visit("Ana"), await visit("Lia", PHONE)
    await host.create_room(server.url, "Pictomania")
    field = host.page.get_by_role("textbox", name="Join link")
    await expect(field).to_have_value(
        f"{server.settings['public_url']}/#/{await host.page.locator('.code').inner_text()}"
    )
    link = await field.input_value()

    await phone.join(link)
    assert not await phone.page.evaluate("isSecureContext")
    await phone.press("Copy link")
    await phone.sees("Link copied.")
    third = await guest("Bia", server.url)
    live = await held(third.live((await third.join_room(link[-6:])).id))
    await host.press("Start the game")
    await live.wait_for(lambda: live.view.version)
    await asyncio.gather(live.play(pictomania.ready()), host.press("Ready"), phone.press("Ready"))
    await phone.draw()
    await shows_ink(host.drawing_by("Lia"), (0.5, 0.8))

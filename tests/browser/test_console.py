"""The console, on a server of its own, since its lists show everything that a server has."""

import asyncio
import re
from datetime import datetime

import pytest
from playwright.async_api import expect

from inktable.client import Client, no_limite
from inktable.infra.store.people.api_keys import id_in
from inktable.infra.store.store import open_store
from inktable.protocol import webhook_types
from inktable.v1 import report_pb2, webhook_pb2
from inktable.v1.tournament_state_pb2 import TournamentSettings
from tests.support.browser.visitor import DESKTOP, PHONE, is_inked, shows_ink
from tests.support.game import refused
from tests.support.gateways import another_gateway
from tests.support.platform import alone, call, mint, seated_party
from tests.support.process import SIGNING_KEY, Process, http_get, run
from tests.support.receiver import Receiver
from tests.support.servers import nats_server, redis_server
from tests.support.stored_games import abandoned_while_drawing, store_result
from tests.support.tables import no_limite_room, pictomania_room, start_drawing
from tests.support.waiting import eventually

MIDDLE = (0.5, 0.5)
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
async def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("console")
    async with nats_server(folder) as nats_url, redis_server(folder) as redis_url:
        settings = {"nats_url": nats_url, "redis_url": redis_url, "signing_key": SIGNING_KEY}
        async with Process(folder, "serve", webhooks_allow_private=True, **settings) as process:
            yield process


@pytest.fixture
def console(server, visit):
    """Follows a link into the console, and signs in there."""

    async def open_at(key, route="", device=DESKTOP, locale="en-US"):
        moderator = await visit("Moderator", device, locale)
        await moderator.page.goto(f"{server.url}/admin#/{route}")
        await sign_in(moderator, key.token)
        await moderator.page.locator(".console").wait_for()
        return moderator

    return open_at


async def sign_in(moderator, secret):
    field = moderator.page.locator("input[type=password]")
    await field.fill(secret)
    await field.press("Enter")


async def act(moderator, button, reason="A good reason", *, screen=None, **fields):
    """Presses an act's button, fills in its dialog and confirms. With no reason, it keeps the suggested one."""
    await moderator.press(button)
    dialog = moderator.page.get_by_role("dialog")
    for label, value in fields.items():
        field = dialog.get_by_label(label.replace("_", " "))
        if label == "Duration":
            await field.select_option(label=value)
        else:
            await (field.check() if value is True else field.fill(value))
    if reason:
        await dialog.get_by_label("Reason").fill(reason)
    if screen:
        await moderator.check(screen)
    await moderator.press(dialog.locator("[type=submit]"))
    await expect(dialog).to_have_count(0)


def link(moderator, name):
    return moderator.page.get_by_role("link", name=name, exact=True).first


def rows(moderator, table):
    return moderator.page.get_by_role("table", name=table).locator("tbody tr")


async def draw_across(live):
    await live.draw(live.my_canvas, [(400, 1536, 0), (3700, 1536, 50)], width=200)
    await live.ink_stored()


async def until_blank(drawing):
    async def is_blank():
        return not await is_inked(drawing, MIDDLE)

    await eventually(is_blank)


async def test_only_a_working_key_opens_it_and_only_in_its_tab(server, platform, guest, visit):
    key, ana = await platform(), await visit("Ana")
    page = ana.page
    response = await page.goto(f"{server.url}/admin/#/audit?scope=keys")
    assert "frame-ancestors 'none'" in response.headers["content-security-policy"]
    for secret, answer in [
        (key.token[:-1], "not one of this server’s API keys"),
        ((await guest()).token, "That is a player’s token"),
        ("chave não", "not one of this server’s API keys"),
    ]:
        await sign_in(ana, secret)
        await ana.sees(answer)
    await ana.check("console-sign-in")
    await sign_in(ana, key.token)
    await expect(page.get_by_label("Scope")).to_have_value("keys")
    await page.reload()
    await expect(page.get_by_role("heading", name="Audit trail")).to_be_visible()
    assert key.token not in page.url + await page.evaluate("JSON.stringify(localStorage) + document.cookie")

    await ana.press("Sign out")
    await expect(page.get_by_label("API key")).to_have_value("")
    assert key.token not in await page.evaluate("JSON.stringify(sessionStorage)")
    await sign_in(ana, key.token)
    await ana.press(link(ana, "Overview"))
    await expect(page.get_by_role("listitem").filter(has_text="Players")).to_have_text(re.compile(r"Players[1-9]"))
    await ana.check("console-overview")
    assert (await run("key", "revoke", id_in(key.token), nats_url=server.settings["nats_url"])).returncode == 0
    await ana.page.evaluate("location.hash = '#/games'")
    await ana.sees("That key has been revoked")


async def test_it_loads_apart_from_the_players_app_and_can_be_switched_off(server, visit, held, tmp_path):
    ana, fetched = await visit("Ana"), []
    ana.page.on("response", lambda response: response.request.resource_type == "script" and fetched.append(response))
    await ana.page.goto(server.url)
    await ana.sees("Create a room")
    assert {"Audit trail" in await script.text() for script in fetched} == {False}
    fetched.clear()
    await ana.page.goto(f"{server.url}/admin")
    await ana.sees("Open the console")
    assert True in {"Audit trail" in await script.text() for script in fetched}

    closed = await held(another_gateway(server, tmp_path, console="false"))
    paths = ["/", "/admin", "/admin/", fetched[0].url.removeprefix(server.url)]
    assert [(await http_get(closed.url + path))[0] for path in paths] == [200, 404, 404, 404]


async def test_a_key_is_shown_only_what_its_scopes_allow(server, platform, party_of, console):
    game_id = await start_drawing(await party_of(3, pictomania_room()))
    ana = await console(await platform("games"), f"games/{game_id}")
    await expect(ana.drawing_by("Player 1")).to_be_visible()
    await expect(ana.page.get_by_role("link")).to_have_text(["Overview", "Games", "Games"])
    await expect(ana.page.get_by_role("main").get_by_role("button")).to_have_text(["End the game", "Rewind"])
    await ana.page.goto(f"{server.url}/admin#/reports")
    await ana.sees("This page needs a key with the scope “moderation”.")

    bia = await console(await platform("players"), locale="pt-BR")
    await bia.sees("Esta chave não tem nenhum dos escopos")


async def test_a_game_is_watched_live_moderated_ended_and_replayed(platform, party_of, console):
    party = await party_of(4, no_limite_room())
    game_id, host = await start_drawing(party), party.lives[0]
    seat = host.view.public.no_limite.drawer_seats[0]
    seats = host.view.public.table.seats
    mate = next(
        live for live in party.lives if live.view.seat != seat and seats[live.view.seat].side == seats[seat].side
    )
    ana = await console(await platform(), "games")
    await expect(rows(ana, "Games").filter(has_text=game_id)).to_contain_text("Playing")
    await ana.check("console-games")
    await ana.press(link(ana, game_id))
    drawing = ana.drawing_by(f"Player {seat + 1}")
    await expect(drawing).to_be_visible()
    await expect(ana.page.locator(".top-bar")).to_have_css("display", "flex")
    await draw_across(party.lives[seat])
    await mate.play(no_limite.guess("a rude guess"))
    await shows_ink(drawing, MIDDLE)
    await ana.sees("a rude guess")
    await ana.check("console-game")

    await act(ana, "Take down: a rude guess")
    await expect(ana.page.get_by_text("a rude guess")).to_have_count(0)
    await act(ana, f"Take down: Player {seat + 1}’s drawing")
    await expect(ana.page.get_by_text("Taken down", exact=True)).to_have_count(2)
    await expect(drawing).to_have_count(0)

    await act(ana, "Pause the game")
    await host.wait_for(lambda: host.view.public.table.pause_cause)
    await act(ana, "Resume the game")
    await host.wait_for(lambda: not host.view.public.table.pause_cause)
    await act(ana, "End the game")
    await host.wait_for(lambda: host.view.public.table.HasField("ending"))
    await ana.sees("The game ended with no winner.")

    await ana.press(link(ana, "Games"))
    await ana.page.get_by_label("Any game’s id").fill(game_id)
    await ana.press("Open")
    await ana.page.get_by_label("Position").press("End")
    await expect(ana.page.get_by_text("Taken down", exact=True)).to_have_count(2)


async def test_finished_games_are_filtered_and_show_the_platforms_own_facts(server, platform, held, console):
    key, store = await platform(), await held(open_store(server.store_settings))
    minted = [await mint(key, "Lia", "lia", reference=MARKUP), await mint(key, "Bia"), await mint(key, "Caio")]
    created = await call(key, "CreateGame", settings=pictomania_room(), sides=alone(minted), metadata={"match": "7"})
    await call(key, "EndGame", game_id=created.game_id)
    practice = abandoned_while_drawing([each.player.id for each in minted])
    practice.table.practice = True
    expired = await store_result(store, practice, round(datetime(2020, 5, 17, 12).timestamp() * 1000))

    ana = await console(key, "games")
    await ana.press(link(ana, "Finished"))
    await ana.page.get_by_label("User id").fill("lia")
    await ana.page.get_by_label("User id").press("Enter")
    await expect(rows(ana, "Finished")).to_have_text([re.compile("match: 7"), re.compile("Practice.*Replay expired")])
    await ana.check("console-finished-games")
    for label in ("From", "Until"):
        await ana.page.get_by_label(label).fill("2020-05-17")
    await expect(rows(ana, "Finished")).to_have_text([re.compile(expired)])
    await ana.page.get_by_role("combobox", name="Game").select_option("no-limite")
    await ana.sees("No finished game matches.")

    await ana.press(link(ana, "Clear the filters"))
    await ana.press(link(ana, created.game_id))
    await ana.sees("match: 7")
    await ana.sees(f"Lia: {MARKUP}")
    await ana.press(link(ana, "Lia"))
    await expect(
        ana.page.get_by_role("definition").filter(has_text=re.compile(f"^{re.escape(MARKUP)}$"))
    ).to_be_visible()


async def test_a_room_is_read_unseen_and_kept_in_order_from_a_phone(platform, guest, held, console):
    host, troll = await guest("W" * 32), await guest(MARKUP)
    room = await host.create_room(pictomania_room())
    await troll.join_room(room.code)
    hosts, trolls = await held(host.live(room.id)), await held(troll.live(room.id))
    await hosts.say("مرحبا " + "x" * 400)
    ana = await console(await platform("moderation"), "rooms", PHONE)
    await ana.sees(room.code)
    await ana.check("console-rooms")
    await ana.page.get_by_label("Room code or id").fill("nowhere")
    await ana.press("Open")
    await ana.sees("no open room has that code")
    await ana.page.go_back()
    await ana.page.get_by_label("Room code or id").fill(room.code.lower())
    await ana.press("Open")
    await ana.sees("مرحبا")
    await trolls.say("<b>rude</b>")
    await ana.sees("<b>rude</b>")
    await ana.check("console-room")
    assert ana.page.url.endswith(f"#/rooms/{room.id}")
    assert len(hosts.room.members) == 2

    await act(ana, "Take down: <b>rude</b>")
    await expect(ana.page.get_by_role("log")).to_contain_text("Taken down")
    await hosts.wait_for(lambda: hosts.chat[-1].withheld)
    await act(ana, f"Kick: {MARKUP}", screen="console-kick")
    await hosts.wait_for(lambda: len(hosts.room.members) == 1)
    await ana.press("Menu")
    await ana.press(link(ana, "Players"))
    await expect(ana.page.get_by_role("searchbox")).to_be_visible()


async def test_a_player_is_found_and_sanctioned_and_the_audit_trail_says_so(server, platform, held, console):
    key = await platform()
    minted = await asyncio.gather(*(mint(key, f"Zoë {number:02}") for number in range(23)))
    party, created = await seated_party(held, key, server.urls(3), minted[-3:], pictomania_room())
    await call(key, "EndGame", game_id=created.game_id)
    client, live = party.clients[-1], party.lives[-1]
    await eventually(client.history)
    ana = await console(key, "players")
    page, found = ana.page, rows(ana, "Players")
    await page.get_by_role("searchbox").fill("zoe")
    await expect(found.first).to_contain_text("Zoë 00")
    await expect(found).to_have_count(20)
    await ana.check("console-players")
    await ana.press("Next")
    await expect(found).to_have_count(3)
    await ana.press(link(ana, "Zoë 22"))
    await expect(rows(ana, "History")).to_contain_text(created.game_id)
    await expect(rows(ana, "Rooms")).to_contain_text(created.room.code)

    await act(ana, "Rename: Zoë 22", New_name="Zed")
    await act(ana, "Mute: Zed", "Shouting", Duration="For good")
    await ana.sees("Shouting")
    with refused("PLAYER_MUTED"):
        await live.say("Hello")
    await act(ana, "Lift the mute: Zed")
    await live.say("Hello")
    await ana.press("Ban: Zed")
    await ana.sees("The player sees this reason.")
    await page.keyboard.press("Escape")
    await act(ana, "Ban: Zed", "Cheating", Duration="7 days", screen="console-ban")
    await ana.sees("Banned.")
    with refused("PLAYER_BANNED"):
        await client.my_rooms()
    await ana.sees("Until ")
    await ana.check("console-player")

    await ana.press(link(ana, "Players"))
    await ana.press(page.get_by_label("Only banned or muted"))
    await expect(found.filter(has_text="Zed")).to_contain_text("Cheating")
    await expect(found.filter(has_text="Zoë")).to_have_count(0)
    await ana.press(link(ana, "Zed"))
    await act(ana, "Lift the ban: Zed")
    await client.my_rooms()
    await act(ana, "Revoke tokens: Zed")
    with refused("TOKEN_REVOKED"):
        await client.my_rooms()
    await act(ana, "Erase: Zed", cannot_be_undone=True)
    await expect(page.get_by_role("heading", level=1)).to_have_text("Anonymous")

    await ana.press(page.get_by_role("main").get_by_role("link", name="Audit trail"))
    await page.get_by_label("Scope").select_option("moderation")
    await ana.sees("InspectPlayer")
    await ana.press(page.get_by_label("Hide reads"))
    acts = ["ErasePlayer", "RevokeTokens", "UnbanPlayer", "BanPlayer", "UnmutePlayer", "MutePlayer", "RenamePlayer"]
    await expect(rows(ana, "Audit trail").locator("b")).to_have_text(acts)
    await expect(rows(ana, "Audit trail").nth(3)).to_contain_text(re.compile("604800.*Cheating"))
    await ana.check("console-audit")
    await ana.press(link(ana, live.player_id))
    await expect(page.get_by_role("heading", level=1)).to_have_text("Anonymous")


async def test_an_identity_that_is_banned_with_its_maker_leads_to_them(server, platform, held, console):
    key = await platform()
    maker = await mint(key, "Maker")
    client = await held(Client(server.url, maker.token))
    await client.create_tournament(TournamentSettings(title="Cup", room=pictomania_room()))
    await call(key, "BanPlayer", player_id=maker.player.id, reason="Farming")
    ana = await console(key, "players?sanctioned=1")
    await ana.press(rows(ana, "Players").filter(has_text="another player’s ban").get_by_role("link").first)
    await expect(ana.button("Ban: Maker")).to_be_visible()
    await ana.press(link(ana, "Comes from another player’s ban"))
    await expect(ana.button("Lift the ban: Maker")).to_be_visible()
    assert ana.page.url.endswith(maker.player.id)


async def test_the_queue_of_reports_is_worked_through(platform, party_of, console):
    party = await party_of(3, pictomania_room())
    troll, room_id = party.lives[1], party.lives[0].room.id
    await troll.say("Hello")
    message = await troll.say("Buy my coins")
    game_id = await start_drawing(party)
    await draw_across(troll)
    await troll.clear(troll.my_canvas)
    await troll.ink_stored()

    async def report(cause, **content):
        request = report_pb2.CreateReportRequest(content=content, cause=f"REPORT_CAUSE_{cause}")
        return (await party.clients[0].call(request, report_pb2.CreateReportResponse)).report_id

    first = await report("OFFENSIVE", drawing={"game_id": game_id, "canvas_id": troll.my_canvas})
    await report("SPAM", message={"room_id": room_id, "message_id": message.id})
    await report("OFFENSIVE", name={"player_id": party.lives[2].player_id, "room_id": room_id})

    ana = await console(await platform(), f"reports/{first}")
    page, drawing = ana.page, ana.drawing_by("Player 2")
    await shows_ink(drawing, MIDDLE)
    await expect(page.get_by_role("link", name="Reports 3")).to_be_visible()
    await ana.check("console-report")
    await ana.press("As reported")
    await until_blank(drawing)
    await ana.press(page.get_by_role("link", name="Replay at"))
    await expect(ana.button("Back to live")).to_be_visible()
    await shows_ink(drawing, MIDDLE)
    await page.go_back()
    await act(ana, "Take down", None)
    await expect(page.get_by_text("Taken down", exact=True)).to_be_visible()
    await shows_ink(drawing, MIDDLE)
    await act(ana, "Uphold", None)

    await expect(page.get_by_role("blockquote")).to_have_text("Buy my coins")
    await expect(page.get_by_role("log")).to_contain_text("Hello")
    await act(ana, "Mute: Player 2", None)
    await expect(ana.button("Lift the mute: Player 2")).to_be_visible()
    await ana.press("Next report")
    await expect(page.get_by_role("blockquote")).to_have_text("Player 3")
    await act(ana, "Dismiss", None)
    await expect(page.get_by_role("blockquote")).to_have_text("Buy my coins")
    await act(ana, "Uphold")
    await ana.sees("The queue is empty.")
    await ana.press(link(ana, "Closed"))
    await expect(rows(ana, "Closed").filter(has_text="Upheld")).to_have_count(2)
    await ana.check("console-reports")
    await ana.press(link(ana, "Name"))
    await ana.sees("No rule was broken")


async def test_a_webhook_is_created_its_failures_are_retried_and_it_is_deleted(platform, held, console):
    key, receiver = await platform(), await held(Receiver(lambda request: 410))
    ana = await console(await platform("webhooks"), "webhooks")
    page = ana.page
    await ana.sees("There is no webhook yet.")
    await ana.press("New webhook")
    await expect(page.get_by_role("checkbox")).to_have_count(3)
    await page.get_by_label("URL").fill("nonsense")
    await ana.press("Create")
    await expect(page.get_by_role("dialog").locator(".bad")).to_contain_text("url")
    await page.get_by_label("URL").fill(receiver.url)
    await ana.press("Create")
    receiver.secret = await page.get_by_label("Signing secret").input_value()
    await ana.check("console-secret")
    await ana.press("Close")
    await ana.press(link(ana, receiver.url))

    minted = [await mint(key, name) for name in ("Ana", "Bia", "Caio")]
    created = await call(key, "CreateGame", settings=pictomania_room(), sides=alone(minted))
    await call(key, "EndGame", game_id=created.game_id)
    await expect(rows(ana, "Failures")).to_contain_text("410")
    await ana.check("console-webhook")
    await act(ana, page.get_by_role("button", name="Retry: "))
    await expect(rows(ana, "Failures").locator("[data-label=Tries]")).to_have_text("2")
    receiver.answer = lambda request: 204
    await act(ana, "Retry all")
    await ana.sees("No delivery is failing.")
    assert {event["type"] for event in receiver.events()} == {"game.ended"}

    await act(ana, "Delete")
    await ana.sees("There is no webhook yet.")
    assert not (await key.call(webhook_pb2.ListWebhooksRequest(), webhook_pb2.ListWebhooksResponse)).webhooks

    bia = await console(key, "webhooks")
    await bia.press("New webhook")
    await expect(bia.page.get_by_role("checkbox")).to_have_count(len(webhook_types.ALL))
    for kind in webhook_types.ALL:
        await expect(bia.page.get_by_role("checkbox", name=kind, exact=True)).to_have_count(1)
    await bia.check("console-webhook-types")

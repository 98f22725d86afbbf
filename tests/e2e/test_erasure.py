"""Erasing a player, with each service in a process of its own and two gateways."""

import asyncio

import pytest

from inktable.bots.party import Party
from inktable.client import Client, pictomania
from inktable.formats.archives.archive import parse_archive
from inktable.infra.runtime.settings import Settings
from inktable.infra.store.store import open_store
from inktable.internal.v1.erasures_pb2 import Erasure
from inktable.v1.chat_pb2 import ListChatRequest, ListChatResponse
from inktable.v1.game_pb2 import ExportGameRequest, ExportGameResponse
from inktable.v1.ink_pb2 import InkBatch, StrokePart
from inktable.v1.player_pb2 import AUTHORITY_ORGANIZER, Actor
from inktable.v1.score_pb2 import ListLeaderboardRequest, ListLeaderboardResponse
from inktable.v1.tournament_state_pb2 import TournamentSettings
from tests.support.cluster import running_cluster
from tests.support.game import refused
from tests.support.keys import make_key
from tests.support.organizing import organize
from tests.support.platform import call, mint, seated_party
from tests.support.process import run
from tests.support.reports import read_report, report
from tests.support.tables import everyone, pictomania_room, start_drawing
from tests.support.waiting import eventually
from tests.support.wire import open_socket


@pytest.fixture(scope="module")
async def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("erasure")
    async with running_cluster(folder) as running:
        running.folder = folder
        yield running


@pytest.fixture
async def key(cluster, held):
    return await held(Client(cluster.gateways[0].url, await make_key(cluster.nats_url)))


def on_disk(cluster):
    return b"".join(path.read_bytes() for path in (cluster.folder / "nats").rglob("*.blk"))


def line(mark):
    return [(mark + step, 7, step) for step in range(12)]


def bytes_of(points):
    return StrokePart(x=[x for x, _, _ in points]).SerializeToString()


async def scribble(lives, marks):
    """At the same time, so that one stored batch holds several players' ink."""
    for live, mark in zip(lives, marks, strict=True):
        await live.draw(live.my_canvas, line(mark))
    for live in lives:
        await live.ink_stored()


async def test_name_chat_and_ink_go_from_every_room_and_the_disk_while_results_stay(cluster, key, held, tmp_path):
    near, far = (gateway.url for gateway in cluster.gateways)
    minted = [
        await mint(key, "Zuleica Quartz", "user-4711"),
        *[await mint(key, name) for name in ("Bia", "Caio", "Du")],
    ]
    await mint(key, "Zuleica Onyx", "user-4711")
    gone = minted[0].player.id

    # A finished game, in a room that has since closed.
    clients = [await held(Client(far, each.token)) for each in minted[:3]]
    closed = await clients[0].create_room(pictomania_room())
    for client in clients[1:]:
        await client.join_room(closed.code)
    old = Party(clients, [await held(client.live(closed.id)) for client in clients], 0.0)
    await old.lives[0].say("my street is Rua Secreta")
    old_id = await start_drawing(old)
    await scribble(old.lives, [1100, 1200, 1300])
    await old.play(old_id)
    for client in clients:
        await client.leave_room(closed.id)
    before, scoreboard = parse_archive(await key.export(old_id)), await key.scoreboard(old_id)
    assert any({1100, 1200} <= {chunk.stroke.x[0] for chunk in batch.chunks} for batch in before.ink)

    # A running one, whose ink both gateways hold.
    party, created = await seated_party(held, key, [far, far, near, near], minted, pictomania_room())
    await everyone(party.lives, pictomania.ready())
    await everyone(party.lives[:-1], pictomania.finish())
    await party.lives[0].say("call me on 555-0100")
    await party.lives[1].say("nice drawing")
    for _ in range(2):
        await everyone(party.lives, pictomania.ready())
    await scribble(party.lives, [2100, 2200, 2300, 2400])

    async def leaderboard():
        response = await party.clients[1].call(ListLeaderboardRequest(game="pictomania"), ListLeaderboardResponse)
        return {rating.player.id: (rating.player.name, rating.rating) for rating in response.ratings}

    name, rating = (await eventually(leaderboard))[gone]
    assert name == "Zuleica Onyx"
    traces = [b"Zuleica", b"Rua Secreta", b"555-0100", bytes_of(line(1100)), bytes_of(line(2100))]
    assert all(trace in on_disk(cluster) for trace in traces)
    await party.lives[0].draw(party.lives[0].my_canvas, line(2500))

    for _ in range(2):
        await call(key, "ErasePlayer", request_id="forget", user_id="user-4711")

    stored = on_disk(cluster)
    assert [trace for trace in [*traces, bytes_of(line(2500)), b"user-4711"] if trace in stored] == []
    with refused("TOKEN_REVOKED"):
        await party.clients[0].my_rooms()
    chat = await party.clients[1].call(ListChatRequest(room_id=created.room.id), ListChatResponse)
    assert [message.text for message in chat.messages] == ["nice drawing"]
    assert (await leaderboard())[gone] == ("", rating)
    assert (await key.scoreboard(old_id)).ending == scoreboard.ending

    for url in (near, far):
        async with open_socket(url, minted[1].token, created.room.id) as socket:
            await socket.first("ink")
            await socket.ask("play")  # Its answer comes after the last frame of ink.
            held_ink = [chunk for frame in socket.all("ink") for chunk in frame["chunks"]]
            assert sorted(chunk["stroke"]["x"][0] for chunk in held_ink) == [2200, 2300, 2400]
            assert "Zuleica" not in str(socket.messages)

    text = await key.export(old_id)
    after = parse_archive(text)
    own = {
        canvas.id
        for commit in before.commits
        for logged in commit.events
        for canvas in logged.event.table.canvases_opened.canvases
        if canvas.pen_seat == 0
    }
    kept = [(batch.at_ms, chunk) for batch in before.ink for chunk in batch.chunks if chunk.canvas_id not in own]
    assert [(batch.at_ms, chunk) for batch in after.ink for chunk in batch.chunks] == kept
    assert (after.commits, [player.name for player in after.players]) == (before.commits, ["", "Bia", "Caio"])
    (tmp_path / "game.ndjson").write_text(text)
    assert (await run("replay", "verify", tmp_path / "game.ndjson")).returncode == 0

    again = await mint(key, "Back again", "user-4711")
    assert again.player.id == gone
    assert await (await held(Client(far, again.token))).my_rooms() == []


async def test_two_players_of_one_game_are_erased_at_once(cluster, key, held):
    minted = [await mint(key, name) for name in ("Ana", "Bia", "Caio")]
    party, created = await seated_party(held, key, [cluster.gateways[0].url] * 3, minted, pictomania_room())
    await everyone(party.lives, pictomania.ready())
    store = await held(open_store(Settings(nats_url=cluster.nats_url, game_streams=cluster.game_streams)))
    for number in range(40):
        chunks = [{"canvas_id": live.my_canvas, "sequence": number, "clear": {}} for live in party.lives]
        await store.ink.append(created.game_id, InkBatch(round=1, at_ms=number, chunks=chunks))
    kept = party.lives[2].my_canvas
    await call(key, "EndGame", game_id=created.game_id)

    await asyncio.gather(*(call(key, "ErasePlayer", player_id=each.player.id) for each in minted[:2]))

    left = [chunk for batch in parse_archive(await key.export(created.game_id)).ink for chunk in batch.chunks]
    assert [(chunk.canvas_id, chunk.sequence) for chunk in left] == [(kept, number) for number in range(40)]


async def test_a_long_archive_that_is_held_for_its_next_page_is_dropped(cluster, key, held):
    minted = [await mint(key, name) for name in ("Yolanda Jasper", "Bia", "Caio")]
    party, created = await seated_party(held, key, [cluster.gateways[0].url] * 3, minted, pictomania_room())
    await everyone(party.lives, pictomania.ready())
    await party.lives[0].draw(party.lives[0].my_canvas, [(4000, 3000, 10_000)] * 40_000)
    await party.lives[0].ink_stored()
    await call(key, "EndGame", game_id=created.game_id)
    token = (await key.call(ExportGameRequest(game_id=created.game_id), ExportGameResponse)).next_page_token
    assert token

    await call(key, "ErasePlayer", player_id=minted[0].player.id)

    page = await key.call(ExportGameRequest(game_id=created.game_id, page_token=token), ExportGameResponse)
    assert page.text == ""


async def test_an_erasure_that_nobody_is_working_on_is_finished_unasked_and_reaches_the_standings(cluster, key, held):
    organizer = await held(Client(cluster.gateways[1].url))
    await organizer.sign_in("Organizer")
    event = await organizer.create_tournament(TournamentSettings(title="Cup", room=pictomania_room()))
    entrant = (await event.add_entrants(b"Xenia Topaz\nBia\nCaio\n")).tournament.entrants[0]
    assert "Xenia Topaz" in await event.standings("csv")

    store = await held(open_store(Settings(nats_url=cluster.nats_url, game_streams=cluster.game_streams)))
    asker = Actor(player_id="k" * 16, authority=AUTHORITY_ORGANIZER)
    await store.erasures.ask(Erasure(player_id=entrant.player_id, actor=asker, request_id="r", touched_at_ms=1))

    async def is_erased():
        return (await store.erasures.get(entrant.player_id)).done and "Xenia" not in await event.standings("csv")

    await eventually(is_erased)
    assert b"Xenia" not in on_disk(cluster)


async def test_an_erased_entrant_leaves_a_bundle_that_was_just_exported(server, platform, held):
    event = await organize(held, server.url, ["Zacarias", "Bia", "Caio"], pictomania_room())
    assert "Zacarias" in await event.desk.export()
    entrant = next(each for each in (await event.desk.get()).entrants if each.name == "Zacarias")
    await call(await platform("moderation"), "ErasePlayer", player_id=entrant.player_id)
    assert "Zacarias" not in await event.desk.export() + await event.desk.standings("csv")


async def test_a_report_has_the_ink_that_another_gateway_has_yet_to_store_until_its_author_is_erased(
    cluster, key, held
):
    near, far = (gateway.url for gateway in cluster.gateways)
    minted = [await mint(key, name) for name in ("Troll", "Bia", "Caio")]
    party, _ = await seated_party(held, key, [far, near, near], minted, pictomania_room())
    troll, witness, _ = party.lives
    await everyone(party.lives, pictomania.ready())
    await everyone(party.lives[:-1], pictomania.finish())
    said = await troll.say("meet me at Praça Oculta")
    for _ in range(2):
        await everyone(party.lives, pictomania.ready())
    await troll.draw(canvas_id := troll.my_canvas, line(3100))
    await witness.wait_for(lambda: witness.strokes(canvas_id))
    drawing = await report(party.clients[1], drawing={"game_id": troll.view.game_id, "canvas_id": canvas_id})
    message = await report(party.clients[1], message={"room_id": troll.room.id, "message_id": said.id})
    assert [chunk.stroke.x[0] for chunk in (await read_report(key, drawing)).ink] == [3100]

    await call(key, "ErasePlayer", player_id=troll.player_id)
    for report_id in (drawing, message):
        shown = await read_report(key, report_id)
        assert (shown.report.author.name, shown.report.text, [*shown.ink, *shown.messages]) == ("", "", [])
    assert "Praça Oculta".encode() not in on_disk(cluster)

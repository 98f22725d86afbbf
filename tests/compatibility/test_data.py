"""Every release's data folder and backup are served, and what was going on in them goes on."""

import pytest

from inktable.bots.entrants import play_round
from inktable.bots.party import Party
from inktable.client import Client, Refusal
from inktable.formats.archives.archive import parse_archive, read_archive
from inktable.formats.archives.bundle import finished_games, verify_bundle
from inktable.formats.archives.verify import verify_archive
from inktable.infra.runtime.settings import Settings
from inktable.infra.store.store import open_records
from inktable.v1.chat_pb2 import ListChatRequest, ListChatResponse
from inktable.v1.table_pb2 import GAME_STATUS_PLAYING, OUTCOME_COMPLETED
from inktable_launcher.data_folder import nats_for
from tests.compatibility.serving import SOURCES, assert_no_errors, serve, sign_in
from tests.compatibility.stored import BUNDLES, RELEASES, each_release, facts_of, standings_of, unpack
from tests.support.game import refused
from tests.support.platform import mint
from tests.support.process import run
from tests.support.tables import NEVER_MS, no_limite_room
from tests.support.waiting import eventually

pytestmark = pytest.mark.both_nats

# Release 0.1.0 rated with another model. These are first, second and third place among three newcomers, then and now.
CORRECTED_MU = {27.869: 30.271, 25.717: 25.0, 21.414: 19.729}


async def refusal_of(call):
    try:
        await call()
    except Refusal as refusal:
        return refusal.reason


async def assert_the_past_is_there(release, facts, key, clients):
    for game, played in facts["games"].items():
        again, stored = parse_archive(await key.export(played["id"])), read_archive(release / f"{game}.ndjson")
        assert (again.players, again.commits, again.ink) == (stored.players, stored.commits, stored.ink)
        assert (again.header.lexicon, again.header.withheld) == (stored.header.lexicon, stored.header.withheld)
    for name in facts.keys() & BUNDLES:
        event, _ = verify_bundle(await key.tournament(facts[name]["id"]).export(), facts["archive_key"])
        assert standings_of(event) == facts[name]["standings"]
    with refused("PLAYER_BANNED"):
        await mint(key, "", facts["banned"])
    await assert_the_results_are_there(facts, key, clients)


async def assert_the_results_are_there(facts, key, clients):
    for played in facts["games"].values():
        assert [side.score for side in (await key.scoreboard(played["id"])).sides] == played["totals"]
    history = facts.get("history") or [played["id"] for played in facts["games"].values()]
    assert sorted(entry.game_id for entry in await clients[0].history()) == sorted(history)
    ratings = {row.player.name: row.mu for row in (await key.leaderboard("pictomania")).ratings}
    corrected = {name: CORRECTED_MU.get(round(mu, 3), mu) for name, mu in facts["ratings"].items()}
    assert ratings == pytest.approx(corrected, abs=0.001)


async def assert_the_running_game_goes_on(held, facts, clients):
    running = facts["running"]
    party = Party(clients[:3], [await held(client.live(running["room"])) for client in clients[:3]], 0)
    live = party.lives[0]
    await live.wait_for(lambda: live.view.game_id and live.strokes(running["canvas"]))
    table = live.view.public.table
    assert (live.view.game_id, table.round, table.status) == (running["id"], 1, GAME_STATUS_PLAYING)
    assert live.view.private == live.view.private.FromString(bytes.fromhex(running["private"]))
    assert live.time_left_ms > NEVER_MS / 2
    (stroke,) = live.strokes(running["canvas"])
    assert [list(point) for point in zip(stroke.x, stroke.y, stroke.t_ms, strict=True)] == running["stroke"]
    chat = await clients[1].call(ListChatRequest(room_id=running["room"]), ListChatResponse)
    assert [message.text for message in chat.messages] == [running["chat"]]
    assert chat.messages[0].at_ms > 0
    assert (await party.play(running["id"])).public.table.ending.outcome == OUTCOME_COMPLETED
    verify_archive(await clients[0].export(running["id"]), facts["archive_key"])


async def assert_the_uploaded_deck_deals(facts, key, clients, room):
    game_id = await clients[0].start_game(room.id)
    assert (await key.view(game_id)).public.table.deck_sha256 == facts["deck_sha256"]


@each_release
@pytest.mark.parametrize("source", SOURCES)
async def test_years_later_all_is_there_and_the_running_game_has_lost_no_time(release, source, tmp_path, held):
    facts, server = facts_of(release), await serve(held, release, tmp_path, source)
    key, clients = await sign_in(held, server, facts)
    with refused("TOKEN_EXPIRED"):
        await (await held(Client(server.url, facts["token"]))).history()
    await assert_the_past_is_there(release, facts, key, clients)
    await assert_the_running_game_goes_on(held, facts, clients)

    assert await refusal_of(lambda: clients[0].join_room(facts["room"]["code"])) in ("ROOM_CLOSED", "ROOM_NOT_FOUND")
    settings = no_limite_room()
    settings.deck = facts["room"]["deck"]
    room = await clients[0].create_room(settings)
    for client in clients[1:]:
        await client.join_room(room.code)
    await assert_the_uploaded_deck_deals(facts, key, clients, room)
    assert_no_errors(server)


@each_release
async def test_minutes_later_tokens_work_and_the_room_and_the_tournament_go_on(release, tmp_path, held):
    facts, server = facts_of(release), await serve(held, release, tmp_path, minutes_later=True)
    key, clients = await sign_in(held, server, facts)
    clients[0].token = facts["token"]
    await assert_the_running_game_goes_on(held, facts, clients)

    room = await clients[0].join_room(facts["room"]["code"])
    assert (room.id, [member.name for member in room.members]) == (facts["room"]["id"], list(facts["users"].values()))
    await assert_the_uploaded_deck_deals(facts, key, clients, room)

    desk = key.tournament(facts["tournament"]["id"])
    entrants = [(await held(Client(server.url, link.token))).tournament(desk.id) for link in await desk.links()]
    await desk.manage(start_round=2)
    await play_round(entrants)
    await desk.wait_for(lambda now: len(finished_games(now)) == 2)
    verify_bundle(await desk.export(), facts["archive_key"])
    assert_no_errors(server)


@each_release
async def test_once_retention_has_passed_the_games_go_and_their_results_stay(release, tmp_path, held):
    facts, server = facts_of(release), await serve(held, release, tmp_path, keep_games_days=30)
    key, clients = await sign_in(held, server, facts)

    async def has_expired():
        return await refusal_of(lambda: key.export(facts["games"]["pictomania"]["id"])) == "GAME_EXPIRED"

    await eventually(has_expired, limit_s=90)
    await assert_the_results_are_there(facts, key, clients)
    await assert_the_running_game_goes_on(held, facts, clients)


async def test_data_of_a_later_format_is_refused_by_its_version(tmp_path):
    data = tmp_path / "data"
    unpack(RELEASES / "0.1.0", data)
    async with nats_for(Settings(data_dir=data)) as url, open_records(Settings(nats_url=url)) as store:
        assert await store.records("server").keys("format") == ["format"]
        await store.records("server").put("format", b"99")
    for command in (["serve", "--port", 0, "--grpc-port", 0], ["key", "list"], ["backup", tmp_path / "backup"]):
        done = await run(*command, "--data-dir", data)
        assert (done.returncode, "the data has format 99, and this Inktable reads" in done.stderr) == (1, True)

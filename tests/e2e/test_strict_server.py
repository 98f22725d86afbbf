"""A server as a public one is set up: it has a blocklist, and rates only the games that it or a key seated."""

import asyncio

import pytest

from chaos.cluster.nats_client import jetstream_of
from inktable.bots.party import gather_party
from inktable.client import Client
from inktable.formats.archives.verify import verify_archive
from inktable.infra.store.store import open_records
from inktable.v1.moderation_pb2 import RenamePlayerRequest, RenamePlayerResponse
from inktable.v1.tournament_state_pb2 import TournamentSettings
from tests.support.game import refused
from tests.support.keys import make_key
from tests.support.platform import mint, seated_party
from tests.support.process import SIGNING_KEY, Process, run
from tests.support.servers import nats_server, redis_server
from tests.support.tables import no_limite_room, pictomania_room
from tests.support.waiting import eventually

pytestmark = pytest.mark.xdist_group("strict-server")

CUP = TournamentSettings(title="Cup", room=pictomania_room(), table_size=3, rounds=1)


@pytest.fixture(scope="module")
async def strict(tmp_path_factory):
    folder = tmp_path_factory.mktemp("strict")
    (folder / "blocklist.txt").write_text("# Mild\r\ndarn\r\nheck\r\n", encoding="utf-16")
    async with nats_server(folder) as nats_url, redis_server(folder) as redis_url:
        settings = {"nats_url": nats_url, "redis_url": redis_url, "signing_key": SIGNING_KEY}
        async with Process(
            folder, "serve", blocklist=folder / "blocklist.txt", rated_games="seated", **settings
        ) as process:
            yield process


@pytest.fixture
async def key(strict, held):
    return await held(Client(strict.url, await make_key(strict.settings["nats_url"])))


@pytest.fixture
def visitor(strict, held):
    async def sign_in(name="Guest"):
        client = await held(Client(strict.url))
        await client.sign_in(name)
        return client

    return sign_in


async def test_a_guests_name_is_refused_and_a_minted_one_and_chat_are_masked(visitor, key, held):
    with refused("NAME_NOT_ALLOWED"):
        await visitor("Big DÁRN")
    with refused("NAME_NOT_ALLOWED"):
        await (await visitor()).change_name("Big DÁRN")
    minted = (await mint(key, "Big Darn")).player
    assert minted.name == "Big ****"
    with refused("NAME_NOT_ALLOWED"):
        await key.call(RenamePlayerRequest(player_id=minted.id, name="Heck"), RenamePlayerResponse)
    host = await visitor("Darnell")
    room = await host.create_room("pictomania")
    live = await held(host.live(room.id))
    await live.say("Oh heck, check that")
    later = await held(host.live(room.id))
    await later.wait_for(lambda: later.chat)
    assert [message.text for message in later.chat] == ["Oh ****, check that"]


async def test_a_tournaments_names_are_masked_and_stay_apart(visitor):
    desk = await (await visitor()).create_tournament(TournamentSettings(title="Darn Cup", room=no_limite_room()))
    await desk.add_entrants(b"name,team,club\nAna Darn,Darn FC,Heck\nAna Heck,Heck FC,Heck\nBia,Heck FC,Darn\n")
    await desk.add_entrants(b"name,team\nCaio,DARN fc\n")
    assert "already on the roster" in (await desk.add_entrants(b"ana darn\n")).warnings[0]
    await desk.manage(add_arbiter_name="Heck")
    cup = await desk.manage(substitute={"player_id": (await desk.links())[2].player_id, "name": "Heck " + "y" * 27})
    assert cup.settings.title == "**** Cup"
    assert [entrant.name.partition(" #")[0] for entrant in cup.entrants[:4]] == ["Ana ****", "Ana ****", "Bia", "Caio"]
    assert [entrant.competitor for entrant in cup.entrants] == [1, 2, 2, 1, 2]
    assert cup.entrants[0].club == cup.entrants[1].club != cup.entrants[2].club
    assert len(cup.entrants[4].name) == 32
    await desk.manage(rename={"player_id": cup.entrants[3].player_id, "name": "Caio Darn"})
    await desk.manage(rename_team={"competitor": 1, "name": "Heck United"})
    await desk.manage(rename_club={"club": cup.entrants[0].club, "name": "Darn Club"})
    cup = await desk.manage(set_club={"player_id": cup.entrants[3].player_id, "club": "Heck Club"})
    assert (cup.entrants[3].name[:9], cup.competitors[0].name[:11]) == ("Caio ****", "**** United")
    exported = await desk.export()
    assert [word for word in ("Darn", "DARN", "Heck") if f"{word} " in exported or f'"{word}"' in exported] == []


async def test_a_teams_name_is_masked_in_its_games(strict, visitor, held):
    desk = await (await visitor()).create_tournament(TournamentSettings(title="Cup", room=no_limite_room()))
    await desk.add_entrants(b"name,team\nAna,Darn FC\nBia,Darn FC\nCaio,Lobos\nDuda,Lobos\n")
    await desk.manage(start_round=1)
    for link in await desk.links():
        await (await held(Client(strict.url, link.token))).tournament(desk.id).attend()
    await desk.manage(rule={"reason": "A test", "void_game": {"round": 1, "table": 1}})
    cup = await desk.wait_for(lambda now: now.rounds[0].tables[0].games[0].outcome)
    archive, _ = verify_archive(await desk.client.export(cup.rounds[0].tables[0].games[0].game_id), None)
    assert sorted(name.partition(" #")[0] for name in archive.team_names) == ["**** FC", "Lobos"]


async def test_a_changed_list_takes_effect_without_a_restart(strict, key):
    strict.settings["blocklist"].write_text("darn\nheck\ndrat\n")

    async def is_masked():
        return (await mint(key, "Drat", "one user")).player.name == "****"

    await eventually(is_masked)


async def test_a_bad_list_stops_the_start(tmp_path):
    (path := tmp_path / "list.txt").write_text("darn\ndrat, heck\n")
    ended = await run("serve", "--port", 0, "--grpc-port", 0, data_dir=tmp_path / "data", blocklist=path)
    assert ended.returncode
    assert f"cannot use the blocklist {path}: line 2: the entry looks like several entries" in ended.stderr


async def test_a_hosts_game_is_not_rated_and_verifies_and_a_keys_game_is(strict, key, held):
    party = await held(gather_party(strict.urls(3), pictomania_room()))
    game_id = await party.start()
    assert not party.lives[0].view.public.table.rated
    await party.play(game_id)
    assert not (await key.scoreboard(game_id)).rated
    verify_archive(await key.export(game_id), None)

    minted = [await mint(key, name) for name in ("Ana", "Bia", "Caio")]
    party, created = await seated_party(held, key, strict.urls(3), minted, pictomania_room())
    assert (await key.scoreboard(created.game_id)).rated
    await party.clients[2].leave_room(created.room.id)
    await eventually(party.clients[0].history)
    result = await key.scoreboard(created.game_id)
    assert (result.rated, result.walkover) == (False, True)
    assert not (await key.leaderboard("pictomania")).ratings


async def test_seating_is_ignored_while_release_0_1_0_runs_since_it_would_log_a_game_that_does_not_verify(
    tmp_path, held
):
    nats_url = await held(nats_server(tmp_path))
    server = await held(Process(tmp_path, "serve", nats_url=nats_url, signing_key=SIGNING_KEY, rated_games="seated"))
    jetstream = await held(jetstream_of((await held(open_records(server.store_settings))).bus))

    async def is_new_game_rated():
        party = await held(gather_party(server.urls(3), pictomania_room()))
        await party.start()
        return party.lives[0].view.public.table.rated

    await jetstream.add_consumer("INKTABLE_RECORD", name="NamedByNats", filter_subject="record.player.*")
    assert await is_new_game_rated()
    await jetstream.delete_consumer("INKTABLE_RECORD", "NamedByNats")
    assert not await is_new_game_rated()


async def test_quick_match_is_rated_unless_one_party_fills_the_table(visitor, key):
    host, *friends = clients = [await visitor() for _ in range(6)]
    room = await host.create_room("pictomania")
    for friend in friends:
        await friend.join_room(room.code)
    await host.join_queue("pictomania", "en", room_id=room.id)
    assert not (await key.scoreboard((await host.wait_for_table()).game_id)).rated

    strangers = [await visitor() for _ in clients]
    for stranger in strangers:
        await stranger.join_queue("pictomania", "it")
    tickets = await asyncio.gather(*(stranger.wait_for_table() for stranger in strangers))
    assert (await key.scoreboard(tickets[0].game_id)).rated


@pytest.mark.parametrize(
    ("creator", "starter", "rated"),
    [("guest", "organizer", False), ("user", "organizer", False), ("key", "organizer", True), ("user", "key", True)],
)
async def test_a_tournament_is_rated_only_if_a_key_made_it_or_starts_the_round(
    strict, visitor, key, held, creator, starter, rated
):
    tokens = {"guest": (await visitor()).token, "user": (await mint(key, "Olga")).token, "key": key.token}
    desk = await (await held(Client(strict.url, tokens[creator]))).create_tournament(CUP)
    await desk.add_entrants(b"Ana\nBia\nCaio\n")
    await (key.tournament(desk.id) if starter == "key" else desk).manage(start_round=1)
    for link in await desk.links():
        await (await held(Client(strict.url, link.token))).tournament(desk.id).attend()
    cup = await desk.wait_for(lambda now: any(game.room_code for game in now.rounds[0].tables[0].games))
    assert (await key.scoreboard(cup.rounds[0].tables[0].games[0].game_id)).rated == rated

"""Seasons, and a platform's users as entrants."""

import asyncio
import json

import pytest

from chaos.cluster.nats_client import jetstream_of
from inktable.bots.entrants import play_round
from inktable.client import Client
from inktable.formats.archives.bundle import verify_bundle
from inktable.infra.store.store import open_records
from inktable.protocol import limits
from inktable.v1 import season_pb2 as api
from inktable.v1 import tournament_pb2
from inktable.v1.player_pb2 import CreateViewTokenRequest, CreateViewTokenResponse
from inktable.v1.replay_pb2 import GetFrameRequest, GetFrameResponse
from inktable.v1.score_pb2 import ListHistoryRequest, ListHistoryResponse
from inktable.v1.tournament_state_pb2 import TournamentSettings
from tests.support.game import refused
from tests.support.keys import make_key
from tests.support.organizing import organize
from tests.support.platform import call, mint, new_user_id
from tests.support.process import Process, run
from tests.support.servers import nats_server
from tests.support.tables import no_limite_room, pictomania_room
from tests.support.waiting import eventually

NAMES = ["Ana", "Bia", "Caio"]
LEAGUE = api.SeasonSettings(title="League")
User = tournament_pb2.AddUsersRequest.User


@pytest.fixture
def event_of(server, held):
    return lambda names=NAMES, room=None: organize(held, server.url, names, room or pictomania_room(), rounds=1)


@pytest.fixture
def cup_of(key):
    async def create(private=False):
        settings = TournamentSettings(title="Cup", room=room_that_is(private), rounds=1)
        made = await key.call(
            tournament_pb2.CreateTournamentRequest(settings=settings), tournament_pb2.CreateTournamentResponse
        )
        return key.tournament(made.tournament.id), made.organizer_token

    return create


def room_that_is(private):
    room = pictomania_room()
    room.private = private
    return room


async def play(desk, entrants):
    await desk.manage(start_round=1)
    await play_round(entrants)
    return await desk.wait_for(lambda now: now.rounds[0].tables[0].results, 0.05)


async def season_of(client, tournament_id):
    return (await client.call(api.GetSeasonRequest(tournament_id=tournament_id), api.GetSeasonResponse)).season.id


async def test_adding_a_tournament_takes_both_organizers(event_of, guest):
    first, second, teams = await event_of(), await event_of(), await event_of(room=no_limite_room())
    await second.desk.manage(add_arbiter_name="Zoe")
    helper, entrant = (await second.enter((await second.desk.links())[-1].token)).client, second.entrants["Ana"].client
    for client in (helper, entrant, first.desk.client, public := await guest()):
        with refused("NOT_ARBITER"):
            await client.create_season(LEAGUE, second.desk.id)
    season = await first.desk.client.create_season(LEAGUE, first.desk.id)
    for token in ("", "junk", helper.token, entrant.token, teams.desk.client.token):
        with refused("NOT_ARBITER"):
            await season.add_tournament(second.desk.id, token)
    with refused("NOT_ARBITER"):
        await second.desk.client.season(season.id).add_tournament(second.desk.id)
    with refused("SEASON_MISMATCH"):
        await season.add_tournament(teams.desk.id, teams.desk.client.token)
    assert await season_of(public, second.desk.id) == ""

    for _ in range(2):
        await season.add_tournament(second.desk.id, second.desk.client.token)
    shown = await public.season(season.id).get()
    assert ([each.id for each in shown.tournaments], shown.player_count) == ([first.desk.id, second.desk.id], 3)
    assert await season_of(public, second.desk.id) == season.id
    with refused("SEASON_MISMATCH"):
        await second.desk.client.create_season(LEAGUE, second.desk.id)
    for client, leaving in ((helper, second), (second.desk.client, first)):
        with refused("NOT_ARBITER"):
            await client.season(season.id).manage(remove_tournament_id=leaving.desk.id)
    await second.desk.client.season(season.id).manage(remove_tournament_id=second.desk.id)
    assert await season_of(public, second.desk.id) == ""
    await second.desk.client.create_season(LEAGUE, second.desk.id)


async def test_a_rename_or_a_removal_in_a_tournament_mends_the_seasons_players(event_of, key):
    first, second = await event_of(), await event_of(["Anna", "Oops"])
    season = await key.create_season(LEAGUE, first.desk.id)
    await season.add_tournament(second.desk.id)
    anna, oops = (each.player_id for each in (await second.desk.get()).entrants)
    await second.desk.manage(rename={"player_id": anna, "name": "Ana"})
    await second.desk.manage(remove_player_id=oops)

    async def is_mended():
        return {line.name: len(line.entries) for line in await season.standings()} == {"Ana": 2, "Bia": 1, "Caio": 1}

    await eventually(is_mended)


async def test_of_seasons_that_add_a_tournament_at_once_only_one_gets_it(key, cup_of):
    (cup, _), seasons = await cup_of(), [await key.create_season(LEAGUE) for _ in range(4)]
    answers = await asyncio.gather(*(each.add_tournament(cup.id) for each in seasons), return_exceptions=True)
    assert answers.count(None) == 1
    assert [len((await each.get()).tournaments) for each in seasons] == [int(each is None) for each in answers]


async def test_a_private_tournament_shows_only_in_a_private_season(event_of, guest, holding):
    event = await event_of(room=room_that_is(private=True))
    with refused("SEASON_MISMATCH"):
        await event.desk.client.create_season(LEAGUE, event.desk.id)
    season = await event.desk.client.create_season(api.SeasonSettings(title="Ours", private=True), event.desk.id)
    with refused("SEASON_MISMATCH"):
        await season.manage(set_settings=LEAGUE)
    assert len(await event.entrants["Ana"].client.season(season.id).standings()) == 3
    asked = CreateViewTokenRequest(view={"tournament_id": event.desk.id})
    viewer = await holding((await event.desk.client.call(asked, CreateViewTokenResponse)).token)
    for client in (viewer, public := await guest()):
        with refused("PRIVATE"):
            await season_of(client, event.desk.id)
    with refused("PRIVATE"):
        await public.season(season.id).export("csv")


async def test_a_deleted_season_stays_gone_and_frees_its_tournaments(server, event_of, key):
    first, second = await event_of(), await event_of()
    creation = api.CreateSeasonRequest(request_id="once", settings=LEAGUE, tournament_id=first.desk.id)
    season = first.desk.client.season((await first.desk.client.call(creation, api.CreateSeasonResponse)).season.id)
    await season.add_tournament(second.desk.id, second.desk.client.token)
    for other in (second.desk, first.entrants["Ana"]):
        with refused("NOT_ARBITER"):
            await other.client.season(season.id).delete()
    assert len((await season.get()).tournaments) == 2

    done = await run("season", "delete", season.id, server=server.url, token=first.desk.client.token)
    assert (done.returncode, done.stderr) == (0, "")
    await season.delete()
    for attempt in (
        first.desk.client.call(creation, api.CreateSeasonResponse),
        season.get(),
        season.export("csv"),
        season.add_tournament(first.desk.id),
    ):
        with refused("SEASON_NOT_FOUND"):
            await attempt
    found = await key.call(api.GetSeasonRequest(tournament_id=first.desk.id), api.GetSeasonResponse)
    assert not found.HasField("season")
    successor = await key.create_season(LEAGUE, first.desk.id)
    await successor.add_tournament(second.desk.id)
    assert len((await successor.get()).tournaments) == 2
    await successor.delete()


async def test_a_season_by_command_follows_rulings_and_erasures(server, event_of, key):
    first, second = await event_of(), await event_of(["Anna"])

    async def command(*arguments, fails=False):
        done = await run("season", *arguments, server=server.url, token=first.desk.client.token)
        assert (done.returncode, len(done.stderr.splitlines())) == (fails, fails), done.stderr
        return done.stderr if fails else done.stdout

    made = json.loads(await command("create", "League", "--tournament", first.desk.id, "--points", "9,4", "--json"))
    season = key.season(made["id"])
    await play(first.desk, first.entrants.values())
    adjust = {"game": {"round": 1, "table": 1}, "competitor": 3, "points": 500}
    await first.desk.manage(rule={"reason": "Miscounted", "adjust": adjust})
    added = await command("add", season.id, second.desk.id, "--organizer-token", second.desk.client.token)
    assert added == "The season has 2 tournaments and 4 players.\n"
    assert ", 2: - as Anna" in await command("match", season.id, "2:Anna", "--same-as", "1:ana")
    assert "not a tournament's number" in await command("match", season.id, "Anna", fails=True)
    assert '1,"Caio","",20.0,' in (await command("set", season.id, "--points", "20") + await season.export("csv"))

    roster = await command("export", season.id, "--format", "roster")
    entrants = (await (await event_of(["Duda"])).desk.add_entrants(roster.encode())).tournament.entrants
    assert (len(entrants), entrants[1].name, entrants[1].seed) == (4, "Caio", 1)

    await call(key, "ErasePlayer", player_id=(await season.standings())[0].player_id)

    async def is_erased():
        return "Caio" not in await season.export("json")

    await eventually(is_erased)


async def test_users_play_as_themselves_and_their_histories_carry_over(key, cup_of, holding):
    ids = [new_user_id() for _ in NAMES]
    minted = [await mint(key, name, user_id) for name, user_id in zip(["Ana", "Ana", "Caio"], ids, strict=True)]
    clients, season = [await holding(each.token) for each in minted], await key.create_season(LEAGUE)
    for _ in range(2):
        cup, _ = await cup_of()
        await cup.add_users(ids[0], ids[0], User(player_id=minted[1].player.id, club="Rio"))
        added = await cup.add_users(*ids)
        assert list(added.player_ids) == [each.player_id for each in added.tournament.entrants]
        assert len({each.name for each in added.tournament.entrants}) == 3
        await season.add_tournament(cup.id)
        await play(cup, [client.tournament(cup.id) for client in clients])
    verify_bundle(await cup.export(), None)
    assert len((await clients[0].call(ListHistoryRequest(), ListHistoryResponse)).entries) == 2

    async def has_both_games():
        lines = await season.standings()
        return {line.player_id: line.games for line in lines} == dict.fromkeys(added.player_ids, 2)

    await eventually(has_both_games)


async def test_an_organizer_has_no_power_over_a_user(key, cup_of, holding, guest):
    (cup, token), ana = await cup_of(private=True), await mint(key, "Ana")
    desk, own = (await holding(token)).tournament(cup.id), (await holding(ana.token)).tournament(cup.id)
    with refused("MISSING_SCOPE"):
        await desk.add_users(User(player_id=ana.player.id))
    with refused("PRIVATE"):
        await own.get()
    await cup.add_users(User(player_id=ana.player.id))
    with refused("NOT_PERMITTED"):
        await desk.manage(rename={"player_id": ana.player.id, "name": "Fool"})
    await desk.manage(remove_player_id=ana.player.id)
    with refused("PRIVATE"):
        await own.get()
    await cup.add_users(User(player_id=ana.player.id))
    entered = await desk.add_entrants(b"Bia\nCaio\nDuda")
    assert [link.name for link in await desk.links()] == ["Bia", "Caio", "Duda"]
    with refused("NOT_PERMITTED"):
        await desk.manage(reissue_link_player_id=ana.player.id)
    await desk.manage(set_attendance={"player_id": ana.player.id, "attendance": "ATTENDANCE_WITHDRAWN"})

    played = await play(desk, [(await holding(link.token)).tournament(cup.id) for link in await desk.links()])
    asked = GetFrameRequest(game_id=played.rounds[0].tables[0].games[0].game_id)
    await own.client.call(asked, GetFrameResponse)
    with refused("PRIVATE"):
        await (await guest()).call(asked, GetFrameResponse)

    await desk.manage(substitute={"player_id": ana.player.id, "name": "Eva"})
    await call(key, "BanPlayer", player_id=played.arbiters[0].player_id)
    assert (await own.get()).entrants[0].name == "Ana"

    other, _ = await cup_of()
    await call(key, "BanPlayer", player_id=ana.player.id)
    with refused("PLAYER_BANNED"):
        await other.add_users(User(player_id=ana.player.id))
    for unknown in (new_user_id(), User(player_id=entered.tournament.entrants[1].player_id), User(player_id="*")):
        with refused("PLAYER_NOT_FOUND"):
            await other.add_users(unknown)


async def test_a_users_club_may_be_as_long_as_a_rosters(key, cup_of):
    (cup, _), club = await cup_of(), "c" * limits.CLUB_CHARS
    user_id = (await mint(key, "Ana")).player.id
    with refused("INVALID_FIELD"):
        await cup.add_users(User(player_id=user_id, club=club + "c"))
    assert (await cup.add_users(User(player_id=user_id, club=club))).tournament.entrants[0].club == club


async def test_what_release_0_1_0_would_misread_waits_until_it_is_gone(tmp_path, held):
    nats_url = await held(nats_server(tmp_path))
    server = await held(Process(tmp_path, "serve", nats_url=nats_url, ink_streams=1))
    jetstream = await held(jetstream_of((await held(open_records(server.store_settings))).bus))
    await jetstream.add_consumer("INKTABLE_RECORD", name="NamedByNats", filter_subject="record.player.*")
    desk = (await organize(held, server.url, ["Oops"], no_limite_room())).desk
    before = (await desk.add_entrants(b"name,team\nAna,Agias\nBia,Lobos")).tournament
    key = await held(Client(server.url, await make_key(nats_url)))
    user = User(player_id=(await mint(key, "Caio")).player.id)

    def changes(cup):
        yield cup.add_users(user)
        yield cup.manage(rename_team={"competitor": 1, "name": "Águias"})
        yield cup.manage(remove_player_id=before.entrants[0].player_id)
        yield cup.manage(remove_competitor=2)

    hasty = await held(Client(server.url, key.token, patience_s=0.5))
    refusals = await asyncio.gather(*changes(hasty.tournament(desk.id)), return_exceptions=True)
    assert [each.reason for each in refusals] == ["UNAVAILABLE"] * 4
    assert await desk.get() == before
    await jetstream.delete_consumer("INKTABLE_RECORD", "NamedByNats")
    await asyncio.gather(*changes(key.tournament(desk.id)))
    after = await desk.get()
    assert ([each.name for each in after.entrants], after.competitors[0].name) == (["Ana", "Caio"], "Águias")

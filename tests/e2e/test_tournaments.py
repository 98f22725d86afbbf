"""Who may do what in a tournament and at its tables."""

import asyncio

import pytest

from inktable.bots.entrants import find_table, play_round
from inktable.client import pictomania, table
from inktable.formats.archives.bundle import verify_bundle
from inktable.v1 import tournament_pb2 as api
from inktable.v1.game_pb2 import PlayRequest, PlayResponse
from inktable.v1.moderation_pb2 import KickPlayerRequest, KickPlayerResponse
from inktable.v1.replay_pb2 import GetFrameRequest, GetFrameResponse
from inktable.v1.table_pb2 import GAME_STATUS_ENDED, GAME_STATUS_PAUSED, GAME_STATUS_PLAYING, OUTCOME_ABANDONED
from tests.support.game import refused
from tests.support.organizing import organize
from tests.support.tables import no_limite_room, pictomania_room, quick_no_limite_room

NAMES = ["Ana", "Bia", "Caio", "Duda"]


@pytest.fixture
def event_of(server, held):
    return lambda names=NAMES, room=None, **settings: organize(
        held, server.url, names, room or pictomania_room(), **settings
    )


@pytest.fixture
def at_table(held):
    """Starts round 1, and gives each entrant's channel once the one table plays."""

    async def start(event):
        await event.desk.manage(start_round=1)
        tables = await asyncio.gather(*map(find_table, event.entrants.values()))
        lives = [await held(entrant.client.live(tables[0].room_id)) for entrant in event.entrants.values()]
        await lives[0].wait_for(lambda: lives[0].view.public.table.status == GAME_STATUS_PLAYING)
        return lives

    return start


async def test_a_no_show_forfeits_when_the_wait_runs_out(event_of):
    event = await event_of(room=pictomania_room(table={"no_show_ms": 4_000}))
    await event.desk.manage(start_round=1)
    tables = await asyncio.gather(*(find_table(event.entrants[name]) for name in NAMES[:3]))
    assert len({mine.game_id for mine in tables}) == 1
    assert list((await event.desk.get()).rounds[0].no_shows) == [4]


async def test_a_running_games_secrets_are_for_an_arbiter_who_is_not_playing_in_it(event_of, at_table, guest):
    event, other = await event_of(), await event_of()
    lives = await at_table(event)
    asked = GetFrameRequest(game_id=lives[0].view.game_id)
    frame = (await event.desk.client.call(asked, GetFrameResponse)).frame
    assert frame.secrets[lives[0].view.seat] == lives[0].view.private

    await event.desk.manage(add_arbiter_name="BIA")
    playing = await event.enter((await event.desk.links())[-1].token)
    for client in (playing.client, event.entrants["Ana"].client, other.desk.client, await guest("Olga")):
        with refused("GAME_IN_PROGRESS"):
            await client.call(asked, GetFrameResponse)


async def test_a_table_has_no_host_and_only_its_own_arbiters_have_a_hosts_powers(event_of, at_table, guest, held):
    event, other, visitor = await event_of(), await event_of(), await guest()
    (ana, *_) = await at_table(event)
    pause = PlayRequest(game_id=ana.view.game_id, move=table.pause())
    for client in (event.entrants["Ana"].client, other.desk.client):
        with refused("NOT_HOST"):
            await client.call(pause, PlayResponse)
    await event.desk.client.call(pause, PlayResponse)
    await ana.wait_for(lambda: ana.view.public.table.status == GAME_STATUS_PAUSED)

    room = await visitor.join_room((await event.desk.get()).rounds[0].tables[0].games[0].room_code)
    assert (room.host_player_id, room.members[-1].spectator) == ("", True)
    with refused("MUTED"):
        await (await held(visitor.live(room.id))).say("It is a cat")
    with refused("NOT_HOST"):
        await event.desk.client.start_game(room.id)


async def test_an_arbiter_removes_a_player_without_entering_the_room(event_of, at_table):
    event = await event_of()
    (ana, *others) = await at_table(event)
    room = await event.desk.client.remove_player(ana.room.id, ana.player_id)
    assert {member.player_id for member in room.members} == {live.player_id for live in others}


async def test_a_table_without_spectators_takes_an_arbiter_whom_no_player_removes(event_of, at_table, guest):
    settings = pictomania_room()
    settings.no_spectators = True
    event = await event_of(room=settings)
    (ana, *_) = await at_table(event)
    with refused("NO_SPECTATORS"):
        await (await guest()).join_room(ana.room.code)
    arbiter = (await event.desk.client.join_room(ana.room.code)).members[-1]
    assert (arbiter.spectator, arbiter.arbiter) == (True, True)
    with refused("NOT_HOST"):
        await event.entrants["Ana"].client.remove_player(ana.room.id, arbiter.player_id)


async def test_a_key_kicks_an_entrant_from_a_table(event_of, at_table, platform):
    (ana, bia, *_) = await at_table(await event_of())
    kick = KickPlayerRequest(room_id=ana.room.id, player_id=ana.player_id)
    await (await platform("moderation")).call(kick, KickPlayerResponse)
    await bia.wait_for(
        lambda: [seat.player_id for seat in bia.view.public.table.seats if seat.removed] == [ana.player_id]
    )


async def test_an_organizers_token_has_no_power_in_an_ordinary_room(event_of, party_of):
    event, party = await event_of(), await party_of(3, pictomania_room())
    game_id = await party.start()
    with refused("NOT_HOST"):
        await event.desk.client.call(PlayRequest(game_id=game_id, move=table.abandon()), PlayResponse)
    with refused("NOT_IN_ROOM"):
        await event.desk.client.remove_player(party.lives[0].room.id, party.lives[1].player_id)


async def test_a_tournaments_tokens_open_and_join_no_ordinary_room(event_of, guest):
    event, room = await event_of(), await (await guest()).create_room("pictomania")
    for client in (event.desk.client, event.entrants["Ana"].client):
        with refused("MISSING_SCOPE"):
            await client.create_room("pictomania")
        with refused("MISSING_SCOPE"):
            await client.join_room(room.code)


async def test_a_tournaments_token_cannot_queue_for_a_quick_match(event_of):
    with refused("MISSING_SCOPE"):
        await (await event_of()).entrants["Ana"].client.join_queue("pictomania")


async def test_a_reissued_link_takes_over_the_seat_in_mid_game_and_the_old_one_is_cut_off(event_of, at_table, held):
    event = await event_of()
    (old, *_) = await at_table(event)
    await event.desk.manage(reissue_link_player_id=old.player_id)
    with refused("TOKEN_REVOKED"):
        await event.entrants["Ana"].my_table()
    with refused("TOKEN_REVOKED"):
        await old.wait_for(lambda: False)
    ana = await event.enter((await event.desk.links())[0].token)
    new = await held(ana.client.live((await ana.my_table()).room_id))
    await new.play(pictomania.ready())
    assert (new.view.seat, new.view.private) == (old.view.seat, old.view.private)


async def test_a_co_arbiter_rules_in_their_own_name_until_they_are_revoked(event_of, at_table):
    event = await event_of()
    (ana, *_) = await at_table(event)
    await event.desk.manage(add_arbiter_name="Rita")
    link = (await event.desk.links())[-1]
    rita = await event.enter(link.token)
    assert [each.name for each in await rita.links()] == NAMES
    await rita.manage(rule={"replay_game": {"round": 1, "table": 1}, "reason": "A phone died"})
    await ana.wait_for(lambda: ana.view.public.table.ending.outcome == OUTCOME_ABANDONED)
    assert (await event.entrants["Ana"].my_table()).game_id not in ("", ana.view.game_id)

    tournament = await event.desk.manage(revoke_arbiter_player_id=link.player_id)
    assert tournament.rulings[0].author_player_id == link.player_id
    with refused("TOKEN_REVOKED"):
        await rita.get()
    with refused("NOT_ARBITER"):
        await event.entrants["Ana"].links()


async def test_a_disqualified_player_is_taken_out_of_their_game(event_of, at_table):
    event = await event_of()
    (ana, bia, *_) = await at_table(event)
    seat = ana.view.seat
    await event.desk.manage(rule={"disqualify_competitor": 1, "reason": "Wrote the word"})
    await bia.wait_for(lambda: bia.view.public.table.seats[seat].removed)
    assert bia.view.public.table.status != GAME_STATUS_ENDED


async def test_a_team_that_breaks_its_game_off_forfeits(event_of):
    event = await event_of(room=no_limite_room(), team_size=2)
    await event.desk.manage(start_round=1)
    (mine, *_) = await asyncio.gather(*map(find_table, event.entrants.values()))
    await event.entrants["Ana"].client.leave_room(mine.room_id)
    await event.round_done()
    tournament, _ = verify_bundle(await event.desk.export(), None)
    assert [(line.competitor == mine.entrant.competitor, line.points) for line in tournament.standings] == [
        *((False, 1), (True, 0))
    ]


async def test_a_private_tournament_of_teams_and_its_games_are_for_those_who_take_part(event_of, guest):
    room = quick_no_limite_room(last_space=4)
    room.private = True
    event = await event_of([*NAMES, "Edu", "Fê"], room, team_size=2, rounds=1)
    await event.desk.manage(start_round=1)
    await play_round(event.entrants.values())
    tournament = await event.round_done()
    assert sorted(line.points for line in tournament.standings) in ([0, 1, 1], [0.5, 0.5, 1])
    game_id, stranger = tournament.rounds[0].tables[0].games[0].game_id, (await guest()).tournament(event.desk.id)
    for entrant in event.entrants.values():
        await entrant.client.call(GetFrameRequest(game_id=game_id), GetFrameResponse)
    for reading in (stranger.get(), stranger.export(), stranger.standings("csv"), stranger.client.export(game_id)):
        with refused("PRIVATE"):
            await reading


async def test_a_repeated_request_counts_once_and_a_refused_roster_adds_nobody(event_of):
    event = await event_of()
    request = api.AddEntrantsRequest(request_id="late", tournament_id=event.desk.id, roster=b"Edu\nGil")
    for _ in range(2):
        assert len((await event.desk.client.call(request, api.AddEntrantsResponse)).tournament.entrants) == 6
    request.roster = b"Ivo"
    with refused("REQUEST_ID_REUSED"):
        await event.desk.client.call(request, api.AddEntrantsResponse)
    for roster, reason, named in [
        (b"Ivo,Red\nIda,Blue", "ROSTER_UNREADABLE", "--column name=N"),
        (b"Ivo\n" + b"x" * 121, "ROSTER_UNREADABLE", "line 2"),
    ]:
        with refused(reason) as caught:
            await event.desk.add_entrants(roster)
        assert named in caught.value.message
    assert len((await event.desk.get()).entrants) == 6
    for token in ("1", "9999.0.0", "1.1.0", "1.0.x"):
        with refused("INVALID_FIELD"):
            asked = api.ExportTournamentRequest(tournament_id=event.desk.id, page_token=token)
            await event.desk.client.call(asked, api.ExportTournamentResponse)

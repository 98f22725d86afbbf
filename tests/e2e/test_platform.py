"""A platform with a key: its users, its games and its bans."""

import asyncio
from functools import partial

import pytest

from inktable.client import Client, pictomania
from inktable.formats.archives.verify import verify_archive
from inktable.v1.platform_pb2 import ListLiveGamesRequest, ListLiveGamesResponse
from inktable.v1.player_pb2 import RefreshTokenRequest, RefreshTokenResponse
from inktable.v1.replay_pb2 import GetFrameRequest, GetFrameResponse
from inktable.v1.room_pb2 import RoomSettings
from inktable.v1.table_pb2 import GAME_STATUS_PLAYING, OUTCOME_ABANDONED, OUTCOME_COMPLETED, REMOVAL_CAUSE_REMOVED
from inktable.v1.tournament_pb2 import CreateTournamentRequest, CreateTournamentResponse
from inktable.v1.tournament_state_pb2 import TournamentSettings
from tests.support.examples import examples, shell
from tests.support.game import refused
from tests.support.platform import alone, call, mint, new_user_id, seated_party
from tests.support.tables import everyone, no_limite_room, pictomania_room
from tests.support.waiting import eventually
from tests.support.wire import open_socket


async def users(key, count):
    return [await mint(key, f"User {number}") for number in range(count)]


async def refresh(client):
    return await client.call(RefreshTokenRequest(), RefreshTokenResponse)


async def test_a_user_id_is_one_player_for_every_key_whatever_it_holds(key, platform):
    other_key, tail = await platform("players"), new_user_id()
    user_ids = [f"{odd}{tail}" for odd in ("", "a", "A", "*.>", " \r\n", "joão@example.org", "x" * 200)]
    first = [(await mint(key, "Ana", user_id)).player.id for user_id in user_ids]
    assert [(await mint(other_key, "Ana", user_id)).player.id for user_id in user_ids] == first
    assert len(set(first)) == len(user_ids)


@pytest.mark.parametrize(
    ("field", "fields"),
    [
        ("user_id", {"name": "Ana"}),
        ("user_id", {"user_id": "x" * 257, "name": "Ana"}),
        ("name", {"user_id": "never named"}),
        ("name", {"user_id": "never named", "name": "A\nna"}),
    ],
)
async def test_a_bad_user_is_refused_by_field(key, field, fields):
    with refused("INVALID_FIELD") as caught:
        await call(key, "MintToken", **fields)
    assert caught.value.metadata["field"] == field


async def test_a_new_name_reaches_a_running_game_and_an_empty_one_keeps_it(server, held, key):
    user_id = new_user_id()
    minted = [await mint(key, "Ana", user_id), *await users(key, 2)]
    _, created = await seated_party(held, key, server.urls(3), minted, pictomania_room())
    await asyncio.gather(*(mint(key, "Ana Lúcia", user_id) for _ in range(4)))
    assert (await mint(key, "", user_id)).player.name == "Ana Lúcia"

    async def names_on_connecting():
        async with open_socket(server.url, minted[0].token, created.room.id) as socket:
            return (await socket.first("room"))["members"][0]["name"], (await socket.first("game"))["players"][0][
                "name"
            ]

    async def renamed():
        return await names_on_connecting() == ("Ana Lúcia", "Ana Lúcia")

    await eventually(renamed, limit_s=4)


async def test_a_game_created_in_one_call_is_played_to_its_end_and_exported(server, held, key):
    minted = await users(key, 3)
    party, created = await seated_party(held, key, server.urls(3), minted, pictomania_room())
    table = (await party.play(created.game_id)).public.table
    assert table.ending.outcome == OUTCOME_COMPLETED
    archive, _ = verify_archive(await key.export(created.game_id), None)
    assert archive.players == [each.player for each in minted]


async def test_teams_are_seated_as_given(key):
    ids = [each.player.id for each in await users(key, 4)]
    teams = [[ids[3], ids[0]], [ids[2], ids[1]]]
    created = await call(key, "CreateGame", settings=no_limite_room(), sides=[{"player_ids": team} for team in teams])
    table = (await key.view(created.game_id)).public.table
    assert [[table.seats[seat].player_id for seat in side.seats] for side in table.sides] == teams


async def test_a_repeated_request_gives_the_same_game_and_a_changed_one_is_refused(key, platform):
    minted = await users(key, 3)
    request = {"request_id": "order-1", "settings": pictomania_room(), "sides": alone(minted)}
    games = {each.game_id for each in await asyncio.gather(*(call(key, "CreateGame", **request) for _ in range(3)))}
    assert len(games) == 1
    assert (await call(await platform("games"), "CreateGame", **request)).game_id not in games
    with refused("REQUEST_ID_REUSED"):
        await call(key, "CreateGame", **request | {"sides": alone(minted[::-1])})
    await call(key, "BanPlayer", player_id=minted[0].player.id)
    assert (await call(key, "CreateGame", **request)).game_id in games
    with refused("PLAYER_BANNED"):
        await call(key, "CreateGame", **request | {"request_id": "order-2"})


async def test_a_game_that_cannot_be_seated_is_refused_and_leaves_no_room(server, held, key):
    minted = await users(key, 6)
    a, b, c, d, e, f = (each.player.id for each in minted)
    for reason, settings, sides in [
        ("WRONG_PLAYER_COUNT", pictomania_room(), [[a], [b]]),
        ("INVALID_FIELD", pictomania_room(), [[a], [b], [a]]),
        ("INVALID_FIELD", pictomania_room(), [[a, d], [b], [c]]),
        ("INVALID_FIELD", pictomania_room(), [[a], [b], [c], []]),
        ("INVALID_FIELD", RoomSettings(), [[a], [b], [c]]),
        ("INVALID_FIELD", RoomSettings(game={"pictomania": {}}, listed=True), [[a], [b], [c]]),
        ("DECK_NOT_FOUND", RoomSettings(game={"pictomania": {}}, deck="none"), [[a], [b], [c]]),
        ("PLAYER_NOT_FOUND", pictomania_room(), [[a], [b], ["a" * 16]]),
        ("PLAYER_NOT_FOUND", pictomania_room(), [[a], [b], [">"]]),
        ("UNEVEN_TEAMS", no_limite_room(), [[a, b], [c, d], [e, f]]),
    ]:
        with refused(reason):
            await call(key, "CreateGame", settings=settings, sides=[{"player_ids": side} for side in sides])
    assert await (await held(Client(server.url, minted[0].token))).my_rooms() == []


async def test_live_games_are_listed_by_pages_inspected_and_ended(key, party_of):
    async def listed():
        pages = [page async for page in key.pages(ListLiveGamesRequest(page_size=2), ListLiveGamesResponse)]
        assert max(len(page.games) for page in pages) <= 2
        return {game.game_id: game for page in pages for game in page.games}

    sides = alone([await mint(key, "A platform"), *await users(key, 2)])
    own = [(await call(key, "CreateGame", settings=pictomania_room(), sides=sides)).game_id for _ in range(2)]
    party = await party_of(3, pictomania_room())
    game_id = await party.start()
    games = await listed()
    assert {*own, game_id} <= games.keys()
    assert (games[game_id].game, games[game_id].players[2].name) == ("pictomania", "Player 3")

    assert (await key.call(GetFrameRequest(game_id=own[0]), GetFrameResponse)).players[0].name == "A platform"
    inspected = await call(key, "InspectGame", game_id=game_id)
    assert (inspected.room.code, inspected.view.HasField("private")) == (party.lives[0].room.code, False)

    for _ in range(2):
        await call(key, "EndGame", request_id="end", game_id=game_id)
    await party.lives[1].wait_for(lambda: party.lives[1].view.public.table.ending.outcome == OUTCOME_ABANDONED)
    assert game_id not in await listed()
    verify_archive(await key.export(game_id), None)
    with refused("GAME_OVER"):
        await call(key, "EndGame", game_id=game_id)
    for method in ("InspectGame", "EndGame"):
        with refused("GAME_NOT_FOUND"):
            await call(key, method, game_id="*")


async def test_a_ban_closes_connections_and_frees_the_table_until_it_is_lifted(server, held, key):
    user_id = new_user_id()
    minted = [*await users(key, 3), await mint(key, "Troll", user_id)]
    party, created = await seated_party(held, key, server.urls(4), minted, pictomania_room())
    troll, others = party.clients[3], party.lives[:3]
    await troll.create_room("pictomania")
    socket = await held(open_socket(server.url, troll.token, (await troll.create_room("no-limite")).id))
    await socket.first("room")
    await troll.join_queue("no-limite", "it")

    await call(key, "BanPlayer", user_id=user_id)

    for attempt in (troll.my_rooms, lambda: refresh(troll), lambda: mint(key, "Troll", user_id)):
        with refused("PLAYER_BANNED"):
            await attempt()
    assert (await socket.first("closing"))["reason"] in ("PLAYER_BANNED", "PLAYER_REMOVED")
    assert (await key.view(created.game_id)).public.table.seats[3].removed == REMOVAL_CAUSE_REMOVED
    await everyone(others, pictomania.ready())
    assert (others[0].view.public.table.status, others[0].my_canvas is None) == (GAME_STATUS_PLAYING, False)

    await call(key, "UnbanPlayer", player_id=minted[3].player.id)
    assert await troll.my_rooms() == []
    with refused("NOT_QUEUED"):
        await troll.ticket()
    assert (await mint(key, "", user_id)).player == minted[3].player


async def test_an_erased_player_gets_no_seat_until_minted_again(key):
    user_id = new_user_id()
    minted = [*await users(key, 2), await mint(key, "Gone", user_id)]
    await call(key, "ErasePlayer", user_id=user_id)
    with refused("PLAYER_NOT_FOUND"):
        await call(key, "CreateGame", settings=pictomania_room(), sides=alone(minted))
    await mint(key, "Back", user_id)
    created = await call(key, "CreateGame", settings=pictomania_room(), sides=alone(minted))
    assert created.room.members[2].name == "Back"


async def test_a_ban_and_an_erasure_reach_the_organizers_of_the_players_tournaments(server, held, key):
    creator, desks = await mint(key, "Olga"), []
    for _ in range(2):  # The second is created with the first one's organizer's token.
        client = await held(Client(server.url, desks[0].client.token if desks else creator.token))
        desks.append(await client.create_tournament(TournamentSettings(title="Cup", room=pictomania_room())))

    async def all_get(reason):
        answers = await asyncio.gather(*(desk.get() for desk in desks), return_exceptions=True)
        return [getattr(answer, "reason", None) for answer in answers] == [reason] * 2

    async def all_named(name):
        return [(await key.tournament(desk.id).get()).arbiters[0].name for desk in desks] == [name] * 2

    for method, reason in (("BanPlayer", "PLAYER_BANNED"), ("UnbanPlayer", None), ("ErasePlayer", "TOKEN_REVOKED")):
        assert await all_named("Olga")
        await call(key, method, player_id=creator.player.id)
        await eventually(partial(all_get, reason))
    await eventually(partial(all_named, ""))


@pytest.mark.parametrize(
    "method", ["BanPlayer", "UnbanPlayer", "ErasePlayer", "MutePlayer", "UnmutePlayer", "InspectPlayer"]
)
async def test_moderating_nobody_is_refused(key, method):
    for who in ({"player_id": "a" * 16}, {"player_id": "*"}, {"user_id": "never minted"}):
        with refused("PLAYER_NOT_FOUND"):
            await call(key, method, **who)
    with refused("INVALID_FIELD"):
        await call(key, method)


async def test_a_key_runs_a_tournament_whose_refreshed_tokens_keep_their_rights_and_limits(server, held, key):
    settings = TournamentSettings(title="Cup", room=RoomSettings(game={"pictomania": {}}, private=True))
    created, other = [
        await key.call(CreateTournamentRequest(settings=settings), CreateTournamentResponse) for _ in range(2)
    ]
    event = key.tournament(created.tournament.id)
    await event.add_entrants(b"Ana\nBia\nCaio\n")

    organizer = await held(Client(server.url, created.organizer_token))
    organizer.token = (await refresh(organizer)).token
    ana = (await organizer.tournament(event.id).links())[0]
    with refused("NOT_ARBITER"):
        await organizer.tournament(other.tournament.id).links()

    await event.manage(reissue_link_player_id=ana.player_id)
    entrant = await held(Client(server.url, (await event.links())[0].token))
    fresh = await refresh(entrant)
    entrant.token = fresh.token
    assert (fresh.player.name, fresh.expires_in_seconds) == ("Ana", 365 * 24 * 3600)
    assert (await entrant.tournament(event.id).get()).id == event.id
    await event.manage(reissue_link_player_id=ana.player_id)
    with refused("TOKEN_REVOKED"):
        await refresh(entrant)


async def test_the_guides_first_game_seats_its_users(server, key, held):
    done = await shell(
        examples("docs/integrate/platforms.md", "A first game")[0],
        server,
        INKTABLE_DATA_DIR=server.settings["data_dir"],
    )
    (room,) = await (await held(Client(server.url, (await mint(key, "", "u2")).token))).my_rooms()
    assert (room.id, [member.name for member in room.members]) == (done.stdout.strip(), ["Ana", "Bia", "Caio"])

"""View-only tokens: what they show, what they refuse, and what ends them."""

import pytest

from inktable.client import pictomania
from inktable.infra.runtime.settings import Settings
from inktable.infra.store.people.api_keys import id_in
from inktable.infra.store.store import open_records
from inktable.protocol import limits
from inktable.v1.room_pb2 import ROOM_STATUS_OPEN, GetRoomRequest, GetRoomResponse
from inktable.v1.tournament_state_pb2 import TournamentSettings
from tests.support.game import refused
from tests.support.platform import alone, call, mint, new_user_id
from tests.support.tables import pictomania_room, start_drawing
from tests.support.tokens import ask, calls_let_through, outcome
from tests.support.wire import open_socket

READING = {"GetToken", "GetGame", "ListEvents", "ListInk", "ListGallery", "GetScoreboard"}
REPLAYING = {"ExportGame", "GetFrame", "ListFrames", "ListInkBatches"}
REVOKED = "TOKEN_REVOKED"


@pytest.fixture
def viewer(holding):
    async def made_by(maker, **view):
        return await holding((await ask(maker, "CreateViewToken", view=view)).token)

    return made_by


async def finished_game(key, **changes):
    """Gives the players' tokens and the game's id."""
    minted, settings = [await mint(key, name) for name in ("Ana", "Bia", "Caio")], pictomania_room()
    settings.MergeFrom(type(settings)(**changes))
    created = await call(key, "CreateGame", settings=settings, sides=alone(minted))
    await call(key, "EndGame", game_id=created.game_id)
    return [each.token for each in minted], created.game_id


async def test_a_rooms_viewer_sees_what_a_spectator_does_and_can_do_nothing(server, held, party_of, guest, viewer):
    party = await party_of(3, pictomania_room())
    room, maker = party.lives[0].room, party.lives[0]
    tv, spectator = await viewer(party.clients[0], room_id=room.id), await guest()
    await spectator.join_room(room.code, spectator=True)
    seen, watched = await held(tv.live(room.id)), await held(spectator.live(room.id))
    shown = (await tv.call(GetRoomRequest(room_id=room.id), GetRoomResponse)).room
    assert (shown.deck_languages, shown.next_game.max_players) == (["en"], 6)
    await maker.say("Good luck")
    game_id = await start_drawing(party)
    await watched.say("It is a cat")
    await maker.draw(maker.my_canvas, [(1, 1, 0), (9, 9, 10)])
    for live in (seen, watched):
        await live.wait_for(lambda live=live: live.ink)
    assert (seen.view.public, seen.view.HasField("private")) == (watched.view.public, False)
    assert await tv.events(game_id) == await spectator.events(game_id)
    assert [said.text for said in seen.chat] == ["Good luck"]
    assert (seen.player_id, len(seen.room.members)) == ("", 4)

    assert await calls_let_through(tv, room_id=room.id, game_id=game_id, code=room.code) == READING | {"GetRoom"}
    for act in (seen.play(pictomania.finish()), seen.say("Hello")):
        with refused("NOT_PERMITTED"):
            await act
    await seen.clear(maker.my_canvas)
    with refused("NOT_PERMITTED"):
        await seen.ink_stored()
    socket = await held(open_socket(server.url, tv.token, room.id))
    await socket.raw.send_json({"token": party.clients[0].token})
    assert (await socket.first("answer"))["error"]["reason"] == "NOT_PERMITTED"

    other = await spectator.create_room(pictomania_room())
    assert await outcome(await viewer(spectator, room_id=other.id), "GetGame", game_id=game_id) == "more_than_viewing"
    with refused("NOT_PERMITTED"):
        await held(tv.live(other.id))
    assert await outcome(party.clients[0], "CreateViewToken", view={"room_id": other.id}) == "NOT_IN_ROOM"
    assert await outcome(party.clients[0], "CreateViewToken", view={"game_id": game_id}) == "GAME_IN_PROGRESS"


async def test_a_viewer_goes_with_its_maker_with_no_spectators_and_with_the_room(held, key, guest, viewer):
    host, visitor = await guest(), await guest()
    room = await host.create_room(pictomania_room())
    await visitor.join_room(room.code)

    async def ends(maker, act, reason):
        tv = await viewer(maker, room_id=room.id)
        live = await held(tv.live(room.id))
        await act
        with refused(reason):
            await live.wait_for(lambda: False)
        assert await outcome(tv, "GetRoom", room_id=room.id) == reason

    await ends(visitor, host.remove_player(room.id, (await visitor.refresh_token()).id), REVOKED)
    room.settings.no_spectators = True
    await ends(host, host.update_settings(room.id, room.settings), "NO_SPECTATORS")
    assert await outcome(key, "CreateViewToken", view={"room_id": room.id}) == "NO_SPECTATORS"
    await host.update_settings(room.id, pictomania_room())
    await ends(key, host.leave_room(room.id), "ROOM_CLOSED")


@pytest.mark.parametrize("act", ["BanPlayer", "RevokeTokens", "ErasePlayer"])
async def test_a_viewer_ends_when_its_maker_does(held, key, guest, holding, viewer, act):
    room, user_id = await (await guest()).create_room(pictomania_room()), new_user_id()
    maker = await holding((await mint(key, "Ana", user_id)).token)
    await maker.join_room(room.code)
    _, game_id = await finished_game(key)
    reader, tv = await viewer(maker, game_id=game_id), await viewer(maker, room_id=room.id)
    live = await held(tv.live(room.id))
    await call(key, act, user_id=user_id, reason="Not for a viewer to read")
    with refused(REVOKED):
        await live.wait_for(lambda: False)
    with refused(REVOKED) as caught:
        await reader.export(game_id)
    assert caught.value.metadata == {}


async def test_a_keys_viewer_needs_the_scope_and_ends_with_the_key(server, held, platform, guest, viewer):
    room, key = await (await guest()).create_room(pictomania_room()), await platform("games")
    assert await outcome(await platform("tournaments"), "CreateViewToken", view={"room_id": room.id}) == "MISSING_SCOPE"
    tv = await viewer(key, room_id=room.id)
    live = await held(tv.live(room.id))
    async with open_records(Settings(nats_url=server.settings["nats_url"])) as store:
        record = await store.api_keys.get(id_in(key.token))
        record.revoked_at_ms = 1
        await store.api_keys.put(record)
    assert await outcome(tv, "GetToken") == REVOKED
    with refused(REVOKED):
        await live.wait_for(lambda: False)


async def test_a_games_viewer_gets_that_replay_alone_and_a_private_one_is_not_any_players_to_share(
    key, holding, viewer
):
    (token, *_), game_id = await finished_game(key)
    (insider, *_), private_id = await finished_game(key, private=True)
    reader = await viewer(await holding(token), game_id=game_id)
    assert await calls_let_through(reader, game_id=game_id) == READING | REPLAYING
    assert await calls_let_through(reader, game_id=private_id) == {"GetToken"}
    assert await reader.export(game_id) == await key.export(game_id)
    for each in (token, insider):
        assert await outcome(await holding(each), "CreateViewToken", view={"game_id": private_id}) == "PRIVATE"
    assert (await ask(await viewer(key, game_id=private_id), "ListFrames", game_id=private_id)).frames


async def test_a_private_rooms_viewer_reads_only_its_latest_game(key, party_of, viewer):
    settings = pictomania_room()
    settings.private = True
    party = await party_of(3, settings)
    host = party.lives[0]
    tv, first = await viewer(party.clients[1], room_id=host.room.id), await party.start()
    await call(key, "EndGame", game_id=first)
    await host.wait_for(lambda: host.room.status == ROOM_STATUS_OPEN)
    assert await outcome(tv, "ListEvents", game_id=first) == "OK"
    assert await outcome(tv, "ListEvents", game_id=await party.start()) == "OK"
    assert {await outcome(tv, name, game_id=first) for name in READING - {"GetToken"}} == {"PRIVATE"}


async def test_a_tournaments_viewer_sees_its_standings_tables_and_finished_games(held, key, guest, holding, viewer):
    settings = TournamentSettings(title="Cup", room=pictomania_room(), rounds=1)
    settings.room.private = True
    desk = await (await guest()).create_tournament(settings)
    await desk.add_entrants(b"Ana\nBia\nCaio\n")
    entrants = [await holding(link.token) for link in await desk.links()]
    assert await outcome(entrants[0], "CreateViewToken", view={"tournament_id": desk.id}) == "PRIVATE"
    screen = await viewer(desk.client, tournament_id=desk.id)
    for entrant in entrants:
        await entrant.tournament(desk.id).attend()
    await desk.manage(seat_round=1)
    await desk.manage(start_round=1)
    for entrant in entrants:
        await entrant.tournament(desk.id).attend()
    found = await screen.tournament(desk.id).wait_for(lambda t: any(g.room_code for g in t.rounds[0].tables[0].games))
    game = found.rounds[0].tables[0].games[0]
    assert (await held(screen.live(game.room_id))).view.game_id == game.game_id
    assert await outcome(screen, "ListFrames", game_id=game.game_id) == "GAME_IN_PROGRESS"
    await call(key, "EndGame", game_id=game.game_id)
    assert await outcome(screen, "ListFrames", game_id=game.game_id) == "OK"
    passed = await calls_let_through(screen, tournament_id=desk.id, room_id=game.room_id, game_id=game.game_id)
    assert passed == READING | REPLAYING | {
        "GetRoom",
        "GetTournament",
        "GetBroadcast",
        "ExportStandings",
        "ExportTournament",
        "GetSeason",
        "ExportSeason",
    }
    _, outside_id = await finished_game(key)
    room = await (await guest()).create_room(pictomania_room())
    assert await calls_let_through(screen, tournament_id="a" * 16, room_id=room.id, game_id=outside_id) == {"GetToken"}


async def test_a_viewer_expires_and_outlasts_a_short_token_by_a_day_at_most(held, key, holding):
    maker = await holding((await mint(key, "Ana", lifetime_seconds=300)).token)
    view = {"room_id": (room := await maker.create_room(pictomania_room())).id}
    made = await ask(maker, "CreateViewToken", view=view, lifetime_seconds=limits.TOKEN_LIFETIME_S)
    assert 300 < made.expires_in_seconds <= limits.DERIVED_TOKEN_LIFETIME_S + 1
    assert await outcome(maker, "CreateViewToken", view=view, lifetime_seconds=2**31) == "INVALID_FIELD"
    assert await outcome(maker, "CreateViewToken") == "INVALID_FIELD"
    tv = await holding((await ask(maker, "CreateViewToken", view=view, lifetime_seconds=1)).token)
    with refused("TOKEN_EXPIRED"):
        await (await held(tv.live(room.id))).wait_for(lambda: False)

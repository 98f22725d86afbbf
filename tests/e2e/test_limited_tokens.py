"""A minted token's permissions, room and lifetime, and revoking a player's tokens."""

import jwt
import pytest

from inktable.client import Client, pictomania
from inktable.infra.runtime.settings import Settings
from inktable.infra.store.store import open_records
from inktable.protocol import limits
from inktable.v1.player_pb2 import Permissions
from inktable.v1.tournament_state_pb2 import TournamentSettings
from tests.support.game import refused
from tests.support.platform import alone, call, mint, new_user_id, seated_party
from tests.support.tables import everyone, pictomania_room
from tests.support.tokens import ask, calls_let_through, outcome
from tests.support.waiting import eventually
from tests.support.wire import open_socket

ALL = dict.fromkeys(Permissions.DESCRIPTOR.fields_by_name, True)
CUP = TournamentSettings(title="Cup", room=pictomania_room())
REVOKED = "TOKEN_REVOKED"


@pytest.fixture
def holding(server, held):
    return lambda token, url=server.url, **options: held(Client(url, token, **options))


@pytest.fixture
def user(key, holding):
    async def minted(user_id=None, **fields):
        return await holding((await mint(key, "Ana", user_id, **fields)).token)

    return minted


@pytest.mark.parametrize(
    ("permission", "closed"),
    [
        ("create_rooms", {"CreateRoom", "CreatePracticeRoom", "JoinQueue"}),
        ("list_rooms", {"ListRooms"}),
        ("create_tournaments", {"CreateTournament", "IssueOrganizerToken"}),
        ("chat", {"SendChat"}),
    ],
)
async def test_a_permission_closes_its_own_calls_and_outlasts_a_refresh(user, permission, closed):
    limited = await user(permissions=ALL | {permission: False})
    await limited.refresh_token()
    assert await calls_let_through(await user()) - await calls_let_through(limited) == closed
    assert {await outcome(limited, name) for name in closed} == {permission}
    assert (await ask(limited, "GetToken")).rights.permissions == Permissions(**ALL | {permission: False})


async def test_a_token_that_sets_nothing_is_as_it_was_and_a_bad_limit_is_refused(key):
    minted = await mint(key, "Ana")
    assert jwt.decode(minted.token, options={"verify_signature": False}).keys() == {"sub", "exp"}
    assert (minted.rights.permissions, minted.rights.fixed_expiry) == (Permissions(**ALL), False)
    assert (await mint(key, "Ana", permissions={})).rights.permissions == Permissions()
    with refused("INVALID_FIELD"):
        await mint(key, "Ana", lifetime_seconds=limits.TOKEN_LIFETIME_S + 1)
    for room_id in ("a" * 16, "a.>"):
        with refused("ROOM_NOT_FOUND"):
            await mint(key, "Ana", room_id=room_id)


async def test_a_token_without_chat_reads_it_but_cannot_send_on_the_live_channel(user, held):
    host, quiet = await user(), await user(permissions={})
    room = await host.create_room(pictomania_room())
    await quiet.join_room(room.code)
    live = await held(quiet.live(room.id))
    with refused("NOT_PERMITTED") as caught:
        await live.say("Hello")
    assert caught.value.metadata == {"permission": "chat"}
    await ask(host, "SendChat", room_id=room.id, text="Welcome")
    await live.wait_for(lambda: live.chat)
    assert [said.text for said in live.chat] == ["Welcome"]


async def test_a_token_for_a_room_gets_in_without_the_code_and_plays(user, held):
    host, user_id = await user(), new_user_id()
    room = await host.create_room(pictomania_room())
    by_call, by_hello = await user(room_id=room.id), await user(user_id, room_id=room.id)
    assert (await by_call.join_room("")).id == (await by_call.join_room(room.code.lower())).id == room.id
    lives = [await held(client.live(room.id)) for client in (host, by_call, by_hello)]
    await (await user(user_id)).create_room(pictomania_room())
    assert [each.id for each in await by_hello.my_rooms()] == [room.id]
    await host.update_access(room.id, new_code=True)
    assert (await by_call.join_room(room.code)).id == room.id
    await lives[2].say("Hello")
    game_id = await host.start_game(room.id)
    for live in lives:
        await live.wait_for(lambda live=live: live.view.public.table.round)
    await everyone(lives, pictomania.ready())
    await lives[2].draw(lives[2].my_canvas, [(1, 1, 0), (9, 9, 10)])
    await lives[2].ink_stored()
    assert (await by_hello.view(game_id)).HasField("seat")
    await host.remove_player(room.id, lives[2].player_id)
    with refused("PLAYER_REMOVED"):
        await held(by_hello.live(room.id))


async def test_a_token_for_a_room_reaches_no_other_even_where_its_player_has_a_seat(server, held, key, user):
    user_id = new_user_id()
    minted = [await mint(key, "Ana", user_id), await mint(key, "Bia"), await mint(key, "Caio")]
    party, other = await seated_party(held, key, [server.url] * 3, minted, pictomania_room())
    await everyone(party.lives, pictomania.ready())
    own = await (await user()).create_room(pictomania_room())
    bound = await user(user_id, room_id=own.id)
    # The empty code joins the token's own room.
    harmless = {"GetToken", "RefreshToken", "ListDecks", "ListLeaderboard", "PlayBack", "LeaveQueue", "ListMyRooms"}
    passed = await calls_let_through(bound, room_id=other.room.id, game_id=other.game_id, code=other.room.code)
    assert passed == harmless | {"CreateReport"}
    for content in ({"drawing": {"game_id": other.game_id}}, {"message": {"room_id": other.room.id}}):
        assert await outcome(bound, "CreateReport", content=content) == "other_rooms"
    assert await outcome(bound, "CreateViewToken", view={"room_id": other.room.id}) == "other_rooms"
    with refused("NOT_PERMITTED"):
        await held(bound.live(other.room.id))
    socket = await held(open_socket(server.url, bound.token, own.id))
    await socket.first("welcome")
    answer = await socket.ask("play", gameId=other.game_id, move={"round": 1, "pictomania": {"finish": {}}})
    assert answer["error"]["reason"] == "NOT_PERMITTED"
    assert (await socket.ask("chat", roomId=other.room.id, text="Hello"))["error"]["reason"] == "NOT_PERMITTED"
    chunk = {"canvasId": party.lives[0].my_canvas, "penEpoch": 1, "sequence": 1, "clear": {}}
    await socket.raw.send_json({"ink": {"gameId": other.game_id, "chunks": [chunk]}})
    assert (await socket.first("inkRefused"))["error"]["reason"] == "NOT_PERMITTED"


async def test_a_tournament_inherits_its_creators_limits(user, holding):
    creator = await user(permissions={"create_tournaments": True}, lifetime_seconds=300)
    desk = await creator.create_tournament(CUP)
    await desk.add_entrants(b"Bia\n")
    await desk.manage(add_arbiter_name="Caio")
    for token in [creator.token, *(link.token for link in await desk.links())]:
        client = await holding(token)
        await client.refresh_token()
        found = await ask(client, "GetToken")
        assert (found.rights.permissions, found.rights.fixed_expiry) == (Permissions(), True)
        assert 300 < found.expires_in_seconds <= limits.DERIVED_TOKEN_LIFETIME_S + 1


async def test_refreshing_does_not_prolong_a_chosen_lifetime(user):
    client = await user(lifetime_seconds=300)
    fresh = await ask(client, "RefreshToken")
    expiries = [jwt.decode(token, options={"verify_signature": False})["exp"] for token in (client.token, fresh.token)]
    assert (expiries[0], fresh.expires_in_seconds <= 301, fresh.rights.fixed_expiry) == (expiries[1], True, True)


async def test_a_channel_is_warned_and_closed_at_its_tokens_expiry_unless_it_gets_a_fresh_one(server, held, key, user):
    user_id = new_user_id()
    room = await (await user(user_id)).create_room(pictomania_room())
    elsewhere = await (await user()).create_room(pictomania_room())
    short = (await mint(key, "Ana", user_id, lifetime_seconds=4)).token
    renewed, lapsed = [await held(open_socket(server.url, short, room.id)) for _ in range(2)]
    await renewed.raw.send_json({"token": (await mint(key, "Ana", user_id, permissions={})).token})
    await lapsed.raw.send_json({"token": (await mint(key, "Bia")).token})
    await lapsed.raw.send_json({"token": (await mint(key, "Ana", user_id, room_id=elsewhere.id)).token})
    assert (await lapsed.first("closing"))["reason"] == "TOKEN_EXPIRED"
    assert [answer["error"]["reason"] for answer in lapsed.all("answer")] == ["INVALID_FIELD", "NOT_PERMITTED"]
    assert len(lapsed.all("tokenExpiring")) == len(renewed.all("tokenAccepted")) == 1
    assert (await renewed.ask("chat", roomId=room.id, text="Hello"))["error"]["reason"] == "NOT_PERMITTED"


async def test_the_sdk_takes_a_fresh_token_for_a_call_and_for_a_channel(server, held, key, holding):
    user_id = new_user_id()
    minted = [await mint(key, "Ana", user_id), await mint(key, "Bia"), await mint(key, "Caio")]
    room = (await call(key, "CreateGame", settings=pictomania_room(), sides=alone(minted))).room
    renewals = []

    async def renew():
        renewals.append((await mint(key, "Ana", user_id)).token)
        return renewals[-1]

    short = (await mint(key, "Ana", user_id, lifetime_seconds=4)).token
    lives = [await held((await holding(short, url, renew_token=renew)).live(room.id)) for url in server.urls(2)]
    epochs = [live._pen.epoch for live in lives]
    lapsed = await held((await holding(short)).live(room.id))
    with refused("TOKEN_EXPIRED"):
        await lapsed.wait_for(lambda: False)
    for live in lives:
        await live.say("Still here")
    # A new connection would have brought a new pen epoch.
    assert (len(renewals), [live._pen.epoch for live in lives]) == (2, epochs)
    assert await outcome(await holding(short, renew_token=renew), "GetToken") == "OK"
    assert (await held((await holding(short, renew_token=renew)).live(room.id))).is_connected


async def test_a_key_is_told_that_it_cannot_open_the_live_channel(server, held, key, user, holding):
    room = await (await user()).create_room(pictomania_room())
    for url in server.urls(2):
        with refused("MISSING_SCOPE") as caught:
            await held((await holding(key.token, url)).live(room.id))
        assert "API keys cannot open the live channel" in caught.value.message
        assert not caught.value.is_retryable


async def test_revoking_ends_tokens_and_channels_but_keeps_the_seat(held, key, user):
    user_id = new_user_id()
    old = await user(user_id)
    room = await old.create_room(pictomania_room())
    live = await held(old.live(room.id))
    await call(key, "RevokeTokens", request_id="first", user_id=user_id, reason="A lost phone")
    assert await outcome(old, "RefreshToken") == REVOKED
    with refused(REVOKED):
        await live.wait_for(lambda: False)
    fresh = await user(user_id)
    await call(key, "RevokeTokens", request_id="first", user_id=user_id)
    assert (await held(fresh.live(room.id))).room.host_player_id == live.player_id
    await call(key, "RevokeTokens", player_id=live.player_id)
    assert await outcome(fresh, "GetToken") == REVOKED
    with refused("PLAYER_NOT_FOUND"):
        await call(key, "RevokeTokens", user_id=new_user_id())


async def test_revoking_ends_what_came_from_the_player_and_a_fresh_token_gets_it_back(key, user, holding):
    user_id = new_user_id()

    async def desk_of(client):
        made = await ask(client, "CreateTournament", settings=CUP)
        return (await holding(made.organizer_token)).tournament(made.tournament.id)

    desk = await desk_of(await user(user_id))
    await desk.add_entrants(b"Bia\n")
    (link,) = await desk.links()
    entrant = await holding(link.token)
    descendant, unrelated = await desk_of(entrant), await desk_of(await user())
    await call(key, "RevokeTokens", user_id=user_id)
    clients = desk.client, entrant, descendant.client, unrelated.client
    assert [await outcome(client, "GetToken") for client in clients] == [REVOKED, REVOKED, REVOKED, "OK"]
    assert await outcome(await user(), "IssueOrganizerToken", tournament_id=desk.id) == "NOT_ARBITER"
    fresh = await user(user_id, lifetime_seconds=300)
    desk.client.token = (await ask(fresh, "IssueOrganizerToken", tournament_id=desk.id)).organizer_token
    assert (await ask(desk.client, "GetToken")).rights.fixed_expiry
    (link,) = await desk.links()
    assert await outcome(await holding(link.token), "GetMyTable", tournament_id=desk.id) == "OK"
    with refused("INVALID_FIELD"):
        await call(key, "RevokeTokens", player_id=link.player_id)


async def test_a_lobby_finishes_a_revocation_that_a_crash_cut_short(server, user):
    creator = await user()
    player = await creator.refresh_token()
    await creator.create_tournament(CUP)
    async with open_records(Settings(nats_url=server.settings["nats_url"])) as store:
        await store.revocations.revoke(player.id, "cut short")

    async def is_revoked():
        return await outcome(creator, "GetToken") == REVOKED

    await eventually(is_revoked)

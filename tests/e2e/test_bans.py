"""Bans and mutes: their terms, and all that a ban ends in tournaments."""

import asyncio
from contextlib import suppress
from functools import partial

import pytest

from inktable.client import Client
from inktable.infra.runtime.clock import now_ms
from inktable.infra.store.store import open_records
from inktable.protocol import limits
from inktable.protocol.refusal import Refusal
from inktable.v1.chat_pb2 import SendChatRequest, SendChatResponse
from inktable.v1.moderation_pb2 import Sanction
from inktable.v1.player_pb2 import Actor, RefreshTokenRequest, RefreshTokenResponse, Revocation
from inktable.v1.tournament_state_pb2 import TournamentSettings
from tests.support.game import refused
from tests.support.platform import alone, call, mint, new_user_id
from tests.support.tables import pictomania_room
from tests.support.waiting import eventually
from tests.support.wire import open_socket

# The longest reason, in characters that a header would have to escape.
REASON = ('%0A "<é' + "🖍" * limits.REASON_CHARS)[: limits.REASON_CHARS]
BANNED, REVOKED = "PLAYER_BANNED", "TOKEN_REVOKED"


@pytest.fixture
def states(holding):
    """For each token: the reason for which it is refused, or None if it works."""

    async def state(token):
        try:
            await refresh(await holding(token))
        except Refusal as refusal:
            return refusal.reason

    async def of(*tokens):
        return [await state(token) for token in tokens]

    return of


async def refresh(client):
    return (await client.call(RefreshTokenRequest(), RefreshTokenResponse)).token


async def create(client):
    return await client.create_tournament(TournamentSettings(title="Cup", room=pictomania_room()))


async def links(desk):
    return {link.name: link for link in await desk.links()}


async def ban_of(key, player_id):
    record = (await call(key, "InspectPlayer", player_id=player_id)).record
    return record.ban if record.HasField("ban") else None


async def test_a_ban_gives_its_reason_and_end_over_every_protocol(server, held, key):
    user_id = new_user_id()
    minted = [await mint(key, "Troll", user_id), await mint(key, "Ana"), await mint(key, "Bia")]
    over_http, over_grpc = [await held(Client(url, minted[0].token)) for url in server.urls(2)]
    room = await over_http.create_room("pictomania")
    await call(key, "BanPlayer", user_id=user_id, duration_seconds=limits.SANCTION_S, reason=REASON)

    ban = await ban_of(key, minted[0].player.id)
    assert ban.until_ms - ban.since_ms == 1000 * limits.SANCTION_S
    terms = {"reason": REASON, "until_ms": str(ban.until_ms)}
    seat = partial(call, key, "CreateGame", settings=pictomania_room(), sides=alone(minted))
    for attempt in (over_http.my_rooms, over_grpc.my_rooms, partial(mint, key, "", user_id), seat):
        with refused(BANNED) as caught:
            await attempt()
        assert terms.items() <= caught.value.metadata.items()
    async with open_socket(server.url, minted[0].token, room.id) as socket:
        assert (await socket.first("closing"))["metadata"] == terms
    with refused("INVALID_FIELD"):
        await call(key, "BanPlayer", user_id=user_id, duration_seconds=limits.SANCTION_S + 1)


async def test_an_expired_ban_is_over_everywhere(key, holding, states):
    user_id = new_user_id()
    minted = [await mint(key, "Troll", user_id), await mint(key, "Ana"), await mint(key, "Bia")]
    tokens = minted[0].token, (await create(await holding(minted[0].token))).client.token
    await call(key, "BanPlayer", user_id=user_id)
    assert await states(*tokens) == [BANNED] * 2
    await call(key, "BanPlayer", user_id=user_id, duration_seconds=1)

    async def all_work():
        return await states(*tokens) == [None] * 2

    await eventually(all_work)
    assert (await mint(key, "", user_id)).player == minted[0].player
    assert (await call(key, "CreateGame", settings=pictomania_room(), sides=alone(minted))).game_id
    assert not (await call(key, "ListPlayers", query=user_id, sanctioned=True)).players


async def test_a_mute_refuses_chat_until_it_is_lifted_or_expires(key, guest):
    troll = await guest("Troll")
    room = await troll.create_room("pictomania")
    who = {"player_id": room.host_player_id}

    async def can_chat():
        return await troll.call(SendChatRequest(room_id=room.id, text="Hi"), SendChatResponse)

    await call(key, "MutePlayer", **who, reason=REASON)
    with refused("PLAYER_MUTED") as caught:
        await can_chat()
    assert caught.value.metadata == {"reason": REASON}
    assert [each.id for each in await troll.my_rooms()] == [room.id]
    await call(key, "UnmutePlayer", **who)
    assert await can_chat()

    async def is_over():
        return not (await call(key, "InspectPlayer", **who)).record.HasField("mute")

    await call(key, "MutePlayer", **who, duration_seconds=1)
    await eventually(is_over)
    assert await can_chat()


async def test_a_ban_ends_every_identity_that_came_from_the_player(key, holding, states):
    troll = await mint(key, "Troll")
    desk = await create(await holding(troll.token))
    await desk.manage(add_arbiter_name="Helper")
    helper = (await holding((await links(desk))["Helper"].token)).tournament(desk.id)
    await helper.add_entrants(b"Ana\nBia\nCaio\n")
    first = await links(helper)
    await helper.manage(reissue_link_player_id=first["Ana"].player_id)
    await helper.manage(substitute={"player_id": first["Bia"].player_id, "name": "Duda"})
    people = await links(desk)
    inner = await create(await holding(people["Caio"].token))
    await inner.add_entrants(b"Eva\n")
    tokens = [desk.client.token, inner.client.token, await refresh(helper.client)]
    tokens += [link.token for link in [*people.values(), *await inner.links()]]

    await call(key, "BanPlayer", player_id=troll.player.id, reason="Farming")

    assert await states(*tokens) == [BANNED] * 9
    with refused(BANNED) as caught:
        await helper.add_entrants(b"Fabi\n")
    assert caught.value.metadata == {}
    inspected = await call(key, "InspectPlayer", player_id=people["Duda"].player_id)
    assert (inspected.made_by.name, inspected.record.ban.source_player_id) == ("Helper", troll.player.id)
    with refused(BANNED):
        await call(key, "UnbanPlayer", player_id=people["Duda"].player_id)

    await call(key, "BanPlayer", player_id=people["Helper"].player_id)
    await call(key, "UnbanPlayer", player_id=troll.player.id)
    assert await states(desk.client.token, helper.client.token, people["Ana"].token) == [None, BANNED, BANNED]
    await call(key, "UnbanPlayer", player_id=people["Helper"].player_id)
    assert await states(*tokens) == [None] * 9


async def test_the_others_go_on_with_fresh_links_after_one_arbiter_is_banned(key, holding, states):
    desk = await create(await holding((await mint(key, "Olga")).token))
    await desk.add_entrants(b"Ana\n")
    for name in ("Troll", "Fair"):
        await desk.manage(add_arbiter_name=name)
    troll = (await links(desk))["Troll"]
    await (await holding(troll.token)).tournament(desk.id).add_entrants(b"Bia\n")
    old = await links(desk)
    with_a_copy = await create(await holding(old["Ana"].token))
    copies = old["Ana"].token, await refresh(await holding(old["Ana"].token)), with_a_copy.client.token

    await call(key, "BanPlayer", player_id=troll.player_id)

    assert await states(*copies, old["Bia"].token) == [REVOKED] * 3 + [BANNED]
    assert await states(desk.client.token, old["Fair"].token) == [None] * 2
    assert await ban_of(key, old["Ana"].player_id) is None
    assert await states(*[(await links(desk))[name].token for name in ("Ana", "Bia", "Troll")]) == [
        None,
        BANNED,
        BANNED,
    ]
    await desk.manage(reissue_link_player_id=old["Bia"].player_id)
    fresh = [(await links(desk))[name].token for name in ("Ana", "Bia")]
    fresh.append(await refresh(await holding(fresh[0])))
    await call(key, "BanPlayer", player_id=troll.player_id, duration_seconds=3600)
    assert await states(*fresh) == [None] * 3

    await call(key, "UnbanPlayer", player_id=troll.player_id)
    assert await states(*copies, *fresh) == [None] * 6
    await call(key, "BanPlayer", player_id=troll.player_id)
    assert await states(*fresh[:2]) == [REVOKED, BANNED]


async def test_a_ban_closes_the_connections_of_entrants_and_unseats_them(server, held, key, holding):
    troll = await mint(key, "Troll")
    desk = await create(await holding(troll.token))
    await desk.add_entrants(b"Ana\nBia\nCaio\n")
    entrants = [(await holding(link.token)).tournament(desk.id) for link in await desk.links()]
    await desk.manage(start_round=1)
    for entrant in entrants:
        await entrant.attend()
    game = (await desk.wait_for(lambda t: t.rounds[0].tables[0].games[0].room_code)).rounds[0].tables[0].games[0]
    socket = await held(open_socket(server.url, entrants[0].client.token, game.room_id))
    await socket.first("room")

    await call(key, "BanPlayer", player_id=troll.player.id)

    async def has_ended():
        return (await key.view(game.game_id)).public.table.HasField("ending")

    assert (await socket.first("closing"))["reason"] == BANNED
    await eventually(has_ended)


async def test_no_token_that_is_got_while_the_ban_is_applied_works(key, holding, states):
    troll, tokens = await mint(key, "Troll"), []

    async def multiply():
        client = await holding(troll.token)
        with suppress(Refusal):
            while True:
                desk = await create(client)
                tokens.append(desk.client.token)
                await desk.add_entrants(b"Ana\n")
                tokens.append((await desk.links())[0].token)
                client = await holding(tokens[-1])

    async def ban():
        await eventually(lambda: len(tokens) >= 40)
        await call(key, "BanPlayer", player_id=troll.player.id)

    await asyncio.wait_for(asyncio.gather(ban(), multiply(), multiply()), 60)
    assert set(await states(*tokens)) <= {BANNED, REVOKED}


async def test_a_ban_that_a_crash_cut_short_or_that_the_first_release_stored_is_finished(server, key, holding, states):
    trolls, organizers, tokens = [await mint(key, "Troll") for _ in range(2)], [], []
    for troll in trolls:
        desk = await create(await holding(troll.token))
        organizers.append((await desk.manage(add_arbiter_name="Helper")).arbiters[0].player_id)
        tokens += [desk.client.token, (await desk.links())[0].token]
    async with open_records(server.store_settings) as store:
        await store.revocations.ban(trolls[0].player.id, Sanction(since_ms=now_ms()), Actor(player_id="key"))
        for each in (trolls[1].player.id, organizers[1]):
            await store.records("revoked").put(each, Revocation(player_id=each, banned=True).SerializeToString())

    async def all_banned():
        return await states(*tokens) == [BANNED] * 4

    await eventually(all_banned, limit_s=30)
    for troll in trolls:
        await call(key, "UnbanPlayer", player_id=troll.player.id)
    assert await states(*tokens) == [None] * 4


async def test_a_gateway_of_the_first_release_sees_a_ban_on_the_players_organizers(server, key, holding, states):
    troll = await mint(key, "Troll")
    desk = await create(await holding(troll.token))
    organizer_id = (await desk.manage(add_arbiter_name="Helper")).arbiters[0].player_id

    async def is_banned_there():
        async with open_records(server.store_settings) as store:
            stored = await store.records("revoked").get(organizer_id)
        return stored is not None and Revocation.FromString(stored.data).banned

    await call(key, "BanPlayer", player_id=troll.player.id)
    assert await is_banned_there()
    assert (await ban_of(key, organizer_id)).source_player_id == troll.player.id
    await call(key, "UnbanPlayer", player_id=troll.player.id)
    assert not await is_banned_there()

    await call(key, "BanPlayer", player_id=troll.player.id)
    await call(key, "BanPlayer", player_id=organizer_id)
    await call(key, "UnbanPlayer", player_id=troll.player.id)
    assert await states(troll.token, desk.client.token) == [None, BANNED]


async def test_a_ban_reaches_a_full_roster(key, holding, states):
    troll = await mint(key, "Troll")
    desk = await create(await holding(troll.token))
    await desk.add_entrants("".join(f"Entrant {n}\n" for n in range(limits.ENTRANTS_PER_TOURNAMENT)).encode())
    people = await desk.links()
    await call(key, "BanPlayer", player_id=troll.player.id)
    assert await states(people[0].token, people[-1].token) == [BANNED] * 2
    await call(key, "UnbanPlayer", player_id=troll.player.id)
    assert await states(people[0].token, people[-1].token) == [None] * 2

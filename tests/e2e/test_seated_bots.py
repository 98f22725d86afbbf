"""Hosted bots that a key seats in `CreateGame`."""

import secrets

import pytest

from inktable.client import Client
from inktable.domain.engine.chance import Chance
from inktable.eventlog.router import Router
from inktable.infra.store.store import open_store
from inktable.internal.v1.rooms_pb2 import RoomCommand
from inktable.v1.player_pb2 import Player
from tests.support.game import refused
from tests.support.platform import alone, call, mint
from tests.support.practice import play_out
from tests.support.tables import no_limite_room, pictomania_room
from tests.support.waiting import eventually


async def test_bots_play_pictomania_beside_a_user_and_a_repeat_gives_the_same_ones(server, platform, held):
    key, settings = await platform(), pictomania_room(draw_ms=4_000)
    settings.deck = "pictomania-it"
    user = await mint(key, "Ana")
    request = {"request_id": "once", "settings": settings, "sides": [{"bots": 1}, *alone([user]), {"bots": 1}]}
    created = await call(key, "CreateGame", **request)
    room, (first, last) = created.room, created.bot_player_ids
    assert [(m.player_id, m.bot) for m in room.members] == [(first, True), (user.player.id, False), (last, True)]
    assert (room.settings.deck, room.own_deck) == ("pictomania-sketchbook-it", "pictomania-it")
    repeated = await call(key, "CreateGame", **request)
    assert (repeated.game_id, repeated.bot_player_ids) == (created.game_id, created.bot_player_ids)
    with refused("REQUEST_ID_REUSED"):
        await call(key, "CreateGame", **request | {"sides": [*alone([user]), {"bots": 1}, {"bots": 1}]})

    live = await held((await held(Client(server.url, user.token))).live(room.id))
    await live.wait_for(lambda: live.view.public.table.round)
    await play_out(live, until=lambda view: any(card.seat != 1 for card in view.public.pictomania.placed))
    assert any(card.seat != 1 for card in live.view.public.pictomania.placed)
    assert live.ink
    assert not live.view.public.table.rated
    await call(key, "EndGame", game_id=created.game_id)
    store = await held(open_store(server.store_settings))

    async def have_left():
        return {first, last}.isdisjoint(await store.hosted_bots.ids())

    await eventually(have_left)


async def test_bots_fill_up_no_limite_teams_and_play(server, platform, held):
    key = await platform()
    user, settings = await mint(key, "Ana"), no_limite_room(falls_ms=[2_500, 5_000, 7_500])
    sides = [{"player_ids": [user.player.id], "bots": 1}, {"bots": 2}]
    created = await call(key, "CreateGame", settings=settings, sides=sides)
    bots = list(created.bot_player_ids)
    assert [team.player_ids for team in created.room.teams] == [[user.player.id, bots[0]], bots[1:]]
    live = await held((await held(Client(server.url, user.token))).live(created.room.id))
    await live.wait_for(lambda: live.view.public.table.round)
    await play_out(live, until=lambda view: any(guess.seat for guess in view.public.no_limite.guesses))
    assert any(guess.seat for guess in live.view.public.no_limite.guesses)
    await call(key, "EndGame", game_id=created.game_id)


async def test_the_bots_come_although_the_lobby_stopped_just_after_it_logged_the_room(server, platform, held):
    user, store = await mint(await platform(), "Ana"), await held(open_store(server.store_settings))
    chance = Chance(secrets.token_bytes(32), "ids")
    room_id, game_id, *bots = (chance.new_id() for _ in range(4))
    for player_id in bots:
        await store.players.add(Player(id=player_id, name="Bot", bot=True))
    sides = [{"player_ids": [player_id]} for player_id in (user.player.id, *bots)]
    table = {"room_id": room_id, "game_id": game_id, "settings": pictomania_room(), "sides": sides}
    opening = {"table": table | {"hosted_bot_ids": bots}, "code": "UNUSED", "seed": bytes(32), "bot_player_ids": bots}
    await (await Router.open(store.bus, "room")).send(room_id, RoomCommand(open_table=opening))

    client = await held(Client(server.url, user.token))
    live = await held(client.live(room_id))
    await live.wait_for(lambda: len(live.view.public.pictomania.ready_seats) == len(bots))
    await client.leave_room(room_id)


@pytest.mark.parametrize(
    ("settings", "is_bot", "bots", "reason", "metadata"),
    [
        (no_limite_room(spoken=True), False, 2, "BOTS_CANNOT_PLAY", {"why": "spoken"}),
        (no_limite_room(), True, 2, "BOTS_CANNOT_PLAY", {"why": "nobody"}),
        (no_limite_room(uneven_teams=True), False, 8, "INVALID_FIELD", {"field": "bots", "max": "8"}),
        (no_limite_room(), False, 2**32 - 1, "INVALID_FIELD", {"field": "bots", "max": "8"}),
    ],
)
async def test_a_table_that_bots_cannot_play_at_is_refused(platform, settings, is_bot, bots, reason, metadata):
    key = await platform()
    sides = [{"player_ids": [(await mint(key, "Ana", bot=is_bot)).player.id], "bots": 1}, {"bots": bots}]
    with refused(reason) as caught:
        await call(key, "CreateGame", settings=settings, sides=sides)
    assert caught.value.metadata == metadata

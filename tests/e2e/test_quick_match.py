"""Quick match. The tests share a server, so each leaves its queues empty."""

import asyncio

import pytest

from inktable.v1.match_pb2 import JoinQueueRequest, JoinQueueResponse
from inktable.v1.table_pb2 import GAME_STATUS_PLAYING
from tests.support.game import refused


async def test_strangers_get_one_rated_table_without_a_host_and_can_queue_again_only_once_they_are_out(guest, held):
    clients = [await guest() for _ in range(3)]
    for count, client in enumerate(clients, 1):
        ticket = await client.join_queue("pictomania", "it-CH")
        assert (ticket.language, ticket.waiting_count, ticket.bots_offered) == ("it", count, False)
    tickets = await asyncio.gather(*(client.wait_for_table() for client in clients))
    (room_id,) = {ticket.room_id for ticket in tickets}
    live, *_ = [await held(client.live(room_id)) for client in clients]
    await live.wait_for(lambda: live.view.public.table.status == GAME_STATUS_PLAYING)
    assert (live.room.quick_match, live.room.fixed_seats, live.room.host_player_id) == (True, True, "")
    assert (live.room.settings.deck, live.view.game_id) == ("pictomania-it", tickets[0].game_id)
    assert live.view.public.table.rated

    assert (await clients[0].join_queue("no-limite")).room_id == room_id
    assert (await clients[0].leave_queue()).room_id == room_id
    await clients[1].leave_room(room_id)
    await live.wait_for(lambda: live.view.public.table.HasField("ending"))
    assert not (await clients[0].join_queue("pictomania", "it")).room_id
    assert await clients[0].leave_queue() is None
    with refused("NOT_QUEUED"):
        await clients[0].ticket()


async def test_a_party_learns_of_its_ticket_from_its_room_and_plays_on_one_team(guest, held):
    host, friend, *strangers = [await guest() for _ in range(4)]
    room = await host.create_room("pictomania")
    await friend.join_room(room.code)
    live = await held(friend.live(room.id))
    with refused("NOT_HOST"):
        await friend.join_queue("no-limite", "pt", room_id=room.id)
    await strangers[0].join_queue("no-limite", "pt-BR")
    request = JoinQueueRequest(request_id="once", game="no-limite", language="pt", room_id=room.id)
    first, again = [(await host.call(request, JoinQueueResponse)).ticket for _ in range(2)]
    assert (again.id, again.waiting_count) == (first.id, 3)
    await live.wait_for(lambda: live.room.ticket_id == first.id)
    await strangers[1].join_queue("no-limite", "pt-BR")

    ticket, *_ = await asyncio.gather(*(client.wait_for_table() for client in (friend, *strangers)))
    table = await held(friend.live(ticket.room_id))
    assert list(first.player_ids) in [list(team.player_ids) for team in table.room.teams]
    assert table.room.settings.deck == "no-limite-pt-BR"


@pytest.mark.parametrize(("language", "deck"), [("it", "no-limite-it"), ("es", "no-limite-sketchbook-es")])
async def test_a_table_plays_its_languages_full_deck_if_there_is_one(guest, held, language, deck):
    clients = [await guest() for _ in range(4)]
    for client in clients:
        await client.join_queue("no-limite", language)
    ticket, *_ = await asyncio.gather(*(client.wait_for_table() for client in clients))
    assert (await held(clients[0].live(ticket.room_id))).room.settings.deck == deck


async def test_a_partys_ticket_ends_when_one_of_it_leaves_the_room(guest):
    host, friend, watcher = [await guest() for _ in range(3)]
    room = await host.create_room("pictomania")
    await friend.join_room(room.code)
    await watcher.join_room(room.code, spectator=True)
    await host.join_queue("pictomania", "pt", room_id=room.id)
    await watcher.leave_room(room.id)
    assert len((await friend.ticket()).player_ids) == 2
    await friend.leave_room(room.id)
    with refused("NOT_QUEUED"):
        await host.ticket()


async def test_one_person_alone_accepts_bots_and_plays_an_unrated_game_with_them(guest, held):
    alone = await guest()
    await alone.join_queue("no-limite", "it")
    await alone.accept_bots()
    ticket = await alone.wait_for_table()
    live = await held(alone.live(ticket.room_id))
    await live.wait_for(lambda: live.view.public.table.status == GAME_STATUS_PLAYING)
    assert sorted(player.bot for player in live.players) == [False, True, True, True]
    assert sum(member.bot for member in live.room.members) == 3
    assert (live.room.settings.deck, live.view.public.table.rated) == ("no-limite-sketchbook-it", False)
    await alone.leave_room(ticket.room_id)


async def test_a_request_that_names_no_queue_is_refused(guest):
    client = await guest()
    for game, language in (("chess", "en"), ("pictomania", "de"), ("", "")):
        with refused("INVALID_FIELD"):
            await client.join_queue(game, language)
    with refused("NOT_QUEUED"):
        await client.accept_bots()

"""What a moderator's key does in rooms: it reads them, kicks, pauses, takes messages down and renames."""

import asyncio

import pytest

from inktable.client import Client
from inktable.infra.runtime.clock import now_ms
from inktable.infra.runtime.settings import Settings
from inktable.infra.store.store import open_store
from inktable.v1 import moderation_pb2 as api
from inktable.v1.chat_pb2 import ListChatRequest, ListChatResponse, SendChatRequest, SendChatResponse
from inktable.v1.room_pb2 import ROOM_STATUS_CLOSED
from inktable.v1.table_pb2 import GAME_STATUS_PAUSED, GAME_STATUS_PLAYING, REMOVAL_CAUSE_REMOVED
from tests.support.game import refused
from tests.support.gateways import another_gateway
from tests.support.platform import mint, new_user_id, seated_party
from tests.support.tables import pictomania_room, start_drawing

NO_SUCH_ID = "a" * 26


@pytest.fixture
async def key(platform):
    return await platform("moderation")


async def moderate(key, method, **fields):
    return await key.call(getattr(api, f"{method}Request")(**fields), getattr(api, f"{method}Response"))


async def chat_of(client, room_id):
    return list((await client.call(ListChatRequest(room_id=room_id), ListChatResponse)).messages)


async def take_down(key, room_id, message_id):
    return await moderate(key, "TakeDown", content={"message": {"room_id": room_id, "message_id": message_id}})


def shown(messages):
    return [(message.text, message.withheld) for message in messages]


async def test_a_key_reads_a_room_and_its_chat_unseen_even_once_it_has_closed(key, party_of, platform):
    party, before_ms = await party_of(3, pictomania_room()), now_ms()
    await party.start()
    said, room = await party.lives[1].say("hello"), party.lives[0].room
    assert before_ms - 1000 < said.at_ms < now_ms() + 1000
    for which in ({"room_id": room.id}, {"code": room.code.lower()}):
        inspected = await moderate(key, "InspectRoom", **which)
        assert (inspected.room, inspected.table) == (room, party.lives[0].view.public.table)
    assert await chat_of(key, room.id) == [said]
    assert await party.clients[0].my_rooms() == [room]
    with refused("MISSING_SCOPE"):
        await chat_of(await platform("games"), room.id)

    for client in party.clients:
        await client.leave_room(room.id)
    assert (await moderate(key, "InspectRoom", room_id=room.id)).room.status == ROOM_STATUS_CLOSED
    assert await chat_of(key, room.id) == [said]


async def test_a_room_that_is_not_there_is_not_found(key):
    for room_id in (NO_SUCH_ID, "*", "a.>", ""):
        for asked in (
            chat_of(key, room_id),
            moderate(key, "InspectRoom", room_id=room_id),
            moderate(key, "KickPlayer", room_id=room_id, player_id=NO_SUCH_ID),
            take_down(key, room_id, 1),
        ):
            with refused("ROOM_NOT_FOUND"):
                await asked
    with refused("INVALID_FIELD"):
        await moderate(key, "InspectRoom")


async def test_open_rooms_are_listed_once_each_oldest_first(key, guest):
    host = await guest()
    opened = [(await host.create_room(pictomania_room())).id for _ in range(4)]
    await host.leave_room(opened.pop(1))
    pages = [page async for page in key.pages(api.ListOpenRoomsRequest(page_size=2), api.ListOpenRoomsResponse)]
    assert max(len(page.rooms) for page in pages) == 2
    assert [room.id for page in pages for room in page.rooms][-3:] == opened


async def test_a_kicked_host_loses_the_seat_and_the_role_and_cannot_come_back(key, party_of):
    party = await party_of(4, pictomania_room())
    await party.start()
    host, other = party.lives[:2]
    kick = {"request_id": "kick", "room_id": host.room.id, "player_id": host.player_id}
    first, again = [await moderate(key, "KickPlayer", **kick) for _ in range(2)]
    assert first.room.host_player_id == again.room.host_player_id == other.player_id
    await other.wait_for(lambda: other.view.public.table.host_player_id == other.player_id)
    assert other.view.public.table.seats[0].removed == REMOVAL_CAUSE_REMOVED
    with refused("PLAYER_REMOVED"):
        await host.wait_for(lambda: False)
    with refused("PLAYER_REMOVED"):
        await party.clients[0].join_room(other.room.code)
    with refused("NOT_IN_ROOM"):
        await moderate(key, "KickPlayer", **kick | {"request_id": "another"})


async def test_a_key_pauses_resumes_and_kicks_in_a_game_without_a_host(server, platform, held):
    key = await platform()
    minted = [await mint(key, f"User {number}") for number in range(4)]
    party, created = await seated_party(held, key, [server.url] * 4, minted, pictomania_room())
    live = party.lives[0]
    for method, status in (("PauseGame", GAME_STATUS_PAUSED), ("ResumeGame", GAME_STATUS_PLAYING)):
        for _ in range(2):
            await moderate(key, method, request_id=method, game_id=created.game_id)
        await live.wait_for(lambda status=status: live.view.public.table.status == status)
        with refused("ALREADY_DONE"):
            await moderate(key, method, game_id=created.game_id)
    await moderate(key, "KickPlayer", room_id=created.room.id, player_id=minted[3].player.id)
    await live.wait_for(lambda: live.view.public.table.seats[3].removed == REMOVAL_CAUSE_REMOVED)


async def test_a_player_who_is_kicked_from_a_quick_match_can_queue_again(key, guest):
    clients = [await guest() for _ in range(3)]
    for client in clients:
        await client.join_queue("pictomania", "pt-BR")
    ticket, *_ = await asyncio.gather(*(client.wait_for_table() for client in clients))
    kicked = await moderate(key, "KickPlayer", room_id=ticket.room_id, player_id=ticket.player_ids[0])
    assert len(kicked.room.members) == 2
    assert not (await clients[0].join_queue("pictomania", "pt-BR")).room_id
    await clients[0].leave_queue()


async def test_a_message_that_is_taken_down_goes_everywhere_and_a_retry_does_not_bring_it_back(key, party_of, held):
    party = await party_of(2, pictomania_room())
    room_id, author = party.lives[0].room.id, party.clients[1]
    request = SendChatRequest(request_id="rude", room_id=room_id, text="something rude")
    said = (await author.call(request, SendChatResponse)).message
    for _ in range(2):
        assert (await take_down(key, room_id, said.id)).player_id == said.author.id
    repeated = (await author.call(request, SendChatResponse)).message
    assert (repeated.id, repeated.at_ms, repeated.author) == (said.id, said.at_ms, said.author)
    assert shown([repeated]) == [("", True)]

    after, expected = await party.lives[0].say("thanks"), [("", True), ("thanks", False)]
    for live in (*party.lives, await held(author.live(room_id))):
        await live.wait_for(lambda live=live: after in live.chat)
        assert shown(live.chat) == expected
    assert shown(await chat_of(author, room_id)) == shown(await chat_of(key, room_id)) == expected
    other_room = await author.create_room(pictomania_room())
    for where, message_id in ((other_room.id, after.id), (room_id, 0), (room_id, after.id - 1), (room_id, 2**64 - 1)):
        with refused("CONTENT_NOT_FOUND"):
            await take_down(key, where, message_id)


async def test_another_gateway_hides_spectators_and_learns_of_a_takedown_that_nobody_announced(
    server, party_of, guest, held, tmp_path
):
    far = await held(another_gateway(server, tmp_path))
    party, watcher = await party_of(3, pictomania_room()), await guest()
    room = await watcher.join_room(party.lives[0].room.code, spectator=True)
    rude = await party.lives[1].say("something rude")
    await start_drawing(party)
    playing, watching = [
        await held((await held(Client(far.url, client.token))).live(room.id)) for client in (party.clients[0], watcher)
    ]
    word = (await watcher.call(SendChatRequest(room_id=room.id, text="a cat"), SendChatResponse)).message
    await watching.wait_for(lambda: word in watching.chat)

    async with open_store(Settings(nats_url=server.settings["nats_url"])) as store:
        for message in (word, rude):
            await store.chat.withhold(room.id, message.id)
    for live, count in ((playing, 1), (party.lives[2], 1), (watching, 2)):
        await live.wait_for(lambda live=live: live.chat and live.chat[0].withheld)
        assert shown(live.chat) == [("", True)] * count


async def test_a_new_name_replaces_the_old_at_once_even_after_its_player_has_left(server, platform, held):
    key, user_id = await platform(), new_user_id()
    minted = [await mint(key, "Rude", user_id), *await asyncio.gather(*(mint(key, "Kind") for _ in range(3)))]
    party, created = await seated_party(held, key, [server.url] * 4, minted, pictomania_room())
    live = party.lives[1]
    await party.lives[0].say("hello")
    await live.wait_for(lambda: live.chat)

    await mint(key, "Second", user_id)
    await live.wait_for(lambda: live.room.members[0].name == "Second")
    assert (live.players[0].name, live.chat[0].author.name) == ("Second", "Second")

    await party.clients[0].leave_room(created.room.id)
    await live.wait_for(lambda: len(live.room.members) == 3)
    await mint(key, "Third", user_id)
    later = await held(party.clients[2].live(created.room.id))
    for each in (live, later):
        await each.wait_for(lambda each=each: each.players[0].name == each.chat[0].author.name == "Third")
    assert [message.author.name for message in await chat_of(key, created.room.id)] == ["Third"]

"""Spectators: their chat never reaches the players of a round, and a room can refuse or remove them."""

import pytest

from inktable.client import pictomania, table
from inktable.v1.chat_pb2 import ListChatRequest, ListChatResponse, SendChatRequest, SendChatResponse
from tests.support.game import refused
from tests.support.platform import mint, seated_party
from tests.support.tables import everyone, no_limite_room, pictomania_room, start_drawing


async def listed(client, room_id, page_size=0):
    pages = client.pages(ListChatRequest(room_id=room_id, page_size=page_size), ListChatResponse)
    return [[message.text for message in page.messages] async for page in pages]


async def heard_up_to(live, text):
    await live.wait_for(lambda: any(message.text == text for message in live.chat))
    return [message.text for message in live.chat]


@pytest.fixture
def seated(server, platform, held):
    """A private game of three that a key has seated."""

    async def create(no_spectators=False):
        key, settings = await platform(), pictomania_room()
        settings.private, settings.no_spectators = True, no_spectators
        minted = [await mint(key, name) for name in ("Ana", "Bia", "Caio")]
        return (await seated_party(held, key, [server.url] * 3, minted, settings))[0]

    return create


async def test_a_stranger_with_a_seated_games_code_cannot_chat_the_word_to_a_player(seated, guest, held, platform):
    party, stranger = await seated(), await guest("Stranger")
    room = await stranger.join_room(party.lives[0].room.code)
    watching = await held(stranger.live(room.id))
    await everyone(party.lives, pictomania.ready())
    request = SendChatRequest(request_id="word", room_id=room.id, text="it is a cat")
    said = (await stranger.call(request, SendChatResponse)).message
    assert await listed(party.clients[0], room.id) == [[]]
    assert said.spectators_only

    await everyone(party.lives[:-1], pictomania.finish())
    # The round is over, but a repeat is still the message that the players never get.
    assert (await stranger.call(request, SendChatResponse)).message == said
    assert not (await watching.say("well played")).spectators_only
    reconnected = await held(party.clients[1].live(room.id))
    for live in (*party.lives, reconnected):
        assert await heard_up_to(live, "well played") == ["well played"]
    assert await heard_up_to(watching, "well played") == ["it is a cat", "well played"]
    assert await listed(party.clients[0], room.id, page_size=1) == [["well played"]]
    for reader in (stranger, await platform("moderation")):
        assert await listed(reader, room.id, page_size=1) == [["it is a cat"], ["well played"]]


async def test_a_watching_host_a_late_joiner_and_a_seat_that_left_are_spectators_even_in_a_pause(guest, held):
    host = await guest("Host")
    room = await host.create_room(pictomania_room(), spectator=True)
    player, leaver, late, *others = [await guest() for _ in range(5)]
    for client in (player, leaver, *others):
        await client.join_room(room.code)
    await host.start_game(room.id)
    hosting, playing = await held(host.live(room.id)), await held(player.live(room.id))
    await leaver.leave_room(room.id)
    await hosting.play(table.pause())
    for client, text in ((host, "host"), (leaver, "leaver"), (late, "late")):
        await client.join_room(room.code)
        await client.call(SendChatRequest(room_id=room.id, text=text), SendChatResponse)
    await playing.say("player")
    assert await heard_up_to(playing, "player") == ["player"]
    assert await heard_up_to(hosting, "player") == ["host", "leaver", "late", "player"]


async def test_a_no_limite_guesser_does_not_hear_a_spectator(party_of, guest):
    party, watcher = await party_of(4, no_limite_room()), await guest()
    room = await watcher.join_room(party.lives[0].room.code, spectator=True)
    await start_drawing(party)
    await watcher.call(SendChatRequest(room_id=room.id, text="it is a cat"), SendChatResponse)
    guesser = next(live for live in party.lives if live.view.seat not in live.view.public.table.muted_seats)
    await guesser.say("any hints?")
    assert await heard_up_to(guesser, "any hints?") == ["any hints?"]


async def test_only_a_seated_player_removes_only_a_spectator_and_for_good(seated, guest, held):
    party, stranger = await seated(), await guest()
    room = await stranger.join_room(party.lives[0].room.code)
    watching = await held(stranger.live(room.id))
    await (other := await guest()).join_room(room.code)
    for client, player_id in ((other, watching.player_id), (party.clients[2], party.lives[0].player_id)):
        with refused("NOT_HOST"):
            await client.remove_player(room.id, player_id)
    await party.clients[2].remove_player(room.id, watching.player_id)
    with refused("PLAYER_REMOVED"):
        await watching.wait_for(lambda: False)
    with refused("PLAYER_REMOVED"):
        await stranger.join_room(room.code)


async def test_a_seated_game_can_refuse_spectators(seated, guest):
    party = await seated(no_spectators=True)
    code = party.lives[0].room.code
    with refused("NO_SPECTATORS"):
        await (await guest()).join_room(code)
    assert len((await party.clients[0].join_room(code)).members) == 3


async def test_a_room_without_spectators_takes_a_player_again_as_soon_as_its_game_ends(party_of, guest):
    settings, late = pictomania_room(), await guest()
    settings.no_spectators = True
    party = await party_of(3, settings)
    await party.start()
    with refused("NO_SPECTATORS"):
        await late.join_room(party.lives[0].room.code)
    await party.lives[0].play(table.abandon())
    assert len((await late.join_room(party.lives[0].room.code)).members) == 4

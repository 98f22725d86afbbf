"""A guest changes their name and stays the same player. Namesakes are told apart, and blank names refused."""

import pytest

from inktable.client import Client, Refusal, display_names
from inktable.infra.store.store import open_records
from inktable.protocol import limits
from inktable.protocol.scopes import Scope
from inktable.v1.player_pb2 import Player
from inktable.v1.room_pb2 import JoinRoomRequest, JoinRoomResponse, RemovePlayerRequest, RemovePlayerResponse
from inktable.v1.tournament_state_pb2 import TournamentSettings
from inktable_launcher.api_keys import create_key
from tests.support.game import refused
from tests.support.platform import call, mint, new_user_id
from tests.support.tables import pictomania_room
from tests.support.waiting import eventually

CUP = TournamentSettings(title="Cup", room=pictomania_room())


async def why_not(client, name="Somebody"):
    with pytest.raises(Refusal) as caught:
        await client.change_name(name)
    assert (caught.value.reason, caught.value.metadata["permission"]) == ("NOT_PERMITTED", "change_name")
    return caught.value.metadata["why"]


async def test_a_new_name_reaches_the_room_its_game_and_its_chat_and_namesakes_are_told_apart(guest, held):
    clients = [await guest(name) for name in ("Robin", "ro bin\u200b", "Dora")]
    room = await clients[0].create_room(pictomania_room())
    for client in clients[1:]:
        room = await client.join_room(room.code)
    ids = [member.player_id for member in room.members]
    shown = display_names({member.player_id: member.name for member in room.members})
    assert [member.display_name for member in room.members] == [shown[ids[0]], shown[ids[1]], ""]
    assert shown[ids[0]].startswith("Robin #")
    live, _, doras = [await held(client.live(room.id)) for client in clients]
    await doras.say("Hello")
    await clients[0].start_game(room.id)
    await live.wait_for(lambda: live.players and live.chat)

    assert await clients[2].change_name(" ROBIN ") == Player(id=ids[2], name="ROBIN")
    await live.wait_for(lambda: live.room.members[2].display_name.startswith("ROBIN #"))
    assert [member.player_id for member in live.room.members] == ids
    assert [each.name for each in (*live.players, live.chat[0].author) if each.id == ids[2]] == ["ROBIN"] * 2

    await clients[2].change_name("Dora")
    await clients[1].change_name("Bia")
    await live.wait_for(lambda: not any(member.display_name for member in live.room.members))
    assert [member.name for member in live.room.members] == ["Robin", "Bia", "Dora"]


async def test_a_removed_player_stays_removed_under_another_name_and_as_the_devices_next_guest(guest):
    host, dora, next_guest = [await guest(name) for name in ("Ana", "Dora", "Dora.")]
    room = await host.create_room(pictomania_room())
    dora_id = (await dora.join_room(room.code)).members[1].player_id
    await host.call(RemovePlayerRequest(room_id=room.id, player_id=dora_id), RemovePlayerResponse)
    await dora.change_name("Dora!")
    with refused("PLAYER_REMOVED"):
        await dora.join_room(room.code)

    def joining(*player_ids):
        return JoinRoomRequest(code=room.code, same_device_player_ids=player_ids), JoinRoomResponse

    with refused("PLAYER_REMOVED"):
        await next_guest.call(*joining("unknown", dora_id))
    with refused("INVALID_FIELD"):
        await next_guest.call(*joining(*["unknown"] * (limits.SAME_DEVICE_PLAYERS + 1)))
    assert len((await host.call(*joining(dora_id))).room.members) == 1
    assert len((await next_guest.call(*joining(room.host_player_id))).room.members) == 2


async def test_nobody_undoes_a_name_from_a_platform_a_tournament_or_a_moderator(server, held, key, guest):
    assert await why_not(await held(Client(server.url, (await mint(key, "Ana")).token))) == "platform"
    olga = await guest("Olga")
    desk = await (await guest()).create_tournament(CUP)
    await desk.add_entrants(b"Bia\n")
    for token in (desk.client.token, (await desk.links())[0].token):
        assert await why_not(await held(Client(server.url, token))) == "tournament"

    player_id = (await olga.change_name("Rude")).id
    await call(key, "MutePlayer", player_id=player_id)
    with refused("PLAYER_MUTED"):
        await olga.change_name("I can still talk")
    await call(key, "UnmutePlayer", player_id=player_id)
    await call(key, "RenamePlayer", player_id=player_id, name="Tom")
    assert await why_not(olga, "Rude.") == "moderator"
    assert (await olga.refresh_token()).name == "Tom"


async def test_changes_of_name_are_limited(guest):
    client = await guest()
    for number in range(limits.NAME_CHANGES_BURST):
        await client.change_name(f"Ana {number}")
    with refused("RATE_LIMITED"):
        await client.change_name("Ana")


async def test_every_call_refuses_a_blank_name_and_a_stored_one_still_plays(server, held, key, guest):
    blank, olga, user_id = "\u3164\u2800", await guest("Olga"), new_user_id()
    minted, desk = await mint(key, "Ana", user_id), await (await guest()).create_tournament(CUP)
    await desk.add_entrants(b"Bia\n")
    entrant_id = (await desk.get()).entrants[0].player_id
    async with open_records(server.store_settings) as store:
        for attempt in (
            lambda: guest(blank),
            lambda: olga.change_name(blank),
            lambda: mint(key, blank),
            lambda: call(key, "RenamePlayer", user_id=user_id, name=blank),
            lambda: desk.manage(add_arbiter_name=blank),
            lambda: desk.manage(substitute={"player_id": entrant_id, "name": blank}),
            lambda: create_key(store, blank, Scope, ""),
        ):
            with pytest.raises(Refusal, match="at least one is visible"):
                await attempt()
        with refused("ROSTER_UNREADABLE"):
            await desk.add_entrants(f"Caio\n{blank}\n".encode())
        await store.players.replace(Player(id=minted.player.id, name=blank))
    again = await mint(key, "", user_id)
    room = await (await held(Client(server.url, again.token))).create_room(pictomania_room())
    assert (again.player.name, room.host_player_id) == (blank, minted.player.id)


async def test_a_moderators_rename_reaches_an_organizer_whose_guest_changed_their_name(server, held, key, guest):
    olga = await guest("Rude")
    desk = await (await held(Client(server.url, olga.token))).create_tournament(CUP)
    await call(key, "RenamePlayer", player_id=(await olga.change_name("Polite")).id, name="Tom")

    async def is_renamed():
        return (await desk.get()).arbiters[0].name == "Tom"

    await eventually(is_renamed)

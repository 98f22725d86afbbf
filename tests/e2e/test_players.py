"""A moderator finds, inspects and renames players."""

import uuid

import pytest

from inktable.client import Client
from inktable.infra.store.store import open_records
from inktable.protocol.scopes import Scope
from inktable.v1.moderation_pb2 import ListPlayersRequest, ListPlayersResponse
from inktable.v1.score_pb2 import ListHistoryRequest, ListHistoryResponse
from inktable.v1.tournament_state_pb2 import TournamentSettings
from inktable_launcher.api_keys import create_key
from tests.support.game import refused
from tests.support.platform import alone, call, mint, new_user_id
from tests.support.tables import pictomania_room
from tests.support.waiting import eventually


@pytest.fixture
def word():
    """A word that no other test's names have."""
    return f"z{uuid.uuid4().hex[:8]}"


async def found(key, query, **fields):
    pages = [page async for page in key.pages(ListPlayersRequest(query=query, **fields), ListPlayersResponse)]
    assert all(len(page.players) <= fields.get("page_size", 50) for page in pages)
    return [record.player.name for page in pages for record in page.players]


async def test_a_player_is_found_once_by_any_word_or_by_either_id(key, word):
    names = [f"{word}a {word}b", f"Zé {word}c", f"x_{word.upper()}É"]
    minted = [await mint(key, name, f"{word} {number}") for number, name in enumerate(names)]
    await mint(key, f"in{word}")
    assert await found(key, word) == await found(key, word, page_size=1) == names
    assert await found(key, f" ZE  {word}") == [names[1]]
    assert await found(key, f"{word}e") == await found(key, f"{word} 2") == [names[2]]
    assert await found(key, minted[0].player.id) == [names[0]]
    await mint(key, "By user id", word)
    assert await found(key, word, page_size=1) == ["By user id", *names]
    for odd in ("*", "[", "\0", "\u200b", "\U0010ffff" * 256):
        assert names[0] not in await found(key, odd)
    for bad in ({"query": "x" * 257}, {"page_token": "é"}, {"page_token": "abcd"}):
        with refused("INVALID_FIELD"):
            await call(key, "ListPlayers", **bad)


async def test_a_key_is_not_listed_as_a_player_and_cannot_be_banned(server, key, word):
    async with open_records(server.store_settings) as store:
        _, record = await create_key(store, f"{word} platform", Scope, "")
    await mint(key, f"{word} Ana")
    assert await found(key, word) == [f"{word} Ana"]
    for method, fields in (("BanPlayer", {}), ("MutePlayer", {}), ("RenamePlayer", {"name": "Bia"})):
        with refused("PLAYER_NOT_FOUND"):
            await call(key, method, player_id=record.id, **fields)


async def test_the_sanctioned_are_listed_with_their_terms(key, word):
    ids = [(await mint(key, f"{word} {name}")).player.id for name in ("a", "b", "c", "d")]
    await call(key, "BanPlayer", player_id=ids[2], reason="Spam")
    for each in (ids[0], ids[3]):
        await call(key, "MutePlayer", player_id=each, duration_seconds=600)
    await call(key, "UnmutePlayer", player_id=ids[3])
    assert await found(key, word, sanctioned=True, page_size=1) == [f"{word} a", f"{word} c"]
    assert [name for name in await found(key, "", sanctioned=True) if word in name] == [f"{word} a", f"{word} c"]
    muted, banned = (await call(key, "ListPlayers", query=word, sanctioned=True)).players
    assert (muted.mute.until_ms - muted.mute.since_ms, muted.HasField("ban")) == (600_000, False)
    assert (banned.ban.reason, banned.ban.until_ms) == ("Spam", 0)


async def test_a_rename_reaches_a_banned_player_and_their_organizer_and_outlasts_minting(server, held, key, word):
    user_id = new_user_id()
    troll = await held(Client(server.url, (await mint(key, word, user_id)).token))
    desk = key.tournament((await troll.create_tournament(TournamentSettings(title="Cup", room=pictomania_room()))).id)
    assert word in await desk.export()
    await call(key, "BanPlayer", user_id=user_id)

    assert (await call(key, "RenamePlayer", user_id=user_id, name=" Guest 7 ")).player.name == "Guest 7"

    async def is_gone():
        return word not in await desk.export() and (await desk.get()).arbiters[0].name == "Guest 7"

    await eventually(is_gone)
    assert await found(key, word) == []
    await call(key, "UnbanPlayer", user_id=user_id)
    assert [(await mint(key, name, user_id)).player.name for name in (word.upper(), "Ana")] == ["Guest 7", "Ana"]
    with refused("INVALID_FIELD"):
        await call(key, "RenamePlayer", user_id=user_id, name="")


async def test_an_erasure_takes_the_players_name_and_leaves_those_whom_they_entered(server, held, key, word):
    minted = await mint(key, f"{word} Olga")
    olga = await held(Client(server.url, minted.token))
    desk = await olga.create_tournament(TournamentSettings(title="Cup", room=pictomania_room()))
    await desk.add_entrants(f"{word} Ana\n".encode())
    await call(key, "ErasePlayer", player_id=minted.player.id)
    assert await found(key, word) == [f"{word} Ana"]
    with refused("PLAYER_NOT_FOUND"):
        await call(key, "RenamePlayer", player_id=minted.player.id, name="Olga")


async def test_a_key_sees_a_players_rooms_and_history_and_another_player_does_not(server, held, key):
    minted = [await mint(key, name) for name in ("Ana", "Bia", "Caio")]
    ana = minted[0].player.id
    created = await call(key, "CreateGame", settings=pictomania_room(), sides=alone(minted))
    inspected = await call(key, "InspectPlayer", player_id=ana)
    assert ([room.id for room in inspected.rooms], inspected.HasField("made_by")) == ([created.room.id], False)
    await call(key, "EndGame", game_id=created.game_id)

    async def history(client=key, player_id=ana):
        response = await client.call(ListHistoryRequest(player_id=player_id), ListHistoryResponse)
        return [entry.game_id for entry in response.entries]

    await eventually(history)
    own, other = [await held(Client(server.url, each.token)) for each in minted[:2]]
    assert await history() == await history(own) == [created.game_id]
    with refused("MISSING_SCOPE"):
        await history(other)
    for nobody in ("", "*"):
        with refused("INVALID_FIELD"):
            await history(key, nobody)

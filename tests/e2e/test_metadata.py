"""A platform's metadata on its games, and its references for its users."""

import asyncio
import json
from pathlib import Path

import pytest

from inktable.client import Client, Refusal
from inktable.infra.store.store import open_store
from inktable.protocol import limits
from inktable.v1.platform_pb2 import ListLiveGamesRequest, ListLiveGamesResponse
from inktable.v1.room_pb2 import RoomSettings
from inktable.v1.score_pb2 import GetScoreboardRequest, GetScoreboardResponse
from inktable_scoring.webhooks.events import result_body
from tests.support.game import refused
from tests.support.platform import alone, call, mint, new_user_id
from tests.support.tables import pictomania_room
from tests.support.waiting import eventually
from tests.support.wire import open_socket


async def request_for_three(key, **fields):
    return {"settings": pictomania_room(), "sides": alone([await mint(key, "User") for _ in range(3)]), **fields}


async def test_both_come_back_to_keys_and_webhooks_and_to_nobody_else(server, held, key):
    minted = [await mint(key, "Ana", reference=" hush/Ana "), await mint(key, "Bia"), await mint(key, "Caio")]
    metadata, references = {"match": "hush-7", "ré *.>": ""}, {minted[0].player.id: " hush/Ana "}
    created = await call(key, "CreateGame", settings=pictomania_room(), sides=alone(minted), metadata=metadata)
    game_id, ana = created.game_id, await held(Client(server.url, minted[0].token))
    async with open_socket(server.url, ana.token, created.room.id) as socket:
        shown = [await socket.first("room"), await socket.first("game")]

    pages = key.pages(ListLiveGamesRequest(), ListLiveGamesResponse)
    answers = [game async for page in pages for game in page.games if game.game_id == game_id]
    answers.append(await call(key, "InspectGame", game_id=game_id))
    await call(key, "EndGame", game_id=game_id)
    answers.append(await key.call(GetScoreboardRequest(game_id=game_id), GetScoreboardResponse))
    assert [(dict(each.metadata), dict(each.references)) for each in answers] == [(metadata, references)] * 3
    assert (await call(key, "InspectPlayer", player_id=minted[0].player.id)).reference == " hush/Ana "
    async with open_store(server.store_settings) as store:
        posted = json.loads(await result_body(store, await eventually(lambda: store.results.get(game_id))))["data"]
        shown += [data async for _, data in store.games.read(game_id)]
        shown += [data async for _, data in store.rooms.read(created.room.id)]
    assert (posted["metadata"], posted["references"]) == (metadata, references)

    shown += [await ana.call(GetScoreboardRequest(game_id=game_id), GetScoreboardResponse), await key.export(game_id)]
    assert "hush" not in str(shown) + server.log.read_text()


async def test_a_repeat_must_have_the_same_metadata(key):
    for number, (first, other) in enumerate([({"a": "1", "b": "2"}, {}), ({}, {"a": "1"}), ({"a": "1"}, {"a": "2"})]):
        request = await request_for_three(key, request_id=f"order-{number}")
        created = await call(key, "CreateGame", **request, metadata=first)
        again = await call(key, "CreateGame", **request, metadata=dict(reversed(first.items())))
        assert again.game_id == created.game_id
        with refused("REQUEST_ID_REUSED"):
            await call(key, "CreateGame", **request, metadata=other)
        assert (await call(key, "InspectGame", game_id=created.game_id)).metadata == first


async def test_of_different_requests_at_once_one_wins_and_the_game_has_its_metadata(key):
    request, rivals = await request_for_three(key, request_id="race"), [{}, {"a": "1"}, {"a": "2"}]
    calls = (call(key, "CreateGame", **request, metadata=each) for each in rivals)
    answers = await asyncio.gather(*calls, return_exceptions=True)
    (winner,) = [number for number, answer in enumerate(answers) if not isinstance(answer, Refusal)]
    assert (await call(key, "InspectGame", game_id=answers[winner].game_id)).metadata == rivals[winner]


async def test_a_refused_request_leaves_no_metadata_behind(key):
    request = await request_for_three(key, request_id="mended")
    with refused("DECK_NOT_FOUND"):
        lacking = RoomSettings(game={"pictomania": {}}, deck="none")
        await call(key, "CreateGame", **request | {"settings": lacking}, metadata={"try": "1"})
    created = await call(key, "CreateGame", **request, metadata={"try": "2"})
    assert (await call(key, "InspectGame", game_id=created.game_id)).metadata == {"try": "2"}


async def test_both_work_at_their_limits_and_are_refused_past_them(key):
    fullest = {
        f"{number:02}".ljust(limits.METADATA_KEY_CHARS, "🎨"): "🎨" * limits.METADATA_VALUE_CHARS
        for number in range(limits.METADATA_ENTRIES)
    }
    request = await request_for_three(key)
    created = await call(key, "CreateGame", **request, metadata=fullest)
    assert (await call(key, "InspectGame", game_id=created.game_id)).metadata == fullest
    await mint(key, "Ana", reference="🎨" * limits.REFERENCE_CHARS)
    for metadata in (fullest | {"a": ""}, {"": "a"}, {"k" * 65: ""}, {"a": "v" * 513}, {"a\n": ""}, {"a": "\x1b"}):
        with refused("INVALID_FIELD") as caught:
            await call(key, "CreateGame", **request, metadata=metadata)
        assert caught.value.metadata["field"] == "metadata"
    for reference in ("r" * 257, "a\nb"):
        with refused("INVALID_FIELD") as caught:
            await mint(key, "Ana", reference=reference)
        assert caught.value.metadata["field"] == "reference"


@pytest.mark.both_nats
async def test_a_reference_is_kept_replaced_removed_and_erased_and_leaves_nothing_on_disk(server, key):
    user_id, mark = new_user_id(), new_user_id()

    async def after_minting(**fields):
        await mint(key, "Ana", user_id, **fields)
        return (await call(key, "InspectPlayer", user_id=user_id)).reference

    def on_disk():
        stored = b"".join(map(Path.read_bytes, server.log.parent.rglob("INKTABLE_RECORD/msgs/*.blk")))
        return [number for number in range(4) if f"{mark}-{number}".encode() in stored]

    assert [await after_minting(reference=f"{mark}-1"), await after_minting()] == [f"{mark}-1"] * 2
    assert (await after_minting(reference=f"{mark}-2"), on_disk()) == (f"{mark}-2", [2])
    assert (await after_minting(reference=""), on_disk()) == ("", [])
    await asyncio.gather(*(after_minting(reference=f"{mark}-{number}") for number in range(4)))
    await call(key, "ErasePlayer", user_id=user_id)
    assert (await after_minting(), on_disk()) == ("", [])

"""A server with all the games that it takes, and one with no room left in its store."""

import asyncio
import json

import pytest

from inktable.bots.party import gather_party
from inktable.client import Client, pictomania, table
from inktable.formats.decks.catalog import shipped_deck
from inktable.infra.store.store import open_store
from inktable.v1.game_pb2 import PlayRequest, PlayResponse
from inktable.v1.match_pb2 import JoinQueueRequest, JoinQueueResponse
from tests.support.game import refused
from tests.support.process import SIGNING_KEY, Process
from tests.support.servers import nats_server
from tests.support.tables import assert_one_legal_sequence, logged_commits, pictomania_room, start_drawing


@pytest.fixture(scope="module")
async def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    async with (
        nats_server(folder) as nats_url,
        Process(folder, "serve", nats_url=nats_url, signing_key=SIGNING_KEY, max_live_games=1) as process,
    ):
        yield process
    assert [line for line in process.log_lines() if line["level"] == "error"] == []


async def test_at_the_cap_new_games_are_refused_until_the_running_one_ends(small, held):
    playing, waiting = [await held(gather_party(small.urls(3), pictomania_room())) for _ in range(2)]
    await start_drawing(playing)
    hasty = await held(Client(small.url, waiting.clients[0].token, patience_s=0))
    for call in (
        hasty.start_game(waiting.lives[0].room.id),
        hasty.create_room("pictomania"),
        hasty.call(JoinQueueRequest(game="pictomania"), JoinQueueResponse),
    ):
        with refused("OVERLOADED") as caught:
            await call
        assert caught.value.metadata == {"limit": "max_live_games", "retry_after_ms": "5000"}
    await playing.lives[1].play(pictomania.finish())
    await playing.lives[0].play(table.abandon())
    await waiting.start()
    await waiting.lives[0].play(table.abandon())


async def test_a_full_store_refuses_moves_by_name_and_play_resumes_when_there_is_room(small, held):
    store = await held(open_store(small.store_settings))
    party = await held(gather_party(small.urls(3), pictomania_room()))
    game_id, (stream,) = await start_drawing(party), store.games.streams
    hasty = await held(Client(small.grpc_url, party.clients[1].token, patience_s=0))
    before = await logged_commits(small.store_settings, game_id)

    async def ask(action, request):
        return json.loads(await store.bus.request(f"$JS.API.{action}.{stream.name}", json.dumps(request).encode(), 9))

    info = await ask("STREAM.INFO", {})
    await ask("STREAM.UPDATE", info["config"] | {"max_bytes": info["state"]["bytes"] + 1})
    patient = asyncio.create_task(party.lives[0].play(pictomania.finish()))
    move = pictomania.finish()
    move.round = 1
    for _ in range(3):
        with refused("STORAGE_FULL"):
            await hasty.call(PlayRequest(game_id=game_id, move=move), PlayResponse)
    assert not patient.done()
    assert await logged_commits(small.store_settings, game_id) == before

    await ask("STREAM.UPDATE", info["config"])
    assert (await patient).version == len(before) + 1
    await party.lives[0].play(table.abandon())
    assert_one_legal_sequence(await logged_commits(small.store_settings, game_id), shipped_deck("pictomania-en"))

"""No crash loses a move."""

import asyncio
import signal
import time
from urllib.parse import urlsplit

from redis.asyncio import Redis

from inktable.bots.party import gather_party
from inktable.client import pictomania, table
from inktable.domain.decks.deck import Deck
from inktable.formats.archives.archive import parse_archive
from inktable.formats.decks.catalog import shipped_deck
from inktable.games.machine import GAME_MACHINE
from inktable.infra.runtime.settings import Settings
from inktable.infra.store.store import open_store
from inktable.protocol.ink.drawing import strokes_on
from inktable.v1.chat_pb2 import ChatMessage
from inktable.v1.game_log_pb2 import GameState
from inktable.v1.table_pb2 import OUTCOME_COMPLETED
from tests.support.process import Process
from tests.support.proxy import Proxy
from tests.support.servers import nats_server, redis_server
from tests.support.tables import (
    assert_holds_the_acknowledged_moves,
    assert_one_legal_sequence,
    logged_commits,
    pictomania_room,
    quick_no_limite_room,
    start_drawing,
)
from tests.support.waiting import eventually


async def test_after_kill_9_the_same_clients_finish_the_same_games_with_each_acknowledged_move_once(tmp_path, held):
    server = await held(Process(tmp_path, "serve"))
    rooms = [
        pictomania_room(),
        pictomania_room(),
        quick_no_limite_room(last_space=30),
        quick_no_limite_room(last_space=30),
    ]
    parties = [await held(gather_party(server.urls(4), settings, think_s=0.05)) for settings in rooms]
    game_ids = await asyncio.gather(*(party.start() for party in parties))
    playing = asyncio.gather(*(party.play(game_id) for party, game_id in zip(parties, game_ids, strict=True)))

    watcher = parties[0].lives[0]
    for round_number in (2, 4):
        await watcher.wait_for(
            lambda n=round_number: watcher.view.public.table.round >= n and watcher.view.public.pictomania.placed
        )
        await server.kill()
        assert not watcher.view.public.table.HasField("ending")
        await server.start()

    for party, view in zip(parties, await playing, strict=True):
        assert view.public.table.ending.outcome == OUTCOME_COMPLETED
        archive = parse_archive(await party.clients[0].export(view.game_id))
        assert_holds_the_acknowledged_moves(archive.commits, party.stand_ins)
        assert_one_legal_sequence(archive.commits, Deck(archive.header.deck).with_lexicon(archive.header.lexicon))
        history = await eventually(party.clients[0].history)
        assert [entry.game_id for entry in history] == [view.game_id]


async def test_an_outage_takes_no_time_off_the_round_and_no_ink_off_the_canvas(tmp_path, held):
    server = await held(Process(tmp_path, "serve"))
    party = await held(gather_party(server.urls(3), pictomania_room()))
    game_id = await start_drawing(party)
    drawer, viewer = party.lives[:2]
    canvas = drawer.my_canvas
    await drawer.draw(canvas, [(1, 1, 0)])
    await drawer.ink_stored()
    await drawer.draw(canvas, [(2, 2, 0)])
    await viewer.wait_for(lambda: len(viewer.strokes(canvas)) == 2)

    await server.kill()
    killed_at = time.monotonic()
    await eventually(lambda: not drawer.is_connected)
    await drawer.draw(canvas, [(3, 3, 0)])
    await eventually(lambda: time.monotonic() - killed_at > 3)  # The shortest gap that is an outage.
    await server.start()
    await drawer.ink_stored()

    await viewer.wait_for(lambda: [list(stroke.x) for stroke in viewer.strokes(canvas)] == [[1], [2], [3]])
    await drawer.play(table.abandon())
    archive = parse_archive(await party.clients[0].export(game_id))
    chunks = [chunk for batch in archive.ink for chunk in batch.chunks]
    assert [list(stroke.x) for stroke in strokes_on(canvas, chunks)] == [[1], [2], [3]]
    assert len(chunks) == 3
    credit = next(commit for commit in archive.commits if commit.command.HasField("credit"))
    before = archive.commits[credit.version - 2]
    assert credit.command.credit.credit_ms > 3_000
    assert credit.next_deadline_ms == before.next_deadline_ms + credit.command.credit.credit_ms
    assert not any(commit.command.HasField("presence") for commit in archive.commits)


async def test_after_redis_is_flushed_play_goes_on_and_the_rebuilt_state_is_the_fold_of_the_log(tmp_path, held):
    urls = {"nats_url": await held(nats_server(tmp_path)), "redis_url": await held(redis_server(tmp_path))}
    server, redis = await held(Process(tmp_path, "serve", **urls)), await held(Redis.from_url(urls["redis_url"]))
    party = await held(gather_party(server.urls(4), pictomania_room()))
    first_game = await party.start()
    await party.play(first_game)
    history = await eventually(party.clients[0].history)
    game_id = await start_drawing(party)
    await party.lives[0].play(pictomania.guess(1, 3))
    key = f"inktable:{(await held(open_store(server.store_settings))).epoch}:game:2:{game_id}"

    async def assert_redis_catches_up():
        folded = GAME_MACHINE.fold(await logged_commits(server.store_settings, game_id))
        await eventually(lambda: has_version(folded.version))
        assert GameState.FromString(await redis.hget(key, "state")) == folded

    async def has_version(version):
        return await redis.hget(key, "version") == str(version).encode()

    await assert_redis_catches_up()
    await redis.flushall()
    await party.lives[1].play(pictomania.guess(0, 3))
    await assert_redis_catches_up()
    assert await party.clients[0].history() == history

    # With the server's memory gone too, the state can come from nowhere but the log.
    await server.kill()
    await redis.flushall()
    await server.start()
    await party.lives[2].play(pictomania.guess(0, 4))
    await assert_redis_catches_up()
    assert (await party.play(game_id)).public.table.ending.outcome == OUTCOME_COMPLETED
    assert_one_legal_sequence(await logged_commits(server.store_settings, game_id), shipped_deck("pictomania-en"))


async def test_play_goes_on_while_redis_is_gone(tmp_path, held):
    nats_url = await held(nats_server(tmp_path))
    async with redis_server(tmp_path) as redis_url:
        server = await held(Process(tmp_path, "serve", nats_url=nats_url, redis_url=redis_url))
    party = await held(gather_party(server.urls(3), pictomania_room()))
    game_id = await party.start()
    assert (await party.play(game_id)).public.table.ending.outcome == OUTCOME_COMPLETED
    assert len((await party.clients[0].scoreboard(game_id)).rounds) == 5


async def test_a_killed_nats_server_comes_back_and_the_game_goes_on(tmp_path, held):
    server = await held(Process(tmp_path, "serve"))
    party = await held(gather_party(server.urls(4), pictomania_room(reveal_ms=50), think_s=0.05))
    game_id = await party.start()
    playing, watcher = asyncio.create_task(party.play(game_id)), party.lives[0]
    await watcher.wait_for(lambda: watcher.view.public.pictomania.placed)

    server.signal_child("nats-server", signal.SIGKILL)

    assert (await playing).public.table.ending.outcome == OUTCOME_COMPLETED
    assert_holds_the_acknowledged_moves(parse_archive(await party.clients[0].export(game_id)).commits, party.stand_ins)
    assert "nats-server" in [line.get("process") for line in server.log_lines()]
    assert [entry.game_id for entry in await eventually(party.clients[0].history)] == [game_id]


async def test_chat_that_was_stored_but_never_relayed_arrives_once_nats_is_back(tmp_path, held):
    nats_url = await held(nats_server(tmp_path))
    proxy = await held(Proxy(urlsplit(nats_url).port))
    by_proxy = f"{nats_url.rpartition(':')[0]}:{proxy.port}"
    server = await held(Process(tmp_path, "serve", nats_url=by_proxy))
    live = (await held(gather_party([server.url], pictomania_room()))).lives[0]
    await live.say("first")
    store = await held(open_store(Settings(nats_url=nats_url)))
    await store.chat.append(live.room.id, "id", ChatMessage(text="second"))

    proxy.cut()
    await live.wait_for(lambda: len(live.chat) == 2)
    assert [message.text for message in live.chat] == ["first", "second"]

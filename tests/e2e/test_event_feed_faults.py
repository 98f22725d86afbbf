"""The feed across kills, replicas, expiry and a restore."""

import asyncio

import pytest

from inktable.bots.party import gather_party
from inktable.client import Client, Refusal
from inktable.infra.nats.bus import connect_bus
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.store import open_store
from inktable.v1 import webhook_pb2
from inktable.v1.feed_pb2 import FollowFeedRequest
from inktable_launcher.programs.children import stop
from tests.support.backups import back_up, restore_into
from tests.support.feed import as_json, collect, so_far, types_of
from tests.support.keys import make_key
from tests.support.platform import call
from tests.support.process import SIGNING_KEY, Process
from tests.support.receiver import Receiver
from tests.support.servers import nats_server, redis_server
from tests.support.tables import end_pictomania_round, pictomania_room, start_drawing
from tests.support.waiting import eventually


async def test_kills_of_the_server_and_of_a_second_writer_lose_and_repeat_nothing(tmp_path, held):
    shared = {"nats_url": await held(nats_server(tmp_path)), "redis_url": await held(redis_server(tmp_path))}
    shared |= {"signing_key": SIGNING_KEY, "game_streams": 2, "webhooks_allow_private": True}
    server = await held(Process(tmp_path, "serve", **shared))
    second = await held(Process(tmp_path, "service", "scoring", **shared))
    token, tasks = await make_key(shared["nats_url"]), await held(Tasks())
    key, receiver = await held(Client(server.url, token)), await held(Receiver(lambda request: 503))
    wanted = ["game.started", "game.round_scored", "game.ended"]
    request = webhook_pb2.CreateWebhookRequest(url=receiver.url, event_types=wanted)
    receiver.secret = (await key.call(request, webhook_pb2.CreateWebhookResponse)).secret
    streamed, polled = [], []
    for url, events in ((server.grpc_url, streamed), (server.url, polled)):
        tasks.spawn(collect((await held(Client(url, token))).feed(), events))

    parties = [await held(gather_party(server.urls(3), pictomania_room(), think_s=0.02)) for _ in range(3)]
    games = [await party.start() for party in parties]
    playing = asyncio.gather(*(party.play(game) for party, game in zip(parties, games, strict=True)))
    await eventually(lambda: "game.round_scored" in types_of(streamed) and receiver.ids)
    await asyncio.gather(second.kill(), server.kill())
    receiver.requests, receiver.answer = [], lambda request: 204
    await asyncio.gather(second.start(), server.start())
    await playing
    await server.kill()
    await server.start()
    await eventually(lambda: all(types_of(got).count("game.ended") == 3 for got in (streamed, polled)))

    events = await so_far(key)
    assert streamed == polled == events
    assert types_of(events).count("player.joined") == 9
    for game in games:
        told = [event for event in events if event.game_id == game]
        assert types_of(told) == ["game.started", *["game.round_scored"] * 5, "game.ended"]
        assert [event.round_score for event in told[1:-1]] == list((await key.scoreboard(game)).rounds)
    expected = {event.id: event for event in events if event.type in wanted}
    await eventually(lambda: set(receiver.ids) == set(expected))
    for event_id, body in zip(receiver.ids, receiver.events(), strict=True):
        if body["type"] == "game.ended":
            assert body["data"]["scoreboard"] == as_json(expected[event_id].scoreboard)
            assert "cursor" not in body["data"]
        else:
            assert body["data"] == as_json(expected[event_id])


@pytest.mark.both_nats
async def test_the_first_read_goes_back_a_restore_ends_cursors_and_a_stop_ends_streams(tmp_path, held):
    redis_url, file = await held(redis_server(tmp_path)), tmp_path / "backup"
    async with (
        nats_server(tmp_path) as url,
        Process(tmp_path, "serve", nats_url=url, redis_url=redis_url, signing_key=SIGNING_KEY) as server,
        Client(server.url, token := await make_key(url)) as key,
        gather_party(server.urls(3), pictomania_room()) as party,
        open_store(server.store_settings) as store,
    ):
        game_id = await start_drawing(party)
        await end_pictomania_round(party.lives)
        assert await store.feed.last() is None
        before = await so_far(key)
        assert types_of(before) == [*["player.joined"] * 3, "game.started", "game.round_scored"]
        await back_up(url, file)

    (folder := tmp_path / "restored").mkdir()
    url = await held(nats_server(folder))
    async with connect_bus(url) as bus:
        await restore_into(bus, file)
    server = await held(Process(folder, "serve", nats_url=url, redis_url=redis_url, signing_key=SIGNING_KEY))
    key = await held(Client(server.grpc_url, token))
    with pytest.raises(Refusal) as refusal:
        await so_far(key, before[-1].cursor)
    assert (refusal.value.reason, refusal.value.metadata) == ("CURSOR_EXPIRED", {"why": "restored"})
    await call(key, "EndGame", game_id=game_id)
    await eventually(lambda: so_far(key, types=["game.ended"]))
    assert [event.id for event in await so_far(key)] == [*(event.id for event in before), f"game_{game_id}_0"]

    stream = key.transport.follow_feed(FollowFeedRequest(), token)
    await anext(stream)
    await stop(server.popen)
    with pytest.raises(Refusal, match="This gateway is stopping"):
        await collect(stream, [])
    assert [line for line in server.log_lines() if line["level"] == "error"] == []

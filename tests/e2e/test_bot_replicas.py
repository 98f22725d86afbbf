"""Quick match and hosted bots with a second lobby and a second bots service, through kills. Guests are off."""

import asyncio
import uuid
from contextlib import AsyncExitStack

import pytest
from redis.asyncio import Redis

from inktable.client import Client
from inktable.infra.redis.connection import connect_redis
from inktable.infra.redis.ratings import Rated, Ratings, Skill, Step
from inktable.infra.rpc.internal import open_upstream
from inktable.infra.runtime.ports import free_port
from inktable.infra.runtime.settings import Settings
from inktable.infra.store.store import open_store
from inktable.v1.match_pb2 import JoinQueueRequest, JoinQueueResponse
from inktable.v1.platform_pb2 import MintTokenRequest, MintTokenResponse
from inktable.v1.player_pb2 import Actor
from tests.support.keys import make_key
from tests.support.process import SIGNING_KEY, Process
from tests.support.servers import nats_server, redis_server
from tests.support.tables import pictomania_room
from tests.support.waiting import eventually

pytestmark = pytest.mark.xdist_group("bot replicas")
PLAYING = "inktable_bots_playing"


@pytest.fixture(scope="module")
async def processes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bot-replicas")
    async with nats_server(folder) as nats_url, redis_server(folder) as redis_url, AsyncExitStack() as stack:
        shared = {"nats_url": nats_url, "redis_url": redis_url, "signing_key": SIGNING_KEY}
        server = Process(folder, "serve", metrics_port=free_port(), quick_match_bots_after_s=1, guests=False, **shared)
        bots = Process(
            folder, "service", "bots", metrics_port=free_port(), gateway_address=server.grpc_address, **shared
        )
        running = [server, Process(folder, "service", "lobby", **shared), bots]
        yield await asyncio.gather(*map(stack.enter_async_context, running))


async def signed_in(held, server):
    async with Client(server.url, await make_key(server.settings["nats_url"])) as key:
        user = await key.call(MintTokenRequest(user_id=uuid.uuid4().hex, name="User"), MintTokenResponse)
    return await held(Client(server.url, user.token)), user.player.id


async def test_two_lobbies_seat_each_of_a_crowd_once_and_by_rating(processes, held):
    server, lobby, _ = processes
    second = await held(open_upstream("lobby", Settings(lobby_address=lobby.grpc_address, signing_key=SIGNING_KEY)))
    crowd = [await signed_in(held, server) for _ in range(24)]
    strong = {player_id for _, player_id in crowd[::2]}
    await rate(server, strong, mu=60)

    async def queue(client, player_id):
        """By both lobbies at once, as an impatient player with two devices might."""
        request = JoinQueueRequest(request_id="other", game="pictomania")
        await asyncio.gather(
            client.join_queue("pictomania"), second.call(Actor(player_id=player_id), request, JoinQueueResponse)
        )
        return (await client.wait_for_table()).room_id

    room_ids = await asyncio.gather(*(queue(*each) for each in crowd))
    for (client, _), room_id in zip(crowd, room_ids, strict=True):
        (room,) = await client.my_rooms()
        assert room.id == room_id
        assert len({member.player_id in strong for member in room.members}) == 1


async def rate(server, player_ids, mu):
    async with (
        open_store(server.store_settings) as store,
        connect_redis(server.settings["redis_url"], store.epoch) as live,
        Ratings(live).changing(0, 0) as changes,
    ):
        changes.trails = {Rated("pictomania", each): [Step(1, Skill(mu, 1, 1, 1))] for each in player_ids}


async def test_a_ticket_and_hosted_bots_come_through_kills_and_a_redis_flush(processes, held):
    server, lobby, bots = processes
    host, _ = await signed_in(held, server)
    room = await host.create_room(pictomania_room(draw_ms=3_000), spectator=True)
    for _ in range(3):
        await host.add_bot(room.id)
    live = await held(host.live(room.id))

    async def is_one_replica_playing():
        return sorted([await server.metric(PLAYING), await bots.metric(PLAYING)]) == [0, 3]

    await eventually(is_one_replica_playing)
    waiter, _ = await signed_in(held, server)
    ticket = await waiter.join_queue("pictomania", "it")
    await host.start_game(room.id)
    await live.wait_for(lambda: live.view.public.pictomania.placed)

    if await bots.metric(PLAYING):
        await bots.kill()
        await eventually(lambda: server.metric(PLAYING))
    await asyncio.gather(server.kill(), lobby.kill(), bots.kill())
    async with Redis.from_url(server.settings["redis_url"]) as redis:
        await redis.flushall()
    round_at_kill = live.view.public.table.round
    await server.start()
    assert (await waiter.ticket()).id == ticket.id
    seated = await waiter.wait_for_table(accept_bots=True)
    assert sorted(member.bot for member in (await waiter.my_rooms())[0].members) == [False, True, True]
    await waiter.leave_room(seated.room_id)

    await live.wait_for(lambda: live.view.public.table.HasField("ending"))
    assert round_at_kill < 5
    assert len(live.view.public.pictomania.reveal.cards) >= 3
    await host.leave_room(room.id)
    async with open_store(server.store_settings) as store:
        hosted = store.hosted_bots

        async def are_all_forgotten():
            return not await hosted.ids()

        await eventually(are_all_forgotten)

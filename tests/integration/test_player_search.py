"""The projection of players' names is rebuilt, shared by replicas, and keeps no old name."""

import asyncio

import pytest

from inktable.infra.redis.connection import connect_redis
from inktable.infra.redis.player_names import PlayerNames
from inktable.infra.runtime.settings import Settings
from inktable.infra.store.store import open_store
from inktable.v1.player_pb2 import Player
from inktable_lobby.players.search import PlayerSearch
from tests.support.servers import nats_server, redis_server


async def everyone(search):
    player_ids, token = await search.page("", False, "", 50)
    while token:
        more, token = await search.page("", False, token, 50)
        player_ids += more
    return player_ids


@pytest.mark.both_nats
async def test_the_names_come_back_after_a_flush_and_old_ones_stay_nowhere(tmp_path, held):
    store = await held(open_store(Settings(nats_url=await held(nats_server(tmp_path)))))
    redis_url = await held(redis_server(tmp_path))
    connection = await held(connect_redis(redis_url, store.epoch))
    redis, names = connection.redis, PlayerNames(connection)
    replicas = [PlayerSearch(store.players, store.revocations, names) for _ in range(2)]
    assert await everyone(replicas[0]) == []
    ids = [f"p{number:03}" for number in range(300)]
    await asyncio.gather(*(store.players.add(Player(id=each, name=f"Old {each}name")) for each in ids))
    for _ in range(2):
        await redis.flushall()
        assert await asyncio.gather(*map(everyone, replicas)) == [ids, ids]

    await store.players.replace(Player(id="p000", name="Renamed"))
    await store.players.erase("p001")
    assert await everyone(replicas[1]) == [*ids[2:], "p000"]
    prefix = f"{connection.prefix}player-names:"
    kept = [*await redis.hvals(prefix + "by-id"), *await redis.zunion([prefix + "names", prefix + "parts"])]
    assert [each for each in (b"p000name", b"p001name", b"p002name") if each in b" ".join(kept)] == [b"p002name"]

    await names.drop_earlier_epoch()
    await PlayerNames(await held(connect_redis(redis_url, "restored"))).drop_earlier_epoch()
    assert await redis.keys(f"{connection.prefix}*") == []

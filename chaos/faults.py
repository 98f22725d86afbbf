"""The faults, and the seeded order in which they come."""

import asyncio
import itertools
import random
import signal
from collections.abc import Awaitable, Callable, Iterator, Sequence
from functools import partial

from redis.asyncio import Redis

from chaos.cluster import SERVICES, Cluster
from chaos.node import Node
from chaos.proxy import Proxy

Fault = Callable[[Cluster, random.Random], Awaitable[None]]

# A replica is out for long enough that players who waited for it would be stalled past their limit.
_KILLED_S, _FROZEN_S = 2.0, 5.0
# The stream that holds the games comes up twice as often as another.
_STREAMS = ("INKTABLE_GAME_0", "INKTABLE_GAME_0", "INKTABLE_RECORD", "INKTABLE_INK", "INKTABLE_ROOM")


async def _kill(node: Node, down_s: float) -> None:
    await node.kill()
    await asyncio.sleep(down_s)
    await node.start()


async def _kill_replica(name: str, cluster: Cluster, chance: random.Random) -> None:
    await _kill(chance.choice(cluster.services[name]), _KILLED_S)


async def _freeze_replica(name: str, cluster: Cluster, chance: random.Random) -> None:
    node = chance.choice(cluster.services[name])
    node.send(signal.SIGSTOP)
    await asyncio.sleep(_FROZEN_S if name in ("gateway", "rules", "timer", "lobby") else _FROZEN_S / 2)
    node.send(signal.SIGCONT)
    await node.until_ready()


async def _restart_all(cluster: Cluster, chance: random.Random) -> None:
    """Restarts one process at a time: each replica, each NATS server, then Redis."""
    for node in (*itertools.chain(*cluster.services.values()), *cluster.nats.nodes, cluster.redis):
        await node.restart()


async def _kill_nats_leader(cluster: Cluster, chance: random.Random) -> None:
    """Kills the leader of one stream, and keeps it down for longer than an election takes."""
    await _kill(await cluster.nats.leader_of(chance.choice(_STREAMS)), 10.0)


async def _kill_redis(cluster: Cluster, chance: random.Random) -> None:
    await _kill(cluster.redis, 1.5)


async def _flush_redis(cluster: Cluster, chance: random.Random) -> None:
    async with Redis.from_url(cluster.redis_url) as redis:
        await redis.flushall()


async def _cut(side: str, cluster: Cluster, chance: random.Random) -> None:
    for proxy in getattr(cluster, side):
        proxy.cut()


async def _stall(side: str, cluster: Cluster, chance: random.Random) -> None:
    proxies: Sequence[Proxy] = getattr(cluster, side)
    for proxy in proxies:
        proxy.stall()
    await asyncio.sleep(chance.uniform(1.0, _FROZEN_S))
    for proxy in proxies:
        proxy.release()


FAULTS: dict[str, Fault] = {
    **{f"kill-{name}": partial(_kill_replica, name) for name in SERVICES},
    **{f"freeze-{name}": partial(_freeze_replica, name) for name in SERVICES},
    "rolling-restart": _restart_all,
    "kill-nats-leader": _kill_nats_leader,
    "kill-redis": _kill_redis,
    "flush-redis": _flush_redis,
    "cut-players": partial(_cut, "front"),
    "stall-players": partial(_stall, "front"),
    "cut-stores": partial(_cut, "back"),
    "stall-stores": partial(_stall, "back"),
}


def schedule(kinds: Sequence[str], chance: random.Random) -> Iterator[str]:
    """Yields every kind of fault once in a shuffled order, over and over."""
    while True:
        yield from chance.sample(kinds, len(kinds))

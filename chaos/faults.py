"""The faults, and the seeded order in which they come."""

import asyncio
import itertools
import random
import signal
from collections.abc import Awaitable, Callable, Iterator, Sequence
from functools import partial

from redis.asyncio import Redis

from chaos import nats_faults
from chaos.backups import take_backup
from chaos.cluster import SERVICES
from chaos.node import Node
from chaos.proxy import Proxy
from chaos.scene import FaultFailed, Scene, until

Fault = Callable[[Scene], Awaitable[None]]

UPGRADE = "upgrade"
# A replica is out for long enough that players who waited for it would be stalled past their limit.
_KILLED_S, _FROZEN_S = 2.0, 5.0
# A replica stays cut off for this long after it has noticed, so that its attempts to reconnect meet the partition too.
_RECONNECTING_S = 2.5
# A clock is wrong for long enough that many of No Limite's deadlines fall meanwhile.
_CLOCK_OFF_BY_S, _CLOCK_OFF_FOR_S = 5, 7.0
_SIDE_BY_SIDE_S = 4.0
# Seeds take their turns in this list, so any ten in a row strike every service, and most often those that games need.
_STRUCK = ("rules", "gateway", "timer", "rules", "lobby", "scoring", "rules", "gateway", "tournament", "bots")


async def _kill(node: Node, down_s: float) -> None:
    await node.kill()
    await asyncio.sleep(down_s)
    await node.start()


async def _kill_replica(name: str, scene: Scene) -> None:
    await _kill(scene.chance.choice(scene.cluster.services[name]), _KILLED_S)


async def _freeze_replica(name: str, scene: Scene) -> None:
    node = scene.chance.choice(scene.cluster.services[name])
    node.send(signal.SIGSTOP)
    await asyncio.sleep(_FROZEN_S if name in ("gateway", "rules", "timer", "lobby") else _FROZEN_S / 2)
    node.send(signal.SIGCONT)
    await node.until_ready()


async def _partition_replica(scene: Scene) -> None:
    """Cuts a replica off from NATS, Redis and the other services. Players still reach a gateway that is cut off."""
    replica = scene.cluster.services[scene.service][0]
    to_nats = [
        proxy for source, target, proxy in scene.cluster.network.links if source == replica.name and "nats" in target
    ]

    async def is_reconnecting() -> bool:
        return any(proxy.has_waiting_connection for proxy in to_nats)

    with scene.cluster.network.partitioned(replica.name):
        await until(f"{replica.name} tries to connect to NATS again", is_reconnecting)
        await asyncio.sleep(_RECONNECTING_S)
        if await replica.is_ready():
            raise FaultFailed(f"{replica.name} says that it is ready")
    await replica.until_ready()


async def _shift_clock(offset_s: float, scene: Scene) -> None:
    replica = scene.chance.choice(scene.cluster.services[scene.service])

    async def is_off() -> bool:
        return abs(await replica.clock_offset_s() - offset_s) < 1

    replica.shift_clock(offset_s)
    try:
        await until(f"{replica.name}'s clock is {offset_s} s ahead", is_off)
        await asyncio.sleep(_CLOCK_OFF_FOR_S)
    finally:
        replica.shift_clock(0)
    await replica.until_ready()


async def _back_up(scene: Scene) -> None:
    file = scene.cluster.folder / f"{len(scene.backups)}.backup"
    scene.backups.append(backup := await take_backup(file, scene.cluster.settings, scene.store, scene.players.records))
    if backup.marks[0] == backup.marks[-1]:
        raise FaultFailed("no game was played during the backup")


async def _upgrade(scene: Scene) -> None:
    """Replaces the release's replicas one at a time. Half way, both versions of every service serve side by side."""
    services, front = scene.cluster.services, scene.cluster.front
    first, second = zip(*(scene.chance.sample(pair, 2) for pair in services.values()), strict=True)
    for replica in scene.chance.sample(first, len(first)):
        await replica.upgrade()
    for proxy in front:  # The old gateway has all the players by now, and this shares them out again.
        proxy.cut()
    before = {replica: await replica.commits() for replica in services["rules"]}

    async def both_serve() -> bool:
        have_players = all(front[0].connections_to(gateway.settings.port) for gateway in services["gateway"])
        return have_players and all([await replica.commits() > count for replica, count in before.items()])

    await asyncio.sleep(_SIDE_BY_SIDE_S)
    await until("both versions have players, and commit their moves", both_serve)
    for replica in scene.chance.sample(second, len(second)):
        await replica.upgrade()


async def _restart_all(scene: Scene) -> None:
    """Restarts one process at a time: each replica, each NATS server, then Redis."""
    cluster = scene.cluster
    for node in (*itertools.chain(*cluster.services.values()), *cluster.nats.nodes, cluster.redis):
        await node.restart()


async def _kill_redis(scene: Scene) -> None:
    await _kill(scene.cluster.redis, 1.5)


async def _flush_redis(scene: Scene) -> None:
    async with Redis.from_url(scene.cluster.redis_url) as redis:
        await redis.flushall()


async def _cut(side: str, scene: Scene) -> None:
    for proxy in getattr(scene.cluster, side):
        proxy.cut()


async def _stall(side: str, scene: Scene) -> None:
    proxies: Sequence[Proxy] = getattr(scene.cluster, side)
    for proxy in proxies:
        proxy.stall()
    await asyncio.sleep(scene.chance.uniform(1.0, _FROZEN_S))
    for proxy in proxies:
        proxy.release()


# These strike whichever service `struck_service` gives.
ANY_SERVICE: dict[str, Fault] = {
    "partition-replica": _partition_replica,
    "clock-ahead": partial(_shift_clock, _CLOCK_OFF_BY_S),
    "clock-behind": partial(_shift_clock, -_CLOCK_OFF_BY_S),
}
_EVERY_RUN: dict[str, Fault] = {
    **ANY_SERVICE,
    "partition-nats-leader": nats_faults.partition_leader,
    "freeze-nats-leader": nats_faults.freeze_leader,
    "backup": _back_up,
}
FAULTS: dict[str, Fault] = {
    UPGRADE: _upgrade,
    **_EVERY_RUN,
    **{f"kill-{name}": partial(_kill_replica, name) for name in SERVICES},
    **{f"freeze-{name}": partial(_freeze_replica, name) for name in SERVICES},
    "rolling-restart": _restart_all,
    "kill-nats-leader": nats_faults.kill_leader,
    "kill-redis": _kill_redis,
    "flush-redis": _flush_redis,
    "cut-players": partial(_cut, "front"),
    "stall-players": partial(_stall, "front"),
    "cut-stores": partial(_cut, "back"),
    "stall-stores": partial(_stall, "back"),
}


def schedule(kinds: Sequence[str], seed: int) -> Iterator[str]:
    """Yields the upgrade once, and every other kind over and over.

    A run has no time for all kinds. So those of `_EVERY_RUN` come first, and the others stand in a ring, which ten
    seeds in a row enter at ten evenly spaced places.
    """
    chance, repeated = random.Random(seed), sorted(set(kinds) - {UPGRADE})
    early = [kind for kind in repeated if kind in _EVERY_RUN]
    ring = random.Random(0).sample([kind for kind in repeated if kind not in early], len(repeated) - len(early))
    start = seed % 10 * len(ring) // 10
    if UPGRADE in kinds:
        yield UPGRADE
    yield from (*chance.sample(early, len(early)), *ring[start:], *ring[:start])
    while repeated:
        yield from chance.sample(repeated, len(repeated))


def struck_service(kind: str, seed: int, times_before: int) -> str:
    return _STRUCK[(seed + list(ANY_SERVICE).index(kind) + times_before) % len(_STRUCK)]

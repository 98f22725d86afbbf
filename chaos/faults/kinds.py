"""The faults, and the seeded order in which they come."""

import asyncio
import random
import signal
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from redis.asyncio import Redis

from chaos.checks.backups import take_backup
from chaos.cluster.node import Node
from chaos.cluster.proxy import Proxy
from chaos.cluster.replica import Replica
from chaos.cluster.services import PROBE_EVERY_S, SERVICES
from chaos.faults import nats_leader
from chaos.faults.scene import FaultFailed, Scene, until, until_play_goes_on

Fault = Callable[[Scene], Awaitable[None]]

UPGRADE = "upgrade"
# A replica is out for long enough that players who waited for it would be stalled past their limit.
_KILLED_S, _FROZEN_S = 2.0, 5.0
# A clock is wrong for long enough that many of No Limite's deadlines fall meanwhile.
_CLOCK_OFF_BY_S, _CLOCK_OFF_FOR_S = 5, 4.0
_SIDE_BY_SIDE_S = 4.0
# Players whose connections were cut have this long to come back.
_RETURN_S = 1.5
_COMMITS = "inktable_commits_total"
# A fault strikes one replica of each service in a group at once, so that a run has time for every kind.
_GROUPS = {"gateway": ["gateway"], "rules": ["rules"], "others": sorted(set(SERVICES) - {"gateway", "rules"})}
# The services whose time decides something in a game.
_TIMED = ("gateway", "lobby", "rules", "timer")


def _one_of_each(scene: Scene, services: Sequence[str]) -> list[Replica]:
    return [scene.chance.choice(scene.cluster.services[name]) for name in services]


async def _kill(nodes: Sequence[Node], down_s: float) -> None:
    await asyncio.gather(*(node.kill() for node in nodes))
    await asyncio.sleep(down_s)
    await asyncio.gather(*(node.start() for node in nodes))


async def _kill_replicas(services: Sequence[str], scene: Scene) -> None:
    await _kill(_one_of_each(scene, services), _KILLED_S)


async def _freeze_replicas(services: Sequence[str], scene: Scene) -> None:
    replicas = _one_of_each(scene, services)
    for replica in replicas:
        replica.send(signal.SIGSTOP)
    await asyncio.sleep(_FROZEN_S)
    for replica in replicas:
        replica.send(signal.SIGCONT)


async def _partition_replicas(services: Sequence[str], scene: Scene) -> None:
    """Cuts replicas off from NATS, Redis and the other services. Players still reach a gateway that is cut off."""
    replicas = [scene.cluster.services[name][0] for name in services]

    async def have_noticed() -> bool:
        return not any([await replica.is_ready() for replica in replicas])

    with scene.cluster.network.partitioned([replica.name for replica in replicas]):
        await asyncio.sleep(_FROZEN_S)
        await until("the replicas that are cut off say that they are not ready", have_noticed)
        await until_play_goes_on(scene, without=replicas)


async def _shift_clocks(offset_s: float, scene: Scene, *, from_start: bool) -> None:
    """Sets one replica's clock wrong in each service, either under the running process or before it starts."""
    replicas = _one_of_each(scene, _TIMED if from_start else SERVICES)

    async def shift(replica: Replica) -> None:
        if from_start:
            await replica.stop()
        replica.shift_clock(offset_s)
        if from_start:
            await replica.start()

    async def are_off() -> bool:
        return all([abs(await replica.clock_offset_s() - offset_s) < 1 for replica in replicas])

    try:
        await asyncio.gather(*map(shift, replicas))
        await until(f"the clocks are {offset_s} s ahead", are_off)
        await asyncio.sleep(_CLOCK_OFF_FOR_S)
        await until_play_goes_on(scene)
    finally:
        for replica in replicas:
            replica.shift_clock(0)


async def share_players_out(scene: Scene) -> None:
    """Sees to it that each gateway has a good share of the players. An earlier fault may have sent them all to one."""

    async def are_shared() -> bool:
        counts = [await gateway.metric("inktable_live_connections") for gateway in scene.cluster.services["gateway"]]
        if min(counts) > sum(counts) / 5:
            return True
        await _cut("front", scene)
        await asyncio.sleep(_RETURN_S)
        await until_play_goes_on(scene)
        return False

    await until("both gateways have players", are_shared)


async def _back_up(scene: Scene) -> None:
    file = scene.cluster.folder / f"{len(scene.backups)}.backup"
    scene.backups.append(backup := await take_backup(file, scene.cluster.settings, scene.store, scene.players.records))
    if backup.marks[0] == backup.marks[-1]:
        raise FaultFailed("no game was played during the backup")


async def _upgrade(scene: Scene) -> None:
    """Replaces one of the release's replicas in each service, and then the other. In between, both versions serve."""
    services = scene.cluster.services
    first, second = zip(*(scene.chance.sample(pair, 2) for pair in services.values()), strict=True)
    await asyncio.gather(*(replica.upgrade() for replica in first))
    await asyncio.sleep(PROBE_EVERY_S * 2)  # The balancer has to notice the new gateway.
    await share_players_out(scene)
    before = {replica: await replica.metric(_COMMITS) for replica in services["rules"]}

    async def both_commit() -> bool:
        return all([await replica.metric(_COMMITS) > count for replica, count in before.items()])

    await asyncio.sleep(_SIDE_BY_SIDE_S)
    await until("both versions commit moves", both_commit)
    await asyncio.gather(*(replica.upgrade() for replica in second))

    async def is_ink_spread() -> bool:
        stored = await scene.store.records("server").get("format")
        return stored is not None and stored.data != b"1"

    await until("ink is spread, now that the release has gone", is_ink_spread)


async def _restart_stores(scene: Scene) -> None:
    for node in (*scene.cluster.nats.nodes, scene.cluster.redis):
        await node.restart()


async def _kill_redis(scene: Scene) -> None:
    await _kill([scene.cluster.redis], 1.5)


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


FAULTS: dict[str, Fault] = {
    UPGRADE: _upgrade,
    "backup": _back_up,
    **{f"kill-{group}": partial(_kill_replicas, services) for group, services in _GROUPS.items()},
    **{f"freeze-{group}": partial(_freeze_replicas, services) for group, services in _GROUPS.items()},
    **{f"partition-{group}": partial(_partition_replicas, services) for group, services in _GROUPS.items()},
    "step-clock-ahead": partial(_shift_clocks, _CLOCK_OFF_BY_S, from_start=False),
    "step-clock-behind": partial(_shift_clocks, -_CLOCK_OFF_BY_S, from_start=False),
    "start-clock-ahead": partial(_shift_clocks, _CLOCK_OFF_BY_S, from_start=True),
    "start-clock-behind": partial(_shift_clocks, -_CLOCK_OFF_BY_S, from_start=True),
    "kill-nats-leader": nats_leader.kill_leader,
    "freeze-nats-leader": nats_leader.freeze_leader,
    "partition-nats-leader": nats_leader.partition_leader,
    "restart-stores": _restart_stores,
    "kill-redis": _kill_redis,
    "flush-redis": _flush_redis,
    "cut-players": partial(_cut, "front"),
    "stall-players": partial(_stall, "front"),
    "cut-stores": partial(_cut, "back"),
    "stall-stores": partial(_stall, "back"),
}


def schedule(kinds: Sequence[str], seed: int, rounds: int) -> list[str]:
    """The upgrade comes first, because the replicas start on the release. Then each round has every other kind once."""
    chance, repeated = random.Random(seed), sorted(set(kinds) - {UPGRADE})
    shuffled = [kind for _ in range(rounds) for kind in chance.sample(repeated, len(repeated))]
    return [UPGRADE, *shuffled] if UPGRADE in kinds else shuffled

"""What a fault works with, and how it shows that it took effect."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass, field

from chaos.checks.backups import Backup
from chaos.checks.timing import Span
from chaos.cluster.replica import Replica
from chaos.cluster.services import Cluster
from chaos.players import Players
from inktable.infra.store.store import Store

_EFFECT_WAIT_S = 30


class FaultFailed(Exception):
    """A fault did not take effect, or the cluster did not get over it while it lasted."""


@dataclass
class Scene:
    cluster: Cluster
    players: Players
    # The run's own connection to NATS, which bypasses the links.
    store: Store
    chance: random.Random
    # The times in which the games' stream certainly had no leader.
    leaderless: list[Span] = field(default_factory=list)
    backups: list[Backup] = field(default_factory=list)


async def until(effect: str, is_seen: Callable[[], Awaitable[bool]]) -> None:
    give_up_at = time.monotonic() + _EFFECT_WAIT_S
    while not await is_seen():
        if time.monotonic() > give_up_at:
            raise FaultFailed(f"waited {_EFFECT_WAIT_S} s in vain until {effect}")
        await asyncio.sleep(0.1)


async def until_play_goes_on(scene: Scene, without: Collection[Replica] = ()) -> None:
    """Waits for the cluster to work around a fault. Healing the fault sooner would hide that it cannot."""
    for replica in scene.cluster.replicas:
        if replica not in without:
            await until(f"{replica.name} is ready", replica.is_ready)
    answered = len(scene.players.waits)

    async def is_played() -> bool:
        return len(scene.players.waits) > answered

    await until("a move is answered", is_played)
    if held_up := await scene.players.until_answered(_EFFECT_WAIT_S):
        raise FaultFailed(f"{held_up} moves were not answered in {_EFFECT_WAIT_S} s")

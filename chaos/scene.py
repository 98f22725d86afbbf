"""What a fault works with, and how it shows that it took effect."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from chaos.backups import Backup
from chaos.cluster import Cluster
from chaos.players import Players
from chaos.timing import Span
from inktable.infra.store.store import Store

_EFFECT_WAIT_S = 45


class FaultFailed(Exception):
    """A fault did not have the effect that it is there to test."""


@dataclass
class Scene:
    cluster: Cluster
    players: Players
    # The run's own connection to NATS, which bypasses the links.
    store: Store
    chance: random.Random
    # The service that a partition or a wrong clock strikes next.
    service: str = ""
    # The times in which the games' stream certainly had no leader.
    leaderless: list[Span] = field(default_factory=list)
    backups: list[Backup] = field(default_factory=list)


async def until(effect: str, is_seen: Callable[[], Awaitable[bool]]) -> None:
    give_up_at = time.monotonic() + _EFFECT_WAIT_S
    while not await is_seen():
        if time.monotonic() > give_up_at:
            raise FaultFailed(f"waited {_EFFECT_WAIT_S} s in vain until {effect}")
        await asyncio.sleep(0.1)

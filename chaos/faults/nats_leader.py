"""Faults that take a stream's leader away. Each lasts until games go on without that server."""

import signal
from contextlib import suppress

import aiohttp

from chaos.checks.contents import INK_STREAMS
from chaos.checks.timing import Span
from chaos.cluster.node import Node
from chaos.faults.scene import FaultFailed, Scene, until, until_play_goes_on
from chaos.records import true_ms
from inktable.infra.nats.bus import connect_bus

_GAMES = "INKTABLE_GAME_0"
_STREAMS = (_GAMES, _GAMES, _GAMES, "INKTABLE_RECORD", *INK_STREAMS, "INKTABLE_ROOM")


async def kill_leader(scene: Scene) -> None:
    stream, leader = await _choose(scene)
    await leader.kill()
    try:
        await _until_replaced(scene, stream, leader)
        await until_play_goes_on(scene)
    finally:
        await leader.start()


async def freeze_leader(scene: Scene) -> None:
    stream, leader = await _choose(scene)
    leader.send(signal.SIGSTOP)
    try:
        await _until_replaced(scene, stream, leader)
        await until_play_goes_on(scene)
    finally:
        leader.send(signal.SIGCONT)
    await leader.until_ready()


async def partition_leader(scene: Scene) -> None:
    """Cuts the leader off from its peers. Its clients still reach it, and at first it believes that it still leads."""
    nats = scene.cluster.nats
    stream, leader = await _choose(scene)
    with scene.cluster.network.partitioned([leader.name], peers="nats"):
        await _until_replaced(scene, stream, leader)
        heard = await nats.heard_from_peers(leader)
        async with connect_bus(nats.url([nats.ports[nats.nodes.index(leader)]])) as bus:
            await bus.flush()
        await until_play_goes_on(scene)
        if await nats.heard_from_peers(leader) - heard:
            raise FaultFailed(f"{leader.name} still heard from its peers")
    await leader.until_ready()


async def _choose(scene: Scene) -> tuple[str, Node]:
    stream = scene.chance.choice(_STREAMS)
    return stream, await scene.cluster.nats.leader_of(stream)


async def _until_replaced(scene: Scene, stream: str, leader: Node) -> None:
    nats, from_ms = scene.cluster.nats, true_ms()
    until_ms = from_ms

    async def is_replaced() -> bool:
        nonlocal until_ms
        asked_ms = true_ms()
        with suppress(aiohttp.ClientError, TimeoutError):
            if any([await nats.leads(node, stream) for node in nats.nodes if node is not leader]):
                return True
            until_ms = asked_ms
        return False

    await until(f"another server leads {stream}", is_replaced)
    if stream == _GAMES:
        scene.leaderless.append(Span(from_ms, until_ms))

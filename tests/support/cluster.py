"""Each service in a process of its own, with as many replicas as a test wants."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager
from types import SimpleNamespace

from inktable.infra.runtime.ports import free_port
from tests.support.process import SIGNING_KEY, Process
from tests.support.servers import nats_server, redis_server


@asynccontextmanager
async def running_cluster(folder):
    """Two gateways and two rules replicas. Each gateway reads games from a rules replica of its own."""
    async with AsyncExitStack() as stack:
        shared = {
            "nats_url": await stack.enter_async_context(nats_server(folder)),
            "redis_url": await stack.enter_async_context(redis_server(folder)),
            "signing_key": SIGNING_KEY,
            "game_streams": 4,
            "ink_streams": 3,
        }

        def service(name, **settings):
            return Process(folder, "service", name, metrics_port=free_port(), **shared, **settings)

        lobby, scoring, timer, rules = (
            service("lobby"),
            service("scoring"),
            service("timer"),
            [service("rules"), service("rules")],
        )
        upstreams = {"lobby_address": lobby.grpc_address, "scoring_address": scoring.grpc_address}
        tournament = service("tournament", lobby_address=lobby.grpc_address, rules_address=rules[0].grpc_address)
        upstreams["tournament_address"] = tournament.grpc_address
        gateways = [service("gateway", rules_address=replica.grpc_address, **upstreams) for replica in rules]
        await asyncio.gather(*map(stack.enter_async_context, [lobby, scoring, timer, tournament, *rules, *gateways]))
        yield SimpleNamespace(
            lobby=lobby, tournament=tournament, scoring=scoring, timer=timer, rules=rules, gateways=gateways, **shared
        )

"""Two replicas of every service over three NATS servers and a Redis, behind a load balancer."""

import asyncio
import secrets
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from redis import RedisError
from redis.asyncio import Redis

from chaos.nats_cluster import SIZE, NatsCluster, nats_cluster
from chaos.node import Node, answers
from chaos.proxy import Proxy
from inktable.infra.runtime.ports import LOOPBACK, free_port
from inktable.infra.runtime.settings import Settings, load_settings
from inktable.infra.runtime.tasks import Tasks
from inktable_cli.serve import ServiceName
from inktable_launcher.programs import binaries
from inktable_launcher.server_configs import RedisConfig

SERVICES = [name.value for name in ServiceName]
REPLICAS = 2
# The load balancer asks each gateway this often whether it is ready, and waits this long for the answer.
_PROBE_EVERY_S, _PROBE_WAIT_S = 0.25, 1.0


@dataclass
class Cluster:
    nats: NatsCluster
    redis: Node
    redis_url: str
    settings: Settings
    # The proxies between the players and the gateways: one for HTTP, and one for gRPC.
    front: list[Proxy]
    # The proxies between NATS and the first gateway and rules replicas, and between Redis and every service.
    back: list[Proxy]
    services: dict[str, list[Node]] = field(default_factory=dict)

    @property
    def urls(self) -> list[str]:
        return [
            f"{scheme}://{LOOPBACK}:{proxy.port}" for scheme, proxy in zip(("http", "grpc"), self.front, strict=True)
        ]


@asynccontextmanager
async def running_cluster(folder: Path, sabotage: str | None) -> AsyncIterator[Cluster]:
    http, grpc = ({name: [free_port() for _ in range(REPLICAS)] for name in SERVICES} for _ in range(2))
    failed_probes = [0] * REPLICAS

    async def probe(number: int) -> None:
        is_ready = await answers(f"http://{LOOPBACK}:{http['gateway'][number]}/readyz", _PROBE_WAIT_S)
        failed_probes[number] = 0 if is_ready else failed_probes[number] + 1

    async with AsyncExitStack() as stack:
        nats, redis_config = (
            await stack.enter_async_context(nats_cluster(folder)),
            RedisConfig(folder, free_port(), "chaos"),
        )
        redis = await _redis(redis_config)
        stack.push_async_callback(redis.kill)
        await redis.start()
        front = [Proxy(ports["gateway"], failed_probes.__getitem__) for ports in (http, grpc)]
        back = [Proxy([port]) for port in (*nats.ports, redis_config.port)]
        for proxy in (*front, *back):
            await stack.enter_async_context(proxy)
        settings = Settings.model_construct(
            nats_url=nats.url(),
            redis_url=RedisConfig(folder, back[-1].port, redis_config.password).url(),
            signing_key=secrets.token_hex(24),
            stream_replicas=SIZE,
        )
        addresses = {
            f"{name}_address": ",".join(f"{LOOPBACK}:{port}" for port in grpc[name])
            for name in SERVICES
            if f"{name}_address" in Settings.model_fields
        }
        addresses["gateway_address"] = f"{LOOPBACK}:{front[1].port}"
        cluster = Cluster(nats, redis, redis_config.url(), settings, front, back)
        program = ["chaos.sabotage", sabotage] if sabotage else ["inktable_cli"]
        for name in SERVICES:
            for number in range(REPLICAS):
                own = addresses | {"port": http[name][number], "grpc_port": grpc[name][number]}
                if number == 0 and name in ("gateway", "rules"):
                    own["nats_url"] = nats.url([proxy.port for proxy in back[:SIZE]])
                node = Node(
                    folder / f"{name}-{number}.log",
                    [sys.executable, "-m", *program, "service", name],
                    partial(answers, f"http://{LOOPBACK}:{http[name][number]}/readyz"),
                    settings.model_copy(update=own).as_environment(),
                )
                cluster.services.setdefault(name, []).append(node)
                stack.push_async_callback(node.kill)
        tasks = await stack.enter_async_context(Tasks())
        for number in range(REPLICAS):
            tasks.every(_PROBE_EVERY_S, partial(probe, number))
        await asyncio.gather(*(node.start() for nodes in cluster.services.values() for node in nodes))
        yield cluster


async def _redis(redis_config: RedisConfig) -> Node:
    async def is_ready() -> bool:
        with suppress(RedisError, OSError):
            async with Redis.from_url(redis_config.url()) as redis:
                return bool(await redis.ping())
        return False

    redis_config.file("conf").write_text(redis_config.config())
    binary = await binaries.find(binaries.REDIS_SERVER, load_settings().redis_server)
    return Node(redis_config.file("log"), [str(binary), *redis_config.arguments()], is_ready, {"LC_ALL": "C"})

"""Two replicas of every service over three NATS servers and a Redis, behind a load balancer."""

import asyncio
import itertools
import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from redis import RedisError
from redis.asyncio import Redis

from chaos.checks.contents import INK_STREAMS
from chaos.cluster.nats import SIZE, NatsCluster, nats_cluster
from chaos.cluster.network import Network
from chaos.cluster.node import Node, answers
from chaos.cluster.proxy import Proxy
from chaos.cluster.replica import Replica
from inktable.infra.runtime.ports import LOOPBACK, free_port
from inktable.infra.runtime.settings import Settings, load_settings
from inktable.infra.runtime.tasks import Tasks
from inktable_cli.serve import ServiceName
from inktable_launcher.programs import binaries
from inktable_launcher.server_configs import RedisConfig

SERVICES = [name.value for name in ServiceName]
REPLICAS = 2
# The load balancer asks each gateway this often whether it is ready, and waits this long for the answer.
PROBE_EVERY_S, _PROBE_WAIT_S = 0.25, 1.0


@dataclass
class Cluster:
    folder: Path
    network: Network
    nats: NatsCluster
    redis: Node
    redis_url: str
    # What all replicas share, with the addresses that bypass the links.
    settings: Settings
    # The proxies between the players and the gateways: one for HTTP, and one for gRPC.
    front: list[Proxy]
    # The first replica of each service reaches everything through links. The second uses links only to reach Redis and
    # the first replicas, which spares the run's own process half of the traffic.
    services: dict[str, list[Replica]] = field(default_factory=dict)

    @property
    def replicas(self) -> list[Replica]:
        return list(itertools.chain(*self.services.values()))

    @property
    def back(self) -> list[Proxy]:
        """The proxies between the replicas and the stores."""
        stores = {node.name for node in (*self.nats.nodes, self.redis)}
        return [proxy for source, target, proxy in self.network.links if target in stores and source not in stores]

    @property
    def urls(self) -> list[str]:
        return [
            f"{scheme}://{LOOPBACK}:{proxy.port}" for scheme, proxy in zip(("http", "grpc"), self.front, strict=True)
        ]


@asynccontextmanager
async def running_cluster(folder: Path, sabotage: str | None, release: Sequence[str] | None) -> AsyncIterator[Cluster]:
    """With `release`, which is an older `inktable` command, every replica starts on that."""
    http, grpc = ({name: [free_port() for _ in range(REPLICAS)] for name in SERVICES} for _ in range(2))
    failed_probes = [0] * REPLICAS

    async def probe(number: int) -> None:
        is_ready = await answers(f"http://{LOOPBACK}:{http['gateway'][number]}/readyz", _PROBE_WAIT_S)
        failed_probes[number] = 0 if is_ready else failed_probes[number] + 1

    async with AsyncExitStack() as stack:
        network = await stack.enter_async_context(Network())
        nats = await stack.enter_async_context(nats_cluster(folder, network))
        redis_config = RedisConfig(folder, free_port(), "chaos")
        redis = await _redis(redis_config)
        stack.push_async_callback(redis.kill)
        await redis.start()
        front = [
            await stack.enter_async_context(Proxy(ports["gateway"], failed_probes.__getitem__))
            for ports in (http, grpc)
        ]
        settings = Settings.model_construct(
            nats_url=nats.url(), signing_key=secrets.token_hex(24), stream_replicas=SIZE, ink_streams=len(INK_STREAMS)
        )
        cluster = Cluster(folder, network, nats, redis, redis_config.url(), settings, front)
        for service, number in itertools.product(SERVICES, range(REPLICAS)):
            name = f"{service}-{number}"
            ports = {"port": http[service][number], "grpc_port": grpc[service][number], "metrics_port": free_port()}
            own = settings.model_copy(update=ports | await _addresses(cluster, name, redis_config, grpc))
            replica = Replica(folder / f"{name}.log", service, own, sabotage, release)
            cluster.services.setdefault(service, []).append(replica)
            stack.push_async_callback(replica.kill)
        tasks = await stack.enter_async_context(Tasks())
        for number in range(REPLICAS):
            tasks.every(PROBE_EVERY_S, partial(probe, number))
        await asyncio.gather(*(replica.start() for replica in cluster.replicas))
        yield cluster


async def _addresses(cluster: Cluster, name: str, redis: RedisConfig, grpc: dict[str, list[int]]) -> dict[str, str]:
    """Makes a replica's links, and returns the settings by which it reaches the stores and the other services."""

    async def reach(target: str, port: int) -> int:
        is_first = name.endswith("-0") or (target.endswith("-0") and not target.startswith("nats"))
        return await cluster.network.link(name, target, port) if is_first or target == cluster.redis.name else port

    nats = zip(cluster.nats.nodes, cluster.nats.ports, strict=True)
    addresses = {
        "nats_url": cluster.nats.url([await reach(node.name, port) for node, port in nats]),
        "redis_url": RedisConfig(cluster.folder, await reach(cluster.redis.name, redis.port), redis.password).url(),
        "gateway_address": f"{LOOPBACK}:{await reach('balancer', cluster.front[1].port)}",
    }
    for service in SERVICES:
        if (setting := f"{service}_address") in Settings.model_fields and setting not in addresses:
            ports = [await reach(f"{service}-{number}", port) for number, port in enumerate(grpc[service])]
            addresses[setting] = ",".join(f"{LOOPBACK}:{port}" for port in ports)
    return addresses


async def _redis(redis_config: RedisConfig) -> Node:
    async def is_ready() -> bool:
        with suppress(RedisError, OSError):
            async with Redis.from_url(redis_config.url()) as redis:
                return bool(await redis.ping())
        return False

    redis_config.file("conf").write_text(redis_config.config())
    binary = await binaries.find(binaries.REDIS_SERVER, load_settings().redis_server)
    return Node(redis_config.file("log"), [str(binary), *redis_config.arguments()], is_ready, {"LC_ALL": "C"})

"""Three NATS servers on loopback, as one JetStream cluster that syncs every write."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path

import aiohttp

from chaos.node import Node, answers
from inktable.infra.nats.bus import connect_bus
from inktable.infra.nats.stream import Stream
from inktable.infra.runtime.ports import LOOPBACK, free_port
from inktable.infra.runtime.settings import load_settings
from inktable.infra.runtime.tasks import within
from inktable_launcher.programs import binaries

SIZE = 3
_PLACEMENT_WAIT_S = 8
# A NATS 2.10 server that is started again sometimes never catches up with the others.
_STUCK_AFTER_S = 30


class NatsCluster:
    def __init__(self, folder: Path, binary: Path) -> None:
        self._password = secrets.token_hex(16)
        self.ports, self._monitors, routes = ([free_port() for _ in range(SIZE)] for _ in range(3))
        peers = ", ".join(f'"nats://route:{self._password}@{LOOPBACK}:{port}"' for port in routes)
        self.nodes = []
        for number in range(SIZE):
            config = folder / f"nats-{number}.conf"
            config.write_text(
                f'server_name: "{number}"\nlisten: "{LOOPBACK}:{self.ports[number]}"\n'
                f'http: "{LOOPBACK}:{self._monitors[number]}"\n'
                f'authorization {{ user: inktable, password: "{self._password}" }}\n'
                "jetstream { sync_interval: always }\n"
                # The servers do not advertise their addresses, so that a service behind a proxy stays behind it.
                f'cluster {{ name: chaos, listen: "{LOOPBACK}:{routes[number]}", no_advertise: true\n'
                f'  routes: [{peers}], authorization {{ user: route, password: "{self._password}" }} }}\n'
            )
            command = [str(binary), "--config", str(config), "--store_dir", str(folder / f"nats-{number}")]
            is_ready = partial(answers, f"http://{LOOPBACK}:{self._monitors[number]}/healthz")
            self.nodes.append(Node(folder / f"nats-{number}.log", command, is_ready, {}, _STUCK_AFTER_S))

    def url(self, ports: Sequence[int] = ()) -> str:
        return ",".join(f"nats://inktable:{self._password}@{LOOPBACK}:{port}" for port in ports or self.ports)

    async def leader_of(self, stream: str) -> Node:
        async with asyncio.timeout(60), aiohttp.ClientSession() as session:
            while True:
                with suppress(aiohttp.ClientError, LookupError, StopIteration, ValueError):
                    async with session.get(f"http://{LOOPBACK}:{self._monitors[0]}/jsz?streams=true") as response:
                        streams = (await response.json())["account_details"][0]["stream_detail"]
                    return self.nodes[
                        int(next(each["cluster"]["leader"] for each in streams if each["name"] == stream))
                    ]
                await asyncio.sleep(0.1)


async def until_streams_fit(
    url: str, restarts: Sequence[Callable[[], Awaitable[None]]], ca_file: Path | None = None
) -> None:
    """Restarts the servers in turn until the cluster can place a replicated stream.

    NATS 2.10 servers that first start together sometimes find too few peers for a stream, until they are restarted.
    """
    for restart in (*restarts, *restarts):
        with suppress(TimeoutError):
            async with connect_bus(url, ca_file, SIZE) as bus:
                return await within(_PLACEMENT_WAIT_S, Stream(bus, "PROBE").ensure(["probe"]))
        await restart()
    raise RuntimeError("the NATS cluster cannot place a stream")


@asynccontextmanager
async def nats_cluster(folder: Path) -> AsyncIterator[NatsCluster]:
    cluster = NatsCluster(folder, await binaries.find(binaries.NATS_SERVER, load_settings().nats_server))
    try:
        await asyncio.gather(*(node.start() for node in cluster.nodes))
        await until_streams_fit(cluster.url(), [node.restart for node in cluster.nodes])
        yield cluster
    finally:
        await asyncio.gather(*(node.kill() for node in cluster.nodes))

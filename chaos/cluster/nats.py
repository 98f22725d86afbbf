"""Three NATS servers on loopback, as one JetStream cluster that syncs every write."""

import asyncio
import secrets
import socket
import subprocess
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import aiohttp

from chaos.cluster.network import Network
from chaos.cluster.node import Node, answers
from inktable.infra.nats.bus import connect_bus
from inktable.infra.nats.stream import Stream
from inktable.infra.runtime.ports import LOOPBACK, free_port
from inktable.infra.runtime.settings import load_settings
from inktable_launcher.programs import binaries

SIZE = 3
_PLACEMENT_WAIT_S = 8
_MONITOR_WAIT = aiohttp.ClientTimeout(2)


class NatsCluster:
    def __init__(self, folder: Path, binary: Path) -> None:
        self._folder, self._password = folder, secrets.token_hex(16)
        self.version = subprocess.check_output([binary, "--version"], text=True).rpartition("v")[2].strip()
        self.ports, self._monitors, self._routes = ([free_port() for _ in range(SIZE)] for _ in range(3))
        self.nodes = [
            Node(
                folder / f"nats-{number}.log",
                [str(binary), "--config", f"{folder}/nats-{number}.conf", "--store_dir", f"{folder}/nats-{number}"],
                partial(answers, f"http://{LOOPBACK}:{self._monitors[number]}/healthz"),
                {},
            )
            for number in range(SIZE)
        ]
        for number in range(SIZE):
            self._configure(number, self._routes, self._routes[number])

    async def route_through(self, network: Network) -> None:
        """Puts every route behind a link. Call it before the servers start.

        Servers tell each other their addresses, and would connect to those directly. So each advertises a port that
        is held here, and refuses connections.
        """
        closed = network.enter_context(socket.socket())
        closed.bind((LOOPBACK, 0))
        for number, node in enumerate(self.nodes):
            routes = [
                port if peer is node else await network.link(node.name, peer.name, port)
                for peer, port in zip(self.nodes, self._routes, strict=True)
            ]
            self._configure(number, routes, closed.getsockname()[1])

    def _configure(self, number: int, routes: Sequence[int], advertised: int) -> None:
        peers = ", ".join(f'"nats://route:{self._password}@{LOOPBACK}:{port}"' for port in routes)
        (self._folder / f"nats-{number}.conf").write_text(
            f'server_name: "{number}"\nlisten: "{LOOPBACK}:{self.ports[number]}"\n'
            f'http: "{LOOPBACK}:{self._monitors[number]}"\n'
            f'authorization {{ user: inktable, password: "{self._password}" }}\n'
            "jetstream { sync_interval: always }\n"
            # Clients are not told the servers' addresses, so that a service behind a proxy stays behind it.
            f'cluster {{ name: chaos, listen: "{LOOPBACK}:{self._routes[number]}", no_advertise: true\n'
            f'  advertise: "{LOOPBACK}:{advertised}"\n'
            f'  routes: [{peers}], authorization {{ user: route, password: "{self._password}" }} }}\n'
        )

    def url(self, ports: Sequence[int] = ()) -> str:
        return ",".join(f"nats://inktable:{self._password}@{LOOPBACK}:{port}" for port in ports or self.ports)

    async def leader_of(self, stream: str) -> Node:
        async with asyncio.timeout(60):
            while True:
                for node in self.nodes:
                    with suppress(aiohttp.ClientError, TimeoutError):
                        if await self.leads(node, stream):
                            return node
                await asyncio.sleep(0.1)

    async def leads(self, node: Node, stream: str) -> bool:
        """Whether the server itself believes that it leads the stream."""
        accounts = (await self._monitor(node, "jsz?streams=true")).get("account_details", [])
        return any(
            each["name"] == stream and each.get("cluster", {}).get("leader") == str(self.nodes.index(node))
            for account in accounts
            for each in account.get("stream_detail", [])
        )

    async def heard_from_peers(self, node: Node) -> set[tuple[int, int]]:
        """Each route on which the server has received messages, with their number."""
        routes = (await self._monitor(node, "routez"))["routes"]
        return {(route["rid"], route["in_msgs"]) for route in routes if route["in_msgs"]}

    async def _monitor(self, node: Node, page: str) -> Any:
        url = f"http://{LOOPBACK}:{self._monitors[self.nodes.index(node)]}/{page}"
        async with aiohttp.request("GET", url, timeout=_MONITOR_WAIT) as response:
            return await response.json()


async def until_streams_fit(
    url: str, restarts: Sequence[Callable[[], Awaitable[None]]], ca_file: Path | None = None
) -> None:
    """Waits until the cluster can place a replicated stream, and tries the `restarts` in turn while it cannot.

    NATS 2.10 servers that first start together sometimes find too few peers for a stream, until they are restarted.
    """

    async def place() -> None:
        async with connect_bus(url, ca_file, SIZE) as bus:
            await Stream(bus, "PROBE").ensure(["probe"])

    for restart in (*restarts, *restarts):
        with suppress(TimeoutError):
            return await asyncio.wait_for(place(), _PLACEMENT_WAIT_S)
        await restart()
    return await place()


@asynccontextmanager
async def nats_cluster(folder: Path, network: Network | None = None) -> AsyncIterator[NatsCluster]:
    """With a `network`, the servers reach each other only through its links."""
    cluster = NatsCluster(folder, await binaries.find(binaries.NATS_SERVER, load_settings().nats_server))
    if network is not None:
        await cluster.route_through(network)
    try:
        await asyncio.gather(*(node.start() for node in cluster.nodes))
        is_old = cluster.version.startswith("2.10.")
        await until_streams_fit(cluster.url(), [node.restart for node in cluster.nodes if is_old])
        yield cluster
    finally:
        await asyncio.gather(*(node.kill() for node in cluster.nodes))

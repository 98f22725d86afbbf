"""The links between the run's processes, each a proxy of its own, so that one process can be cut off."""

from collections.abc import Collection, Iterator
from contextlib import AsyncExitStack, contextmanager

from chaos.cluster.proxy import Proxy


class Network(AsyncExitStack):
    def __init__(self) -> None:
        super().__init__()
        # Each link, with the names of the process that connects and of the one that listens.
        self.links: list[tuple[str, str, Proxy]] = []

    async def link(self, source: str, target: str, port: int) -> int:
        """Returns the port at which `source` reaches `target`'s port."""
        proxy = await self.enter_async_context(Proxy([port]))
        self.links.append((source, target, proxy))
        return proxy.port

    @contextmanager
    def partitioned(self, names: Collection[str], peers: str = "") -> Iterator[None]:
        """Cuts each named process off, in both directions, from all whose names start with `peers`."""
        proxies = [
            proxy
            for source, target, proxy in self.links
            if (source in names or target in names) and source.startswith(peers) and target.startswith(peers)
        ]
        for proxy in proxies:
            proxy.partition()
        try:
            yield
        finally:
            for proxy in proxies:
                proxy.heal()

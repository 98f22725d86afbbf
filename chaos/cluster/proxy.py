"""A TCP proxy on loopback that takes its targets in turn, and can cut, stall or partition its connections."""

import asyncio
import itertools
from collections.abc import Callable, Sequence
from typing import Self, cast

from inktable.infra.runtime.ports import LOOPBACK
from inktable.infra.runtime.tasks import Tasks


class _End(asyncio.Protocol):
    transport: asyncio.Transport

    def __init__(self, proxy: "Proxy", other: "_End | None" = None) -> None:
        self._proxy, self.other = proxy, other
        # What has arrived here, and has not been passed on yet.
        self._held: list[bytes] = []
        self._is_lost = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self._proxy.ends.add(self)
        if self.other is None:
            self._proxy.tasks.spawn(self._connect())

    async def _connect(self) -> None:
        await self._proxy.whole.wait()
        for port in self._proxy.next_targets():
            try:
                _, self.other = await asyncio.get_running_loop().create_connection(
                    lambda: _End(self._proxy, self), LOOPBACK, port
                )
            except OSError:
                continue
            self.pass_on()
            return
        self._proxy.ends.discard(self)
        self.transport.abort()

    def data_received(self, data: bytes) -> None:
        self._held.append(data)
        if not self._proxy.whole.is_set():
            self.transport.pause_reading()
        self.pass_on()

    def connection_lost(self, exc: Exception | None) -> None:
        self._is_lost = True
        self.pass_on()
        if self.other is None:
            self._proxy.ends.discard(self)

    def pass_on(self) -> None:
        """Gives the other end the data that is held, and then the news that this end has closed."""
        if self.other is None or not self._proxy.whole.is_set():
            return
        if not self.other.transport.is_closing():
            self.other.transport.write(b"".join(self._held))
        self._held.clear()
        if self._is_lost:
            self._proxy.ends.discard(self)
            self.other.transport.close()


class Proxy:
    def __init__(self, targets: Sequence[int], failed_probes: Callable[[int], int] = lambda index: 0) -> None:
        self._targets, self._failed_probes, self._turn = targets, failed_probes, itertools.count()
        self.ends: set[_End] = set()
        self.tasks = Tasks()
        self._stalled: list[_End] = []
        # This is set except during a partition.
        self.whole = asyncio.Event()
        self.whole.set()

    async def __aenter__(self) -> Self:
        self._server = await asyncio.get_running_loop().create_server(lambda: _End(self), LOOPBACK, 0, backlog=2048)
        self.port: int = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_: object) -> None:
        self._server.close()
        await self.tasks.cancel()
        self.heal()
        self.cut()

    def next_targets(self) -> list[int]:
        """The order in which to try the targets: in rotation, but with the fewest failed probes in a row first."""
        first, count = next(self._turn), len(self._targets)
        in_turn = [(first + step) % count for step in range(count)]
        return [self._targets[index] for index in sorted(in_turn, key=self._failed_probes)]

    def cut(self) -> None:
        for end in list(self.ends):
            end.transport.abort()

    def stall(self) -> None:
        """Holds back the open connections' data until `release` delivers it late. New connections work."""
        self._stalled = [end for end in self.ends if not end.transport.is_closing()]
        for end in self._stalled:
            end.transport.pause_reading()

    def release(self) -> None:
        for end in self._stalled:
            if not end.transport.is_closing():
                end.transport.resume_reading()

    def partition(self) -> None:
        """Lets nothing through until `heal`: no data, no new connection and no close. Neither side gets an error."""
        self.whole.clear()

    def heal(self) -> None:
        """Delivers what was held back, as TCP would."""
        self.whole.set()
        for end in list(self.ends):
            end.pass_on()
            if not end.transport.is_closing():
                end.transport.resume_reading()

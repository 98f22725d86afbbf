"""All of this gateway's live connections."""

import asyncio
import time

from prometheus_client import Gauge

from inktable.infra.runtime.clock import now_ms
from inktable.infra.runtime.tasks import Tasks
from inktable.protocol.refusal import Refusal
from inktable.v1.live_pb2 import Heartbeat
from inktable_gateway.live import isolation
from inktable_gateway.live.presence import REPORT_EVERY_S
from inktable_gateway.live.send_queue import outgoing
from inktable_gateway.live.session import Gateway, Link, Session

CONNECTIONS = Gauge("inktable_live_connections", "Open live channels.")

_HEARTBEAT = outgoing(heartbeat=Heartbeat())
# A game gets a tick, and a connection a heartbeat, only after about a second with nothing else sent: an update carries
# the clock, and any message shows that the connection is alive.
_QUIET_S = 0.85
_QUIET_CHECK_S = 0.1
# A gateway that is cut off keeps a new connection in silence for this long. After a silence, unlike after a refusal,
# every gRPC client opens a new socket, which a load balancer can send elsewhere.
_HELD_S = 5.0


def _cut_off() -> Refusal:
    return Refusal("UNAVAILABLE", "This gateway is cut off from the rest of the server. Connect again.")


class Sessions:
    def __init__(self, gateway: Gateway, tasks: Tasks) -> None:
        self._gateway = gateway
        self._open: set[Session] = set()
        self._pen_epoch = 0
        self._stopping: Refusal | None = None
        self._isolation = isolation.Isolation(gateway.backend, lambda: self._close_open(_cut_off()))
        tasks.every(isolation.CHECK_EVERY_S, self._isolation.check)
        CONNECTIONS.set_function(lambda: len(self._open))
        tasks.every(_QUIET_CHECK_S, self._send_heartbeats)
        tasks.every(REPORT_EVERY_S, self._report_presence)

    async def serve(self, link: Link) -> Refusal | None:
        try:
            async with asyncio.timeout(_HELD_S):
                await self._isolation.in_touch.wait()
        except TimeoutError:
            refusal: Refusal | None = _cut_off()
        else:
            refusal = self._stopping
        # The pen epoch comes from the clock, so that a later connection has a higher one on any gateway.
        self._pen_epoch = max(self._pen_epoch + 1, now_ms())
        session = Session(self._gateway, link, self._pen_epoch)
        if refusal is not None:
            session.send_queue.close(refusal)
        self._open.add(session)
        try:
            return await session.run()
        finally:
            self._open.remove(session)

    def check_tokens(self, player_id: str) -> None:
        for session in self._open:
            session.check_token(player_id)

    def close_all(self) -> None:
        """Closes every connection, and any that opens later, because the server is stopping."""
        self._stopping = Refusal("UNAVAILABLE", "The server is stopping. Connect again.")
        self._close_open(self._stopping)

    def _close_open(self, refusal: Refusal) -> None:
        for session in self._open:
            session.send_queue.close(refusal)

    async def _send_heartbeats(self) -> None:
        """Sends ticks to quiet games, then heartbeats to the connections that are still quiet."""
        quiet_since = time.monotonic() - _QUIET_S
        for feed in self._gateway.games.all():
            feed.tick(unless_since=quiet_since)
        for session in self._open:
            if session.send_queue.last_put_at < quiet_since and session.has_said_hello:
                session.send_queue.put(_HEARTBEAT)

    async def _report_presence(self) -> None:
        for session in self._open:
            session.report_presence()
        self._gateway.presence.report()

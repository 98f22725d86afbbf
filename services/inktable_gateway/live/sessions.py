"""All of this gateway's live connections."""

import asyncio
from contextlib import suppress

from prometheus_client import Gauge

from inktable.infra.runtime.clock import now_ms
from inktable.infra.runtime.tasks import in_slices
from inktable.protocol.refusal import Refusal
from inktable_gateway.connections.connection import CLOSE_WAIT_S, Connection
from inktable_gateway.connections.outgoing import HEARTBEAT
from inktable_gateway.connections.scheduler import STEPS_PER_S, Scheduler
from inktable_gateway.live import isolation
from inktable_gateway.live.gateway import Gateway
from inktable_gateway.live.presence import REPORT_EVERY_S
from inktable_gateway.live.session import Session

CONNECTIONS = Gauge("inktable_live_connections", "Open live channels.")

# A game gets a tick, and a connection a heartbeat, only after about a second with nothing else sent: an update carries
# the clock, and any message shows that the connection is alive.
_QUIET_S = 0.9
_QUIET_CHECK_STEPS = STEPS_PER_S // 20
# A gateway that is cut off keeps a new connection in silence for this long. After a silence, unlike after a refusal,
# every gRPC client opens a new socket, which a load balancer can send elsewhere.
_HELD_S = 5.0


def _cut_off() -> Refusal:
    return Refusal("UNAVAILABLE", "This gateway is cut off from the rest of the server. Connect again.")


class Sessions:
    def __init__(self, gateway: Gateway, scheduler: Scheduler) -> None:
        self._gateway, self._scheduler = gateway, scheduler
        self._open: set[Session] = set()
        self._all_gone = asyncio.Event()
        self._pen_epoch = 0
        self._is_checking_quiet = False
        self._stopping: Refusal | None = None
        self._isolation = isolation.Isolation(gateway.backend, lambda: self._close_open(_cut_off()))
        gateway.tasks.every(isolation.CHECK_EVERY_S, self._isolation.check)
        CONNECTIONS.set_function(lambda: len(self._open))
        gateway.tasks.every(REPORT_EVERY_S, self._report_presence)

    def __len__(self) -> int:
        return len(self._open)

    def open(self, connection: Connection) -> None:
        self._open.add(session := Session(self._gateway, connection, self._forget))
        self._all_gone.clear()
        session.start(self._admit)
        if not self._is_checking_quiet:
            self._check_quiet_soon()

    def check_tokens(self, revoked_id: str) -> None:
        for session in self._open:
            session.check_token(revoked_id)

    async def close_all(self) -> None:
        """Closes every connection, and any that opens later, because the server is stopping."""
        self._stopping = Refusal("UNAVAILABLE", "The server is stopping. Connect again.")
        self._close_open(self._stopping)
        if self._open:
            with suppress(TimeoutError):  # Newcomers could keep the wait going.
                await asyncio.wait_for(self._all_gone.wait(), CLOSE_WAIT_S)

    async def _admit(self) -> int:
        """Returns a new connection's pen epoch, or refuses the connection."""
        if not self._isolation.in_touch.is_set():
            try:
                await asyncio.wait_for(self._isolation.in_touch.wait(), _HELD_S)
            except TimeoutError:
                raise _cut_off() from None
        if self._stopping is not None:
            raise self._stopping
        # The pen epoch comes from the clock, so that a later connection has a higher one on any gateway.
        self._pen_epoch = max(self._pen_epoch + 1, now_ms())
        return self._pen_epoch

    def _forget(self, session: Session) -> None:
        self._open.remove(session)
        if not self._open:
            self._all_gone.set()

    def _close_open(self, refusal: Refusal) -> None:
        for session in self._open:
            session.connection.close(refusal)

    def _check_quiet_soon(self) -> None:
        self._is_checking_quiet = bool(self._open)
        if self._is_checking_quiet:
            self._scheduler.call_at(self._scheduler.step + _QUIET_CHECK_STEPS, self._send_heartbeats)

    def _send_heartbeats(self) -> None:
        """Sends ticks to quiet games, and heartbeats to the quiet connections that view no game."""
        self._check_quiet_soon()
        quiet_since = self._scheduler.now - _QUIET_S
        for feed in self._gateway.games.all():
            if feed.ticked_at < quiet_since:
                feed.tick()
        for connection in self._gateway.unticked:
            if connection.last_put_at < quiet_since:
                connection.put(HEARTBEAT)

    async def _report_presence(self) -> None:
        async for sessions in in_slices(self._open, 512):
            for session in sessions:
                session.connection.check_progress()
                session.report_presence()
        self._gateway.presence.report()

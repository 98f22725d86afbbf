"""Notices that the gateway is cut off from the cluster, so that its players can go to another."""

import asyncio
from collections.abc import Callable

import structlog

from inktable_gateway.backend import Backend

log = structlog.get_logger()

CHECK_EVERY_S = 0.25
# Checks are counted rather than timed, so that a gateway which wakes from a freeze first reads what has arrived. These
# many outlast a move to another NATS server, and leave players time to return before their seats count as away.
_UNHEARD_CHECKS = 14
# A connection to `rules` is renewed now and then, so one check cannot show that it is out of reach.
_UNEXPLAINED_CHECKS = 4


class Isolation:
    def __init__(self, backend: Backend, on_isolated: Callable[[], None]) -> None:
        self._backend, self._on_isolated = backend, on_isolated
        self._unheard = self._unexplained = 0
        # This is set except while the gateway is cut off.
        self.in_touch = asyncio.Event()
        self.in_touch.set()

    async def check(self) -> None:
        backend = self._backend
        self._unheard = 0 if backend.games.has_replica or backend.rooms.has_replica else self._unheard + 1
        # When `rules` says that it cannot work either, no other gateway is better off, and players may as well stay.
        self._unexplained = self._unexplained + 1 if self._unheard and not backend.rules.says_not_ready else 0
        if self._unheard < _UNHEARD_CHECKS or not self._unexplained:
            self.in_touch.set()
        elif self._unexplained >= _UNEXPLAINED_CHECKS and self.in_touch.is_set():
            log.warning("cut off from the other services, so sending players to another gateway")
            self.in_touch.clear()
            self._on_isolated()

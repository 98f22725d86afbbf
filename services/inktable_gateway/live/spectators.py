"""A game's spectators at this gateway, who are all sent the same."""

import asyncio

from inktable.infra.runtime.tasks import Tasks
from inktable_gateway.live.send_queue import Outbox, Outgoing

AT_ONCE = 8
_PAUSE_S = 0.001


class Gallery:
    """A crowd is served a few at a time, so players never wait for it, and what gathers meanwhile shares a write."""

    def __init__(self, tasks: Tasks) -> None:
        self._tasks = tasks
        self._owed: dict[Outbox, list[Outgoing]] = {}
        self._is_serving = False

    def __len__(self) -> int:
        return len(self._owed)

    def add(self, outbox: Outbox) -> None:
        self._owed[outbox] = []

    def remove(self, outbox: Outbox) -> None:
        self._serve(outbox)
        self._owed.pop(outbox, None)

    def put(self, message: Outgoing) -> None:
        if len(self._owed) <= AT_ONCE and not self._is_serving:
            for outbox in self._owed:
                outbox.put(message)
            return
        for owed in self._owed.values():
            owed.append(message)
        if not self._is_serving:
            self._is_serving = True
            self._tasks.spawn(self._serve_in_turn())

    async def _serve_in_turn(self) -> None:
        while waiting := [outbox for outbox, owed in self._owed.items() if owed]:
            for first in range(0, len(waiting), AT_ONCE):
                await asyncio.sleep(_PAUSE_S)
                for outbox in waiting[first : first + AT_ONCE]:
                    self._serve(outbox)
        self._is_serving = False

    def _serve(self, outbox: Outbox) -> None:
        if owed := self._owed.get(outbox):
            for message in owed:
                outbox.put(message)
            owed.clear()

"""Fans a game's messages out to its spectators at this gateway, who all get the same ones."""

import asyncio

from inktable.infra.runtime.tasks import Tasks
from inktable_gateway.live.send_queue import Outgoing, SendQueue

# A crowd of spectators is written to eight at a time, a millisecond apart and after the players, so that it holds no
# player up.
AT_ONCE = 8
_PAUSE_S = 0.001


class SpectatorFanout:
    """Sends to spectators a few at a time. The messages that gather for a spectator meanwhile are sent together."""

    def __init__(self, tasks: Tasks) -> None:
        self._tasks = tasks
        self._pending: dict[SendQueue, list[Outgoing]] = {}
        self._is_serving = False

    def __len__(self) -> int:
        return len(self._pending)

    def add(self, send_queue: SendQueue) -> None:
        self._pending[send_queue] = []

    def remove(self, send_queue: SendQueue) -> None:
        self._serve(send_queue)
        self._pending.pop(send_queue, None)

    def put(self, message: Outgoing) -> None:
        if len(self._pending) <= AT_ONCE and not self._is_serving:
            for send_queue in self._pending:
                send_queue.put(message)
            return
        for pending in self._pending.values():
            pending.append(message)
        if not self._is_serving:
            self._is_serving = True
            self._tasks.spawn(self._serve_in_turn())

    async def _serve_in_turn(self) -> None:
        while waiting := [send_queue for send_queue, pending in self._pending.items() if pending]:
            for first in range(0, len(waiting), AT_ONCE):
                await asyncio.sleep(_PAUSE_S)
                for send_queue in waiting[first : first + AT_ONCE]:
                    self._serve(send_queue)
        self._is_serving = False

    def _serve(self, send_queue: SendQueue) -> None:
        if pending := self._pending.get(send_queue):
            for message in pending:
                send_queue.put(message)
            pending.clear()

"""Keeps this replica's share of one kind of assignment running."""

import asyncio
from collections.abc import Awaitable, Callable

import structlog

from inktable.client import Refusal
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.people.hosted_bots import Assignments
from inktable_bots.sharding import RoomSharding

log = structlog.get_logger()

_RETRY_AFTER_S = 1.0


class Supervisor:
    def __init__(
        self,
        assignments: Assignments,
        play: Callable[[str, str], Awaitable[None]],
        sharding: RoomSharding,
        tasks: Tasks,
    ) -> None:
        """`play` is given an assignment's id and room id, and returns when the assignment is over."""
        self._assignments, self._play, self._sharding, self._tasks = assignments, play, sharding, tasks
        self._rooms: dict[str, str] = {}
        self._running: dict[str, asyncio.Task[None]] = {}

    def count_running(self) -> int:
        return len(self._running)

    async def follow(self) -> None:
        async def add(assignment_id: str, room_id: str) -> None:
            self._rooms[assignment_id] = room_id
            self._start_or_stop(assignment_id, room_id)

        await self._assignments.follow(add)

    async def rebalance(self) -> None:
        """Starts the assignments in the rooms that this replica owns, and stops those in the rooms that it has lost."""
        for assignment_id, room_id in self._rooms.items():
            self._start_or_stop(assignment_id, room_id)

    async def forget_gone(self) -> None:
        """Forgets the assignments that ended on another replica."""
        known = set(self._rooms)
        for assignment_id in known - set(await self._assignments.ids()) - self._running.keys():
            self._rooms.pop(assignment_id, None)

    def _start_or_stop(self, assignment_id: str, room_id: str) -> None:
        if not self._sharding.owns(room_id):
            if assignment_id in self._running:
                self._running.pop(assignment_id).cancel()
        elif assignment_id not in self._running:
            self._running[assignment_id] = self._tasks.spawn(self._run(assignment_id, room_id))

    async def _run(self, assignment_id: str, room_id: str) -> None:
        while True:
            try:
                await self._play(assignment_id, room_id)
                await self._assignments.forget(assignment_id)
                del self._rooms[assignment_id], self._running[assignment_id]
                return
            except Refusal as refusal:
                log.warning("a bot was cut off", room_id=room_id, reason=refusal.reason)
            except Exception as error:
                log.error("a bot failed", room_id=room_id, exc_info=error)
            await asyncio.sleep(_RETRY_AFTER_S)

"""The one record that holds quick match's state. Any replica may change it: conditional writes order the changes."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from inktable.infra.nats.records import Records
from inktable.infra.nats.stream import Conflict
from inktable.infra.runtime.tasks import Tasks
from inktable.internal.v1.matching_pb2 import MatchState
from inktable.protocol.refusal import Refusal, unavailable

T = TypeVar("T")
_Change = Callable[[MatchState], Any]

_KEY = "state"
_WAITING_CHANGES = 2048
_CHANGES_PER_WRITE = 128
_TRIES = 16


class MatchRecord:
    def __init__(self, records: Records, tasks: Tasks) -> None:
        self._records, self._tasks = records, tasks
        self._waiting: deque[tuple[_Change, asyncio.Future[Any]]] = deque()
        self._busy = False

    async def apply(self, change: Callable[[MatchState], T]) -> T:
        """Applies `change` to the current state, and returns its result once the state is stored.

        `change` is called again after a conflict. The changes that are waiting share one read, and one write if they
        changed anything.
        """
        if len(self._waiting) >= _WAITING_CHANGES:
            raise unavailable("The queue")
        done: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append((change, done))
        if not self._busy:
            self._busy = True
            self._tasks.spawn(self._work())
        return await done

    async def _work(self) -> None:
        while self._waiting:
            batch = [self._waiting.popleft() for _ in range(min(len(self._waiting), _CHANGES_PER_WRITE))]
            try:
                outcomes = await self._write([change for change, _ in batch])
            except Exception as error:
                outcomes = [error] * len(batch)
            for (_, done), outcome in zip(batch, outcomes, strict=True):
                if not done.cancelled():
                    (done.set_exception if isinstance(outcome, Exception) else done.set_result)(outcome)
        self._busy = False

    async def _write(self, changes: Sequence[_Change]) -> list[Any]:
        for _ in range(_TRIES):
            stored = await self._records.get(_KEY)
            before, position = (stored.data, stored.position) if stored else (b"", 0)
            state, outcomes = MatchState.FromString(before), []
            for change in changes:
                try:
                    outcomes.append(change(state))
                except Refusal as refusal:
                    outcomes.append(refusal)
            with suppress(Conflict):
                if (after := state.SerializeToString()) != before:
                    await self._records.put(_KEY, after, after=position)
                return outcomes
        raise unavailable("The queue")

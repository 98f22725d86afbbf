"""Ways to break a guarantee inside a replica, to show that the checker notices."""

import time
from typing import Any

from inktable.infra.nats.connection import Connection
from inktable.infra.nats.stream import Stream
from inktable.infra.runtime import clock
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.logs import Logs
from inktable.internal.v1.hosts_pb2 import LogEntry


def _drop_the_sequence_check() -> None:
    append = Stream.append

    async def unchecked(self: Stream, subject: str, data: bytes, *, after: int | None = None, **rest: Any) -> int:
        return await append(self, subject, data, after=None if subject.startswith("game.") else after, **rest)

    Stream.append = unchecked  # type: ignore[method-assign]


def _acknowledge_before_appending() -> None:
    """Makes a game's appends happen after the answer. They are still checked and in order."""
    append, tasks = Logs.append, Tasks()
    latest: dict[str, Any] = {}

    async def write_behind(self: Logs, log_id: str, entry: LogEntry, after: int) -> int:
        if self.kind != "game" or not after:
            return await append(self, log_id, entry, after)
        earlier = latest.pop(log_id, None)
        position: int = max(after, await earlier) if earlier else after
        latest[log_id] = tasks.spawn(append(self, log_id, entry, position))
        return position

    Logs.append = write_behind  # type: ignore[method-assign]


def _trust_the_machines_clock() -> None:
    correct = clock.correct

    def by_the_machine(reference_ns: int, asked_ns: int, answered_ns: int) -> None:
        correct(time.time_ns(), time.monotonic_ns(), time.monotonic_ns())

    clock.correct = by_the_machine


def _stay_when_cut_off() -> None:
    from inktable_gateway.live.isolation import Isolation  # Not at the top, where every replica would load it.

    async def stay(self: object) -> None:
        pass

    Connection._stay_with_quorum = Isolation.check = stay  # type: ignore[method-assign]


SABOTAGES = {
    "no-sequence-check": _drop_the_sequence_check,
    "early-acknowledgement": _acknowledge_before_appending,
    "machine-clock": _trust_the_machines_clock,
    "no-failover": _stay_when_cut_off,
}

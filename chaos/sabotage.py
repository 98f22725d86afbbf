"""Ways to break a guarantee inside a replica, to show that the checker notices."""

from typing import Any

from inktable.infra.nats.stream import Stream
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


SABOTAGES = {"no-sequence-check": _drop_the_sequence_check, "early-acknowledgement": _acknowledge_before_appending}

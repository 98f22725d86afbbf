"""One subscription for each room or game that this gateway follows, shared by all who need it."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Generic, TypeVar

from inktable.infra.nats import subjects
from inktable.infra.nats.bus import Bus
from inktable.infra.nats.connection import Unsubscribe
from inktable.infra.rpc.faults import as_refusal
from inktable.infra.runtime.tasks import Tasks
from inktable.protocol.fields import is_id
from inktable.protocol.refusal import Refusal

# An unused feed is kept this long, so that a client that reconnects, or draws by unary calls, finds it still open.
_KEPT_UNUSED_S = 5.0


class Feed(ABC):
    @abstractmethod
    def receive(self, topic: str, data: bytes) -> None: ...

    async def load(self) -> None:  # noqa: B027
        """Reads the current state. It is called after subscribing, so that no change falls between the two."""

    def is_busy(self) -> bool:
        return False


F = TypeVar("F", bound=Feed)


@dataclass
class _Held(Generic[F]):
    feed: F
    opening: "asyncio.Task[Unsubscribe | Refusal]"
    users: int = 0
    used_at: float = 0.0


class Feeds(Generic[F]):
    def __init__(self, bus: Bus, kind: str, make: Callable[[str], F], tasks: Tasks) -> None:
        self._bus, self._kind, self._make, self._tasks = bus, kind, make, tasks
        self._held: dict[str, _Held[F]] = {}
        tasks.every(1.0, self._close_unused)

    def get(self, log_id: str) -> F | None:
        held = self._held.get(log_id)
        return None if held is None else held.feed

    def watched(self, log_id: str) -> F | None:
        """The log's feed if it is open and in use, or else None."""
        held = self._held.get(log_id)
        return held.feed if held is not None and held.users and held.opening.done() else None

    def all(self) -> list[F]:
        return [held.feed for held in self._held.values()]

    @asynccontextmanager
    async def use(self, log_id: str) -> AsyncIterator[F]:
        if not is_id(log_id):
            raise Refusal(f"{self._kind.upper()}_NOT_FOUND", f"There is no such {self._kind}.")
        if (held := self._held.get(log_id)) is None:
            feed = self._make(log_id)
            held = self._held[log_id] = _Held(feed, self._tasks.spawn(self._open(log_id, feed)))
        held.users += 1
        try:
            if isinstance(opened := await asyncio.shield(held.opening), Refusal):
                raise opened
            yield held.feed
        finally:
            held.users, held.used_at = held.users - 1, time.monotonic()

    async def _open(self, log_id: str, feed: F) -> Unsubscribe | Refusal:
        def receive(subject: str, data: bytes) -> None:
            feed.receive(subject.rpartition(".")[2], data)

        unsubscribe = None
        try:
            unsubscribe = await self._bus.subscribe(subjects.notifications(self._kind, log_id, "*"), receive)
            await self._bus.flush()
            await feed.load()
        except Exception as error:
            del self._held[log_id]
            if unsubscribe is not None:
                await unsubscribe()
            return as_refusal(error)
        return unsubscribe

    async def _close_unused(self) -> None:
        oldest = time.monotonic() - _KEPT_UNUSED_S
        for log_id, held in list(self._held.items()):
            unused = held.opening.done() and not held.users and held.used_at < oldest and not held.feed.is_busy()
            if unused and not isinstance(unsubscribe := held.opening.result(), Refusal):
                del self._held[log_id]
                await unsubscribe()

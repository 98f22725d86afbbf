"""One subscription for each room or game that this gateway follows, shared by all who need it."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable, Set
from contextlib import AbstractContextManager, asynccontextmanager
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

from inktable.infra.nats import subjects
from inktable.infra.nats.bus import Bus, Message
from inktable.infra.nats.connection import Unsubscribe
from inktable.infra.nats.trace_headers import carriers_in
from inktable.infra.rpc.faults import as_refusal
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.tracing import conventions, spans
from inktable.protocol.fields import is_id
from inktable.protocol.refusal import Refusal
from inktable.v1.player_pb2 import Player
from inktable_gateway.live.reloads import Reloads

# An unused feed is kept this long, so that a client that reconnects, or draws by unary calls, finds it still open.
_KEPT_UNUSED_S = 5.0


class Feed(ABC):
    def __init__(self) -> None:
        # A feed calls this with all the players whose new names it needs, whenever those change.
        self.on_players: Callable[[Set[str]], None] = lambda player_ids: None

    @abstractmethod
    def receive(self, topic: str, data: bytes) -> None: ...

    @abstractmethod
    def rename(self, player: Player) -> None: ...

    @abstractmethod
    async def load(self) -> None:
        """Reads the current state. It is called after subscribing, so that no change falls between the two."""

    @abstractmethod
    async def reload(self) -> None:
        """Reads again what nothing else would show to be missing after notifications were lost.

        The timer's announcements reveal a lost change, but nothing reveals lost chat or the last of the ink.
        """

    def mark_stale(self) -> None:  # noqa: B027
        """Called as soon as notifications were lost, while the reload may have to wait."""

    def is_busy(self) -> bool:
        return False


F = TypeVar("F", bound=Feed)


@dataclass
class _Held(Generic[F]):
    feed: F
    opening: "asyncio.Task[Unsubscribe | Refusal]"
    users: int = 0
    used_at: float = 0.0
    player_ids: Set[str] = frozenset()

    def release(self) -> None:
        self.users, self.used_at = self.users - 1, time.monotonic()


class Feeds(Generic[F]):
    def __init__(self, bus: Bus, kind: str, make: Callable[[str], F], reloads: Reloads, tasks: Tasks) -> None:
        self._bus, self._kind, self._make, self._reloads, self._tasks = bus, kind, make, reloads, tasks
        self._held: dict[str, _Held[F]] = {}
        self._by_player: dict[str, list[F]] = {}
        self._is_resync_due = False
        tasks.every(1.0, self._close_unused)

    def get(self, log_id: str) -> F | None:
        held = self._held.get(log_id)
        return None if held is None else held.feed

    def is_open(self, log_id: str) -> bool:
        return log_id in self._held and self._held[log_id].opening.done()

    def is_in_use(self, log_id: str) -> bool:
        """Whether anyone uses the log's feed, or waits for it to open."""
        return log_id in self._held and self._held[log_id].users > 0

    def all(self) -> list[F]:
        return [held.feed for held in self._held.values()]

    def rename(self, player: Player) -> None:
        """Tells the feeds that have the player.

        All feeds hear of an erasure, which has an empty name, because any room may hold or be reading their old chat.
        """
        for feed in list(self._by_player.get(player.id, ())) if player.name else self.all():
            feed.rename(player)

    def resync(self) -> None:
        """Reloads every feed after notifications were lost. NATS reports each dropped message, so calls are merged."""
        if not self._is_resync_due:
            self._is_resync_due = True
            asyncio.get_running_loop().call_soon(self._resync_now)

    @asynccontextmanager
    async def use(self, log_id: str) -> AsyncIterator[F]:
        feed = await self.hold(log_id)
        try:
            yield feed
        finally:
            self.release(log_id)

    async def hold(self, log_id: str) -> F:
        """Returns the log's feed, which stays open until it is released."""
        if not is_id(log_id):
            raise Refusal(f"{self._kind.upper()}_NOT_FOUND", f"There is no such {self._kind}.")
        if (held := self._held.get(log_id)) is None:
            feed = self._make(log_id)
            held = self._held[log_id] = _Held(feed, self._tasks.spawn(self._open(log_id, feed)))
            feed.on_players = partial(self._note_players, log_id, held)
        held.users += 1
        try:
            if isinstance(opened := await asyncio.shield(held.opening), Refusal):
                raise opened
        except BaseException:
            held.release()
            raise
        return held.feed

    def hold_open(self, log_id: str) -> F:
        """Does what `hold` does, without waiting, for a feed that `is_open`."""
        self._held[log_id].users += 1
        return self._held[log_id].feed

    def release(self, log_id: str) -> None:
        self._held[log_id].release()

    def fanning_out(self, log_id: str, topic: str) -> AbstractContextManager[object]:
        """Traces the fan-out of a notification of this gateway's own, which NATS does not send back to it."""
        return spans.ending([span.start_child(*self._describe_fan_out(log_id, topic)) for span in spans.sampled()])

    def _resync_now(self) -> None:
        self._is_resync_due = False
        for feed in self.all():
            feed.mark_stale()
            self._reloads.request(feed.reload)

    def _note_players(self, log_id: str, held: _Held[F], player_ids: Set[str]) -> None:
        if self._held.get(log_id) is not held:  # A read that was under way can finish after its feed has closed.
            return
        if player_ids == held.player_ids:
            return
        for player_id in held.player_ids - player_ids:
            self._by_player[player_id].remove(held.feed)
            if not self._by_player[player_id]:
                del self._by_player[player_id]
        for player_id in player_ids - held.player_ids:
            self._by_player.setdefault(player_id, []).append(held.feed)
        held.player_ids = player_ids

    def _forget(self, log_id: str) -> None:
        self._note_players(log_id, self._held[log_id], frozenset())
        del self._held[log_id]

    async def _open(self, log_id: str, feed: F) -> Unsubscribe | Refusal:
        def receive(message: Message) -> None:
            topic = message.subject.rpartition(".")[2]
            if not (spans.is_on and message.headers):
                feed.receive(topic, message.data)
                return
            fan_out = self._describe_fan_out(log_id, topic)
            with spans.ending([spans.start(*fan_out, parent) for parent in carriers_in(message.headers)]):
                feed.receive(topic, message.data)

        unsubscribe = None
        try:
            unsubscribe = await self._bus.subscribe_raw(subjects.notifications(self._kind, log_id, ">"), receive)
            await self._bus.flush()
            await feed.load()
        except Exception as error:
            self._forget(log_id)
            if unsubscribe is not None:
                await unsubscribe()
            return as_refusal(error)
        return unsubscribe

    def _describe_fan_out(self, log_id: str, topic: str) -> conventions.Description:
        return conventions.messaging("process", f"news.{self._kind}.{topic}", conventions.log_id(self._kind, log_id))

    async def _close_unused(self) -> None:
        oldest = time.monotonic() - _KEPT_UNUSED_S
        for log_id, held in list(self._held.items()):
            unused = held.opening.done() and not held.users and held.used_at < oldest and not held.feed.is_busy()
            if unused and not isinstance(unsubscribe := held.opening.result(), Refusal):
                self._forget(log_id)
                await unsubscribe()

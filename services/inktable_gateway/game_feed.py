"""Passes a game's changes, ticks and ink to its viewers, each with what they may see."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from inktable.engine.table import seat_of, visible_canvases
from inktable.engine.views import events_for, view_for
from inktable.ink.chunks import in_parts
from inktable.internal.v1.games_pb2 import GameChanged, InkRelay, Snapshot
from inktable.refusal import Refusal
from inktable.runtime.tasks import Tasks, now_ms
from inktable.v1.ink_pb2 import InkChunk
from inktable.v1.live_pb2 import GameUpdate, InkFrame, Tick
from inktable.v1.player_pb2 import Player
from inktable.v1.table_pb2 import Table
from inktable_gateway.backend import Backend
from inktable_gateway.feeds import Feed
from inktable_gateway.ink_desk import InkDesk
from inktable_gateway.outbox import Outbox, Outgoing

_RETRY_S = 0.5


@dataclass(eq=False)
class Viewer:
    player_id: str
    outbox: Outbox
    canvases: frozenset[int] = frozenset()


class GameFeed(Feed):
    def __init__(self, game_id: str, backend: Backend, tasks: Tasks) -> None:
        self._game_id, self._backend, self._tasks = game_id, backend, tasks
        self._snapshot = Snapshot()
        self._players: list[Player] = []
        self._viewers: set[Viewer] = set()
        self._is_behind = False
        self._refreshing: asyncio.Task[None] | None = None
        self.ink = InkDesk(game_id, backend.store, self._show_ink, tasks)

    @property
    def table(self) -> Table:
        return self._snapshot.public.table

    async def load(self) -> None:
        await self.refresh()
        self._players = await self._backend.store.players.get_all(seat.player_id for seat in self.table.seats)
        if self.table.canvases:
            await self.ink.read_store()

    async def refresh(self) -> None:
        snapshot = await self._backend.snapshot(self._game_id)
        self._adopt(GameChanged(snapshot=snapshot, after_version=snapshot.version))

    def refresh_soon(self) -> None:
        self._is_behind = True
        if self._refreshing is None or self._refreshing.done():
            self._refreshing = self._tasks.spawn(self._catch_up())

    async def _catch_up(self) -> None:
        """Keeps trying while anyone watches: after a game's last change, no tick would ask again."""
        while self._is_behind:
            self._is_behind = False
            try:
                await self.refresh()
            except Refusal as refusal:
                if not (refusal.is_passing and self._viewers):
                    raise
                self._is_behind = True
                await asyncio.sleep(_RETRY_S)

    def is_busy(self) -> bool:
        return self.ink.is_busy

    def add(self, viewer: Viewer) -> None:
        self.ink.relay_now()
        self._viewers.add(viewer)
        view = view_for(self._snapshot, seat_of(self.table, viewer.player_id), now_ms())
        viewer.outbox.put(Outgoing(game=GameUpdate(view=view, after_version=view.version, players=self._players)))
        self._uncover(viewer)

    def remove(self, viewer: Viewer) -> None:
        self._viewers.discard(viewer)

    def rename(self, player: Player) -> None:
        """A player who has lost their name is being erased, and loses their ink too."""
        if all(seated.id != player.id for seated in self._players):
            return
        self._players = [player if seated.id == player.id else seated for seated in self._players]
        seats = self.table.seats
        own = {canvas.id for canvas in self.table.canvases if seats[canvas.pen_seat].player_id == player.id}
        if own and not player.name:
            self.ink.drop(own, {canvas.id for canvas in self.table.canvases})

    def receive(self, topic: str, data: bytes) -> None:
        if topic == "ink":
            self.ink.receive(InkRelay.FromString(data))
        elif topic == "changed":
            self._adopt(GameChanged.FromString(data))
        elif (tick := Tick.FromString(data)).version > self._snapshot.version:
            self.refresh_soon()
        elif tick.version == self._snapshot.version:
            outgoing = Outgoing(tick=tick)
            for viewer in self._viewers:
                viewer.outbox.put(outgoing)

    def _adopt(self, changed: GameChanged) -> None:
        if changed.snapshot.version <= self._snapshot.version:
            return
        self.ink.relay_now()
        self._snapshot, now = changed.snapshot, now_ms()
        self.ink.follow(self.table)
        by_seat: dict[int | None, Outgoing] = {}
        for viewer in self._viewers:
            seat = seat_of(self.table, viewer.player_id)
            if seat not in by_seat:
                view, events = view_for(self._snapshot, seat, now), events_for(changed.events, seat)
                by_seat[seat] = Outgoing(game=GameUpdate(view=view, after_version=changed.after_version, events=events))
            viewer.outbox.put(by_seat[seat])
            self._uncover(viewer)

    def _uncover(self, viewer: Viewer) -> None:
        """Sends what is already on the canvases that the viewer could not see before."""
        before, viewer.canvases = viewer.canvases, visible_canvases(self.table, seat_of(self.table, viewer.player_id))
        for frame in self._frames(self.ink.on(viewer.canvases - before)):
            viewer.outbox.put(frame)

    def _show_ink(self, chunks: Sequence[InkChunk]) -> None:
        by_canvases: dict[frozenset[int], list[Outgoing]] = {}
        for viewer in self._viewers:
            if viewer.canvases not in by_canvases:
                by_canvases[viewer.canvases] = self._frames([c for c in chunks if c.canvas_id in viewer.canvases])
            for frame in by_canvases[viewer.canvases]:
                viewer.outbox.put(frame)

    def _frames(self, chunks: Sequence[InkChunk]) -> list[Outgoing]:
        return [Outgoing(ink=InkFrame(game_id=self._game_id, chunks=part)) for part in in_parts(chunks)]

"""Passes a game's changes, ticks and ink to its viewers, each with what they may see."""

import asyncio
import math
import time
from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import partial

from inktable.domain.engine import clock
from inktable.domain.engine.table import drawer_of, is_over
from inktable.domain.engine.views import edit_change
from inktable.infra.runtime.clock import now_ms
from inktable.infra.runtime.tasks import Tasks
from inktable.internal.v1.games_pb2 import GameChanged, InkRelay, PublicTable
from inktable.protocol.ink.encoded_chunks import EncodedChunk
from inktable.protocol.refusal import Refusal
from inktable.protocol.withholding import withhold_guesses
from inktable.v1.content_pb2 import Withheld
from inktable.v1.ink_pb2 import InkChunk
from inktable.v1.live_pb2 import GameUpdate, InkFrame, Tick
from inktable.v1.player_pb2 import Player
from inktable.v1.table_pb2 import ClockReading, Table
from inktable_gateway.backend import Backend
from inktable_gateway.connections.connection import Connection
from inktable_gateway.connections.outgoing import HEARTBEAT, Outgoing, outgoing
from inktable_gateway.connections.scheduler import Scheduler
from inktable_gateway.ink.relayer import InkRelayer
from inktable_gateway.live.feeds import Feed
from inktable_gateway.live.framing import Updates
from inktable_gateway.live.permissions import TablePermissions
from inktable_gateway.live.reloads import Reloads

_RETRY_S = 0.5
# A tick that would soon be due goes with a frame of ink, and shares its write.
_EARLY_TICK_S = 0.84
# A chunk with this key is a canvas's last, whatever its drawer sends.
_LAST_PEN_EPOCH, _LAST_SEQUENCE = 2**64 - 1, 2**32 - 1


@dataclass(slots=True)
class _Viewer:
    player_id: str
    canvases: frozenset[int] = frozenset()


class GameFeed(Feed):
    def __init__(self, game_id: str, backend: Backend, scheduler: Scheduler, reloads: Reloads, tasks: Tasks) -> None:
        super().__init__()
        self._game_id, self._backend, self._tasks = game_id, backend, tasks
        self.version = 0
        # The latest `GameChanged` and its table. Messages are kept encoded, which takes a fraction of the memory.
        self._latest = self._encoded_table = b""
        self.permissions = TablePermissions(Table())
        self.opened_at = time.monotonic()
        # When the viewers last got the clock, in a tick or an update.
        self.ticked_at = self.opened_at
        # When the game last changed, and when it last had new ink.
        self.changed_at = self.inked_at = -math.inf
        # An encoded `GameUpdate` with only the players.
        self._players = b""
        self._named_ids: list[str] = []
        self._viewers: dict[Connection, _Viewer] = {}
        # What has been taken down, and the message that says so.
        self._withheld_canvases: Set[int] = frozenset()
        self._withheld_guesses: Set[int] = frozenset()
        self._withheld: Outgoing | None = None
        self._is_behind = False
        self._refreshing: asyncio.Task[None] | None = None
        self.relayer = InkRelayer(
            game_id, backend.store, self._show_ink, lambda: reloads.request(self.reload), scheduler, tasks
        )

    @property
    def table(self) -> Table:
        return self.permissions.table

    async def load(self) -> None:
        self.relayer.peers.announce()
        if (withheld := self._backend.store.takedowns.known(self._game_id)) is not None:
            self.withhold(withheld)
        await self.refresh()
        await self._name_players()
        if self.table.canvases:
            await self.reload()

    async def _name_players(self) -> None:
        """Reads the players' names. After a seat has changed hands, each viewer then starts as a newcomer does."""
        while self._named_ids != (holder_ids := self.permissions.holder_ids):
            players = await self._backend.store.players.get_all(holder_ids)
            self._players, self._named_ids = GameUpdate(players=players).SerializeToString(), holder_ids
            for connection, viewer in list(self._viewers.items()):
                self.add(viewer.player_id, connection)

    async def reload(self) -> None:
        await self.relayer.read_store()

    async def refresh(self) -> None:
        self._adopt(await self._backend.latest_change(self._game_id))

    def refresh_soon(self) -> None:
        self._is_behind = True
        if self._refreshing is None or self._refreshing.done():
            self._refreshing = self._tasks.spawn(self._catch_up())

    async def _catch_up(self) -> None:
        """Reloads the game, and retries for as long as it has viewers.

        If the lost change was the game's last, no later notification would reveal the loss again.
        """
        while self._is_behind:
            self._is_behind = False
            try:
                await self.refresh()
            except Refusal as refusal:
                if not (refusal.is_retryable and self._viewers):
                    raise
                self._is_behind = True
                await asyncio.sleep(_RETRY_S)

    def is_busy(self) -> bool:
        return self.relayer.writer.is_busy

    def add(self, player_id: str, connection: Connection) -> None:
        self.relayer.relay_now()
        connection.is_spectator = not self.permissions.was_seated(player_id)
        # If not all connections can be served, it is better that the newest games lag than that all do.
        connection.rank = math.inf if connection.is_spectator else self.opened_at
        latest = GameChanged.FromString(self._latest)
        del latest.events[:]
        first = self._updates(latest, GameUpdate(after_version=self.version).SerializeToString() + self._players)
        connection.put(first.for_seat(self.permissions.seat_of(player_id)))
        if self._withheld is not None:
            connection.put(self._withheld)
        self._viewers[connection] = viewer = _Viewer(player_id)
        self._send_newly_visible_ink(connection, viewer)

    def remove(self, connection: Connection) -> None:
        del self._viewers[connection]

    def rename(self, player: Player) -> None:
        """Shows a seated player's new name. The room's feed does too, but only while the player is in the room.

        An empty name means that the player is being erased, so their ink is dropped.
        """
        if not self.permissions.was_seated(player.id):
            return
        players = [player if old.id == player.id else old for old in GameUpdate.FromString(self._players).players]
        before, self._players = self._players, GameUpdate(players=players).SerializeToString()
        if player.name and self._players != before:
            renamed = outgoing(renamed=player)
            for connection in self._viewers:
                connection.put(renamed)
        own = {canvas.id for canvas in self.table.canvases if drawer_of(self.table, canvas) == player.id}
        if own and not player.name:
            self.relayer.drop(own, "The canvas has been erased.")

    def withhold(self, withheld: Withheld) -> None:
        """Takes drawings and guesses off the viewers' screens, and out of what later viewers get."""
        canvas_ids = frozenset(withheld.canvas_ids) - self._withheld_canvases
        self._withheld_canvases, self._withheld_guesses = frozenset(withheld.canvas_ids), frozenset(withheld.guess_ids)
        self._withheld = outgoing(withheld=withheld)
        self._latest = self._without_withheld(self._latest)
        self.relayer.drop(canvas_ids, "A moderator has taken the canvas down.")
        for connection, viewer in self._viewers.items():
            connection.put(self._withheld)
            self._clear(connection, canvas_ids & viewer.canvases)

    def tick(self) -> None:
        """Sends the viewers the clock, from this gateway's own copy of it. Once the game is over, it is a heartbeat."""
        self.ticked_at, message = time.monotonic(), HEARTBEAT
        if self._viewers and not is_over(self.table):
            reading = self._read_clock(GameChanged.FromString(self._latest))
            message = outgoing(tick=Tick(game_id=self._game_id, version=self.version, clock=reading))
        for connection in self._viewers:
            connection.put(message)

    def receive(self, topic: str, data: bytes) -> None:
        if topic == "ink":
            self.relayer.receive(InkRelay.FromString(data))
        elif topic == "changed":
            self.changed_at = time.monotonic()
            self._adopt(data)
        elif int(data) > self.version:
            self.refresh_soon()

    def _adopt(self, encoded: bytes) -> None:
        if self._withheld_guesses:  # The change may have left the rules service before that learnt of a takedown.
            encoded = self._without_withheld(encoded)
        changed = GameChanged.FromString(encoded)
        if changed.version <= self.version:
            return
        self.relayer.relay_now()
        self._latest, self.version = encoded, changed.version
        encoded_table = PublicTable.FromString(changed.public).table
        if table_changed := encoded_table != self._encoded_table:
            self._encoded_table, table = encoded_table, Table.FromString(encoded_table)
            self.permissions = TablePermissions(table)
            self.relayer.follow(table)
            self.on_players(self.permissions.player_ids)
            if self._named_ids and self._named_ids != self.permissions.holder_ids:
                self._tasks.spawn(self._name_players())
        updates = self._updates(changed, GameUpdate(after_version=changed.after_version).SerializeToString())
        self.ticked_at = time.monotonic()
        for connection, viewer in self._viewers.items():
            connection.put(updates.for_seat(self.permissions.seat_of(viewer.player_id)))
            if table_changed:
                self._send_newly_visible_ink(connection, viewer)

    def _without_withheld(self, encoded: bytes) -> bytes:
        changed = GameChanged.FromString(encoded)
        edit_change(changed, partial(withhold_guesses, guess_ids=self._withheld_guesses))
        return changed.SerializeToString()

    def _clear(self, connection: Connection, canvas_ids: Set[int]) -> None:
        """Blanks canvases for a client that does not know the `withheld` message."""
        if canvas_ids:
            last = InkChunk(pen_epoch=_LAST_PEN_EPOCH, sequence=_LAST_SEQUENCE, clear=InkChunk.Clear())
            frame = InkFrame(game_id=self._game_id)
            for canvas_id in sorted(canvas_ids):
                frame.chunks.add(canvas_id=canvas_id).MergeFrom(last)
            connection.put(outgoing(ink=frame))

    def _updates(self, changed: GameChanged, opening: bytes) -> Updates:
        return Updates(self._game_id, changed, self._read_clock(changed), opening)

    def _read_clock(self, changed: GameChanged) -> ClockReading:
        return clock.read(changed.clock, self.table.deadline_ms, now_ms())

    def _send_newly_visible_ink(self, connection: Connection, viewer: _Viewer) -> None:
        """Sends what is already on the canvases that the viewer could not see before."""
        visible = self.permissions.visible_to(self.permissions.seat_of(viewer.player_id))
        if newly_visible := visible - viewer.canvases:
            connection.put_backlog(self.relayer.frames_on(newly_visible))
            self._clear(connection, newly_visible & self._withheld_canvases)
        viewer.canvases = visible

    def _show_ink(self, chunks: Sequence[EncodedChunk]) -> None:
        self.inked_at = time.monotonic()
        if self.inked_at - self.ticked_at > _EARLY_TICK_S:
            self.tick()
        by_canvases: dict[frozenset[int], list[Outgoing]] = {}
        for connection, viewer in self._viewers.items():
            if (frames := by_canvases.get(canvases := viewer.canvases)) is None:
                frames = by_canvases[canvases] = self.relayer.frames_of(chunks, canvases)
            for frame in frames:
                connection.put_now(frame)

"""Takes one game's ink from every transport, relays it in frames, and passes it on to be stored."""

import asyncio
from collections.abc import Callable, Sequence, Set

from prometheus_client import Counter

from inktable.domain.engine.table import check_pen, seat_of
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.store import Store
from inktable.internal.v1.games_pb2 import InkRelay
from inktable.protocol.ink.encoded_chunks import EncodedChunk
from inktable.protocol.ink.key_set import KeySet
from inktable.protocol.refusal import Refusal
from inktable.v1.table_pb2 import GAME_STATUS_PLAYING, Table
from inktable_gateway.connections.outgoing import Outgoing
from inktable_gateway.connections.scheduler import Scheduler
from inktable_gateway.ink.peers import InkPeers
from inktable_gateway.ink.round_ink import RoundInk
from inktable_gateway.ink.writer import InkWriter, OnStored
from inktable_gateway.kernel import Pen, read_batch

CHUNKS = Counter("inktable_ink_chunks", "New ink chunks taken from drawers.")

# Ink after a lull is relayed at once, and then a frame at most every 50 ms. A busy gateway sends fewer, larger frames.
_STEPS_PER_FRAME, _BUSY_STEPS_PER_FRAME = 2, 8
# What a pen may draw, counted as the rate limit counts ink. It is more than a hand draws between two stored batches.
PEN_ALLOWANCE = 1_000


class InkRelayer:
    def __init__(
        self,
        game_id: str,
        store: Store,
        show: Callable[[Sequence[EncodedChunk]], None],
        on_gap: Callable[[], None],
        scheduler: Scheduler,
        tasks: Tasks,
    ) -> None:
        """`on_gap` is called when a stored batch was missed, and arranges a `read_store`."""
        self._game_id, self._store, self._scheduler, self._show, self._on_gap = game_id, store, scheduler, show, on_gap
        self.writer = InkWriter(game_id, store, self._take_pens_back, self._on_written, scheduler, tasks)
        self.peers = InkPeers(game_id, store.bus)
        self._table = Table()
        # Who may draw on each open canvas.
        self._drawers: dict[int, str] = {}
        # The pens that are lent, by canvas, each with who is to hear that its chunks are stored.
        self._lent: dict[int, tuple[Pen, OnStored]] = {}
        # The canvases that take no more ink, each with what its drawer is told.
        self._dropped: dict[int, str] = {}
        # Pens add to this very list.
        self._unrelayed: list[EncodedChunk] = []
        self._relayed_step = 0
        self._begin_round(0)

    def follow(self, table: Table) -> None:
        self._take_pens_back()
        self._enter(table.round)
        self._table, self._drawers = table, {}
        if table.status == GAME_STATUS_PLAYING and table.round == self._round:
            for canvas in table.canvases:
                player_id = table.seats[canvas.pen_seat].player_id
                if canvas.open and canvas.id not in self._dropped and seat_of(table, player_id) == canvas.pen_seat:
                    self._drawers[canvas.id] = player_id
        if not self._drawers:
            self.writer.flush_soon()

    def take(self, player_id: str, chunks: Sequence[EncodedChunk], on_stored: OnStored) -> None:
        """Takes all of a drawer's chunks, to be relayed and stored, or refuses them all."""
        self._take_back_pens_for(chunks)
        self.writer.check_room_for(chunks)
        for chunk in chunks:
            if self._drawers.get(chunk.canvas_id) != player_id:
                self._take_repeats(player_id, chunk.canvas_id, chunks, on_stored)
                return
        self._ink.check_room_for(chunks)
        to_store = []
        for chunk in chunks:
            if self._ink.add(chunk):
                to_store.append(chunk)
                if not self._unrelayed:
                    self._relay_soon()
                self._unrelayed.append(chunk)
            elif self._unstored.discard(chunk):  # The gateway that relayed it may have died before storing it.
                to_store.append(chunk)
        self.writer.add(self._round, chunks, to_store, on_stored)

    def lend_pen(self, last: EncodedChunk, on_stored: OnStored) -> Pen | None:
        """A pen for the drawer whose chunk `take` has just taken, unless a limit is near.

        That call left a batch waiting. Writing it takes the pen back, so all that the pen draws gets stored.
        """
        if last.canvas_id not in self._drawers:
            return None
        if not (self.writer.is_keeping_up and self._ink.can_go_on_from(last, PEN_ALLOWANCE)):
            return None
        pen = Pen(self._game_id, last, PEN_ALLOWANCE, self._unrelayed, self._relay_soon)
        self._lent[last.canvas_id] = pen, on_stored
        return pen

    def frames_on(self, canvas_ids: Set[int]) -> list[Outgoing]:
        """All of the round's ink on these canvases."""
        self._take_pens_back()
        return self._ink.frames_on(canvas_ids)

    def frames_of(self, chunks: Sequence[EncodedChunk], canvas_ids: Set[int]) -> list[Outgoing]:
        return self._ink.frames_of(chunks, canvas_ids)

    def drop(self, canvas_ids: Set[int], why: str) -> None:
        """Forgets some canvases, which are being erased or taken down, and refuses any more of their ink with `why`."""
        self._take_pens_back()
        self._dropped |= dict.fromkeys(canvas_ids, why)
        self._unrelayed[:] = [chunk for chunk in self._unrelayed if chunk.canvas_id not in canvas_ids]
        self.writer.drop(canvas_ids)
        self._ink.drop(canvas_ids)
        self.follow(self._table)

    def relay_now(self) -> None:
        if self._unrelayed:
            chunks, self._relayed_step = self._unrelayed[:], self._scheduler.step
            self._unrelayed.clear()
            CHUNKS.inc(len(chunks))
            self._show(chunks)
            if self.peers.exist:
                self.peers.relay(self._round, chunks)

    def receive(self, relay: InkRelay) -> None:
        """Adds another gateway's ink.

        Stored batches are relayed too, which fills in for any relay that was lost. Each names the batch before it, so a
        missing batch is noticed and read from the store.
        """
        self.peers.exist = True
        round_number, chunks = read_batch(relay.batch)
        self._enter(round_number)
        if round_number == self._round:
            self._add(chunks, relay.position)
            if relay.previous_position not in self._positions:
                self._on_gap()
        if not relay.batch:  # A newcomer lacks what has not been stored yet.
            self.writer.flush_soon()

    async def read_store(self) -> None:
        round_number = self._round
        async for position, batch in self._store.ink.read_encoded(self._game_id, round_number):
            if round_number == self._round and position not in self._positions:
                self._add(read_batch(batch)[1], position)
                await asyncio.sleep(0)  # Batches that have already come would otherwise be taken without a pause.

    def _relay_soon(self) -> None:
        steps = _BUSY_STEPS_PER_FRAME if self._scheduler.is_busy else _STEPS_PER_FRAME
        self._scheduler.call_at(self._relayed_step + steps, self.relay_now)

    def _take_pens_back(self) -> None:
        for canvas_id in list(self._lent):
            self._take_pen_back(canvas_id)

    def _take_back_pens_for(self, chunks: Sequence[EncodedChunk]) -> None:
        for chunk in chunks:
            if chunk.canvas_id in self._lent:
                self._take_pen_back(chunk.canvas_id)

    def _take_pen_back(self, canvas_id: int) -> None:
        pen, on_stored = self._lent.pop(canvas_id)
        if drawn := pen.take_back():
            self._ink.add_run(drawn)
            self.writer.add(self._round, drawn, drawn, on_stored)

    def _take_repeats(
        self, player_id: str, canvas_id: int, chunks: Sequence[EncodedChunk], on_stored: OnStored
    ) -> None:
        """Acknowledges a player's own chunks that were all taken before `canvas_id` closed, and refuses any others."""
        seat = seat_of(self._table, player_id)
        own = {canvas.id for canvas in self._table.canvases if canvas.pen_seat == seat}
        if all(each.canvas_id in own and each in self._ink.known and each not in self._unstored for each in chunks):
            self.writer.add(self._round, chunks, (), on_stored)
            self.writer.flush_soon()
            return
        check_pen(self._table, seat, canvas_id)
        # The table may be out of date: another gateway's ink can be the first to show that the round is over.
        raise Refusal("CANVAS_CLOSED", self._dropped.get(canvas_id, "The canvas's round is over."))

    def _enter(self, round_number: int) -> None:
        if round_number > self._round:
            self._take_pens_back()
            self.relay_now()
            self._begin_round(round_number)

    def _begin_round(self, round_number: int) -> None:
        self._round, self._drawers, self._ink = round_number, {}, RoundInk(self._game_id)
        # The chunks that other gateways have relayed, and that are not known to be stored or on their way there.
        self._unstored = KeySet()
        # The positions of this round's stored batches that `_ink` holds. A relay of unstored chunks has the position 0.
        self._positions = {0}

    def _add(self, chunks: Sequence[EncodedChunk], position: int) -> None:
        if position and position in self._positions:
            return
        self._positions.add(position)
        self._take_back_pens_for(chunks)
        new = []
        for chunk in chunks:
            if chunk.canvas_id not in self._dropped and self._ink.add(chunk):
                new.append(chunk)
                if not position:
                    self._unstored.add(chunk)
            elif position:
                self._unstored.discard(chunk)
        if new:
            self._show(new)

    def _on_written(self, round_number: int, stored: InkRelay) -> None:
        if round_number == self._round:
            self._positions.add(stored.position)
        self.peers.relay_stored(round_number, stored)

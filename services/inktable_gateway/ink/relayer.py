"""Holds the current round's ink of one game, relays new chunks in frames, and passes them on to be stored.

The ink is held encoded, so a viewer who comes late costs no read.
"""

import asyncio
import math
from collections.abc import Callable, Sequence, Set

from prometheus_client import Counter

from inktable.domain.round_ink import RoundInk
from inktable.infra.nats import subjects
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.store import Store
from inktable.internal.v1.games_pb2 import InkRelay
from inktable.protocol import wire
from inktable.protocol.ink.encoded_chunks import EncodedChunk, encode_chunks, encoded_batch, parts_of
from inktable.protocol.refusal import Refusal
from inktable.v1.table_pb2 import GAME_STATUS_PLAYING, Table
from inktable_gateway.ink.pacer import InkPacer
from inktable_gateway.ink.writer import InkWriter, OnStored

CHUNKS = Counter("inktable_ink_chunks", "New ink chunks taken from drawers.")

# Ticks are rounded up to multiples of 10 ms, so that many games share one turn of the event loop and one write to NATS.
_STEP_S = 0.01
_IN_RELAY = wire.tag(InkRelay.BATCH_FIELD_NUMBER)


class InkRelayer:
    def __init__(
        self,
        game_id: str,
        store: Store,
        pacer: InkPacer,
        show: Callable[[Sequence[EncodedChunk]], None],
        on_gap: Callable[[], None],
        tasks: Tasks,
    ) -> None:
        """`on_gap` is called when a stored batch was missed, and arranges a `read_store`."""
        self._game_id, self._store, self._pacer, self._show, self._on_gap = game_id, store, pacer, show, on_gap
        self._subject = subjects.notifications("game", game_id, "ink")
        self.writer = InkWriter(game_id, store, self._on_written, tasks)
        self._round = 0
        self._ink = RoundInk()
        # The positions of this round's stored batches that `_ink` holds. A relay of unstored chunks has the position 0.
        self._positions = {0}
        self._unrelayed: list[EncodedChunk] = []
        self._dropped: set[int] = set()

    @property
    def is_busy(self) -> bool:
        return self.writer.is_busy

    def on(self, canvas_ids: Set[int]) -> list[EncodedChunk]:
        return self._ink.on(canvas_ids)

    def is_stored(self, chunk: EncodedChunk) -> bool:
        return chunk in self._ink.stored

    def follow(self, table: Table) -> None:
        self._enter(table.round)
        if table.status != GAME_STATUS_PLAYING or not any(canvas.open for canvas in table.canvases):
            self.writer.flush_soon()

    def take(self, round_number: int, chunks: Sequence[EncodedChunk], on_stored: OnStored) -> None:
        """Takes a drawer's chunks, to be relayed and stored.

        The caller has checked the pen against its copy of the table. That copy may be out of date, and another
        gateway's ink may already have shown that the round is over.
        """
        if round_number < self._round:
            raise Refusal("CANVAS_CLOSED", "The canvas's round is over.")
        if self._dropped and any(chunk.canvas_id in self._dropped for chunk in chunks):
            raise Refusal("CANVAS_CLOSED", "The canvas has been erased.")
        self._ink.check_room_for(chunks)
        self.writer.add(self._round, chunks, self._ink, on_stored)
        if not self._unrelayed:
            loop = asyncio.get_running_loop()
            loop.call_at(math.ceil((loop.time() + self._pacer.tick_s) / _STEP_S) * _STEP_S, self.relay_now)
        self._unrelayed += self._ink.add(chunks)

    def drop(self, canvas_ids: Set[int]) -> None:
        """Forgets some of the round's canvases, whose drawer is being erased, and takes no more of their ink."""
        self._dropped |= canvas_ids
        self.writer.drop(canvas_ids)
        self._ink.drop(canvas_ids)

    def relay_now(self) -> None:
        chunks, self._unrelayed = self._unrelayed, []
        if chunks:
            CHUNKS.inc(len(chunks))
            self._show(chunks)
            for part in parts_of(chunks):
                self._store.bus.post(self._subject, _IN_RELAY + wire.sized(encoded_batch(part, self._round)))

    def receive(self, relay: InkRelay, chunks: Sequence[EncodedChunk]) -> None:
        """Adds the `chunks` of a relay.

        Stored batches are relayed too, which fills in for any relay that was lost. Each names the batch before it, so a
        missing batch is noticed and read from the store.
        """
        self._enter(relay.batch.round)
        if relay.batch.round == self._round:
            self._add(chunks, relay.position)
            if relay.previous_position not in self._positions:
                self._on_gap()

    async def read_store(self) -> None:
        round_number = self._round
        async for position, batch in self._store.ink.read(self._game_id, round_number):
            if round_number == self._round and position not in self._positions:
                self._add(encode_chunks(batch.chunks), position)

    def _enter(self, round_number: int) -> None:
        if round_number > self._round:
            self.relay_now()
            self._round, self._ink, self._positions = round_number, RoundInk(), {0}

    def _add(self, chunks: Sequence[EncodedChunk], position: int) -> None:
        if position not in self._positions:
            self._positions.add(position)
            for chunk in chunks:
                self._ink.stored.add(chunk)
        elif position:
            return
        if new := self._ink.add([chunk for chunk in chunks if chunk.canvas_id not in self._dropped]):
            self._show(new)

    def _on_written(self, relay: InkRelay, chunks: Sequence[EncodedChunk]) -> None:
        self.receive(relay, chunks)
        self._store.bus.post(self._subject, relay.SerializeToString())

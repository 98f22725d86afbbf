"""One game's ink at this gateway: relayed once a tick, and passed on to be stored."""

import asyncio
from collections.abc import Callable, Sequence, Set

from prometheus_client import Counter

from inktable.ink.chunks import in_parts
from inktable.ink.round_ink import RoundInk
from inktable.internal.v1.games_pb2 import InkRelay
from inktable.refusal import Refusal
from inktable.runtime.tasks import Tasks, insisting
from inktable.store import subjects
from inktable.store.store import Store
from inktable.v1.ink_pb2 import InkBatch, InkChunk
from inktable.v1.table_pb2 import GAME_STATUS_PLAYING, Table
from inktable_gateway.ink_writer import InkWriter, OnStored

CHUNKS = Counter("inktable_ink_chunks", "Ink chunks taken from drawers.")

_TICK_S = 0.03


class InkDesk:
    def __init__(self, game_id: str, store: Store, show: Callable[[Sequence[InkChunk]], None], tasks: Tasks) -> None:
        self._game_id, self._store, self._show, self._tasks = game_id, store, show, tasks
        self.writer = InkWriter(game_id, store, self._on_written, tasks)
        self._round = 0
        self._ink = RoundInk()
        # The stored batches of this round that `_ink` holds.
        self._positions = {0}
        self._unrelayed: list[InkChunk] = []
        self._dropped: set[int] = set()

    @property
    def is_busy(self) -> bool:
        return self.writer.is_busy

    def on(self, canvas_ids: frozenset[int]) -> list[InkChunk]:
        return self._ink.on(canvas_ids)

    def is_stored(self, chunk: InkChunk) -> bool:
        return chunk in self._ink.stored

    def follow(self, table: Table) -> None:
        self._enter(table.round)
        if table.status != GAME_STATUS_PLAYING or not any(canvas.open for canvas in table.canvases):
            self.writer.hurry()

    def take(self, round_number: int, chunks: Sequence[InkChunk], on_stored: OnStored) -> None:
        """The caller has checked the pen, by a table that another gateway's ink may show to be out of date."""
        if round_number < self._round:
            raise Refusal("CANVAS_CLOSED", "The canvas's round is over.")
        if any(chunk.canvas_id in self._dropped for chunk in chunks):
            raise Refusal("CANVAS_CLOSED", "The canvas has been erased.")
        self._ink.check_room_for(chunks)
        self.writer.add(self._round, chunks, self._ink, on_stored)
        CHUNKS.inc(len(chunks))
        if not self._unrelayed:
            asyncio.get_running_loop().call_later(_TICK_S, self.relay_now)
        self._unrelayed += self._ink.add(chunks)

    def drop(self, canvas_ids: Set[int], all_ids: Set[int]) -> None:
        """Forgets some of the round's canvases, whose drawer is being erased, and takes no more of their ink."""
        self.writer.drop(canvas_ids)
        if not canvas_ids <= self._dropped:
            self._dropped |= canvas_ids
            before, self._ink = self._ink, RoundInk()
            self._ink.stored, self._ink.queued = before.stored, before.queued
            self._ink.add(before.on(frozenset(all_ids) - canvas_ids))

    def relay_now(self) -> None:
        chunks, self._unrelayed = self._unrelayed, []
        if chunks:
            self._show(chunks)
            for part in in_parts(chunks):
                self._publish(InkRelay(batch=InkBatch(round=self._round, chunks=part)))

    def receive(self, relay: InkRelay) -> None:
        """From any gateway, this one included. A stored batch fills in whatever relay was lost."""
        self._enter(relay.batch.round)
        if relay.batch.round == self._round:
            self._add(relay.batch, relay.position)
            if relay.previous_position not in self._positions:
                self._tasks.spawn(insisting(self.read_store))

    async def read_store(self) -> None:
        round_number = self._round
        async for position, batch in self._store.ink.read(self._game_id, round_number):
            if round_number == self._round:
                self._add(batch, position)

    def _enter(self, round_number: int) -> None:
        if round_number > self._round:
            self.relay_now()
            self._round, self._ink, self._positions = round_number, RoundInk(), {0}

    def _add(self, batch: InkBatch, position: int) -> None:
        if position not in self._positions:
            self._positions.add(position)
            for chunk in batch.chunks:
                self._ink.stored.add(chunk)
        elif position:
            return
        if new := self._ink.add(chunk for chunk in batch.chunks if chunk.canvas_id not in self._dropped):
            self._show(new)

    def _on_written(self, relay: InkRelay) -> None:
        self.receive(relay)
        self._publish(relay)

    def _publish(self, relay: InkRelay) -> None:
        self._tasks.spawn(
            self._store.bus.publish(subjects.news("game", self._game_id, "ink"), relay.SerializeToString())
        )

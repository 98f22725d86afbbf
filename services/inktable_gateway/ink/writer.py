"""Stores one game's ink in batches, and acknowledges each batch to its drawers."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Sequence, Set
from functools import partial

from inktable.infra.runtime.clock import now_ms
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.store import Store
from inktable.internal.v1.games_pb2 import InkRelay
from inktable.protocol import limits
from inktable.protocol.ink.encoded_chunks import EncodedChunk, encoded_batch
from inktable.protocol.refusal import Refusal
from inktable_gateway.connections.scheduler import STEPS_PER_S, Scheduler

# Called once for each stored batch, with the chunks that were added to the batch with this callback.
OnStored = Callable[[Sequence[EncodedChunk]], None]

# A game's ink is stored about once a second, so that one append serves many chunks. Viewers do not wait for it, because
# chunks are relayed before they are stored. All games store on the same few steps, so that NATS wakes once for many.
_WRITE_AFTER_STEPS, _SHARED_STEPS = STEPS_PER_S, STEPS_PER_S // 4
_RETRY_S = 0.25
# A gateway that reads a batch works through it in one go.
_BATCH_BYTES = 128 * 1024


class _Batch:
    __slots__ = ("by_drawer", "is_due", "new", "round", "size")

    def __init__(self, round_number: int) -> None:
        self.round = round_number
        # The chunks to write: those that are neither stored nor in an earlier batch.
        self.new: list[EncodedChunk] = []
        self.by_drawer: defaultdict[OnStored, list[EncodedChunk]] = defaultdict(list)
        self.size = 0
        self.is_due = False


class InkWriter:
    def __init__(
        self,
        game_id: str,
        store: Store,
        before_write: Callable[[], None],
        on_written: Callable[[int, InkRelay], None],
        scheduler: Scheduler,
        tasks: Tasks,
    ) -> None:
        """`before_write` may still add to the batch. `on_written` gets each stored batch's round, and the batch."""
        self._game_id, self._store, self._on_written = game_id, store, on_written
        self._before_write, self._scheduler, self._tasks = before_write, scheduler, tasks
        self._waiting: list[_Batch] = []
        # The last of those, until its write begins.
        self._filling: _Batch | None = None
        self._waiting_bytes = 0
        self._writing: asyncio.Task[None] | None = None
        self._last_round = self._last_position = 0

    @property
    def is_busy(self) -> bool:
        return bool(self._waiting)

    @property
    def is_keeping_up(self) -> bool:
        return self._waiting_bytes < _BATCH_BYTES

    def check_room_for(self, chunks: Sequence[EncodedChunk]) -> None:
        if self._waiting_bytes + _size_of(chunks) > limits.UNSTORED_INK_BYTES_PER_GAME:
            raise Refusal("UNAVAILABLE", "Ink is coming faster than it can be stored. Send it again.")

    def add(
        self, round_number: int, chunks: Sequence[EncodedChunk], new: Sequence[EncodedChunk], on_stored: OnStored
    ) -> None:
        """Stores the `new` chunks with the next batch, and then acknowledges all the `chunks`.

        A repeat is not written again, because a canvas's limits count each key once.
        """
        batch, size = self._filling, _size_of(chunks)
        if batch is None or batch.round != round_number or batch.size + size > _BATCH_BYTES:
            batch = self._begin_batch(round_number)
        batch.new += new
        batch.by_drawer[on_stored] += chunks
        batch.size += size
        self._waiting_bytes += size

    def drop(self, canvas_ids: Set[int]) -> None:
        for batch in self._waiting:
            batch.new = [chunk for chunk in batch.new if chunk.canvas_id not in canvas_ids]

    def flush_soon(self) -> None:
        if self._filling is not None:
            self._make_due(self._filling)

    async def flush(self) -> None:
        """Stores what is waiting, if that can be done within a few seconds."""
        self.flush_soon()
        if self._writing is not None:
            await asyncio.wait([self._writing], timeout=3)

    def _begin_batch(self, round_number: int) -> _Batch:
        self.flush_soon()
        self._waiting.append(batch := _Batch(round_number))
        self._filling = batch
        step = (self._scheduler.current_step() + _WRITE_AFTER_STEPS) // _SHARED_STEPS * _SHARED_STEPS
        self._scheduler.call_at(step, partial(self._make_due, batch))
        return batch

    def _make_due(self, batch: _Batch) -> None:
        if not batch.is_due:
            batch.is_due = True
            self._writing = self._writing or self._tasks.spawn(self._write())

    async def _write(self) -> None:
        try:
            while self._waiting and self._waiting[0].is_due:
                try:
                    await self._write_batch(self._waiting[0])
                except Refusal:
                    await asyncio.sleep(_RETRY_S)
        finally:
            self._writing = None

    async def _write_batch(self, batch: _Batch) -> None:
        self._before_write()
        if batch is self._filling:
            self._filling = None
        if batch.new:
            encoded = encoded_batch(batch.new, batch.round, now_ms())
            position = await self._store.ink.append_encoded(self._game_id, batch.round, encoded)
            previous = self._last_position if self._last_round == batch.round else 0
            self._last_round, self._last_position = batch.round, position
            self._on_written(batch.round, InkRelay(batch=encoded, position=position, previous_position=previous))
        del self._waiting[0]
        self._waiting_bytes -= batch.size
        for on_stored, own in batch.by_drawer.items():
            on_stored(own)
        batch.new, batch.by_drawer = [], defaultdict(list)  # The scheduler may hold the batch for another second.


def _size_of(chunks: Sequence[EncodedChunk]) -> int:
    return sum([len(chunk.encoded) for chunk in chunks])

"""Stores one game's ink in batches, and acknowledges each batch to its drawers."""

import asyncio
from collections.abc import Callable, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field

from inktable.domain.round_ink import RoundInk
from inktable.infra.runtime.clock import now_ms
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.store import Store
from inktable.internal.v1.games_pb2 import InkRelay
from inktable.protocol import limits
from inktable.protocol.ink.encoded_chunks import EncodedChunk, encoded_batch
from inktable.protocol.refusal import Refusal
from inktable.v1.ink_pb2 import InkBatch

# Called once for each stored batch, with the chunks that were added to the batch with this callback.
OnStored = Callable[[Sequence[EncodedChunk]], None]
OnWritten = Callable[[InkRelay, Sequence[EncodedChunk]], None]

# A game's ink is stored about once a second, so that one append serves many chunks. Viewers do not wait for it, because
# chunks are relayed before they are stored.
_WRITE_EVERY_S = 1.0
_RETRY_S = 0.25
_BATCH_BYTES = 512 * 1024


@dataclass
class _Batch:
    round: int
    # The chunks to write: those that are neither stored nor in an earlier batch.
    new: list[EncodedChunk] = field(default_factory=list)
    by_drawer: dict[OnStored, list[EncodedChunk]] = field(default_factory=dict)
    size: int = 0
    # Set once a write of the batch has begun. It then takes no more chunks.
    sealed: bool = False


class InkWriter:
    def __init__(self, game_id: str, store: Store, on_written: OnWritten, tasks: Tasks) -> None:
        self._game_id, self._store, self._on_written, self._tasks = game_id, store, on_written, tasks
        self._waiting: list[_Batch] = []
        self._waiting_bytes = 0
        self._writing: asyncio.Task[None] | None = None
        self._flush_requested = asyncio.Event()
        self._last_round = self._last_position = 0

    @property
    def is_busy(self) -> bool:
        return self._writing is not None and not self._writing.done()

    def add(self, round_number: int, chunks: Sequence[EncodedChunk], ink: RoundInk, on_stored: OnStored) -> None:
        """Queues chunks for the next batch.

        A repeated chunk is acknowledged with its batch but not written again, because a canvas's limits count each key
        once.
        """
        size = 0
        for chunk in chunks:
            size += len(chunk.encoded)
        if self._waiting_bytes + size > limits.UNSTORED_INK_BYTES_PER_GAME:
            raise Refusal("UNAVAILABLE", "Ink is coming faster than it can be stored. Send it again.")
        batch = self._waiting[-1] if self._waiting else None
        if batch is None or batch.sealed or batch.round != round_number or batch.size + size > _BATCH_BYTES:
            self._waiting.append(batch := _Batch(round_number))
        if not self.is_busy:
            self._flush_requested.clear()
            self._writing = self._tasks.spawn(self._write())
        for chunk in chunks:
            if chunk not in ink.stored and ink.queued.add(chunk):
                batch.new.append(chunk)
        batch.by_drawer.setdefault(on_stored, []).extend(chunks)
        batch.size += size
        self._waiting_bytes += size

    def drop(self, canvas_ids: Set[int]) -> None:
        for batch in self._waiting:
            batch.new = [chunk for chunk in batch.new if chunk.canvas_id not in canvas_ids]

    def flush_soon(self) -> None:
        self._flush_requested.set()

    async def flush(self) -> None:
        """Stores what is waiting, if that can be done within a few seconds."""
        self.flush_soon()
        if self._writing is not None:
            await asyncio.wait([self._writing], timeout=3)

    async def _write(self) -> None:
        while self._waiting:
            if len(self._waiting) == 1:
                with suppress(TimeoutError):
                    async with asyncio.timeout(_WRITE_EVERY_S):
                        await self._flush_requested.wait()
            try:
                await self._write_batch(self._waiting[0])
            except Refusal:
                await asyncio.sleep(_RETRY_S)

    async def _write_batch(self, batch: _Batch) -> None:
        batch.sealed = True
        if chunks := batch.new:
            stored = InkBatch.FromString(encoded_batch(chunks, batch.round, now_ms()))
            position = await self._store.ink.append(self._game_id, stored)
            previous = self._last_position if self._last_round == batch.round else 0
            self._last_round, self._last_position = batch.round, position
            self._on_written(InkRelay(batch=stored, position=position, previous_position=previous), chunks)
        del self._waiting[0]
        self._waiting_bytes -= batch.size
        for on_stored, own in batch.by_drawer.items():
            on_stored(own)

"""Stores one game's ink in batches, about once a second, and tells each drawer."""

import asyncio
from collections.abc import Callable, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile

from inktable import limits
from inktable.ink.round_ink import RoundInk
from inktable.internal.v1.games_pb2 import InkRelay
from inktable.refusal import Refusal
from inktable.runtime.tasks import Tasks, now_ms
from inktable.store.store import Store
from inktable.v1.ink_pb2 import InkBatch, InkChunk

# Called once a batch, with those of its chunks that were added with it.
OnStored = Callable[[list[InkChunk]], None]

_WRITE_EVERY_S = 1.0
_RETRY_S = 0.25
_BATCH_BYTES = 512 * 1024


@dataclass
class _Waiting:
    round: int
    chunks: Sequence[InkChunk]
    # Those of the chunks that are neither stored nor ahead of these in the queue.
    new: Sequence[InkChunk]
    size: int
    on_stored: OnStored


class InkWriter:
    def __init__(self, game_id: str, store: Store, on_written: Callable[[InkRelay], None], tasks: Tasks) -> None:
        self._game_id, self._store, self._on_written, self._tasks = game_id, store, on_written, tasks
        self._waiting: list[_Waiting] = []
        self._waiting_bytes = 0
        self._writing: asyncio.Task[None] | None = None
        self._hurried = asyncio.Event()
        self._last_written = InkRelay()

    @property
    def is_busy(self) -> bool:
        return self._writing is not None and not self._writing.done()

    def add(self, round_number: int, chunks: Sequence[InkChunk], ink: RoundInk, on_stored: OnStored) -> None:
        """A repeat is acknowledged in its turn but not written: a canvas's limits count each key once."""
        size = sum(chunk.ByteSize() for chunk in chunks)
        if self._waiting_bytes + size > limits.UNSTORED_INK_BYTES_PER_GAME:
            raise Refusal("UNAVAILABLE", "Ink is coming faster than it can be stored. Send it again.")
        new = [chunk for chunk in chunks if chunk not in ink.stored and ink.queued.add(chunk)]
        self._waiting.append(_Waiting(round_number, chunks, new, size, on_stored))
        self._waiting_bytes += size
        if not self.is_busy:
            self._hurried.clear()
            self._writing = self._tasks.spawn(self._write())

    def drop(self, canvas_ids: Set[int]) -> None:
        for waiting in self._waiting:
            waiting.new = [chunk for chunk in waiting.new if chunk.canvas_id not in canvas_ids]

    def hurry(self) -> None:
        self._hurried.set()

    async def flush(self) -> None:
        """Stores what is waiting, if that can be done within a few seconds."""
        self.hurry()
        if self._writing is not None:
            await asyncio.wait([self._writing], timeout=3)

    async def _write(self) -> None:
        while self._waiting:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._hurried.wait(), _WRITE_EVERY_S)
            try:
                await self._write_batch()
            except Refusal:
                await asyncio.sleep(_RETRY_S)

    async def _write_batch(self) -> None:
        batch, size = InkBatch(round=self._waiting[0].round, at_ms=now_ms()), 0
        taken: list[_Waiting] = []
        for waiting in takewhile(lambda waiting: waiting.round == batch.round, self._waiting):
            if taken and size + waiting.size > _BATCH_BYTES:
                self.hurry()
                break
            batch.chunks.extend(waiting.new)
            taken.append(waiting)
            size += waiting.size
        if batch.chunks:
            await self._append(batch)
        del self._waiting[: len(taken)]
        self._waiting_bytes -= size
        by_drawer: dict[OnStored, list[InkChunk]] = {}
        for waiting in taken:
            by_drawer.setdefault(waiting.on_stored, []).extend(waiting.chunks)
        for on_stored, chunks in by_drawer.items():
            on_stored(chunks)

    async def _append(self, batch: InkBatch) -> None:
        position = await self._store.ink.append(self._game_id, batch)
        previous = self._last_written.position if self._last_written.batch.round == batch.round else 0
        self._last_written = InkRelay(batch=InkBatch(round=batch.round), position=position)
        self._on_written(InkRelay(batch=batch, position=position, previous_position=previous))

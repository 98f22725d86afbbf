"""Sends a drawer's ink, and keeps each chunk for resending until the server has stored it."""

import itertools
import time
from collections.abc import Iterable, Sequence, Set

from inktable.client.connection import Connection
from inktable.protocol import limits
from inktable.protocol.ink.chunks import Key, in_parts, key_of
from inktable.protocol.ink.encoded_chunks import check_and_encode
from inktable.protocol.refusal import Refusal
from inktable.v1.ink_pb2 import InkChunk, InkKey, SendInkRequest, StrokePart
from inktable.v1.live_pb2 import FollowRequest, InkRefused

# x, y, and milliseconds since the pen came down.
Point = tuple[int, int, int]


def stroke_chunks(canvas_id: int, points: Sequence[Point], style: StrokePart) -> list[InkChunk]:
    chunks = []
    for start in range(0, len(points), limits.POINTS_PER_CHUNK):
        x, y, t_ms = zip(*points[start : start + limits.POINTS_PER_CHUNK], strict=True)
        chunks.append(InkChunk(canvas_id=canvas_id, stroke=style))
        chunks[-1].stroke.MergeFrom(StrokePart(x=x, y=y, t_ms=t_ms, continues=start > 0))
    return chunks


class Pen:
    def __init__(self, connection: Connection) -> None:
        self.epoch = 0
        # The latest refusal that caused ink to be dropped.
        self.refusal: Refusal | None = None
        self._connection = connection
        self._sequence = itertools.count()
        self._game_id = ""
        self._unstored: dict[Key, InkChunk] = {}
        self._to_resend: set[Key] = set()
        self._resend_at = 0.0

    @property
    def is_stored(self) -> bool:
        return not self._unstored

    def enter(self, game_id: str) -> None:
        """Called when a connection or a game starts. Unstored ink is queued for resending, unless the game is new."""
        if game_id != self._game_id:
            self._game_id = game_id
            self._unstored.clear()
        self._to_resend = set(self._unstored)

    async def add(self, chunks: Sequence[InkChunk]) -> None:
        check_and_encode(chunks)
        for chunk in chunks:
            chunk.pen_epoch, chunk.sequence = self.epoch, next(self._sequence)
            self._unstored[key_of(chunk)] = chunk
        await self._send(chunks)

    async def resend(self) -> None:
        if time.monotonic() < self._resend_at:
            return
        keys, self._to_resend = sorted(self._to_resend & self._unstored.keys()), set()
        chunks = [self._unstored[key] for key in keys]
        for _, same_canvas in itertools.groupby(chunks, key=lambda chunk: chunk.canvas_id):
            await self._send(same_canvas)

    def forget(self, keys: Iterable[InkKey]) -> None:
        for key in keys:
            self._unstored.pop(key_of(key), None)

    def drop(self, canvas_ids: Set[int]) -> None:
        """Gives up the unstored ink of canvases that were taken down."""
        kept = {key: chunk for key, chunk in self._unstored.items() if chunk.canvas_id not in canvas_ids}
        if len(kept) < len(self._unstored):
            self._unstored, self.refusal = kept, Refusal("CANVAS_CLOSED", "A moderator has taken the canvas down.")

    def note_refusal(self, refused: InkRefused, paused: bool) -> None:
        refusal = Refusal.from_error(refused.error)
        if refusal.is_retryable or (paused and refusal.reason == "CANVAS_CLOSED"):
            self._to_resend.update(key_of(key) for key in refused.keys)
            self._resend_at = time.monotonic() + refusal.retry_after_s
        else:
            self.refusal = refusal
            self.forget(refused.keys)

    async def _send(self, chunks: Iterable[InkChunk]) -> None:
        for part in in_parts(chunks, InkChunk.ByteSize):
            await self._connection.send(FollowRequest(ink=SendInkRequest(game_id=self._game_id, chunks=part)))

"""Sends one table's ink, and tracks each chunk until the five other seats have seen it and it is stored."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from inktable.load.link import Link
from inktable.load.meter import Due, Meter, record_done, record_due
from inktable.protocol.ink.chunks import Key, key_of
from inktable.v1.game_pb2 import View
from inktable.v1.ink_pb2 import InkChunk, SendInkRequest, StrokePart
from inktable.v1.live_pb2 import FollowRequest, FollowResponse

SEATS = 6
# With this many chunks in flight, a table's further chunks are not sent, and count as missed.
_MOST_UNSEEN = 2_000
_FRAMES_KEPT = 32


def encode(chunks: Sequence[StrokePart]) -> list[bytes]:
    """Encodes each chunk as a request, to which `Ink.draw` adds the game id and the chunk's key."""
    return [FollowRequest(ink=SendInkRequest(chunks=[InkChunk(stroke=chunk)])).SerializeToString() for chunk in chunks]


@dataclass(slots=True)
class _Sent:
    key: Key
    due: Due
    # A bit for each seat that has yet to see it.
    unseen_by: int


class Ink:
    def __init__(self, meter: Meter, requests: Sequence[bytes], offsets: Sequence[int]) -> None:
        """Each seat sends the requests in a loop, from its own offset."""
        self._meter, self._requests, self._offsets = meter, requests, offsets
        self._sequences = [0] * SEATS
        self._game_id, self._round = "", 0
        self._canvases: dict[int, int] = {}
        self._unseen: dict[Key, _Sent] = {}
        # Recent frames by their bytes. Every seat receives the same bytes, so they are parsed only once.
        self._frames: dict[bytes, list[_Sent]] = {}
        # The number of chunks sent, by game and round.
        self.sent: Counter[tuple[str, int]] = Counter()
        self.unanswered = 0

    def enter(self, view: View) -> None:
        self._game_id, self._round = view.game_id, view.public.table.round
        self._canvases = {canvas.pen_seat: canvas.id for canvas in view.public.table.canvases}

    def draw(self, seat: int, link: Link, due_at: float) -> None:
        due = record_due(self._meter.ink, due_at)
        if len(self._unseen) >= _MOST_UNSEEN or seat not in self._canvases:
            return
        sequence = self._sequences[seat]
        self._sequences[seat] += 1
        request = FollowRequest.FromString(self._requests[(self._offsets[seat] + sequence) % len(self._requests)])
        ink, key = request.ink, (self._canvases[seat], link.pen_epoch, sequence)
        ink.game_id, chunk = self._game_id, ink.chunks[0]
        chunk.canvas_id, chunk.pen_epoch, chunk.sequence = key
        self._unseen[key] = _Sent(key, due, (1 << SEATS) - 1 - (1 << seat))
        self.sent[self._game_id, self._round] += 1
        self.unanswered += 1
        link.send(request.SerializeToString())

    def on_frame(self, seat: int, data: bytes) -> None:
        if (chunks := self._frames.get(data)) is None:
            if len(self._frames) >= _FRAMES_KEPT:
                del self._frames[next(iter(self._frames))]
            keys = map(key_of, FollowResponse.FromString(data).ink.chunks)
            chunks = self._frames[data] = [sent for key in keys if (sent := self._unseen.get(key))]
        bit = 1 << seat
        for sent in chunks:
            if sent.unseen_by == bit:
                self._unseen.pop(sent.key, None)
                record_done(sent.due, time.monotonic(), self._meter.ink)
            sent.unseen_by &= ~bit

    def on_stored(self, data: bytes) -> None:
        self.unanswered -= len(FollowResponse.FromString(data).ink_stored.keys)

    def on_refused(self, data: bytes) -> None:
        refused = FollowResponse.FromString(data).ink_refused
        self._meter.problems[f"ink refused: {refused.error.reason}"] += len(refused.keys)
        self.unanswered -= len(refused.keys)
        for key in refused.keys:
            self._unseen.pop(key_of(key), None)

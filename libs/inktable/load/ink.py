"""Sends one table's ink, and tracks each chunk until the five other seats have seen it and it is stored.

Nearly all of the generator's time is spent here, so requests are spliced from bytes and a frame is parsed once.
"""

import time
from collections.abc import Sequence
from functools import cache

from inktable.load.link import Link
from inktable.load.meter import Due, Meter, record_done, record_due
from inktable.protocol import wire
from inktable.v1.game_pb2 import View
from inktable.v1.ink_pb2 import InkChunk, SendInkRequest, StrokePart
from inktable.v1.live_pb2 import FollowRequest, FollowResponse

SEATS = 6
# With this many chunks in flight, a table's further chunks are not sent, and count as missed.
_MOST_UNSEEN = 2_000
# The seats get a frame at nearly the same time. One that comes later is parsed again.
_FRAMES_KEPT = 4
_ALL_SEATS = (1 << SEATS) - 1
_INK, _CHUNKS = wire.tag(FollowRequest.INK_FIELD_NUMBER), wire.tag(SendInkRequest.CHUNKS_FIELD_NUMBER)


def encode(chunks: Sequence[StrokePart]) -> list[bytes]:
    """Encodes each chunk without its key, which `Ink.draw` puts in front."""
    return [InkChunk(stroke=chunk).SerializeToString() for chunk in chunks]


@cache
def _encoded_sequence(sequence: int) -> bytes:
    return InkChunk(sequence=sequence).SerializeToString()


class _Pen:
    """One seat's way to its canvas in this round."""

    __slots__ = ("canvas_id", "key_opening", "link")

    def __init__(self, canvas_id: int, link: Link) -> None:
        self.canvas_id, self.link = canvas_id, link
        self.key_opening = InkChunk(canvas_id=canvas_id, pen_epoch=link.pen_epoch).SerializeToString()


class _Sent:
    __slots__ = ("due", "key", "unseen_by")

    def __init__(self, key: tuple[int, int], due: Due, unseen_by: int) -> None:
        # `unseen_by` has a bit for each seat that has yet to see the chunk.
        self.key, self.due, self.unseen_by = key, due, unseen_by


class Ink:
    def __init__(self, meter: Meter, strokes: Sequence[bytes], offsets: Sequence[int]) -> None:
        """Each seat sends the strokes in a loop, from its own offset."""
        self._meter, self._strokes, self._offsets = meter, strokes, offsets
        self._sequences = [0] * SEATS
        self._round, self._request_opening = ("", 0), b""
        self._canvases: dict[int, int] = {}
        self._pens: dict[int, _Pen] = {}
        # The chunks in flight, by canvas and sequence.
        self._unseen: dict[tuple[int, int], _Sent] = {}
        # Recent frames by their bytes. Every seat receives the same bytes.
        self._frames: dict[bytes, list[_Sent]] = {}
        self._answered = 0
        # The game and the number of each round that was drawn in.
        self.rounds: set[tuple[str, int]] = set()

    @property
    def sent(self) -> int:
        return sum(self._sequences)

    @property
    def unanswered(self) -> int:
        return self.sent - self._answered

    def enter(self, view: View) -> None:
        self._round = view.game_id, view.public.table.round
        self._request_opening = SendInkRequest(game_id=view.game_id).SerializeToString() + _CHUNKS
        self._canvases = {canvas.pen_seat: canvas.id for canvas in view.public.table.canvases}
        self._pens = {}

    def draw(self, seat: int, link: Link, due_at: float) -> None:
        due = record_due(self._meter.ink, due_at)
        if len(self._unseen) >= _MOST_UNSEEN or seat not in self._canvases:
            due[1].failed += 1
            return
        if (pen := self._pens.get(seat)) is None or pen.link is not link:
            pen = self._pens[seat] = _Pen(self._canvases[seat], link)
            self.rounds.add(self._round)
        sequence = self._sequences[seat]
        self._sequences[seat] = sequence + 1
        key = pen.canvas_id, sequence
        self._unseen[key] = _Sent(key, due, _ALL_SEATS ^ (1 << seat))
        stroke = self._strokes[(self._offsets[seat] + sequence) % len(self._strokes)]
        chunk = pen.key_opening + _encoded_sequence(sequence) + stroke
        link.send(_INK + wire.sized(self._request_opening + wire.sized(chunk)))

    def on_frame(self, seat: int, data: bytes) -> None:
        if (chunks := self._frames.get(data)) is None:
            chunks = self._parse(data)
        bit = 1 << seat
        for sent in chunks:
            if sent.unseen_by == bit:
                del self._unseen[sent.key]
                record_done(sent.due, time.monotonic(), self._meter.ink)
            sent.unseen_by &= ~bit

    def _parse(self, frame: bytes) -> list[_Sent]:
        if len(self._frames) >= _FRAMES_KEPT:
            del self._frames[next(iter(self._frames))]
        find, chunks = self._unseen.get, FollowResponse.FromString(frame).ink.chunks[:]
        found = self._frames[frame] = [sent for each in chunks if (sent := find((each.canvas_id, each.sequence)))]
        return found

    def on_stored(self, data: bytes) -> None:
        self._answered += len(FollowResponse.FromString(data).ink_stored.keys)

    def on_refused(self, data: bytes) -> None:
        refused = FollowResponse.FromString(data).ink_refused
        self._meter.problems[f"ink refused: {refused.error.reason}"] += len(refused.keys)
        self._answered += len(refused.keys)
        for key in refused.keys:
            if sent := self._unseen.pop((key.canvas_id, key.sequence), None):
                sent.unseen_by = 0
                sent.due[1].failed += 1

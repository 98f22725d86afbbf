"""One round's ink, without duplicates, held as the frames that a late viewer gets."""

from collections.abc import Sequence, Set

from inktable.protocol import limits, wire
from inktable.protocol.ink.encoded_chunks import EncodedChunk
from inktable.protocol.ink.key_set import KeySet
from inktable.protocol.refusal import Refusal
from inktable.v1.live_pb2 import FollowResponse, InkFrame
from inktable_gateway.connections.outgoing import Outgoing

_INK, _CHUNKS = wire.tag(FollowResponse.INK_FIELD_NUMBER), wire.tag(InkFrame.CHUNKS_FIELD_NUMBER)
# A frame is full at this size, which keeps turning one into JSON short.
_FRAME_BYTES = 8 * 1024


class InkFrames:
    """Packs chunks into frames."""

    __slots__ = ("_filled", "_filling", "_full", "_opening")

    def __init__(self, opening: bytes) -> None:
        """`opening` is the encoded `InkFrame` without its chunks."""
        self._opening = opening
        self._full: list[Outgoing] = []
        # The last frame so far, and how many chunks it has.
        self._filling, self._filled = bytearray(opening), 0

    def add(self, encoded: list[bytes]) -> None:
        """Adds a few chunks, which stay in one frame."""
        if self._filled + len(encoded) > limits.CHUNKS_PER_REQUEST or len(self._filling) > _FRAME_BYTES:
            self._full = self.all()
            self._filling, self._filled = bytearray(self._opening), 0
        self._filling += wire.repeated(_CHUNKS, encoded)
        self._filled += len(encoded)

    def all(self) -> list[Outgoing]:
        return [*self._full, Outgoing(_INK + wire.sized(bytes(self._filling)))] if self._filled else self._full


class _Canvas(InkFrames):
    __slots__ = ("chunks", "highest_key", "points")

    def __init__(self, opening: bytes) -> None:
        super().__init__(opening)
        self.chunks = self.points = 0
        self.highest_key = 0, 0


class RoundInk:
    def __init__(self, game_id: str) -> None:
        self._opening = InkFrame(game_id=game_id).SerializeToString()
        self.known = KeySet()
        self._canvases: dict[int, _Canvas] = {}

    def check_room_for(self, chunks: Sequence[EncodedChunk]) -> None:
        totals: dict[int, tuple[int, int]] = {}
        for chunk in chunks:
            canvas = self._canvas(chunk.canvas_id)
            count, points = totals.get(chunk.canvas_id) or (canvas.chunks, canvas.points)
            if chunk not in self.known:
                totals[chunk.canvas_id] = count, points = count + 1, points + chunk.points
                if count > limits.CHUNKS_PER_CANVAS or points > limits.POINTS_PER_CANVAS:
                    most = f"{limits.CHUNKS_PER_CANVAS} chunks and {limits.POINTS_PER_CANVAS} points"
                    raise Refusal("CANVAS_FULL", f"A canvas holds {most}.")

    def can_go_on_from(self, chunk: EncodedChunk, allowance: int) -> bool:
        """Whether every higher key on the chunk's canvas is new, and the canvas has room for a pen's allowance."""
        canvas = self._canvas(chunk.canvas_id)
        return (
            canvas.highest_key == (chunk.pen_epoch, chunk.sequence)
            and canvas.chunks + allowance // limits.INK_CHUNK_COST <= limits.CHUNKS_PER_CANVAS
            and canvas.points + allowance <= limits.POINTS_PER_CANVAS
        )

    def add(self, chunk: EncodedChunk) -> bool:
        """Adds the chunk, and returns whether it was new."""
        if not self.known.add(chunk):
            return False
        canvas = self._canvas(chunk.canvas_id)
        canvas.chunks += 1
        canvas.points += chunk.points
        if (key := (chunk.pen_epoch, chunk.sequence)) > canvas.highest_key:
            canvas.highest_key = key
        canvas.add([chunk.encoded])
        return True

    def add_run(self, chunks: Sequence[EncodedChunk]) -> None:
        """Adds what a pen drew: chunks of one canvas and pen epoch, whose keys rise from the canvas's highest."""
        self.known.add_run(chunks)
        canvas, last = self._canvas(chunks[0].canvas_id), chunks[-1]
        canvas.chunks += len(chunks)
        canvas.points += sum([chunk.points for chunk in chunks])
        canvas.highest_key = last.pen_epoch, last.sequence
        canvas.add([chunk.encoded for chunk in chunks])

    def drop(self, canvas_ids: Set[int]) -> None:
        for canvas_id in canvas_ids:
            self._canvases.pop(canvas_id, None)

    def frames_on(self, canvas_ids: Set[int]) -> list[Outgoing]:
        """All the ink on these canvases. Each canvas's chunks are in the order in which they came."""
        return [frame for each in sorted(canvas_ids & self._canvases.keys()) for frame in self._canvases[each].all()]

    def frames_of(self, chunks: Sequence[EncodedChunk], canvas_ids: Set[int]) -> list[Outgoing]:
        """Frames with those of the chunks that are on these canvases."""
        encoded = [chunk.encoded for chunk in chunks if chunk.canvas_id in canvas_ids]
        if len(encoded) <= limits.CHUNKS_PER_REQUEST and len(joined := _CHUNKS.join(encoded)) <= _FRAME_BYTES:
            return [Outgoing(_INK + wire.sized(self._opening + _CHUNKS + joined))] if encoded else []
        frames = InkFrames(self._opening)
        for each in encoded:
            frames.add([each])
        return frames.all()

    def _canvas(self, canvas_id: int) -> _Canvas:
        if canvas_id not in self._canvases:
            self._canvases[canvas_id] = _Canvas(self._opening)
        return self._canvases[canvas_id]

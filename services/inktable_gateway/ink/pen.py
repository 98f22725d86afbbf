"""The short way for a drawer's ink. Most chunks only continue what their drawer sent a moment before."""

from collections.abc import Callable, Sequence

from inktable.protocol.ink.encoded_chunks import EncodedChunk
from inktable.protocol.limits import INK_CHUNK_COST

# What a pen may draw, counted as the rate limit counts ink. It is more than a hand draws between two stored batches.
ALLOWANCE = 1_000


class Pen:
    """Leave to go on drawing on one canvas, up to an allowance.

    The relayer lends a pen once it has checked the drawer's right to the canvas, and that the whole allowance fits
    every limit. So a chunk needs only a higher key than the one before, which shows that it is new. The relayer takes
    the pen back before anything else touches the canvas, and only then records all that it drew.
    """

    __slots__ = ("_canvas_id", "_game_id", "_pen_epoch", "_relay", "_sequence", "allowance", "drawn", "is_lent")

    def __init__(self, game_id: str, last: EncodedChunk, relay: Callable[[Sequence[EncodedChunk]], None]) -> None:
        """`last` has the highest key on its canvas."""
        self._game_id, self._relay = game_id, relay
        self._canvas_id, self._pen_epoch, self._sequence = last.canvas_id, last.pen_epoch, last.sequence
        self.allowance, self.is_lent = ALLOWANCE, True
        self.drawn: list[EncodedChunk] = []

    def draw(self, game_id: str, chunks: Sequence[EncodedChunk]) -> bool:
        """Takes and relays all of the chunks, or returns False if they must go the long way."""
        allowance, sequence = self.allowance, self._sequence
        for chunk in chunks:
            if chunk.sequence <= sequence or chunk.pen_epoch != self._pen_epoch or chunk.canvas_id != self._canvas_id:
                return False
            allowance, sequence = allowance - chunk.points - INK_CHUNK_COST, chunk.sequence
        if allowance < 0 or not self.is_lent or game_id != self._game_id:
            return False
        self.allowance, self._sequence = allowance, sequence
        self.drawn += chunks
        self._relay(chunks)
        return True

"""The ink that comes in on one live connection."""

from collections.abc import Sequence

from inktable.protocol import wire
from inktable.protocol.ink.chunks import Keyed
from inktable.protocol.ink.encoded_chunks import EncodedChunk
from inktable.protocol.refusal import Refusal
from inktable.v1.live_pb2 import FollowResponse, InkRefused, InkStored
from inktable_gateway.auth.quotas import Quotas
from inktable_gateway.connections.connection import Connection
from inktable_gateway.connections.outgoing import Outgoing, outgoing
from inktable_gateway.ink.relayer import PEN_ALLOWANCE, InkRelayer
from inktable_gateway.kernel import Pen

_STORED = wire.tag(FollowResponse.INK_STORED_FIELD_NUMBER)
_GAME_ID, _KEYS = wire.tag(InkStored.GAME_ID_FIELD_NUMBER), wire.tag(InkStored.KEYS_FIELD_NUMBER)


class Drawer:
    """A player who draws in one game, on one connection."""

    __slots__ = ("_connection", "_pen", "_player_id", "_quotas", "game_id")

    def __init__(self, player_id: str, game_id: str, connection: Connection, quotas: Quotas) -> None:
        self._player_id, self.game_id, self._connection, self._quotas = player_id, game_id, connection, quotas
        # The latest pen, whose allowance has been paid for.
        self._pen: Pen | None = None

    def pay_for(self, chunks: Sequence[EncodedChunk]) -> None:
        """Counts chunks that the pen did not take against the player's rate limit, or refuses them."""
        self.put_pen_down()
        self._quotas.spend_ink(self._player_id, chunks)

    def put_pen_down(self) -> None:
        if (pen := self._pen) is not None:
            self._pen = self._connection.pen = None
            self._quotas.refund_ink(self._player_id, pen.allowance)

    def draw(self, relayer: InkRelayer, chunks: Sequence[EncodedChunk]) -> None:
        """Has the relayer check and take the chunks, or refuse them, and borrows a pen for those that follow."""
        relayer.take(self._player_id, chunks, self._acknowledge)
        pen = relayer.lend_pen(chunks[-1], self._acknowledge)
        if pen is not None and self._quotas.reserve_ink(self._player_id, PEN_ALLOWANCE):
            self._pen = self._connection.pen = pen

    def refuse(self, chunks: Sequence[Keyed], refusal: Refusal) -> None:
        refused = InkRefused(game_id=self.game_id, error=refusal.to_error())
        for chunk in chunks:
            refused.keys.add(canvas_id=chunk.canvas_id, pen_epoch=chunk.pen_epoch, sequence=chunk.sequence)
        self._connection.put(outgoing(ink_refused=refused))

    def _acknowledge(self, chunks: Sequence[EncodedChunk]) -> None:
        keys = wire.repeated(_KEYS, [chunk.encoded_key for chunk in chunks])
        self._connection.put(Outgoing(_STORED + wire.sized(_GAME_ID + wire.sized(self.game_id.encode()) + keys)))

"""What a connection is told about its own moves and ink."""

from collections.abc import Iterable, Sequence

from inktable.protocol import wire
from inktable.protocol.ink.chunks import Keyed
from inktable.protocol.ink.encoded_chunks import EncodedChunk
from inktable.protocol.refusal import Refusal
from inktable.v1.live_pb2 import Answer, FollowResponse, InkRefused, InkStored
from inktable_gateway.connections.connection import Connection
from inktable_gateway.connections.outgoing import Outgoing, outgoing

_ANSWER, _STORED = wire.tag(FollowResponse.ANSWER_FIELD_NUMBER), wire.tag(FollowResponse.INK_STORED_FIELD_NUMBER)
_REQUEST_ID, _PLAY = wire.tag(Answer.REQUEST_ID_FIELD_NUMBER), wire.tag(Answer.PLAY_FIELD_NUMBER)
_GAME_ID, _KEYS = wire.tag(InkStored.GAME_ID_FIELD_NUMBER), wire.tag(InkStored.KEYS_FIELD_NUMBER)


def move_answer(request_id: str, response: bytes) -> Outgoing:
    return Outgoing(_ANSWER + wire.sized(_REQUEST_ID + wire.sized(request_id.encode()) + _PLAY + wire.sized(response)))


def ink_refused(game_id: str, chunks: Iterable[Keyed], refusal: Refusal) -> Outgoing:
    refused = InkRefused(game_id=game_id, error=refusal.to_error())
    for chunk in chunks:
        refused.keys.add(canvas_id=chunk.canvas_id, pen_epoch=chunk.pen_epoch, sequence=chunk.sequence)
    return outgoing(ink_refused=refused)


class InkReceipts:
    """Acknowledges stored chunks. A connection has one for each game, so that a batch takes one message."""

    __slots__ = ("_connection", "game_id")

    def __init__(self, connection: Connection, game_id: str) -> None:
        self._connection, self.game_id = connection, game_id

    def __call__(self, chunks: Sequence[EncodedChunk]) -> None:
        keys = wire.repeated(_KEYS, [chunk.encoded_key for chunk in chunks])
        self._connection.put(Outgoing(_STORED + wire.sized(_GAME_ID + wire.sized(self.game_id.encode()) + keys)))

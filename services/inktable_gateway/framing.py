"""The live channel's frequent messages, put together from parts that are encoded once."""

from collections.abc import Sequence

from inktable import wire
from inktable.engine.views import own_view, shared_view, told_to
from inktable.ink.pieces import Piece, parts_of
from inktable.internal.v1.games_pb2 import GameChanged
from inktable.v1.live_pb2 import FollowResponse, GameUpdate, InkFrame
from inktable_gateway.outbox import Outgoing

_GAME, _INK = wire.tag(FollowResponse.GAME_FIELD_NUMBER), wire.tag(FollowResponse.INK_FIELD_NUMBER)
_VIEW, _EVENTS = wire.tag(GameUpdate.VIEW_FIELD_NUMBER), wire.tag(GameUpdate.EVENTS_FIELD_NUMBER)
_CHUNKS = wire.tag(InkFrame.CHUNKS_FIELD_NUMBER)


class Updates:
    """One change as each seat is sent it."""

    def __init__(self, changed: GameChanged, now_ms: int) -> None:
        self._snapshot = changed.snapshot
        self._shared = shared_view(self._snapshot, now_ms).SerializeToString()
        self._after = GameUpdate(after_version=changed.after_version).SerializeToString()
        self._events = [(told_to(each), wire.sized(each.event.SerializeToString())) for each in changed.events[:]]
        self._by_seat: dict[int | None, Outgoing] = {}

    def for_seat(self, seat: int | None) -> Outgoing:
        if seat not in self._by_seat:
            view = self._shared + own_view(self._snapshot, seat).SerializeToString()
            events = wire.repeated(_EVENTS, [event for is_told, event in self._events if is_told(seat)])
            self._by_seat[seat] = Outgoing(_GAME + wire.sized(_VIEW + wire.sized(view) + self._after + events))
        return self._by_seat[seat]


class InkFrames:
    def __init__(self, game_id: str) -> None:
        self._opening = InkFrame(game_id=game_id).SerializeToString()

    def of(self, pieces: Sequence[Piece]) -> list[Outgoing]:
        return [
            Outgoing(_INK + wire.sized(self._opening + wire.repeated(_CHUNKS, [piece.encoded for piece in part])))
            for part in parts_of(pieces)
        ]

"""The live channel's frequent messages, put together from parts that are encoded once."""

from collections.abc import Sequence
from functools import cache

from inktable.domain.engine.views import audience_of
from inktable.internal.v1.games_pb2 import GameChanged
from inktable.protocol import wire
from inktable.protocol.ink.encoded_chunks import EncodedChunk, parts_of
from inktable.v1.game_pb2 import View
from inktable.v1.live_pb2 import FollowResponse, GameUpdate, InkFrame
from inktable.v1.table_pb2 import ClockReading
from inktable_gateway.live.send_queue import Outgoing

_GAME, _INK = wire.tag(FollowResponse.GAME_FIELD_NUMBER), wire.tag(FollowResponse.INK_FIELD_NUMBER)
_VIEW, _EVENTS = wire.tag(GameUpdate.VIEW_FIELD_NUMBER), wire.tag(GameUpdate.EVENTS_FIELD_NUMBER)
_PUBLIC, _CHUNKS = wire.tag(View.PUBLIC_FIELD_NUMBER), wire.tag(InkFrame.CHUNKS_FIELD_NUMBER)


class Updates:
    """One change to a game, encoded for each seat.

    The messages hold what `view_for` and `events_for` would give. They are spliced from bytes that the rules service
    encoded, so no view is built for a viewer.
    """

    def __init__(self, game_id: str, changed: GameChanged, reading: ClockReading, opening: GameUpdate) -> None:
        shared = View(game_id=game_id, version=changed.version, clock=reading).SerializeToString()
        self._shared, self._private = shared + _PUBLIC + wire.sized(changed.public), changed.private[:]
        self._opening = opening.SerializeToString()
        self._events = [(audience_of(each), wire.sized(each.event.SerializeToString())) for each in changed.events[:]]
        self._by_seat: dict[int | None, Outgoing] = {}

    def for_seat(self, seat: int | None) -> Outgoing:
        if (message := self._by_seat.get(seat)) is None:
            view = self._shared if seat is None else self._shared + _seated(seat) + wire.sized(self._private[seat])
            events = wire.repeated(_EVENTS, [event for is_told, event in self._events if is_told(seat)])
            update = _VIEW + wire.sized(view) + self._opening + events
            message = self._by_seat[seat] = Outgoing(_GAME + wire.sized(update))
        return message


@cache
def _seated(seat: int) -> bytes:
    """A view's encoded `seat` field, followed by the tag of its `private` field."""
    return View(seat=seat).SerializeToString() + wire.tag(View.PRIVATE_FIELD_NUMBER)


class InkFrames:
    def __init__(self, game_id: str) -> None:
        self._opening = InkFrame(game_id=game_id).SerializeToString()

    def of(self, chunks: Sequence[EncodedChunk]) -> list[Outgoing]:
        return [
            Outgoing(_INK + wire.sized(self._opening + wire.repeated(_CHUNKS, [chunk.encoded for chunk in part])))
            for part in parts_of(chunks)
        ]

"""A game's updates and its moves' answers, put together from parts that are encoded once."""

from functools import lru_cache

from inktable.internal.v1.games_pb2 import GameChanged
from inktable.protocol import wire
from inktable.v1.game_pb2 import View
from inktable.v1.live_pb2 import Answer, FollowResponse, GameUpdate
from inktable.v1.table_pb2 import ClockReading
from inktable_gateway.connections.outgoing import Outgoing

_GAME, _PUBLIC = wire.tag(FollowResponse.GAME_FIELD_NUMBER), wire.tag(View.PUBLIC_FIELD_NUMBER)
_VIEW, _EVENTS = wire.tag(GameUpdate.VIEW_FIELD_NUMBER), wire.tag(GameUpdate.EVENTS_FIELD_NUMBER)
_PRIVATE, _ANSWER = wire.tag(View.PRIVATE_FIELD_NUMBER), wire.tag(FollowResponse.ANSWER_FIELD_NUMBER)
_REQUEST_ID, _PLAY = wire.tag(Answer.REQUEST_ID_FIELD_NUMBER), wire.tag(Answer.PLAY_FIELD_NUMBER)


def move_answer(request_id: str, response: bytes) -> Outgoing:
    return Outgoing(_ANSWER + wire.sized(_REQUEST_ID + wire.sized(request_id.encode()) + _PLAY + wire.sized(response)))


class Updates:
    """One change to a game, encoded for each seat.

    The messages hold what `view_for` and `events_for` would give. They are spliced from bytes that the rules service
    encoded, so no view is built for a viewer.
    """

    def __init__(self, game_id: str, changed: GameChanged, reading: ClockReading, opening: bytes) -> None:
        """`opening` is an encoded `GameUpdate` with the fields other than the view and the events."""
        shared = View(game_id=game_id, version=changed.version, clock=reading).SerializeToString()
        public = changed.public
        self._shared, self._private = shared + _head(_PUBLIC, len(public)) + public, changed.private[:]
        # What follows the view, for the seats that have events of their own and for all other viewers.
        self._own_tails: dict[int | None, bytes] = {}
        self._tail = opening
        for logged in changed.events[:]:
            event = logged.event.SerializeToString()
            event = _head(_EVENTS, len(event)) + event
            for seat in self._own_tails if (is_for_everyone := logged.everyone) else set(logged.seats[:]):
                self._own_tails[seat] = self._own_tails.get(seat, self._tail) + event
            if is_for_everyone:
                self._tail += event
        self._by_seat: dict[int | None, Outgoing] = {}

    def for_seat(self, seat: int | None) -> Outgoing:
        if seat in self._by_seat:
            return self._by_seat[seat]
        private, tail = b"" if seat is None else self._private[seat], self._own_tails.get(seat, self._tail)
        seated = _seated(seat, len(private))
        view_size = len(self._shared) + len(seated) + len(private)
        view_head = _head(_VIEW, view_size)
        head = _head(_GAME, len(view_head) + view_size + len(tail))
        message = self._by_seat[seat] = Outgoing(b"".join((head, view_head, self._shared, seated, private, tail)))
        return message


@lru_cache(8192)
def _head(tag: bytes, size: int) -> bytes:
    """The bytes that precede a nested message of this size."""
    return tag + wire.varint(size)


@lru_cache(1024)
def _seated(seat: int | None, private_size: int) -> bytes:
    """A view's encoded `seat` field, and the head of its `private` field. A spectator's view has neither."""
    return b"" if seat is None else View(seat=seat).SerializeToString() + _head(_PRIVATE, private_size)

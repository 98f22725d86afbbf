"""The games that a gateway has let in, and whose load has yet to show."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from inktable.domain.engine.table import is_over
from inktable.protocol import limits
from inktable.v1.room_pb2 import Room
from inktable_gateway.live.feeds import Feeds
from inktable_gateway.live.game_feed import GameFeed
from inktable_gateway.overload.signals import LOAD_WINDOW_S

# A table gets to its first drawing in fewer commits than this. One that goes on without ink already shows its load.
_OPENING_VERSIONS = 24


@dataclass
class _Start:
    game_id: str
    share: float
    counts_until: float


class StartingGames:
    """A game costs little until its players draw, so a burst of starts would all get in before the core showed it."""

    def __init__(self, games: Feeds[GameFeed], clock: Callable[[], float] = time.monotonic) -> None:
        self._games, self._clock = games, clock
        self._by_room: dict[str, _Start] = {}
        self._unanswered = 0

    @property
    def share(self) -> float:
        """The share of a core that is set aside for them."""
        return sum(start.share for start in self._by_room.values()) + self._unanswered * limits.STARTING_GAME_SHARE

    @contextmanager
    def starting(self) -> Iterator[None]:
        """Counts a start that is under way."""
        self._unanswered += 1
        try:
            yield
        finally:
            self._unanswered -= 1

    def add(self, room: Room) -> None:
        share = limits.STARTING_GAME_SHARE * min(len(room.members) / limits.STARTING_GAME_MEMBERS, 1)
        self._by_room[room.id] = _Start(room.game_id, share, self._clock() + limits.STARTING_GAME_S)

    def sample(self) -> None:
        """Stops counting the games whose play is in the measured load by now, and those that are over or deserted."""
        now = self._clock()
        for room_id, start in list(self._by_room.items()):
            feed = self._games.get(start.game_id)
            if feed is not None and (feed.inked_at > feed.opened_at or feed.version > _OPENING_VERSIONS):
                start.counts_until = min(start.counts_until, now + LOAD_WINDOW_S)
            is_gone = feed is not None and (is_over(feed.table) or not self._games.is_in_use(start.game_id))
            if is_gone or now >= start.counts_until:
                del self._by_room[room_id]

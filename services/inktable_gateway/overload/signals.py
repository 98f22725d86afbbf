"""Decides whether a gateway has room for more games: by how busy its core is, and by how late its moves are."""

import time
from collections import deque
from collections.abc import Callable

from inktable.protocol import limits
from inktable.protocol.refusal import Refusal

# The core's load is the mean over this long.
LOAD_WINDOW_S = 1.0
# A busy gateway relays coarser ink, which lowers its load. The gap to `BUSY_SHARE` keeps it from flapping.
_CALM_SHARE = 0.75 * limits.BUSY_SHARE
_FEWEST_MOVES_SAMPLED = 5
# A process that was frozen is late once, however long that lasted.
_LONGEST_SAMPLE_S = 3.0


class CoreLoad:
    """The share of a core that the event loop uses, whichever services share the loop.

    It is CPU time, so other programs on a busy machine do not add to it. It counts only while enough games are in play
    to be the cause: without them, a full core is a burst of other work, such as a tournament that opens its tables.
    """

    def __init__(
        self, clock: Callable[[], float] = time.monotonic, cpu_clock: Callable[[], float] = time.thread_time
    ) -> None:
        self.share = 0.0
        self.is_busy = False
        self.busy_for_s = 0.0
        self._clock, self._cpu_clock = clock, cpu_clock
        # Readings of the clock and of the seconds of work done, back to the latest one before the window.
        self._readings = deque([(clock(), 0.0)])
        self._cpu_s = cpu_clock()

    def sample(self, games_in_play: int, is_ink_behind: bool) -> None:
        """While ink is behind, the core counts as full: the loop may have only a part of one."""
        now, cpu_s, (sampled_at, worked_s) = self._clock(), self._cpu_clock(), self._readings[-1]
        worked_s += now - sampled_at if is_ink_behind else cpu_s - self._cpu_s
        self._cpu_s = cpu_s
        self._readings.append((now, worked_s))
        while self._readings[1][0] <= now - LOAD_WINDOW_S:
            self._readings.popleft()
        began_at, worked_before_s = self._readings[0]
        share = (worked_s - worked_before_s) / max(now - began_at, LOAD_WINDOW_S)
        self.share = share if games_in_play >= limits.GAMES_IN_PLAY_TO_SHED else 0.0
        self.is_busy = self.share >= (_CALM_SHARE if self.is_busy else limits.BUSY_SHARE)
        self.busy_for_s = self.busy_for_s + now - sampled_at if self.is_busy else 0.0


class Lateness:
    """Decides whether the server is behind, which takes several late seconds in a row.

    A stall or a failover is over before then. A backlog is late second after second.
    """

    def __init__(self, late_s: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._late_s, self._clock = late_s, clock
        self._sampled_at = clock()
        self._moves = self._late_moves = 0
        self._late_for_s = 0.0
        # When each unanswered move began.
        self._waiting: dict[object, float] = {}

    @property
    def is_behind(self) -> bool:
        return self._late_for_s >= limits.LATE_SECONDS_TO_SHED

    def begin_move(self) -> object:
        """Starts timing a move, and returns the key to end it with."""
        self._waiting[move := object()] = self._clock()
        return move

    def end_move(self, move: object, refusal: Refusal | None = None) -> None:
        """A move that the server fails to decide is late, however soon it fails. One against the rules is not."""
        took_s = self._clock() - self._waiting.pop(move)
        self._moves += 1
        self._late_moves += took_s > self._late_s or (refusal is not None and refusal.reason == "UNAVAILABLE")

    async def sample(self) -> None:
        """Closes one second's count. Call it once a second.

        The second is late if most of its moves were late or are overdue, or if this call itself is late.
        """
        now = self._clock()
        passed_s = now - self._sampled_at
        overdue = sum(now - began_at > self._late_s for began_at in self._waiting.values())
        moves, late_moves = self._moves + overdue, self._late_moves + overdue
        is_late = (moves >= _FEWEST_MOVES_SAMPLED and late_moves * 2 > moves) or passed_s - 1 > self._late_s
        self._late_for_s = self._late_for_s + min(passed_s, _LONGEST_SAMPLE_S) if is_late else 0.0
        self._sampled_at, self._moves, self._late_moves = now, 0, 0

"""Keeps ink from holding up moves and connections when a gateway gets more of it than it can take."""

import asyncio
import time
from operator import attrgetter
from typing import NamedTuple

# New chunks are gathered for this long and then relayed in one frame. A busy gateway sends fewer, larger frames.
_TICK_S, _BUSY_TICK_S = 0.03, 0.2
# A move takes a dozen turns of the event loop, so a turn must stay short. This many chunks take 10 to 20 ms.
CHUNKS_PER_TURN = 256
_SHORTEST_TURN_S = 0.005
_WOKEN_PER_TURN = CHUNKS_PER_TURN // 2
# A connection is not read while its ink waits, and its player would soon seem to be away.
LONGEST_WAIT_S = 1.5


class _Waiter(NamedTuple):
    game_opened_at: float
    since: float
    turn: "asyncio.Future[None]"


class InkPacer:
    """Limits the chunks taken in each turn of the event loop.

    The rest stay in their connections, so nothing is dropped or reordered. The oldest games go first: if not all can be
    served, it is better that the newest lag than that all do.
    """

    def __init__(self) -> None:
        self.tick_s = _TICK_S
        self._left = CHUNKS_PER_TURN
        self._waiting: list[_Waiter] = []
        self._is_counting = False
        self._has_caught_up = True

    def set_busy(self, is_busy: bool) -> None:
        self.tick_s = _BUSY_TICK_S if is_busy else _TICK_S

    def stayed_behind(self) -> bool:
        """Whether ink has been waiting all the time since the previous call."""
        had_caught_up, self._has_caught_up = self._has_caught_up, not self._waiting
        return not had_caught_up

    def try_take(self, chunks: int) -> bool:
        """Counts the chunks against this turn. If it returns False, the turn is spent: `take` them instead."""
        if self._left <= 0:
            return False
        self._left -= chunks
        if not self._is_counting:
            self._count_a_turn()
        return True

    async def take(self, chunks: int, game_opened_at: float) -> None:
        """Waits for a later turn, and counts the chunks against it."""
        waiter = _Waiter(game_opened_at, time.monotonic(), asyncio.get_running_loop().create_future())
        self._waiting.append(waiter)
        await waiter.turn
        self._left -= chunks

    def _count_a_turn(self) -> None:
        self._is_counting = True
        asyncio.get_running_loop().call_later(_SHORTEST_TURN_S, self._begin_turn)

    def _begin_turn(self) -> None:
        self._left, self._is_counting = CHUNKS_PER_TURN, False
        waiting, self._waiting = sorted(self._waiting, key=attrgetter("game_opened_at")), []
        if not waiting:
            self._has_caught_up = True
            return
        self._count_a_turn()
        overdue = time.monotonic() - LONGEST_WAIT_S
        for place, waiter in enumerate(waiting):
            if place >= _WOKEN_PER_TURN and waiter.since > overdue:
                self._waiting.append(waiter)
            elif not waiter.turn.cancelled():
                waiter.turn.set_result(None)

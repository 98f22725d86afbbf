"""The three workloads."""

import random
import time
from collections import deque
from dataclasses import dataclass
from functools import partial

from inktable.load.ink import SEATS
from inktable.load.meter import Due, Flow, record_due
from inktable.load.pictomania.script import FINISHES, GUESSES, READIES, Script, Step
from inktable.load.pictomania.table import Table
from inktable.load.scheduler import Scheduler
from inktable.load.strokes import CHUNK_S
from inktable.protocol import limits
from inktable.v1.pictomania_pb2 import PictomaniaSettings

_LONGEST_MS = limits.LONGEST_PHASE_MS
_UNTIMED = PictomaniaSettings(study_ms=_LONGEST_MS, draw_ms=_LONGEST_MS, reveal_ms=_LONGEST_MS)
_LONGEST_DRAWING_S = 0.8 * limits.CHUNKS_PER_CANVAS * CHUNK_S
MOVES_A_ROUND = 2 * len(READIES) + len(GUESSES) + len(FINISHES)
MOVES_A_GAME = 5 * MOVES_A_ROUND - len(READIES)
# With this many moves waiting for their phase, a table's further moves are not sent, and count as missed.
_BACKLOG_LIMIT = 600


@dataclass
class Drawing:
    """Everyone draws all the time. A new round begins before a canvas is full."""

    settings = _UNTIMED

    def script(self, table: Table, scheduler: Scheduler, rng: random.Random) -> Script:
        return _DrawingScript(table, scheduler, rng)


class _DrawingScript(Script):
    def _on_phase(self) -> None:
        now = time.monotonic()
        if self._is_started and self._is_drawing:
            for seat in range(SEATS):
                self._draw(seat, now, now + _LONGEST_DRAWING_S)
            self._scheduler.at(now + _LONGEST_DRAWING_S + 1, lambda _: self._play_all(FINISHES))
        elif self._is_started:
            self._play_all(READIES)


@dataclass
class Moving:
    """The seats take turns to get ready, guess and finish, through whole games and their rematches."""

    # The rate at each table.
    moves_per_s: float = SEATS
    # The tables' starting points are spread over this many of a game's moves.
    spread: int = MOVES_A_GAME
    # Whether everyone also draws while they guess.
    draws: bool = False
    settings = _UNTIMED

    def script(self, table: Table, scheduler: Scheduler, rng: random.Random) -> Script:
        return _MovingScript(self, table, scheduler, rng)


class _MovingScript(Script):
    """A move that is due before its phase has begun waits for it, and the wait counts in its latency."""

    def __init__(self, workload: Moving, table: Table, scheduler: Scheduler, rng: random.Random) -> None:
        super().__init__(table, scheduler, rng)
        self._workload = workload
        self._backlog: deque[Due] = deque()
        self._steps: deque[Step] = deque()
        self._rounds_to_hurry = 0
        table.on_answer = self._send_backlog

    async def go_to_start(self, share: float) -> None:
        """Plays up to the table's starting point. Earlier rounds are played without guesses, which is quicker."""
        self._rounds_to_hurry, rest = divmod(int(share * self._workload.spread), MOVES_A_ROUND)
        count = self._rounds_to_hurry * (MOVES_A_ROUND - len(GUESSES)) + rest
        self._backlog.extend([(time.monotonic(), Flow())] * count)
        self._send_backlog()
        await self._table.until(lambda: not self._backlog and not self._table.unanswered)

    def start(self) -> None:
        self._is_started = True
        self._scheduler.at(time.monotonic() + self._rng.random() / self._workload.moves_per_s, self._on_move_due)
        self._start_pens()

    def _on_move_due(self, due_at: float) -> None:
        due = record_due(self._table.meter.moves, due_at)
        if len(self._backlog) < _BACKLOG_LIMIT:
            self._backlog.append(due)
        else:
            due[1].failed += 1
        self._send_backlog()
        self._scheduler.at(due_at + 1 / self._workload.moves_per_s, self._on_move_due)

    def _on_phase(self) -> None:
        if not self._is_drawing:
            self._steps = deque(READIES)
        elif self._rounds_to_hurry:
            self._rounds_to_hurry -= 1
            self._steps = deque(FINISHES)
        else:
            self._steps = deque(GUESSES + FINISHES)
        self._start_pens()
        self._send_backlog()

    def _start_pens(self) -> None:
        if self._workload.draws and self._is_drawing and len(self._steps) >= len(FINISHES):
            for seat in range(SEATS):
                self._draw(seat, 0, time.monotonic() + _LONGEST_DRAWING_S)

    def _send_backlog(self) -> None:
        while self._backlog and self._steps:
            if self._steps[0] is FINISHES[0]:
                self._pens_lifted += 1
                if self._table.unanswered:  # The last finish must not overtake a guess.
                    return
            self._table.play(*self._steps.popleft(), self._backlog.popleft())


@dataclass
class Playing:
    """A workload at people's pace.

    Of a 90 s round, 10 s go to study, 70 s to drawing and guessing, and 10 s to the reveal. Each player draws for the
    first 20 s or so, then guesses five times. One player never gets ready, so the clock ends the study and the reveal.
    """

    round_s: float = 90.0

    @property
    def settings(self) -> PictomaniaSettings:
        pause_ms = round(self.round_s / 9 * 1000)
        return PictomaniaSettings(study_ms=pause_ms, draw_ms=_LONGEST_MS, reveal_ms=pause_ms)

    def script(self, table: Table, scheduler: Scheduler, rng: random.Random) -> Script:
        return _PlayingScript(self.round_s / 90, table, scheduler, rng)


class _PlayingScript(Script):
    def __init__(self, scale: float, table: Table, scheduler: Scheduler, rng: random.Random) -> None:
        super().__init__(table, scheduler, rng)
        self._scale = scale
        self._head_start_s = 0.0

    async def go_to_start(self, share: float) -> None:
        """The table starts as if its drawing began up to 70 s ago, or will begin within 20 s."""
        self._head_start_s = (share * 90 + 20) % 90 - 20
        if not self._is_drawing:
            await super().go_to_start(share)

    def _on_phase(self) -> None:
        if not self._is_started:
            return
        now, chance = time.monotonic(), self._rng.uniform
        began_at, self._head_start_s = now - self._head_start_s * self._scale, 0

        def after(seconds: float) -> float:
            return began_at + seconds * self._scale

        if not self._is_drawing:
            for step in READIES[1:]:
                self._scheduler.at(max(now, after(chance(1, 7))), partial(self._play, step))
            return
        for seat in range(SEATS):
            from_s = chance(0, 2)
            self._draw(seat, after(from_s), after(from_s + 20))
        for step in GUESSES:
            if (due_at := after(chance(22, 62))) > now:
                self._scheduler.at(due_at, partial(self._play, step))
        for index, step in enumerate(FINISHES):
            self._scheduler.at(max(now, after(66 + index)), partial(self._play, step))


Workload = Drawing | Moving | Playing

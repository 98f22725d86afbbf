"""What the players of one table do, and when."""

import random
import time
from abc import ABC, abstractmethod

from inktable.client.pictomania import DRAW, finish, guess, ready
from inktable.load.ink import SEATS
from inktable.load.meter import record_due
from inktable.load.pictomania.table import Table
from inktable.load.scheduler import Scheduler
from inktable.load.strokes import CHUNK_S
from inktable.v1.game_pb2 import Move

Step = tuple[int, Move]

READIES: list[Step] = [(seat, ready()) for seat in range(SEATS)]
GUESSES: list[Step] = [(seat, guess((seat + n) % SEATS, n)) for n in range(1, SEATS) for seat in range(SEATS)]
# The fifth finish ends the drawing.
FINISHES: list[Step] = [(seat, finish()) for seat in range(SEATS - 1)]


class Script(ABC):
    """Drives one table. Scripts go to their starting points a few at a time, and then all start together."""

    def __init__(self, table: Table, scheduler: Scheduler, rng: random.Random) -> None:
        self._table, self._scheduler, self._rng = table, scheduler, rng
        self._is_started = False
        # Incrementing this stops every pen that is drawing.
        self._pens_lifted = 0
        table.on_phase = self._on_phase

    async def go_to_start(self, share: float) -> None:
        """Plays up to the table's starting point. `share`, from 0 to 1, differs by table in order to stagger them."""
        self._play_all(READIES)
        await self._table.until(lambda: self._is_drawing)

    def start(self) -> None:
        self._is_started = True
        self._on_phase()

    @abstractmethod
    def _on_phase(self) -> None: ...

    @property
    def _is_drawing(self) -> bool:
        return self._table.view.public.pictomania.phase == DRAW

    def _play_all(self, steps: list[Step]) -> None:
        for step in steps:
            self._play(step, time.monotonic())

    def _play(self, step: Step, due_at: float) -> None:
        self._table.play(*step, record_due(self._table.meter.moves, due_at))

    def _draw(self, seat: int, from_at: float, until_at: float) -> None:
        ink, link, lifted = self._table.ink, self._table.links[seat], self._pens_lifted

        def send(due_at: float) -> bool:
            if is_down := due_at < until_at and lifted == self._pens_lifted:
                ink.draw(seat, link, due_at)
            return is_down

        self._scheduler.every(CHUNK_S, max(from_at, time.monotonic()) + self._rng.uniform(0, CHUNK_S), send)

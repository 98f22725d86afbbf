"""What the opponents in a practice game do.

A script is a function of the game's state alone, and it lets the player move first wherever both could. So the same
seed and the same moves by the player give the same log, however fast either side is. It sees every seat's secrets, and
must let nothing that the player can see depend on them, except a right guess.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from inktable.domain.engine.chance import Chance
from inktable.internal.v1.games_pb2 import Snapshot
from inktable.v1.game_pb2 import Move


class Scene:
    """A practice game at one moment."""

    def __init__(self, snapshot: Snapshot, language: str) -> None:
        self.public, self.private, self.table = snapshot.public, snapshot.private, snapshot.public.table
        self.version, self.language = snapshot.version, language
        self.opponents = [number for number, seat in enumerate(self.table.seats) if seat.scripted]
        self.player = next(number for number, seat in enumerate(self.table.seats) if not seat.scripted)

    def chance(self, purpose: str) -> Chance:
        """Returns this round's draws for one purpose. They follow from the seed's hash, which is no secret."""
        return Chance(self.table.seed_hash, f"{self.table.round}/{purpose}")

    def canvas_of(self, seat: int) -> int | None:
        return next((canvas.id for canvas in self.table.canvases if canvas.pen_seat == seat and canvas.open), None)


class Play(NamedTuple):
    seat: int
    move: Move
    # Tells the move from the seat's others in this round. A move with the same name is made only once.
    name: str


class Draw(NamedTuple):
    seat: int
    canvas_id: int
    word: str
    # Counts the canvas's drawings from 0. Each later one clears the canvas first.
    number: int = 0


class AwaitInk(NamedTuple):
    """The steps after this one wait until the seat can see stored ink on the canvas."""

    seat: int
    canvas_id: int


Step = Play | Draw | AwaitInk
# Yields the steps to take now, in order. It may yield again those that were taken.
Script = Callable[[Scene], Iterator[Step]]

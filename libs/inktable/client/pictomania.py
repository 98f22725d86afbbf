"""Pictomania's phases and moves."""

from inktable.v1.game_pb2 import Move
from inktable.v1.pictomania_pb2 import (
    PICTOMANIA_PHASE_DRAW,
    PICTOMANIA_PHASE_REVEAL,
    PICTOMANIA_PHASE_STUDY,
    PictomaniaGuess,
    PictomaniaMove,
)

STUDY, DRAW, REVEAL = PICTOMANIA_PHASE_STUDY, PICTOMANIA_PHASE_DRAW, PICTOMANIA_PHASE_REVEAL


def ready() -> Move:
    return Move(pictomania=PictomaniaMove(ready=PictomaniaMove.Ready()))


def guess(pile: int, number: int, symbol: int | None = None) -> Move:
    """`symbol` names the list of the word that you mean, for the reveal and the gallery. Only the number scores."""
    return Move(pictomania=PictomaniaMove(guess=PictomaniaGuess(pile=pile, number=number, symbol=symbol)))


def finish() -> Move:
    return Move(pictomania=PictomaniaMove(finish=PictomaniaMove.Finish()))

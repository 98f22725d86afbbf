"""The moves that are the same in every game."""

from inktable.v1.game_pb2 import Move
from inktable.v1.table_pb2 import TableMove


def pause() -> Move:
    return Move(table=TableMove(pause=TableMove.Pause()))


def resume() -> Move:
    return Move(table=TableMove(resume=TableMove.Resume()))


def abandon() -> Move:
    return Move(table=TableMove(abandon=TableMove.Abandon()))


def finish() -> Move:
    """Ends the game, and ranks the sides by the score so far."""
    return Move(table=TableMove(finish=TableMove.Finish()))


def hold() -> Move:
    """Stops the clock, for a player who is alone with bots."""
    return Move(table=TableMove(hold=TableMove.Hold()))


def release() -> Move:
    return Move(table=TableMove(release=TableMove.Release()))

"""The host's moves, which are the same in every game."""

from inktable.v1.game_pb2 import Move
from inktable.v1.table_pb2 import TableMove


def pause() -> Move:
    return Move(table=TableMove(pause=TableMove.Pause()))


def resume() -> Move:
    return Move(table=TableMove(resume=TableMove.Resume()))


def abandon() -> Move:
    return Move(table=TableMove(abandon=TableMove.Abandon()))

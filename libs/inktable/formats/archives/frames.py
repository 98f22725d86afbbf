"""Replay frames: a game at one version, built by the same functions that serve live play."""

import asyncio
import time

from inktable.domain.engine.table import seat_of
from inktable.domain.engine.views import events_for, snapshot_of, view_for
from inktable.games.machine import GAME_MACHINE
from inktable.protocol import limits
from inktable.v1.game_log_pb2 import GameCommit, GameState
from inktable.v1.replay_pb2 import Frame
from inktable.v1.table_pb2 import Table

_SLICE_S = 0.002


def advance(state: GameState, commit: GameCommit) -> None:
    """Applies a commit without recording its receipt.

    Receipts are most of a large game's state, and no view is made from them.
    """
    GAME_MACHINE.apply(state, GameCommit(version=commit.version, at_ms=commit.at_ms, events=commit.events))


def viewer_in(table: Table, seat: int) -> int | None:
    """Returns the seat to build a view for, or None for a removed seat, which sees what a spectator does."""
    return seat_of(table, table.seats[seat].player_id)


def frame_of(game_id: str, state: GameState, commit: GameCommit, seat: int | None) -> Frame:
    """Builds a seat's frame from a commit and the state after it.

    Without a seat, the frame holds everything that any seat was sent.
    """
    viewer = None if seat is None else viewer_in(state.public.table, seat)
    view = view_for(snapshot_of(game_id, state), viewer, state.at_ms)
    if seat is not None:
        return Frame(at_ms=state.at_ms, view=view, events=events_for(commit.events, viewer))
    told = [logged.event for logged in commit.events if logged.everyone or logged.seats]
    return Frame(at_ms=state.at_ms, view=view, secrets=state.private, events=told)


class FramePage:
    """A page of frames. It is full at a size limit, or once a time limit has passed since its first frame."""

    def __init__(self) -> None:
        self.frames: list[Frame] = []
        self._bytes = 0
        self._ends_at = float("inf")

    def add(self, frame: Frame) -> None:
        self.frames.append(frame)
        self._bytes += frame.ByteSize()
        self._ends_at = min(self._ends_at, time.monotonic() + limits.FRAME_PAGE_S)

    @property
    def is_full(self) -> bool:
        return self._bytes >= limits.FRAME_PAGE_BYTES or time.monotonic() >= self._ends_at


class TimeSlice:
    """Yields to the event loop now and then, so that folding a long game does not hold up live games' moves."""

    def __init__(self) -> None:
        self._began = time.monotonic()

    async def yield_if_spent(self) -> None:
        if time.monotonic() - self._began >= _SLICE_S:
            await asyncio.sleep(0)
            self._began = time.monotonic()

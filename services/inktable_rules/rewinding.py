"""Folds a game's log up to any point, from the nearest checkpoint that an earlier call left."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import NamedTuple

from cachetools import LRUCache

from inktable.formats.archives.frames import TimeSlice, advance
from inktable.infra.store.logs import Logs
from inktable.v1.game_log_pb2 import GameCommit, GameState

CHECKPOINT_EVERY = 128
_KEPT_BYTES = 64 * 1024 * 1024


class _Checkpoint(NamedTuple):
    state: bytes
    # The next commit's time, and the position of its entry in the log.
    at_ms: int
    position: int


class Rewinder:
    """Rebuilds past states.

    Commits never change, so a checkpoint is never stale. A call that times out leaves its checkpoints for the next try.
    """

    def __init__(self, logs: Logs) -> None:
        self._logs = logs
        self._checkpoints: LRUCache[tuple[str, int], _Checkpoint] = LRUCache(_KEPT_BYTES, lambda kept: len(kept.state))

    async def after(self, game_id: str, version: int) -> AsyncGenerator[tuple[GameState, GameCommit]]:
        """Yields each commit after `version`, with the state that it made.

        The next step changes that state in place.
        """
        async with aclosing(self._walk(game_id, version, None)) as steps:
            async for state, commit in steps:
                if commit.version > version:
                    yield state, commit

    async def at(self, game_id: str, version: int, until_ms: int | None = None) -> tuple[GameState, GameCommit]:
        """The state and the commit at `version`, or at `until_ms` if that comes sooner.

        The log must have that version, and the time must not be before the game's creation.
        """
        async with aclosing(self._walk(game_id, version - 1, until_ms)) as steps:
            async for step in steps:
                if step[1].version == version:
                    break
        return step

    async def _walk(
        self, game_id: str, version: int, until_ms: int | None
    ) -> AsyncGenerator[tuple[GameState, GameCommit]]:
        """Yields each state and commit, from a checkpoint at or before `version` until the time `until_ms`."""
        state, position, time_slice = GameState(), 0, TimeSlice()
        for earlier in range(version - version % CHECKPOINT_EVERY, 0, -CHECKPOINT_EVERY):
            kept = self._checkpoints.get((game_id, earlier))
            if kept and (until_ms is None or kept.at_ms <= until_ms):
                state, position = GameState.FromString(kept.state), kept.position - 1
                break
        async with aclosing(self._logs.read(game_id, state.version, position)) as stored:
            async for position, data in stored:
                commit = GameCommit.FromString(data)
                if until_ms is not None and commit.at_ms > until_ms:
                    return
                if state.version and state.version % CHECKPOINT_EVERY == 0:
                    # The copy also lets go of the memory that the state's earlier values still hold.
                    saved = state.SerializeToString()
                    self._checkpoints[game_id, state.version] = _Checkpoint(saved, commit.at_ms, position)
                    state = GameState.FromString(saved)
                advance(state, commit)
                yield state, commit
                await time_slice.yield_if_spent()

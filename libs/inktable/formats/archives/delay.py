"""Plays a game a round behind, with its secrets.

A round goes on air once it is over and the round before it has been shown, and then plays at its own pace. The times
follow from the log alone, so every replica shows the same moment.
"""

from collections import deque

from inktable.domain.engine.views import snapshot_of, view_for
from inktable.formats.archives.frames import advance
from inktable.games.registry import GAMES
from inktable.v1.game_log_pb2 import GameCommit, GameState
from inktable.v1.replay_pb2 import Frame

# A pause, or the wait for the players, is cut to this. Otherwise the broadcast would stay that much further behind.
LONGEST_STOP_MS = 3_000


class DelayLine:
    def __init__(self, game_id: str, not_before_ms: int = 0) -> None:
        self._game_id = game_id
        # How many commits have been added.
        self.version = 0
        # The commits of the round that is being played, each with its offset in that round's showing.
        self._held: list[tuple[int, bytes]] = []
        self._offset_ms = self._last_at_ms = 0
        self._is_stopped = True
        # The commits of finished rounds, each with the time at which it goes on air.
        self._released: deque[tuple[int, bytes]] = deque()
        self._free_at_ms = not_before_ms
        self._state, self._shown_since_ms = GameState(), 0

    def add(self, commit: GameCommit) -> None:
        """Takes the log's next commit."""
        gap_ms = commit.at_ms - self._last_at_ms if self.version else 0
        self._offset_ms += min(gap_ms, LONGEST_STOP_MS) if self._is_stopped else gap_ms
        self.version, self._last_at_ms = commit.version, commit.at_ms
        events = [logged.event.table for logged in commit.events if logged.event.HasField("table")]
        # The commit that starts a round may also deal it, so it is held with that round.
        if any(event.round_started.round > 1 for event in events):
            self._release()
        self._held.append((self._offset_ms, commit.SerializeToString()))
        for kind in (event.WhichOneof("kind") for event in events):
            if kind in ("paused", "resumed", "play_began", "round_started"):
                self._is_stopped = kind == "paused"
            elif kind == "ended":
                self._release()

    def step(self, now_ms: int) -> bool:
        """Applies the next commit if it is on air by now. Returns whether it was."""
        if not self._released or self._released[0][0] > now_ms:
            return False
        self._shown_since_ms, commit = self._released.popleft()
        advance(self._state, GameCommit.FromString(commit))
        return True

    def frame(self, now_ms: int) -> Frame | None:
        """The moment that `step` has reached. Its `at_ms` is when that really happened."""
        state = self._state
        if not state.version:
            return None
        at_ms = state.at_ms + max(0, now_ms - self._shown_since_ms)
        game = next(each for each in GAMES.values() if state.public.HasField(each.latest.field))  # type: ignore[arg-type]
        view = view_for(snapshot_of(self._game_id, state), None, at_ms)
        return Frame(at_ms=at_ms, view=view, secrets=map(game.spent_secrets, state.private))

    def _release(self) -> None:
        starts_at_ms = max(self._free_at_ms, self._last_at_ms)
        self._released.extend((starts_at_ms + offset_ms, commit) for offset_ms, commit in self._held)
        self._free_at_ms = starts_at_ms + self._offset_ms
        self._held, self._offset_ms = [], 0

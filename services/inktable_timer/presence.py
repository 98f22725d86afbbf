"""Decides who is away from what the gateways have seen. All times are in seconds, on the monotonic clock."""

import math
from collections.abc import Iterable, Mapping, Set

from inktable.eventlog.timer_summary import TimerSummary
from inktable.v1.log_pb2 import Presence

# Longer than any allowance that a room can set.
_REMEMBERED_S = 900.0
# This holds for a room that has closed, or whose first commit the timer has not yet read.
_UNKNOWN_REMEMBERED_S = 30.0


class PresenceTracker:
    def __init__(self, now: float) -> None:
        self._connected_at: dict[tuple[str, str], float] = {}
        self._called_at: dict[tuple[str, str], float] = {}
        self._fresh_at = now

    def see(self, room_id: str, connected: Iterable[str], calling: Iterable[str], now: float) -> None:
        self._connected_at.update({(room_id, player_id): now for player_id in connected})
        self._called_at.update({(room_id, player_id): now for player_id in calling})

    def start_afresh(self, now: float) -> None:
        """Gives every present player a whole new allowance, after a time in which nobody could be seen."""
        self._fresh_at = now

    def changes(self, summary: TimerSummary, present_since: Mapping[str, float], now: float) -> Presence | None:
        away = [player for player, since in present_since.items() if self._allowed_until(summary, player, since) < now]
        back = [player for player in summary.away_player_ids if self._seen_until(summary, player) > now]
        return Presence(away_player_ids=away, back_player_ids=back) if away or back else None

    def unchanged_until(self, summary: TimerSummary, present_since: Mapping[str, float]) -> float:
        """The earliest time at which a present player could be away, whatever is reported meanwhile."""
        return min((self._surely_until(summary, player, since) for player, since in present_since.items()), default=0)

    def forget_old(self, live_room_ids: Set[str], now: float) -> None:
        def is_kept(room_id: str, at: float) -> bool:
            return now - at <= (_REMEMBERED_S if room_id in live_room_ids else _UNKNOWN_REMEMBERED_S)

        self._connected_at = {key: at for key, at in self._connected_at.items() if is_kept(key[0], at)}
        self._called_at = {key: at for key, at in self._called_at.items() if is_kept(key[0], at)}

    def _seen_until(self, summary: TimerSummary, player_id: str) -> float:
        key = summary.room_id, player_id
        return max(
            self._connected_at.get(key, -math.inf) + summary.away_after_ms / 1000,
            self._called_at.get(key, -math.inf) + summary.unary_away_after_ms / 1000,
        )

    def _surely_until(self, summary: TimerSummary, player_id: str, present_since: float) -> float:
        return max(
            self._seen_until(summary, player_id), max(present_since, self._fresh_at) + summary.away_after_ms / 1000
        )

    def _allowed_until(self, summary: TimerSummary, player_id: str, present_since: float) -> float:
        until = self._surely_until(summary, player_id, present_since)
        if (summary.room_id, player_id) in self._connected_at:
            return until
        # Until a player shows a live connection, they may be one who only makes calls.
        return max(until, self._fresh_at + summary.unary_away_after_ms / 1000)

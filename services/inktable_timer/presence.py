"""Decides who is away from what the gateways have seen. All times are in seconds, on the monotonic clock."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from sys import intern

from inktable.eventlog.timer_summary import TimerSummary
from inktable.v1.log_pb2 import Presence

# Longer than any allowance that a room can set.
_REMEMBERED_S = 900.0
# This holds for a room that has closed, or whose attendance has not come yet.
_UNKNOWN_REMEMBERED_S = 30.0
# An attendance is repeated every 5 s while its log is live, so one that is this old is not to be acted on.
_ATTENDANCE_KEPT_S = 15.0
_NEVER = -math.inf


def attendance_in(summary: TimerSummary) -> bytes:
    """Returns a log's attendance: its encoded timer summary without the deadline, which changes far more often.

    It clears the deadline in `summary`.
    """
    summary.deadline_ms = 0
    return summary.SerializeToString()


@dataclass(slots=True)
class _Log:
    """The attendance of a room, or of a game in it."""

    version: int
    attendance: bytes
    heard_at: float
    # When each player who is present became so.
    present_since: dict[str, float]
    away: tuple[str, ...]
    away_after_s: float
    unary_away_after_s: float


@dataclass(slots=True)
class _Room:
    connected_at: dict[str, float] = field(default_factory=dict)
    called_at: dict[str, float] = field(default_factory=dict)
    logs: dict[str, _Log] = field(default_factory=dict)
    has_away: bool = False
    # Until then nobody's presence can change, unless a player who is away is seen.
    check_at: float = math.inf


class PresenceTracker:
    """Tracks presence by room, so that a game and its room agree on who is there."""

    def __init__(self, now: float) -> None:
        self._rooms: dict[str, _Room] = {}
        # The latest times at which a report of a connection, and of a call, may have been missed.
        self._connections_missed_at = self._calls_missed_at = now

    def __contains__(self, room_id: str) -> bool:
        return room_id in self._rooms

    def see(self, room_id: str, connected: Sequence[str], calling: Sequence[str], now: float) -> None:
        room = self._rooms.get(room_id) or self._rooms.setdefault(room_id, _Room())
        for player_id in connected:
            room.connected_at[player_id] = now
        for player_id in calling:
            room.called_at[player_id] = now
        if room.has_away:
            room.check_at = now

    def attend(self, room_id: str, log_id: str, version: int, attendance: bytes, now: float) -> None:
        """Notes a log's attendance. A player's allowance starts no earlier than the first one that has them present."""
        room = self._rooms.get(room_id) or self._rooms.setdefault(room_id, _Room())
        known = room.logs.get(log_id)
        if known is not None and (version < known.version or attendance == known.attendance):
            known.version, known.heard_at = max(version, known.version), now
            return
        summary, since = TimerSummary.FromString(attendance), {} if known is None else known.present_since
        if summary.ended:
            room.logs.pop(log_id, None)
            return
        room.check_at = now
        room.logs[log_id] = _Log(
            version,
            attendance,
            now,
            {intern(player_id): since.get(player_id, now) for player_id in summary.present_player_ids},
            tuple(summary.away_player_ids),
            summary.away_after_ms / 1000,
            summary.unary_away_after_ms / 1000,
        )

    def start_afresh(self, now: float, *, calls_only: bool = False) -> None:
        """Gives every present player a whole new allowance, after a time in which they could not be seen."""
        self._calls_missed_at = now
        if not calls_only:
            self._connections_missed_at = now

    def changes(self, now: float) -> Iterator[tuple[str, str, Presence]]:
        """Yields each change with its room's id and its log's, at every call until an attendance shows it."""
        for room_id, room in [(room_id, room) for room_id, room in self._rooms.items() if room.check_at <= now]:
            self._forget_old_logs(room, now)
            room.has_away = any(log.away for log in room.logs.values())
            check_at = math.inf
            for log_id, log in room.logs.items():
                until = {player_id: self._allowed_until(room, log, player_id) for player_id in log.present_since}
                away = [player_id for player_id, at in until.items() if at < now]
                back = [player_id for player_id in log.away if _seen_until(room, log, player_id) > now]
                # A caller's long allowance gives way to the short one as soon as they connect.
                check_at = min(check_at, now if back else now + log.away_after_s, *until.values())
                if away or back:
                    yield room_id, log_id, Presence(away_player_ids=away, back_player_ids=back)
            room.check_at = check_at

    def forget_log(self, room_id: str, log_id: str) -> None:
        if (room := self._rooms.get(room_id)) is not None:
            room.logs.pop(log_id, None)

    def keep_only(self, is_kept: Callable[[str], bool]) -> None:
        self._rooms = {room_id: room for room_id, room in self._rooms.items() if is_kept(room_id)}

    def forget_old(self, now: float) -> None:
        for room_id, room in list(self._rooms.items()):
            self._forget_old_logs(room, now)
            oldest = now - (_REMEMBERED_S if room.logs else _UNKNOWN_REMEMBERED_S)
            room.connected_at = {intern(player): at for player, at in room.connected_at.items() if at >= oldest}
            room.called_at = {intern(player): at for player, at in room.called_at.items() if at >= oldest}
            if not (room.logs or room.connected_at or room.called_at):
                del self._rooms[room_id]

    @staticmethod
    def _forget_old_logs(room: _Room, now: float) -> None:
        for log_id in [log_id for log_id, log in room.logs.items() if now - log.heard_at > _ATTENDANCE_KEPT_S]:
            del room.logs[log_id]

    def _allowed_until(self, room: _Room, log: _Log, player_id: str) -> float:
        fresh_until = max(log.present_since[player_id], self._connections_missed_at) + log.away_after_s
        until = max(_seen_until(room, log, player_id), fresh_until)
        if room.connected_at.get(player_id, _NEVER) > room.called_at.get(player_id, _NEVER):
            return until
        # Until a player shows a live connection, they may be one who only makes calls.
        return max(until, self._calls_missed_at + log.unary_away_after_s)


def _seen_until(room: _Room, log: _Log, player_id: str) -> float:
    return max(
        room.connected_at.get(player_id, _NEVER) + log.away_after_s,
        room.called_at.get(player_id, _NEVER) + log.unary_away_after_s,
    )

"""Keeps a new game paused while its players are still watching the last one's ending."""

from inktable.organizing.rooms.draft import RoomDraft
from inktable.protocol import limits
from inktable.protocol.refusal import invalid
from inktable.v1.game_log_pb2 import GameCommand
from inktable.v1.game_pb2 import Move
from inktable.v1.player_pb2 import AUTHORITY_ORGANIZER, Actor
from inktable.v1.room_pb2 import ROOM_STATUS_PLAYING, ROOM_STATUS_STARTING, MemberChange
from inktable.v1.table_pb2 import TableMove

_PAUSE = GameCommand(move=Move(table=TableMove(pause=TableMove.Pause())))
_RESUME = GameCommand(move=Move(table=TableMove(resume=TableMove.Resume())))
_ORGANIZER = Actor(authority=AUTHORITY_ORGANIZER)
# A pause that reaches its limit ends the game, so the wait leaves this long for the resume to arrive.
_PAUSE_MARGIN_MS = 30_000


def set_watching(draft: RoomDraft, change: MemberChange) -> None:
    if change.player_id not in ("", draft.actor.player_id):
        raise invalid("watching_ending", "be set by each player for themself")
    draft.change_member(draft.member(draft.actor.player_id), watching_ending=change.watching_ending)


def is_only_watching(change: MemberChange) -> bool:
    return [field.name for field, _ in change.ListFields() if field.name != "player_id"] == ["watching_ending"]


def begin_wait(draft: RoomDraft) -> None:
    """Pauses the game that is starting, if anyone but its starter is watching. Members hear of it only once paused."""
    table = draft.room.settings.table
    wait_ms = min(limits.WATCHERS_WAIT_MS, min(table.pause_limit_ms, table.total_pause_limit_ms) - _PAUSE_MARGIN_MS)
    if wait_ms > 0 and draft.room.game_id and _watchers(draft) - {draft.actor.player_id}:
        draft.tell_game(_ORGANIZER, _PAUSE)
        draft.add(watchers_deadline_ms=draft.state.at_ms + wait_ms)
    else:
        _forget_watchers(draft)


def end_wait_if_over(draft: RoomDraft) -> None:
    """Runs after every command, since a watcher can also leave or go away, and the new game can end."""
    if not (deadline_ms := draft.state.watchers_deadline_ms):
        return
    has_game = draft.room.status in (ROOM_STATUS_STARTING, ROOM_STATUS_PLAYING)
    if has_game and _watchers(draft) and draft.state.at_ms < deadline_ms:
        return
    if has_game:
        draft.tell_game(_ORGANIZER, _RESUME)
    draft.add(watchers_deadline_ms=0)
    _forget_watchers(draft)


def _watchers(draft: RoomDraft) -> set[str]:
    return {m.player_id for m in draft.players if m.watching_ending and not (m.away or m.waiting)}


def _forget_watchers(draft: RoomDraft) -> None:
    """Keeps a client that never says that it is done from holding up every later game."""
    for member in draft.room.members:
        draft.change_member(member, watching_ending=False)

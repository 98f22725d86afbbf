"""Who can come into a room: its lock and its code."""

from inktable.internal.v1.rooms_pb2 import RoomCommand, RoomState
from inktable.organizing.rooms.draft import RoomContext, RoomDraft, check_not_removed
from inktable.organizing.rooms.events import member_of
from inktable.protocol.refusal import Refusal


def unknown_code() -> Refusal:
    return Refusal("ROOM_NOT_FOUND", "No open room has this code.")


def update_access(draft: RoomDraft, change: RoomCommand.UpdateAccess, context: RoomContext) -> None:
    if change.HasField("locked") and change.locked != draft.room.locked:
        draft.add(locked=change.locked)
    if change.new_code:
        draft.add(code=context.new_code)


def check_code(state: RoomState, player_id: str, code: str) -> None:
    """Refuses a former code, except to a member, whose page may still have it in its address."""
    if code != state.public.code and member_of(state.public, player_id) is None:
        check_not_removed(state, player_id)
        raise unknown_code()


def check_not_locked_out(state: RoomState, player_id: str) -> None:
    if state.public.locked and member_of(state.public, player_id) is None:
        check_not_removed(state, player_id)
        raise Refusal("ROOM_LOCKED", "The host has locked this room.")

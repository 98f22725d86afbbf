"""The host's role: who has it, and its loan to someone else while its owner is away."""

from inktable.domain.engine.machine import SERVER
from inktable.domain.engine.table import governs
from inktable.organizing.rooms.draft import RoomDraft
from inktable.organizing.rooms.events import member_of
from inktable.protocol import limits
from inktable.protocol.refusal import Refusal
from inktable.v1.game_log_pb2 import GameCommand
from inktable.v1.room_pb2 import Member


def bot_cannot_host() -> Refusal:
    return Refusal("BOTS_CANNOT_PLAY", "A bot cannot host a room.", why="host")


def pass_role(draft: RoomDraft, member: Member) -> None:
    """Hands the role on. A borrower hands on only the loan."""
    if member.bot:
        raise bot_cannot_host()
    _set_host(draft, member.player_id, draft.room.owner_player_id)


def welcome_owner(draft: RoomDraft) -> None:
    """Gives the role back to an owner who acts, without waiting for the timer to see that they are back."""
    if draft.room.owner_player_id and draft.actor.player_id == draft.room.owner_player_id:
        draft.change_member(draft.member(draft.actor.player_id), away=False)
        _set_host(draft, draft.actor.player_id)


def check_may_take_out(draft: RoomDraft, player_id: str) -> None:
    draft.check_host()
    if player_id and player_id == draft.room.owner_player_id and not governs(draft.actor, draft.room.tournament_id):
        raise Refusal("NOT_HOST", "You only borrow the host's role, and cannot take out its owner.")


def end_loan(draft: RoomDraft) -> None:
    """Lets the borrower keep the role."""
    _set_host(draft, draft.room.host_player_id)


def ensure_host(draft: RoomDraft) -> None:
    """Lends the role while its owner is away, gives it back when they return, and passes it on if they leave."""
    room = draft.room
    host = member_of(room, room.host_player_id)
    owner = member_of(room, room.owner_player_id) or host
    present = [member for member in draft.players if not (member.away or member.bot)]
    if owner is None:
        if people := [member for member in (*present, *draft.players, *room.members) if not member.bot]:
            _set_host(draft, people[0].player_id)
    elif not owner.away:
        _set_host(draft, owner.player_id)
    elif host is not None and not (host.away and present):
        _set_host(draft, host.player_id, owner.player_id)
    else:
        _set_host(draft, (present or [owner])[0].player_id, owner.player_id)


def _set_host(draft: RoomDraft, player_id: str, owner_id: str = "") -> None:
    """Makes a member the host: on loan if the owner is someone else, and otherwise for good."""
    room, owner_id = draft.room, "" if owner_id == player_id else owner_id
    if (player_id, owner_id) == (room.host_player_id, room.owner_player_id):
        return
    is_new_host, is_same_loan = player_id != room.host_player_id, owner_id == room.owner_player_id
    until_ms = draft.state.lent_until_ms if is_same_loan else draft.state.at_ms + limits.HOST_LOAN_MS
    draft.add(host_player_id=player_id)
    if owner_id:
        draft.add(host_lent={"owner_player_id": owner_id, "until_ms": until_ms})
    if is_new_host:
        draft.tell_game(SERVER, GameCommand(set_host=GameCommand.SetHost(player_id=player_id)))

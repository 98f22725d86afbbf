"""Joining, leaving, roles and presence."""

from inktable.domain.decks.deck import LANGUAGE_TAG
from inktable.internal.v1.rooms_pb2 import RoomCommand
from inktable.organizing.rooms import host, seats
from inktable.organizing.rooms.draft import RoomDraft, check_not_removed
from inktable.organizing.rooms.events import member_of
from inktable.organizing.rooms.teams import arrange_teams, move_to_team
from inktable.organizing.rooms.watchers import set_watching
from inktable.protocol import limits
from inktable.protocol.refusal import Refusal, invalid
from inktable.v1.game_log_pb2 import GameCommand
from inktable.v1.log_pb2 import Presence
from inktable.v1.player_pb2 import Actor
from inktable.v1.room_pb2 import ROOM_STATUS_CLOSED, ROOM_STATUS_OPEN, ROOM_STATUS_PLAYING, Member, MemberChange, Room


def tracked_members(room: Room) -> list[Member]:
    """Returns the members whose presence is tracked: the hosts, and the players who are not scripted.

    A spectator who was away when they stopped being one of those is tracked until they return.
    """
    hosts = (room.host_player_id, room.owner_player_id)
    return [m for m in room.members if not (m.spectator or m.scripted) or m.away or m.player_id in hosts]


def is_deserted(room: Room) -> bool:
    return all(member.away or member.bot for member in tracked_members(room))


def join(draft: RoomDraft, member: Member) -> None:
    check_not_removed(draft.state, member.player_id)
    if member_of(draft.room, member.player_id) is None:
        is_host = not draft.room.members
        if (member.spectator or draft.room.status != ROOM_STATUS_OPEN) and not (is_host or member.arbiter):
            _check_takes_spectators(draft)
        _check_capacity(draft, member.spectator)
        member.waiting = not member.spectator and seats.is_full(draft)
        draft.add(member_set=member)
        arrange_teams(draft)


def remove(draft: RoomDraft, player_id: str, *, may_return: bool = False) -> None:
    """Removes a member, or lets the actor leave. The bots leave with the last person."""
    if player_id != draft.actor.player_id and not _may_remove_without_host(draft, player_id):
        host.check_may_take_out(draft, player_id)
    member = draft.member(player_id)
    was_person = not member.bot
    _remove_member(draft, member, draft.actor, may_return or player_id == draft.actor.player_id)
    if was_person and not draft.room.practice and all(other.bot for other in draft.room.members):
        for bot in list(draft.room.members):
            _remove_member(draft, bot, Actor(player_id=bot.player_id), may_return=True)
    arrange_teams(draft)
    if not draft.room.members:
        draft.add(status=ROOM_STATUS_CLOSED)


def _may_remove_without_host(draft: RoomDraft, player_id: str) -> bool:
    """Where there is no host to do it, any seated player may remove a spectator who is not an arbiter."""
    actor = member_of(draft.room, draft.actor.player_id)
    if not draft.room.fixed_seats or actor is None or actor.spectator:
        return False
    return (member := draft.member(player_id)).spectator and not member.arbiter


def _remove_member(draft: RoomDraft, member: Member, actor: Actor, may_return: bool) -> None:
    if not member.spectator:
        draft.tell_game(actor, GameCommand(remove=GameCommand.Remove(player_id=member.player_id)))
    draft.add(member_left={"player_id": member.player_id, "removed": not may_return})


def update_member(draft: RoomDraft, change: MemberChange) -> None:
    if not change.HasField("language") or change != MemberChange(player_id=change.player_id, language=change.language):
        draft.check_between_games()
    member = draft.member(change.player_id or draft.actor.player_id)
    if member.player_id != draft.actor.player_id:
        draft.check_host()
        for own in ("agrees_to_mime", "language"):
            if change.HasField(own):
                raise invalid(own, "be set by each player for themself")
    if change.HasField("language"):
        if change.language and not LANGUAGE_TAG.fullmatch(change.language):
            raise invalid("language", 'be a BCP 47 tag, such as "en" or "pt-BR"')
        draft.change_member(member, language=change.language)
    if change.HasField("agrees_to_mime"):
        draft.change_member(member, agrees_to_mime=change.agrees_to_mime)
    if change.HasField("watching_ending"):
        set_watching(draft, change)
    if change.HasField("spectator") and change.spectator != member.spectator:
        if change.spectator and member.player_id != draft.room.host_player_id:
            _check_takes_spectators(draft)
        _check_capacity(draft, change.spectator)
        draft.change_member(member, spectator=change.spectator, waiting=not change.spectator and seats.is_full(draft))
        arrange_teams(draft)
    if change.HasField("team"):
        move_to_team(draft, member, change.team)
    if change.give_seat_to_player_id:
        seats.give_seat(draft, member, change.give_seat_to_player_id)


def seat_not_open() -> Refusal:
    return Refusal("SEAT_NOT_OPEN", "That seat is not open to you.")


def take_seat(draft: RoomDraft, take: RoomCommand.TakeSeat) -> None:
    """Makes the actor a player, so that the game hears if they leave. The game decides whether the seat is open."""
    member = draft.member(draft.actor.player_id)
    if member.bot:
        raise Refusal("BOTS_CANNOT_PLAY", "A bot cannot take another player's seat.", why="seat")
    if draft.room.status != ROOM_STATUS_PLAYING or draft.room.game_id != take.game_id:
        raise seat_not_open()
    if member.spectator:
        _check_capacity(draft, spectator=False)
        draft.change_member(member, spectator=False, waiting=seats.is_full(draft))
        arrange_teams(draft)
    draft.tell_game(draft.actor, GameCommand(take_seat=GameCommand.TakeSeat(seat=take.seat)))


def set_presence(draft: RoomDraft, presence: Presence) -> None:
    for member in tracked_members(draft.room):
        if member.player_id in presence.away_player_ids or member.player_id in presence.back_player_ids:
            draft.change_member(member, away=member.player_id not in presence.back_player_ids)


def _check_takes_spectators(draft: RoomDraft) -> None:
    if draft.room.settings.no_spectators:
        raise Refusal("NO_SPECTATORS", "This room takes no spectators, and nobody new during a game.")


def _check_capacity(draft: RoomDraft, spectator: bool) -> None:
    most, who = (limits.SPECTATORS_PER_ROOM, "spectators") if spectator else (limits.PLAYERS_PER_ROOM, "players")
    if sum(member.spectator == spectator for member in draft.room.members) >= most:
        raise Refusal("ROOM_FULL", f"The room has {most} {who}, which is the most it takes.", max=most)

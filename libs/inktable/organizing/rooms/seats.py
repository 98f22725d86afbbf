"""Who gets a seat in the room's next game, and who waits for one."""

from collections.abc import Sequence

from inktable.games.registry import game_of
from inktable.organizing.rooms.draft import RoomDraft
from inktable.protocol import limits
from inktable.protocol.refusal import Refusal, invalid
from inktable.v1.game_pb2 import GameSettings
from inktable.v1.room_pb2 import Member, NextGame, Room


def player_counts(game: GameSettings) -> range:
    """How many can play under these settings. The rules say so when they refuse an empty table."""
    refusal = _refusal_of(game, [])
    stated = {} if refusal is None else refusal.metadata
    return range(int(stated.get("min", 1)), int(stated.get("max", limits.PLAYERS_PER_ROOM)) + 1)


def next_game(room: Room) -> NextGame:
    counts = player_counts(room.settings.game)
    present = [member for member in room.members if not (member.spectator or member.away)]
    return NextGame(min_players=counts[0], max_players=counts[-1], uneven_teams=has_uneven_teams(room, present))


def has_uneven_teams(room: Room, players: Sequence[Member]) -> bool:
    """Whether the rules would refuse these players for the way that they are spread over the room's teams."""
    player_ids = {member.player_id for member in players}
    sizes = [len(player_ids.intersection(team.player_ids)) for team in room.teams]
    refusal = _refusal_of(room.settings.game, sizes) if sizes else None
    return refusal is not None and refusal.reason == "UNEVEN_TEAMS"


def is_full(draft: RoomDraft) -> bool:
    return len(draft.players) >= player_counts(draft.room.settings.game)[-1]


def arrange_seats(draft: RoomDraft) -> None:
    """Makes the latest players wait if there are too many, and gives each free seat to someone who waits."""
    seats = player_counts(draft.room.settings.game)[-1]
    in_line = sorted(draft.players, key=lambda member: (member.waiting, member.waiting and member.away))
    for place, member in enumerate(in_line):
        if member.waiting != (place >= seats):
            draft.change_member(member, waiting=place >= seats)


def give_seat(draft: RoomDraft, member: Member, to_player_id: str) -> None:
    taker = draft.member(to_player_id)
    if member.spectator or member.waiting or not taker.waiting:
        raise invalid("give_seat_to_player_id", "name a player who is waiting, for a seat that its giver has")
    draft.change_member(member, waiting=True)
    draft.change_member(taker, waiting=False)


def dealt_in(draft: RoomDraft, without_away: bool) -> list[Member]:
    """The players of a game that starts now, in the order that they joined. Whoever starts it is not away."""
    able = [m for m in draft.players if not (without_away and m.away) or m.player_id == draft.actor.player_id]
    if draft.room.fixed_seats:
        return able
    in_line = sorted(able, key=lambda member: member.waiting)
    seated = {member.player_id for member in in_line[: player_counts(draft.room.settings.game)[-1]]}
    return [member for member in able if member.player_id in seated]


def _refusal_of(game: GameSettings, sizes: Sequence[int]) -> Refusal | None:
    try:
        game_of(game).latest.check_sides(game, sizes)
    except Refusal as refusal:
        return refusal
    return None

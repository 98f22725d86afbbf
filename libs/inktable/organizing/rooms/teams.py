"""A room's teams, their pawns and their drawing orders."""

from collections.abc import Sequence

from inktable.games.registry import game_of
from inktable.organizing.rooms.draft import RoomDraft
from inktable.protocol.fields import check_range
from inktable.protocol.refusal import Refusal, invalid
from inktable.v1.room_pb2 import Member, Team, TeamChange
from inktable.v1.table_pb2 import Pawn

PAWNS = [pawn for pawn in Pawn.values() if pawn]


def arrange_teams(draft: RoomDraft) -> None:
    """Puts each player without a team in the smallest one. If the number of teams changed, it reassigns everyone."""
    game = draft.room.settings.game
    count, player_ids = game_of(game).tables.team_count(game), [member.player_id for member in draft.players]
    if count == len(draft.room.teams):
        teams = _teams_with(draft, player_ids)
    else:
        teams = [Team(pawn=pawn) for pawn in PAWNS[:count]]
    placed = {player_id for team in teams for player_id in team.player_ids}
    for player_id in player_ids:
        if teams and player_id not in placed:
            min(teams, key=lambda team: len(team.player_ids)).player_ids.append(player_id)
    _set(draft, teams)


def move_to_team(draft: RoomDraft, member: Member, number: int) -> None:
    _check_team(draft, number)
    if member.spectator:
        raise invalid("team", "be left unset for a spectator")
    if member.player_id not in draft.room.teams[number].player_ids:
        teams = _teams_with(draft, [other.player_id for other in draft.players if other != member])
        teams[number].player_ids.append(member.player_id)
        _set(draft, teams)


def even_out_teams(draft: RoomDraft, players: Sequence[Member]) -> None:
    """Moves these players, the last of the largest team first, until their teams differ by one at most."""
    player_ids = {member.player_id for member in players}
    teams = _teams_with(draft, [member.player_id for member in draft.players])

    def size(team: Team) -> int:
        return len(player_ids.intersection(team.player_ids))

    while size(largest := max(teams, key=size)) - size(smallest := min(teams, key=size)) > 1:
        moved = next(player_id for player_id in reversed(largest.player_ids) if player_id in player_ids)
        largest.player_ids.remove(moved)
        smallest.player_ids.append(moved)
    _set(draft, teams)


def update_team(draft: RoomDraft, change: TeamChange) -> None:
    draft.check_between_games()
    _check_team(draft, change.team)
    teams = _teams_with(draft, [member.player_id for member in draft.players])
    team = teams[change.team]
    if draft.actor.player_id not in team.player_ids:
        draft.check_host()
    if change.pawn and change.pawn != team.pawn:
        check_range("pawn", change.pawn, min(PAWNS), max(PAWNS))
        if any(other.pawn == change.pawn for other in teams):
            _swap_pawns(draft, teams, team, change.pawn)
        team.pawn = change.pawn
    if change.drawing_order:
        if sorted(change.drawing_order) != sorted(team.player_ids):
            raise invalid("drawing_order", "name each of the team's players once")
        team.player_ids[:] = change.drawing_order
    _set(draft, teams)


def _swap_pawns(draft: RoomDraft, teams: Sequence[Team], team: Team, pawn: Pawn.ValueType) -> None:
    """Gives this team's pawn to the team that has `pawn`. Only the host may: with four teams no pawn is free."""
    if draft.actor.player_id != draft.room.host_player_id:
        raise Refusal("PAWN_TAKEN", "Another team has that pawn. The host can swap them.")
    next(other for other in teams if other.pawn == pawn).pawn = team.pawn


def _check_team(draft: RoomDraft, number: int) -> None:
    if not draft.room.teams:
        raise invalid("team", "be left unset in a game without teams")
    check_range("team", number, 0, len(draft.room.teams) - 1)


def _teams_with(draft: RoomDraft, player_ids: Sequence[str]) -> list[Team]:
    """A copy of the teams that keeps only these players."""
    return [
        Team(pawn=team.pawn, player_ids=[player_id for player_id in team.player_ids if player_id in player_ids])
        for team in draft.room.teams
    ]


def _set(draft: RoomDraft, teams: Sequence[Team]) -> None:
    if list(teams) != list(draft.room.teams):
        draft.add(teams_set={"teams": teams})

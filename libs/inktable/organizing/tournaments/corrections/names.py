"""Other names for entrants, teams and clubs."""

from collections.abc import Iterable, Mapping

from inktable.organizing.tournaments.draft import TournamentDraft
from inktable.organizing.tournaments.settings import has_teams
from inktable.protocol.fields import name_key
from inktable.protocol.refusal import Refusal, invalid
from inktable.v1.tournament_pb2 import TournamentAction
from inktable.v1.tournament_state_pb2 import ATTENDANCE_REPLACED, Competitor, Tournament


def check_name_is_free(tournament: Tournament, names: Mapping[str, str], player_id: str, name: str) -> None:
    """An entrant's name is stored beside the log, so this is checked before the command is sent."""
    current = (each.player_id for each in tournament.entrants if each.attendance != ATTENDANCE_REPLACED)
    _check_free(name, (names[each] for each in current if each != player_id))


def rename_team(draft: TournamentDraft, change: TournamentAction.RenameTeam) -> None:
    if not has_teams(draft.tournament):
        raise invalid("rename_team", "be used only in a game with teams")
    team = draft.competitor("competitor", change.competitor)
    others = (each for each in draft.tournament.competitors if each.number != team.number and not each.removed)
    _check_free(change.name, (each.name for each in others))
    draft.add(competitor_changed=Competitor(number=team.number, name=change.name))


def rename_club(draft: TournamentDraft, change: TournamentAction.RenameClub) -> None:
    old, new = name_key(change.club), name_key(change.name)
    clubs = [name_key(entrant.club) for entrant in draft.tournament.entrants]
    if not old or old not in clubs:
        raise invalid("club", "name a club that is on the roster", why="no_such_club")
    for entrant, club in zip(draft.tournament.entrants, clubs, strict=True):
        if club in (old, new):
            draft.change_entrant(entrant, club=change.name)


def set_club(draft: TournamentDraft, change: TournamentAction.SetClub) -> None:
    draft.change_entrant(draft.entrant(change.player_id), club=change.club)


def _check_free(name: str, taken: Iterable[str]) -> None:
    if name_key(name) in map(name_key, taken):
        raise Refusal("DUPLICATE_NAME", f'"{name}" is already on the roster.', name=name)

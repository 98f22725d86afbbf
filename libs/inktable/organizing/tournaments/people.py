"""The roster and the arbiters: entries, check-in, withdrawals, substitutes, teams and links."""

from collections.abc import Collection, Iterable, Sequence

from inktable.organizing.tournaments.draft import TournamentDraft, is_co_arbiter, not_entrant, wrong_stage
from inktable.organizing.tournaments.lineups import can_be_seated, lineups
from inktable.organizing.tournaments.results import ActiveRulings
from inktable.organizing.tournaments.settings import has_teams
from inktable.organizing.tournaments.stages import knockout_has_begun, started_rounds
from inktable.organizing.tournaments.teams import form_teams, free_team_names
from inktable.protocol import limits
from inktable.protocol.fields import check_range, name_key
from inktable.protocol.refusal import Refusal, invalid
from inktable.v1 import tournament_state_pb2 as api
from inktable.v1.player_pb2 import Revocation
from inktable.v1.tournament_log_pb2 import TournamentCommand
from inktable.v1.tournament_pb2 import TournamentAction
from inktable.v1.tournament_state_pb2 import Arbiter, Competitor, Entrant

_GONE = (api.ATTENDANCE_WITHDRAWN, api.ATTENDANCE_REPLACED)


def enter(draft: TournamentDraft, people: Sequence[TournamentCommand.Enter.Person]) -> None:
    tournament = draft.tournament
    # Only a platform's user has an id that can come twice.
    known = {entrant.player_id for entrant in tournament.entrants}
    people = [person for person in people if person.entrant.player_id not in known]
    users = {person.entrant.player_id for person in people if person.entrant.platform_user}
    _check_can_enter(draft, [person.entrant.player_id for person in people], users)
    teams = {
        name_key(competitor.name): competitor.number for competitor in tournament.competitors if not competitor.removed
    }
    for person in people:
        entrant = Entrant(attendance=api.ATTENDANCE_REGISTERED)
        entrant.MergeFrom(person.entrant)
        if not has_teams(tournament):
            entrant.competitor = _add_competitor(draft, "")
        elif team := name_key(person.team):
            entrant.competitor = teams[team] = teams.get(team) or _add_competitor(draft, person.team)
            _check_room_in_team(draft, entrant.competitor)
        draft.add(entrant_added=entrant)


def substitute(draft: TournamentDraft, player_id: str, new_player_id: str) -> None:
    old = _current_entrant(draft, player_id)
    new = Entrant(player_id=new_player_id, competitor=old.competitor, club=old.club, seed=old.seed)
    new.attendance = api.ATTENDANCE_CHECKED_IN
    draft.change_entrant(old, attendance=api.ATTENDANCE_REPLACED)
    _check_can_enter(draft, [new_player_id])
    draft.add(entrant_added=new)


def set_attendance(draft: TournamentDraft, change: TournamentAction.SetAttendance) -> None:
    check_range("attendance", change.attendance, api.ATTENDANCE_REGISTERED, api.ATTENDANCE_WITHDRAWN)
    draft.change_entrant(_current_entrant(draft, change.player_id), attendance=change.attendance)


def check_in(draft: TournamentDraft) -> None:
    if (entrant := draft.entrant(draft.actor.player_id)).attendance in _GONE:
        raise not_entrant()
    draft.change_entrant(entrant, attendance=api.ATTENDANCE_CHECKED_IN)


def check_in_all(draft: TournamentDraft) -> None:
    for entrant in draft.tournament.entrants:
        if entrant.attendance not in _GONE and not can_be_seated(draft.tournament, entrant):
            draft.change_entrant(entrant, attendance=api.ATTENDANCE_CHECKED_IN)


def set_team(draft: TournamentDraft, change: TournamentAction.SetTeam) -> None:
    if not has_teams(draft.tournament):
        raise invalid("set_team", "be used only in a game with teams")
    draft.competitor("competitor", change.competitor)
    if (entrant := _current_entrant(draft, change.player_id)).competitor != change.competitor:
        _check_room_in_team(draft, change.competitor)
        draft.change_entrant(entrant, competitor=change.competitor)


def reissue_link(draft: TournamentDraft, player_id: str) -> None:
    check_not_user(entrant := draft.entrant(player_id))
    draft.change_entrant(entrant, reissues=entrant.reissues + 1)
    draft.add_to_outbox(revoke=Revocation(player_id=player_id, generation=entrant.reissues))


def check_not_user(entrant: Entrant) -> None:
    if entrant.platform_user:
        message = "This entrant is a platform's user. Their name and their tokens are the platform's to change."
        raise Refusal("NOT_PERMITTED", message, permission="change_user", why="platform")


def add_arbiter(draft: TournamentDraft, player_id: str) -> None:
    _check_organizer(draft)
    arbiters = draft.tournament.arbiters
    if len(arbiters) >= limits.ARBITERS_PER_TOURNAMENT:
        raise _too_many(limits.ARBITERS_PER_TOURNAMENT, "arbiters")
    _check_names(draft, [arbiter.player_id for arbiter in arbiters if not arbiter.revoked], [player_id], "an arbiter")
    draft.add(arbiter_set=Arbiter(player_id=player_id))


def revoke_arbiter(draft: TournamentDraft, player_id: str) -> None:
    _check_organizer(draft)
    if not is_co_arbiter(draft.tournament, player_id):
        raise invalid("revoke_arbiter_player_id", "name a co-arbiter")
    draft.add(arbiter_set=Arbiter(player_id=player_id, revoked=True))
    draft.add_to_outbox(revoke=Revocation(player_id=player_id, generation=1))


def assign_teams(draft: TournamentDraft) -> None:
    """Puts entrants without a team into new teams if there are enough of them, or else into the smallest teams."""
    tournament = draft.tournament
    teamless = [each for each in tournament.entrants if not each.competitor and can_be_seated(tournament, each)]
    if not teamless:
        return
    teamless.sort(key=lambda entrant: entrant.seed or limits.HIGHEST_SEED + 1)
    enough = tournament.settings.team_size if len(lineups(tournament)) > 1 else 2
    if len(teamless) >= enough and not knockout_has_begun(tournament):
        names = free_team_names(team.name for team in tournament.competitors if not team.removed)
        for team in form_teams(teamless, tournament.settings.team_size):
            competitor = _add_competitor(draft, next(names))
            for entrant in team:
                draft.change_entrant(entrant, competitor=competitor)
        return
    for entrant in teamless:
        out = ActiveRulings(tournament).disqualified
        sizes = {team.number: _team_size(draft, team.number) for team in tournament.competitors}
        if open_teams := [team for team, size in sizes.items() if size and team not in out and _has_room(draft, team)]:
            draft.change_entrant(entrant, competitor=min(open_teams, key=sizes.__getitem__))


def check_no_team_of_one(draft: TournamentDraft) -> None:
    """Refuses a team of one before the first round, when it is a mistake in the roster. Later, such a team sits out."""
    if has_teams(draft.tournament) and not started_rounds(draft.tournament):
        for team in draft.tournament.competitors:
            if _team_size(draft, team.number) == 1:
                message = f'The team "{team.name}" has one player. Add another, move them, or withdraw them.'
                raise Refusal("UNEVEN_TEAMS", message, why="team_of_one", name=team.name)


def _current_entrant(draft: TournamentDraft, player_id: str) -> Entrant:
    if (entrant := draft.entrant(player_id)).attendance == api.ATTENDANCE_REPLACED:
        raise not_entrant()
    return entrant


def _add_competitor(draft: TournamentDraft, name: str) -> int:
    if knockout_has_begun(draft.tournament):
        raise wrong_stage("too_late_to_enter", "The knockout has begun, so it is too late for a new competitor.")
    draft.add(competitor_added=Competitor(number=len(draft.tournament.competitors) + 1, name=name))
    return len(draft.tournament.competitors)


def _team_size(draft: TournamentDraft, team: int) -> int:
    return sum(each.competitor == team and each.attendance not in _GONE for each in draft.tournament.entrants)


def _has_room(draft: TournamentDraft, team: int) -> bool:
    """Whether the team can take another player. Withdrawn players keep their places, since they can be brought back."""
    members = (each for each in draft.tournament.entrants if each.competitor == team)
    return sum(member.attendance != api.ATTENDANCE_REPLACED for member in members) < limits.TEAM_SIZE


def _check_room_in_team(draft: TournamentDraft, team: int) -> None:
    if not _has_room(draft, team):
        name = draft.tournament.competitors[team - 1].name
        message = f'The team "{name}" cannot have over {limits.TEAM_SIZE} players.'
        raise Refusal("UNEVEN_TEAMS", message, why="team_full", name=name, max=limits.TEAM_SIZE)


def _check_can_enter(draft: TournamentDraft, new_ids: Sequence[str], users: Collection[str] = ()) -> None:
    """A platform chooses its `users`' names, so those may be anybody else's too."""
    entrants = draft.tournament.entrants
    if len(entrants) + len(new_ids) > limits.ENTRANTS_PER_TOURNAMENT:
        raise _too_many(limits.ENTRANTS_PER_TOURNAMENT, "entrants")
    current = [entrant.player_id for entrant in entrants if entrant.attendance != api.ATTENDANCE_REPLACED]
    _check_names(draft, current, [each for each in new_ids if each not in users], "on the roster")


def _check_names(draft: TournamentDraft, known_ids: Iterable[str], new_ids: Iterable[str], where: str) -> None:
    names = draft.context.names
    taken = {name_key(names[player_id]) for player_id in known_ids}
    for name in (names[player_id] for player_id in new_ids):
        if name_key(name) in taken:
            raise Refusal("DUPLICATE_NAME", f'"{name}" is already {where}.', name=name)
        taken.add(name_key(name))


def _check_organizer(draft: TournamentDraft) -> None:
    if is_co_arbiter(draft.tournament, draft.actor.player_id):
        raise Refusal("NOT_ARBITER", "Only the organizer may add or revoke co-arbiters.", why="organizer_only")


def _too_many(most: int, who: str) -> Refusal:
    return Refusal("TOO_LARGE", f"A tournament may have {most} {who}.", why=f"too_many_{who}", max=most)

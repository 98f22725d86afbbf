"""Removes entrants and competitors who have not played. Nobody else's points or tie-breaks depend on them."""

from collections.abc import Sequence

from inktable.organizing.tournaments.draft import TournamentDraft, wrong_stage
from inktable.organizing.tournaments.events import all_games
from inktable.organizing.tournaments.settings import has_teams
from inktable.protocol import limits
from inktable.protocol.refusal import Refusal
from inktable.v1 import tournament_state_pb2 as api
from inktable.v1.player_pb2 import Revocation
from inktable.v1.tournament_state_pb2 import Competitor, Entrant, Tournament


def remove_entrant(draft: TournamentDraft, player_id: str) -> None:
    tournament, entrant = draft.tournament, draft.entrant(player_id)
    number, was_current = entrant.competitor, entrant.attendance != api.ATTENDANCE_REPLACED
    is_last = number and len(_entrants_of(tournament, number)) == 1
    if is_last and not (has_teams(tournament) and _has_played(tournament, number)):
        remove_competitor(draft, number)
        return
    _remove(draft, [entrant])
    if was_current and not has_teams(tournament):
        # This was a substitute, so the place goes back to the one whom they replaced.
        draft.change_entrant(_entrants_of(tournament, number)[-1], attendance=api.ATTENDANCE_WITHDRAWN)


def remove_competitor(draft: TournamentDraft, number: int) -> None:
    name = draft.competitor("remove_competitor", number).name
    if _has_played(draft.tournament, number):
        raise _played()
    removed, entrants = Competitor(number=number, name=name, removed=True), _entrants_of(draft.tournament, number)
    if not name and _is_ruled_on(draft.tournament, number):
        removed.removed_player_id = entrants[-1].player_id
    _remove(draft, entrants)
    draft.add(competitor_changed=removed)


def _remove(draft: TournamentDraft, entrants: Sequence[Entrant]) -> None:
    # A platform's user has no link, and their own tokens are not the tournament's to end.
    linked = (each for each in entrants if not each.platform_user)
    revocations = [Revocation(player_id=each.player_id, generation=each.reissues + 1) for each in linked]
    sides = (side for _, _, game in all_games(draft.tournament) for side in game.lineups)
    if {each.player_id for each in entrants} & {player_id for side in sides for player_id in side.player_ids}:
        raise _played()
    if draft.state.removals + len(entrants) > (most := limits.REMOVALS_PER_TOURNAMENT):
        message = f"At most {most} entrants can be removed from a tournament."
        raise Refusal("TOO_LARGE", message, why="too_many_removals", max=most)
    for player_id in [each.player_id for each in entrants]:
        draft.add(entrant_removed_player_id=player_id)
    for revocation in revocations:
        draft.add_to_outbox(revoke=revocation)


def _entrants_of(tournament: Tournament, competitor: int) -> list[Entrant]:
    return [each for each in tournament.entrants if each.competitor == competitor]


def _is_ruled_on(tournament: Tournament, competitor: int) -> bool:
    decisions = (ruling.decision for ruling in tournament.rulings)
    return any(competitor in (d.disqualify_competitor, d.forfeit.competitor, d.adjust.competitor) for d in decisions)


def _has_played(tournament: Tournament, competitor: int) -> bool:
    """A bye in a knockout counts as playing, since the shape of the bracket depends on it."""
    return any(
        (played.knockout and competitor in played.byes) or any(competitor in each.competitors for each in played.tables)
        for played in tournament.rounds
        if played.status in (api.ROUND_STATUS_PLAYING, api.ROUND_STATUS_DONE)
    )


def _played() -> Refusal:
    return wrong_stage("has_played", "Whoever has played cannot be removed. Withdraw them instead.")

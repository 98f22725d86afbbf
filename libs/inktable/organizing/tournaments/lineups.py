"""Which competitors can be seated now, and with which players."""

from collections import defaultdict
from collections.abc import Iterable

from inktable.organizing.tournaments.results import ActiveRulings
from inktable.organizing.tournaments.settings import game_played
from inktable.v1 import tournament_state_pb2 as api
from inktable.v1.tournament_state_pb2 import Entrant, Tournament


def can_be_seated(tournament: Tournament, entrant: Entrant) -> bool:
    may_skip_check_in = entrant.attendance == api.ATTENDANCE_REGISTERED and not tournament.settings.check_in
    return entrant.attendance == api.ATTENDANCE_CHECKED_IN or may_skip_check_in


def lineups(tournament: Tournament, among: Iterable[Entrant] | None = None) -> dict[int, list[Entrant]]:
    """Maps each competitor that has enough players for a game, and is not disqualified, to those players."""
    members: defaultdict[int, list[Entrant]] = defaultdict(list)
    out, smallest = ActiveRulings(tournament).disqualified, game_played(tournament).tables.side_sizes[0]
    for entrant in tournament.entrants if among is None else among:
        if entrant.competitor and entrant.competitor not in out and can_be_seated(tournament, entrant):
            members[entrant.competitor].append(entrant)
    return {competitor: players for competitor, players in members.items() if len(players) >= smallest}

"""Where a tournament stands: who is awaited, and which round comes next."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from inktable.organizing.tournaments.lineups import lineups
from inktable.organizing.tournaments.seating import Field, Seating
from inktable.organizing.tournaments.settings import game_played
from inktable.organizing.tournaments.standings import Standings, is_final
from inktable.organizing.tournaments.teams import club_of
from inktable.v1 import tournament_state_pb2 as api
from inktable.v1.tournament_log_pb2 import TournamentState
from inktable.v1.tournament_state_pb2 import Entrant, Tournament, TournamentRound

_SAMPLED = 32


class Stage(NamedTuple):
    """The round that comes next, with its competitors listed best first."""

    number: int
    knockout: bool
    competitors: list[int]


def started_rounds(tournament: Tournament) -> list[TournamentRound]:
    return [each for each in tournament.rounds if each.status != api.ROUND_STATUS_SEATED]


def latest_round(tournament: Tournament, status: api.RoundStatus.ValueType) -> TournamentRound | None:
    """The latest round, if it has this status."""
    return tournament.rounds[-1] if tournament.rounds and tournament.rounds[-1].status == status else None


def round_in_play(tournament: Tournament) -> TournamentRound | None:
    return next((each for each in started_rounds(tournament) if each.status != api.ROUND_STATUS_DONE), None)


def knockout_has_begun(tournament: Tournament) -> bool:
    return any(each.knockout for each in started_rounds(tournament))


def is_anyone_awaited(state: TournamentState) -> bool:
    """This is asked after each answer to a call. The last few who have yet to come usually settle it, at less cost."""
    if (called := latest_round(state.public, api.ROUND_STATUS_CALLED)) is None:
        return False
    came = set(state.came_player_ids[:])
    missing = islice((each for each in reversed(state.public.entrants) if each.player_id not in came), _SAMPLED)
    able = lineups(state.public, among=missing).keys()
    return any(not able.isdisjoint(table.competitors) for table in reversed(called.tables)) or bool(awaited(state))


def awaited(state: TournamentState) -> list[Entrant]:
    """Returns the entrants at the called round's tables who have yet to answer the call."""
    if (called := latest_round(state.public, api.ROUND_STATUS_CALLED)) is None:
        return []
    players, came = lineups(state.public), set(state.came_player_ids)
    seated = (
        each for table in called.tables for competitor in table.competitors for each in players.get(competitor, ())
    )
    return [entrant for entrant in seated if entrant.player_id not in came]


def short_of_players(state: TournamentState) -> list[int]:
    """Returns the competitors at the called round's tables of whom too few have come for a game."""
    players, came = lineups(state.public), set(state.came_player_ids)
    smallest = game_played(state.public).tables.side_sizes[0]
    seated = (each for table in state.public.rounds[-1].tables for each in table.competitors if each in players)
    return [each for each in seated if sum(player.player_id in came for player in players[each]) < smallest]


def next_stage(tournament: Tournament, standings: Standings) -> Stage | None:
    """Returns the round that comes next, or None after the last. Call it only when no round is in play."""
    return stage_after(tournament, standings, started_rounds(tournament))


def stage_after(tournament: Tournament, standings: Standings, started: Sequence[TournamentRound]) -> Stage | None:
    settings, able = tournament.settings, lineups(tournament)
    number, plain_knockout = len(started) + 1, settings.format == api.TOURNAMENT_FORMAT_KNOCKOUT
    order = [each for each in (standings.by_seed if plain_knockout else standings.by_points) if each in able]
    if started and started[-1].knockout:
        left = [competitor for competitor in order if competitor in standings.advancing]
        over = is_final(started[-1]) or len(left) < game_played(tournament).tables.side_counts[0]
        return None if over else Stage(number, True, left)
    if plain_knockout:
        return Stage(number, True, order)
    if number <= settings.rounds or not started:
        return Stage(number, False, order)
    return Stage(number, True, order[: settings.cut]) if settings.cut else None


def seating_of(played: TournamentRound) -> Seating:
    return Seating([list(table.competitors) for table in played.tables], list(played.byes))


def field_of(tournament: Tournament, competitors: Sequence[int], number: int) -> Field:
    """Collects what the seating algorithms need for round `number`."""
    clubs = {
        competitor: club_of(player.club for player in players) for competitor, players in lineups(tournament).items()
    }
    return Field(
        competitors=competitors,
        fewest=game_played(tournament).tables.side_counts[0],
        most=tournament.settings.table_size,
        clubs=clubs,
        history=[seating_of(played) for played in tournament.rounds[: number - 1]],
    )

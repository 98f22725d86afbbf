"""Builds the views of a tournament: its state, with names, results and standings added."""

from collections.abc import Mapping

from inktable.organizing.tournaments.draft import not_entrant
from inktable.organizing.tournaments.events import entrant_of
from inktable.organizing.tournaments.lineups import can_be_seated
from inktable.organizing.tournaments.results import UNIT
from inktable.organizing.tournaments.stages import awaited, next_stage, round_in_play, started_rounds
from inktable.organizing.tournaments.standings import Standings
from inktable.v1 import tournament_state_pb2 as api
from inktable.v1.tournament_log_pb2 import TournamentState
from inktable.v1.tournament_pb2 import MyTable
from inktable.v1.tournament_state_pb2 import Tournament


def people_in(tournament: Tournament) -> list[str]:
    return [*(each.player_id for each in tournament.arbiters), *(each.player_id for each in tournament.entrants)]


def view_of(state: TournamentState, names: Mapping[str, str]) -> Tournament:
    view, standings = outline_of(state, names), Standings(state.public)
    for table in (table for played in view.rounds for table in played.tables):
        for each in standings.active_rulings.results(table):
            table.results.add(score=each.score, place=each.place, points=each.points / UNIT, forfeited=each.forfeited)
    view.standings.extend(standings.lines())
    for line in view.standings:
        line.name = view.competitors[line.competitor - 1].name
    return view


def outline_of(state: TournamentState, names: Mapping[str, str]) -> Tournament:
    """Returns the view without results and standings, which are too slow to compute for each entrant who attends."""
    view = Tournament(version=state.version)
    view.MergeFrom(state.public)
    for arbiter in view.arbiters:
        arbiter.name = names[arbiter.player_id]
    for entrant in view.entrants:
        entrant.name = names[entrant.player_id]
        if entrant.competitor and not state.public.competitors[entrant.competitor - 1].name:
            # A substitute is listed later, so their name is the one kept.
            view.competitors[entrant.competitor - 1].name = entrant.name
    if waiting := awaited(state):
        view.rounds[-1].awaited_player_ids.extend(entrant.player_id for entrant in waiting)
    view.status = api.TOURNAMENT_STATUS_RUNNING if started_rounds(view) else api.TOURNAMENT_STATUS_OPEN
    if state.closed:
        view.status = api.TOURNAMENT_STATUS_CLOSED
    elif round_in_play(view) is None:
        if (stage := next_stage(view, Standings(view))) is None:
            view.status = api.TOURNAMENT_STATUS_FINISHED
        else:
            view.next_round = stage.number
    return view


def my_table(view: Tournament, player_id: str) -> MyTable:
    if (entrant := entrant_of(view, player_id)) is None:
        raise not_entrant()
    mine = MyTable(entrant=entrant, tournament_status=view.status)
    if not view.rounds:
        return mine
    current = round_in_play(view) or view.rounds[-1]
    mine.round, mine.round_status = current.number, current.status
    mine.bye, mine.called = entrant.competitor in current.byes, player_id in current.awaited_player_ids
    for number, table in enumerate(current.tables, 1):
        game = table.games[-1] if table.games else api.TableGame()
        if any(player_id in lineup.player_ids for lineup in game.lineups):
            mine.table, mine.opening = number, not game.room_code
            if game.room_code and not game.outcome:
                mine.room_id, mine.game_id = game.room_id, game.game_id
            break
        if not table.games and entrant.competitor in table.competitors and can_be_seated(view, entrant):
            mine.table = number
    return mine

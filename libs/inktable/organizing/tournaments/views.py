"""Builds the views of a tournament: its state, with names, results and standings added."""

from collections import Counter
from collections.abc import Mapping

from inktable.organizing.tournaments.draft import not_entrant
from inktable.organizing.tournaments.lineups import can_be_seated
from inktable.organizing.tournaments.results import UNIT, lasting_rulings
from inktable.organizing.tournaments.settings import has_teams
from inktable.organizing.tournaments.stages import awaited, next_stage, round_in_play, short_of_players, started_rounds
from inktable.organizing.tournaments.standings import Standings
from inktable.protocol.names import display_names
from inktable.v1 import tournament_state_pb2 as api
from inktable.v1.tournament_log_pb2 import TournamentState
from inktable.v1.tournament_pb2 import MyTable
from inktable.v1.tournament_state_pb2 import Tournament


def people_in(tournament: Tournament) -> list[str]:
    removed = [each.removed_player_id for each in tournament.competitors if each.removed_player_id]
    return [each.player_id for each in tournament.arbiters] + [each.player_id for each in tournament.entrants] + removed


def view_of(state: TournamentState, names: Mapping[str, str]) -> Tournament:
    view, standings = outline_of(state, names), Standings(state.public)
    for table in (table for played in view.rounds for table in played.tables):
        for each in standings.active_rulings.results(table):
            table.results.add(score=each.score, place=each.place, points=each.points / UNIT, forfeited=each.forfeited)
    for number, at in lasting_rulings(view).items():
        view.rulings[number - 1].lasts_at.CopyFrom(at)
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
    numbered = _numbered_users(state.public, names)
    for entrant in view.entrants:
        entrant.name = numbered.get(entrant.player_id) or names[entrant.player_id]
        if entrant.competitor and not state.public.competitors[entrant.competitor - 1].name:
            # A substitute is listed later, so their name is the one kept.
            view.competitors[entrant.competitor - 1].name = entrant.name
    if waiting := awaited(state):
        view.rounds[-1].awaited_player_ids.extend(entrant.player_id for entrant in waiting)
        view.rounds[-1].short_teams.extend(short_of_players(state) if has_teams(view) else ())
    gone = (api.ATTENDANCE_WITHDRAWN, api.ATTENDANCE_REPLACED)
    remaining = {entrant.competitor for entrant in view.entrants if entrant.attendance not in gone}
    for competitor in view.competitors:
        competitor.withdrawn = competitor.number not in remaining and not competitor.removed
        if competitor.removed_player_id:
            competitor.name = names[competitor.removed_player_id]
    view.status = api.TOURNAMENT_STATUS_RUNNING if started_rounds(view) else api.TOURNAMENT_STATUS_OPEN
    if state.closed:
        view.status = api.TOURNAMENT_STATUS_CLOSED
    elif round_in_play(view) is None:
        if (stage := next_stage(view, Standings(view))) is None:
            view.status = api.TOURNAMENT_STATUS_FINISHED
        else:
            view.next_round = stage.number
            view.next_is_final = stage.knockout and len(stage.competitors) <= view.settings.table_size
    return view


def _numbered_users(tournament: Tournament, names: Mapping[str, str]) -> dict[str, str]:
    """Gives a number to each platform's user who has another entrant's name. A roster's own names never repeat."""
    if not (users := [each.player_id for each in tournament.entrants if each.platform_user]):
        return {}
    bearers = Counter(names[each.player_id].casefold() for each in tournament.entrants)
    alike = (each.player_id for each in tournament.entrants if bearers[names[each.player_id].casefold()] > 1)
    shown = display_names({player_id: names[player_id] for player_id in alike})
    return {player_id: shown[player_id] for player_id in users if player_id in shown}


class MyTables:
    """Where each entrant should be. The view is indexed once, since a full hall asks about all of them."""

    def __init__(self, view: Tournament) -> None:
        self.view = view
        self._entrants = {entrant.player_id: entrant for entrant in view.entrants}
        self._round = round_in_play(view) or (view.rounds[-1] if view.rounds else api.TournamentRound())
        self._byes, self._awaited = set(self._round.byes), set(self._round.awaited_player_ids)
        # The tables that have a game, by player id, and those that have none yet, by competitor.
        self._playing: dict[str, tuple[int, api.TableGame]] = {}
        self._seated: dict[int, int] = {}
        for number, table in enumerate(self._round.tables, 1):
            if not table.games:
                self._seated |= dict.fromkeys(table.competitors, number)
                continue
            for lineup in table.games[-1].lineups:
                self._playing |= dict.fromkeys(lineup.player_ids, (number, table.games[-1]))

    def of(self, player_id: str) -> MyTable:
        if (entrant := self._entrants.get(player_id)) is None:
            raise not_entrant()
        mine = MyTable(entrant=entrant, tournament_status=self.view.status)
        mine.round, mine.round_status = self._round.number, self._round.status
        mine.bye, mine.called = entrant.competitor in self._byes, player_id in self._awaited
        if player_id in self._playing:
            mine.table, game = self._playing[player_id]
            mine.opening = not game.room_code
            if game.room_code and not game.outcome:
                mine.room_id, mine.game_id = game.room_id, game.game_id
        elif entrant.competitor in self._seated and can_be_seated(self.view, entrant):
            mine.table = self._seated[entrant.competitor]
        return mine

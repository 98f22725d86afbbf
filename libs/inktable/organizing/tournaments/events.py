"""Applies a tournament's events."""

from collections.abc import Iterator

from inktable.v1.tournament_log_pb2 import TournamentEvent, TournamentState
from inktable.v1.tournament_state_pb2 import (
    ROUND_STATUS_CALLED,
    ROUND_STATUS_DONE,
    ROUND_STATUS_PLAYING,
    ROUND_STATUS_SEATED,
    Competitor,
    Entrant,
    TableGame,
    Tournament,
    TournamentRound,
    TournamentTable,
)


def entrant_of(tournament: Tournament, player_id: str) -> Entrant | None:
    return next((entrant for entrant in tournament.entrants if entrant.player_id == player_id), None)


def all_games(tournament: Tournament) -> Iterator[tuple[TournamentRound, TournamentTable, TableGame]]:
    return ((played, table, game) for played in tournament.rounds for table in played.tables for game in table.games)


def find_game(tournament: Tournament, game_id: str) -> tuple[TournamentRound, TournamentTable, TableGame] | None:
    return next((found for found in all_games(tournament) if found[2].game_id == game_id), None)


class RosterIndex:
    """Finds entrants while one state takes a run of events. One command can change them all, so it searches once."""

    def __init__(self) -> None:
        self._indexes: dict[str, int] = {}

    def find(self, tournament: Tournament, player_id: str) -> Entrant | None:
        entrants, indexes = tournament.entrants, self._indexes
        if player_id in indexes:
            return entrants[indexes[player_id]]
        for index in range(len(indexes), len(entrants)):
            indexes.setdefault(found := entrants[index].player_id, index)
            if found == player_id:
                return entrants[index]
        return None

    def clear(self) -> None:
        self._indexes.clear()


def evolve(state: TournamentState, event: TournamentEvent, roster: RosterIndex) -> None:
    tournament = state.public
    match event.WhichOneof("kind"):
        case "created_id":
            tournament.id = event.created_id
        case "settings_set":
            tournament.settings.CopyFrom(event.settings_set)
            state.had_own_deck |= event.settings_set.HasField("own_deck")
        case "arbiter_set":
            known = (arbiter for arbiter in tournament.arbiters if arbiter.player_id == event.arbiter_set.player_id)
            (next(known, None) or tournament.arbiters.add()).CopyFrom(event.arbiter_set)
        case "entrant_added":
            tournament.entrants.append(event.entrant_added)
        case "entrant_changed":
            entrant = roster.find(tournament, event.entrant_changed.player_id)
            assert entrant is not None
            entrant.CopyFrom(event.entrant_changed)
        case "competitor_added":
            tournament.competitors.append(event.competitor_added)
        case "entrant_removed_player_id":
            ids = [entrant.player_id for entrant in tournament.entrants]
            del tournament.entrants[ids.index(event.entrant_removed_player_id)]
            roster.clear()
            state.removals += 1
        case "competitor_changed":
            _change_competitor(tournament, event.competitor_changed)
        case "round_set":
            if not (
                tournament.rounds and tournament.rounds[-1].status == event.round_set.status == ROUND_STATUS_CALLED
            ):
                del state.came_player_ids[:]
            del tournament.rounds[event.round_set.number - 1 :]
            tournament.rounds.append(event.round_set)
            if event.round_set.status == ROUND_STATUS_SEATED and event.round_set.number in state.key_started_rounds:
                state.key_started_rounds.remove(event.round_set.number)  # An arbiter may now seat it otherwise.
        case "key_started_round":
            state.key_started_rounds.append(event.key_started_round)
        case "unseated":
            del tournament.rounds[-1]
        case "planned":
            del state.planned[:]
            state.planned.extend(event.planned.rounds)
        case "called_until_ms":
            state.called_until_ms = event.called_until_ms
        case "came_player_id":
            state.came_player_ids.append(event.came_player_id)
        case "game_added":
            played = tournament.rounds[event.game_added.at.round - 1]
            played.tables[event.game_added.at.table - 1].games.append(event.game_added.game)
            played.status = ROUND_STATUS_PLAYING
        case "game_ended":
            _end_game(tournament, event.game_ended)
        case "ruled":
            tournament.rulings.append(event.ruled)
            if lifted := event.ruled.decision.lift_ruling:
                tournament.rulings[lifted - 1].lifted = True
        case "errand_added":
            state.errands.append(event.errand_added)
            state.errand_count = event.errand_added.number
            if event.errand_added.HasField("amend"):
                state.amendments.append(event.errand_added.amend)
            elif event.errand_added.HasField("announce"):
                state.announced.CopyFrom(event.errand_added.announce)
        case "errands_done":
            codes = {game.game_id: game.room_code for game in event.errands_done.opened}
            for _, _, game in all_games(tournament):
                game.room_code = codes.get(game.game_id, game.room_code)
            while state.errands and state.errands[0].number <= event.errands_done.number:
                del state.errands[0]
        case "closed":
            state.closed = True


def _change_competitor(tournament: Tournament, changed: Competitor) -> None:
    tournament.competitors[changed.number - 1].CopyFrom(changed)
    if changed.removed:
        for listed in (each for played in tournament.rounds for each in (played.byes, played.no_shows)):
            if changed.number in listed:
                listed.remove(changed.number)


def _end_game(tournament: Tournament, ended: TableGame) -> None:
    found = find_game(tournament, ended.game_id)
    assert found is not None
    played, _, game = found
    game.MergeFrom(ended)
    if all(table.games[-1].outcome for table in played.tables):
        played.status = ROUND_STATUS_DONE

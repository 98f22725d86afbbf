"""A round, from its call to its last result. All tables start together, so that no-shows can be taken out first."""

import hashlib

from inktable.domain.engine.chance import Chance
from inktable.domain.engine.table import is_api_key
from inktable.organizing.tournaments import people, seating, seats
from inktable.organizing.tournaments.draft import TournamentDraft, still_playing, wrong_stage
from inktable.organizing.tournaments.lineups import lineups
from inktable.organizing.tournaments.settings import game_played, planned_rounds, with_defaults
from inktable.organizing.tournaments.stages import (
    awaited,
    field_of,
    knockout_has_begun,
    latest_round,
    next_stage,
    round_in_play,
    seating_of,
    started_rounds,
)
from inktable.organizing.tournaments.standings import Standings
from inktable.protocol import limits
from inktable.protocol.fields import check_range
from inktable.v1 import tournament_state_pb2 as api
from inktable.v1.tournament_log_pb2 import TournamentCommand
from inktable.v1.tournament_pb2 import TournamentAction
from inktable.v1.tournament_state_pb2 import Decision, TableGame, TournamentResult, TournamentSettings


def start(draft: TournamentDraft, number: int) -> None:
    tournament = draft.tournament
    if (seated := latest_round(tournament, api.ROUND_STATUS_SEATED)) is None or seated.number != number:
        seats.seat(draft, number)
    people.check_no_team_of_one(draft)
    called = seats.round_of(number, tournament.rounds[-1].knockout, seating_of(tournament.rounds[-1]))
    called.status = api.ROUND_STATUS_CALLED
    if not called.knockout and not tournament.settings.rounds:
        _set_length(draft, planned_rounds(tournament, len(lineups(tournament))), tournament.settings.cut)
    draft.add(round_set=called)
    if is_api_key(draft.actor):
        draft.add(key_started_round=number)
    draft.add(called_until_ms=draft.state.at_ms + tournament.settings.room.table.no_show_ms)


def change_length(draft: TournamentDraft, change: TournamentAction.SetLength) -> None:
    if knockout_has_begun(draft.tournament):
        raise wrong_stage("length_settled", "The knockout has begun, so the length is settled.")
    _set_length(draft, change.rounds, change.cut)
    check_range("rounds", change.rounds, len(started_rounds(draft.tournament)), limits.ROUNDS_PER_TOURNAMENT)


def change_deck(draft: TournamentDraft, manage: TournamentCommand.Manage) -> None:
    """All tables of a round play the same deck, so it changes only between rounds."""
    if (in_play := round_in_play(draft.tournament)) is not None:
        raise still_playing(in_play.number)
    settings = TournamentSettings()
    settings.CopyFrom(draft.tournament.settings)
    settings.room.deck = manage.action.set_deck
    settings.ClearField("own_deck")
    if manage.HasField("own_deck"):
        settings.own_deck.CopyFrom(manage.own_deck)
    draft.add(settings_set=with_defaults(settings))


def answer_call(draft: TournamentDraft) -> None:
    if any(entrant.player_id == draft.actor.player_id for entrant in awaited(draft.state)):
        draft.add(came_player_id=draft.actor.player_id)


def end_wait(draft: TournamentDraft, number: int) -> None:
    if (called := latest_round(draft.tournament, api.ROUND_STATUS_CALLED)) is None or called.number != number:
        raise wrong_stage("not_waiting", f"Round {number} is not waiting for anyone.", round=number)
    open_tables(draft)


def open_tables(draft: TournamentDraft) -> None:
    """Ends the wait: reseats the round without its no-shows, and creates its games.

    If no competitor came, the call was surely a mistake, so the round goes back to being seated and nobody forfeits.
    """
    tournament, came = draft.tournament, set(draft.state.came_player_ids)
    called, players, absent = tournament.rounds[-1], lineups(tournament), awaited(draft.state)
    before, smallest = seating_of(called), game_played(tournament).tables.side_sizes[0]
    expected = [competitor for table in before.tables for competitor in table if competitor in players]
    here = [each for each in expected if sum(player.player_id in came for player in players[each]) >= smallest]
    if not here:
        draft.add(round_set=seats.round_of(called.number, called.knockout, before))
        seats.update_seating(draft, seats.seated_stage(tournament))
        return
    after = seating.repair(seating.Seating(before.tables, []), field_of(tournament, here, called.number))
    begun = seats.round_of(called.number, called.knockout, after)
    begun.byes.extend(competitor for competitor in before.byes if competitor in players)
    begun.no_shows.extend(sorted(set(expected) - set(here)))
    begun.status = api.ROUND_STATUS_DONE
    draft.add(round_set=begun)
    for number, table in enumerate(after.tables, 1):
        sides = [[player.player_id for player in players[competitor]] for competitor in table]
        add_game(draft, Decision.Game(round=begun.number, table=number), sides)
    for entrant in absent:
        draft.change_entrant(entrant, attendance=api.ATTENDANCE_ABSENT)


def add_game(draft: TournamentDraft, at: Decision.Game, sides: list[list[str]]) -> None:
    """Adds a game at a table, with an outbox entry to open it.

    Its ids are derived from the log. Its seed must not be predictable from the log, so the lobby makes that.
    """
    ids = Chance(hashlib.sha256(draft.tournament.id.encode()).digest(), f"table/{draft.state.errand_count}")
    game = TableGame(
        game_id=ids.new_id(), room_id=ids.new_id(), lineups=[TableGame.Lineup(player_ids=side) for side in sides]
    )
    draft.add(game_added={"at": at, "game": game})
    draft.add_to_outbox(open_game_id=game.game_id)


def announce_if_finished(draft: TournamentDraft) -> None:
    tournament = draft.tournament
    if tournament.rounds and round_in_play(tournament) is None:
        standings = Standings(tournament)
        if next_stage(tournament, standings) is None and draft.state.announced.standings != standings.lines():
            result = TournamentResult(tournament_id=tournament.id, revision=draft.state.version)
            result.game = game_played(tournament).name
            result.standings.extend(standings.lines())
            draft.add_to_outbox(announce=result)


def _set_length(draft: TournamentDraft, rounds: int, cut: int) -> None:
    settings = TournamentSettings()
    settings.CopyFrom(draft.tournament.settings)
    settings.rounds, settings.cut = rounds, cut
    draft.add(settings_set=with_defaults(settings))

"""A round, from its call to its last result. All tables start together, so that no-shows can be taken out first."""

import hashlib

from inktable.domain.engine.chance import Chance
from inktable.domain.engine.table import is_api_key
from inktable.organizing.tournaments import people, seating, seats
from inktable.organizing.tournaments.draft import TournamentDraft, still_playing, wrong_stage
from inktable.organizing.tournaments.lineups import can_be_seated, lineups
from inktable.organizing.tournaments.settings import game_played, planned_rounds, with_defaults
from inktable.organizing.tournaments.stages import (
    awaited,
    field_of,
    knockout_has_begun,
    latest_round,
    next_stage,
    round_in_play,
    seating_of,
    short_of_players,
    stage_after,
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
    called = seats.reseated(tournament.rounds[-1], seating_of(tournament.rounds[-1]), api.ROUND_STATUS_CALLED)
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


def attend(draft: TournamentDraft) -> None:
    """Checks the actor in. If a round is called, they get a seat in it, and have answered the call."""
    entrant = draft.entrant(draft.actor.player_id)
    is_late = not can_be_seated(draft.tournament, entrant)
    people.check_in(draft)
    if is_late:
        update_call(draft)
    called = latest_round(draft.tournament, api.ROUND_STATUS_CALLED)
    if (
        called
        and entrant.player_id not in draft.state.came_player_ids
        and entrant.competitor in seats.everyone_in(called)
    ):
        draft.add(came_player_id=entrant.player_id)


def update_call(draft: TournamentDraft) -> None:
    """Seats the latecomers in a called round, and takes out of it whoever has been removed."""
    tournament = draft.tournament
    if (called := latest_round(tournament, api.ROUND_STATUS_CALLED)) is None:
        return
    people.assign_teams(draft)
    listed, standings = seats.everyone_in(called), Standings(tournament)
    staying = listed & lineups(tournament).keys()
    stage = stage_after(tournament, standings, tournament.rounds[:-1])
    due = stage.competitors if stage and stage.knockout == called.knockout else []
    # A latecomer takes a free place in a cut, and never that of someone who has been called to it.
    late = [each for each in due if each not in listed][: max(0, len(due) - len(staying))]
    if late or any(tournament.competitors[each - 1].removed for each in listed):
        staying.update(late)
        order = (
            standings.by_seed if tournament.settings.format == api.TOURNAMENT_FORMAT_KNOCKOUT else standings.by_points
        )
        field = field_of(tournament, [each for each in order if each in staying], called.number)
        if late and called.knockout:
            changed = seats.knockout_with(called, field)
        else:
            changed = seats.reseated(called, seating.repair(seating_of(called), field), api.ROUND_STATUS_CALLED)
        draft.add(round_set=changed)


def end_wait(draft: TournamentDraft, number: int) -> None:
    _check_called(draft, number)
    open_tables(draft)


def cancel_call(draft: TournamentDraft, number: int) -> None:
    _check_called(draft, number)
    called = draft.tournament.rounds[-1]
    draft.add(round_set=seats.reseated(called, seating_of(called), api.ROUND_STATUS_SEATED))
    stage = seats.seated_stage(draft.tournament)
    # The length may have changed during the call, so that another kind of round is next.
    seats.update_seating(draft, stage if stage and stage.knockout == called.knockout else None)


def open_tables(draft: TournamentDraft) -> None:
    """Ends the wait: reseats the round without its no-shows, and creates its games.

    If no competitor came, the call was surely a mistake, so it is cancelled and nobody forfeits.
    """
    tournament, came = draft.tournament, set(draft.state.came_player_ids)
    called, players, absent = tournament.rounds[-1], lineups(tournament), awaited(draft.state)
    before, no_shows = seating_of(called), set(short_of_players(draft.state))
    here = [each for table in before.tables for each in table if each in players and each not in no_shows]
    if not here:
        cancel_call(draft, called.number)
        return
    byes, tables = [each for each in before.byes if each in players], seating.Seating(before.tables, [])
    after = seating.repair(tables, field_of(tournament, here, called.number))
    smallest = game_played(tournament).tables.side_sizes[0]
    standing_by = [each for each in byes if sum(player.player_id in came for player in players[each]) >= smallest]
    # Those who came for a bye play after all, if that gives a table to someone whom the no-shows left without one.
    if after.byes and standing_by and not called.knockout:
        fuller = seating.repair(tables, field_of(tournament, here + standing_by, called.number))
        if len(fuller.byes) < len(after.byes) + len(standing_by):
            after, byes = fuller, [each for each in byes if each not in standing_by]
    begun = seats.round_of(called.number, called.knockout, after)
    begun.byes.extend(byes)
    begun.no_shows.extend(sorted(no_shows))
    members = (player.player_id for competitor in begun.no_shows for player in players[competitor])
    begun.stranded_player_ids.extend(player_id for player_id in members if player_id in came)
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


def _check_called(draft: TournamentDraft, number: int) -> None:
    if (called := latest_round(draft.tournament, api.ROUND_STATUS_CALLED)) is None or called.number != number:
        raise wrong_stage("not_waiting", f"Round {number} is not waiting for anyone.", round=number)


def _set_length(draft: TournamentDraft, rounds: int, cut: int) -> None:
    settings = TournamentSettings()
    settings.CopyFrom(draft.tournament.settings)
    settings.rounds, settings.cut = rounds, cut
    draft.add(settings_set=with_defaults(settings))

"""The tournament's state machine: it dispatches commands, ends the wait for a round, and closes when idle."""

from collections.abc import Callable
from functools import partial

from inktable.domain.engine.machine import Machine
from inktable.organizing.tournaments import people, rounds, rulings, seats
from inktable.organizing.tournaments.corrections import names, removal
from inktable.organizing.tournaments.draft import Context, TournamentDraft, check_arbiter, tournament_not_found
from inktable.organizing.tournaments.events import RosterIndex, evolve
from inktable.organizing.tournaments.settings import with_defaults
from inktable.organizing.tournaments.stages import is_anyone_awaited, latest_round
from inktable.protocol import limits
from inktable.protocol.refusal import Refusal, invalid
from inktable.v1.log_pb2 import Expire
from inktable.v1.player_pb2 import AUTHORITY_SERVER, Actor
from inktable.v1.tournament_log_pb2 import TournamentCommand, TournamentCommit, TournamentEvent, TournamentState
from inktable.v1.tournament_state_pb2 import ROUND_STATUS_CALLED, Arbiter, TournamentSettings


class TournamentMachine(Machine[TournamentState, TournamentCommand, TournamentCommit]):
    state_type = TournamentState
    command_type = TournamentCommand
    commit_type = TournamentCommit
    expire = TournamentCommand(expire=Expire())

    def decide(
        self, draft: TournamentState, actor: Actor, command: TournamentCommand, context: Context
    ) -> list[TournamentEvent]:
        decision = TournamentDraft(draft, actor, context)
        if command.HasField("create"):
            _create(decision, command.create)
        elif not draft.HasField("public"):
            raise tournament_not_found()
        elif actor.authority == AUTHORITY_SERVER:
            _decide_server_command(decision, command)
        else:
            _decide_user_command(decision, command)
        if decision.events and not command.HasField("errands_done"):
            rounds.announce_if_finished(decision)
        return decision.events

    def evolve(self, state: TournamentState, event: TournamentEvent) -> None:
        evolve(state, event, RosterIndex())

    def evolver(self) -> Callable[[TournamentState, TournamentEvent], None]:
        return partial(evolve, roster=RosterIndex())

    def next_deadline(self, state: TournamentState) -> int | None:
        if state.closed or not state.HasField("public"):
            return None
        return state.called_until_ms if _is_calling(state) else state.at_ms + limits.IDLE_TOURNAMENT_MS

    def credit(self, state: TournamentState, lost_ms: int) -> TournamentCommand | None:
        return TournamentCommand(credit_ms=lost_ms) if _is_calling(state) else None


def _is_calling(state: TournamentState) -> bool:
    """Whether a round has been called, and is waiting for its players to come."""
    return latest_round(state.public, ROUND_STATUS_CALLED) is not None


def _create(draft: TournamentDraft, create: TournamentCommand.Create) -> None:
    if draft.state.HasField("public"):
        raise Refusal("ALREADY_DONE", "The tournament exists.")
    draft.add(created_id=create.tournament_id)
    draft.add(settings_set=with_defaults(create.settings))
    draft.add(arbiter_set=Arbiter(player_id=create.organizer_player_id))


def _decide_user_command(draft: TournamentDraft, command: TournamentCommand) -> None:
    """Decides an arbiter's or an entrant's command."""
    if not command.HasField("attend"):
        check_arbiter(draft.tournament, draft.actor)
    if draft.state.closed:
        raise Refusal("TOURNAMENT_CLOSED", "The tournament has closed.")
    seated_for = seats.seated_stage(draft.tournament)
    if command.HasField("attend"):
        rounds.attend(draft)
    elif command.HasField("enter"):
        people.enter(draft, command.enter.people)
    else:
        _manage(draft, command.manage)
    if seated_for is not None:
        seats.update_seating(draft, seated_for)
    elif not command.HasField("attend"):
        rounds.update_call(draft)
    if _is_calling(draft.state) and not is_anyone_awaited(draft.state):
        rounds.open_tables(draft)


def _manage(draft: TournamentDraft, manage: TournamentCommand.Manage) -> None:
    action = manage.action
    match action.WhichOneof("kind"):
        case "set_attendance":
            people.set_attendance(draft, action.set_attendance)
        case "substitute":
            people.substitute(draft, action.substitute.player_id, manage.new_player_id)
        case "set_team":
            people.set_team(draft, action.set_team)
        case "check_in_all":
            people.check_in_all(draft)
        case "rename":
            draft.entrant(action.rename.player_id)  # The name is stored beside the log. A new version tells clients.
        case "rename_team":
            names.rename_team(draft, action.rename_team)
        case "rename_club":
            names.rename_club(draft, action.rename_club)
        case "set_club":
            names.set_club(draft, action.set_club)
        case "remove_player_id":
            removal.remove_entrant(draft, action.remove_player_id)
        case "remove_competitor":
            removal.remove_competitor(draft, action.remove_competitor)
        case "reissue_link_player_id":
            people.reissue_link(draft, action.reissue_link_player_id)
        case "add_arbiter_name":
            people.add_arbiter(draft, manage.new_player_id)
        case "revoke_arbiter_player_id":
            people.revoke_arbiter(draft, action.revoke_arbiter_player_id)
        case "seat_round":
            seats.seat(draft, action.seat_round)
        case "move":
            seats.move(draft, action.move)
        case "start_round":
            rounds.start(draft, action.start_round)
        case "end_wait_round":
            rounds.end_wait(draft, action.end_wait_round)
        case "cancel_call_round":
            rounds.cancel_call(draft, action.cancel_call_round)
        case "set_length":
            rounds.change_length(draft, action.set_length)
        case "set_deck":
            rounds.change_deck(draft, manage)
        case "set_broadcast_behind":
            _set_broadcast_behind(draft, action.set_broadcast_behind)
        case "rule":
            rulings.rule(draft, action.rule)
        case _:
            raise invalid("action", "name one thing to do")


def _set_broadcast_behind(draft: TournamentDraft, is_behind: bool) -> None:
    settings = TournamentSettings()
    settings.CopyFrom(draft.tournament.settings)
    settings.broadcast_behind = is_behind
    draft.add(settings_set=settings)


def _decide_server_command(draft: TournamentDraft, command: TournamentCommand) -> None:
    """Decides one of the server's own commands."""
    match command.WhichOneof("kind"):
        case "expire" if _is_calling(draft.state):
            rounds.open_tables(draft)
        case "expire":
            draft.add(closed=True)
        case "credit_ms":
            draft.add(called_until_ms=draft.state.called_until_ms + command.credit_ms)
        case "errands_done" if draft.state.errands and draft.state.errands[0].number <= command.errands_done.number:
            draft.add(errands_done=command.errands_done)
        case "game_ended":
            rulings.end_game(draft, command.game_ended)


TOURNAMENTS = TournamentMachine()

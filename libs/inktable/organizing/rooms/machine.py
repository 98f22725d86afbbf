"""The room's state machine: it dispatches commands, and closes a room that is empty or idle."""

from inktable.domain.engine.machine import Machine
from inktable.domain.engine.table import governs
from inktable.internal.v1.rooms_pb2 import RoomCommand, RoomCommit, RoomEvent, RoomState
from inktable.organizing.rooms import (
    access,
    bots,
    evening,
    fixed_seats,
    games,
    host,
    members,
    practice,
    seats,
    teams,
    watchers,
)
from inktable.organizing.rooms.draft import RoomContext, RoomDraft, check_member, check_not_closed, room_not_found
from inktable.organizing.rooms.events import evolve
from inktable.protocol import limits
from inktable.protocol.refusal import Refusal
from inktable.v1.log_pb2 import Expire
from inktable.v1.player_pb2 import AUTHORITY_SERVER, Actor
from inktable.v1.room_pb2 import ROOM_STATUS_CLOSED, ROOM_STATUS_OPEN, Member

_HOSTS_COMMANDS = ("update_settings", "update_access", "pass_host_player_id", "start", "add_bot_player_id", "ticket_id")


class RoomMachine(Machine[RoomState, RoomCommand, RoomCommit]):
    state_type = RoomState
    command_type = RoomCommand
    commit_type = RoomCommit
    expire = RoomCommand(expire=Expire())

    def decide(self, draft: RoomState, actor: Actor, command: RoomCommand, context: RoomContext) -> list[RoomEvent]:
        decision = RoomDraft(draft, actor)
        if command.HasField("create"):
            _create(decision, command.create)
        elif command.HasField("open_table"):
            fixed_seats.open_table(decision, command.open_table, context)
        elif command.HasField("open_practice"):
            practice.open_room(decision, command.open_practice, context)
        elif not draft.HasField("public"):
            raise room_not_found()
        elif actor.authority == AUTHORITY_SERVER:
            _decide_server_command(decision, command, context)
        else:
            _decide_player_command(decision, command, context)
        if decision.room.status != ROOM_STATUS_CLOSED and not decision.room.fixed_seats:
            seats.arrange_seats(decision)
            host.ensure_host(decision)
        watchers.end_wait_if_over(decision)
        return decision.events

    def evolve(self, state: RoomState, event: RoomEvent) -> None:
        evolve(state, event)

    def next_deadline(self, state: RoomState) -> int | None:
        if state.public.practice:
            return practice.closes_at(state)
        if state.public.owner_player_id and state.public.status != ROOM_STATUS_CLOSED:
            # A loan ends sooner than an empty room closes, and can wait for the watchers' minute.
            return state.watchers_deadline_ms or state.lent_until_ms
        if state.public.status != ROOM_STATUS_OPEN:
            return state.watchers_deadline_ms or None
        return state.at_ms + (limits.EMPTY_ROOM_MS if members.is_deserted(state.public) else limits.IDLE_ROOM_MS)


def _create(draft: RoomDraft, create: RoomCommand.Create) -> None:
    if draft.state.HasField("public"):
        raise Refusal("ALREADY_DONE", "The room exists.")
    draft.add(opened=RoomEvent.Opened(room_id=create.room_id, code=create.code, seed=create.seed))
    games.set_settings(draft, create.settings)
    members.join(draft, Member(player_id=draft.actor.player_id, spectator=create.spectator))


def _decide_player_command(draft: RoomDraft, command: RoomCommand, context: RoomContext) -> None:
    """Decides a player's command."""
    kind = command.WhichOneof("kind")
    check_not_closed(draft.state)
    if kind != "join" and not governs(draft.actor, draft.room.tournament_id):
        check_member(draft.state, draft.actor.player_id)
    if draft.room.fixed_seats:
        fixed_seats.check_allowed(kind)
    if command.remove_player_id != draft.actor.player_id:
        host.welcome_owner(draft)
    if kind in _HOSTS_COMMANDS:
        draft.check_host()
    deck_before = draft.room.settings.deck
    match kind:
        case "join":
            access.check_not_locked_out(draft.state, draft.actor.player_id)
            member = Member(
                player_id=draft.actor.player_id,
                spectator=command.join.spectator or draft.room.fixed_seats,
                bot=command.join.bot,
                arbiter=governs(draft.actor, draft.room.tournament_id),
            )
            members.join(draft, member)
        case "add_bot_player_id":
            bots.add(draft, command.add_bot_player_id)
        case "ticket_id":
            draft.check_between_games()
            draft.add(ticket_id=command.ticket_id)
        case "remove_player_id" if draft.room.practice:
            practice.remove(draft, command.remove_player_id)
        case "remove_player_id":
            members.remove(draft, command.remove_player_id)
        case "free_seat_player_id":
            members.remove(draft, command.free_seat_player_id, may_return=True)
        case "update_access":
            access.update_access(draft, command.update_access, context)
        case "update_settings":
            games.set_settings(draft, command.update_settings)
        case "reset_evening":
            evening.reset(draft)
        case "update_member" if watchers.is_only_watching(command.update_member):
            watchers.set_watching(draft, command.update_member)
        case "update_member":
            members.update_member(draft, command.update_member)
        case "take_seat":
            members.take_seat(draft, command.take_seat)
        case "update_team":
            teams.update_team(draft, command.update_team)
        case "pass_host_player_id":
            host.pass_role(draft, draft.member(command.pass_host_player_id))
        case "start":
            games.start(draft, context, without_away=command.start.without_away, even_teams=command.start.even_teams)
    if not draft.room.fixed_seats:
        bots.adapt_room(draft, deck_before, context.deck_languages)
        if _joins_or_votes(command):
            bots.check_no_mime(draft)


def _joins_or_votes(command: RoomCommand) -> bool:
    change = command.update_member
    joins = command.WhichOneof("kind") in ("join", "add_bot_player_id")
    return joins or change.HasField("spectator") or change.HasField("agrees_to_mime")


def _decide_server_command(draft: RoomDraft, command: RoomCommand, context: RoomContext) -> None:
    """Decides one of the server's own commands."""
    match command.WhichOneof("kind"):
        case "expire" if draft.room.practice:
            practice.close(draft)
        case "expire" if draft.state.watchers_deadline_ms:
            watchers.end_wait_if_over(draft)
        case "expire" if draft.room.owner_player_id:
            host.end_loan(draft)
        case "expire":
            draft.add(status=ROOM_STATUS_CLOSED)
        case "presence" if draft.room.status != ROOM_STATUS_CLOSED:
            members.set_presence(draft, command.presence)
        case "errands_done":
            games.finish_outbox_entries(draft, command.errands_done)
        case "ended_game_id":
            games.end_game(draft, command.ended_game_id, command.dealt, context)
        case "lost_game_id":
            games.forget_lost_game(draft, command.lost_game_id)


ROOMS = RoomMachine()

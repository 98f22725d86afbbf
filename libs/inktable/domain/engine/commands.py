"""The rules that hold in every game: arriving, presence, pauses, the host's powers, and who may move when."""

import hashlib

from inktable.domain.engine import clock
from inktable.domain.engine.chance import SEED_BYTES, is_practice_seed, practice_seed
from inktable.domain.engine.draft import Draft
from inktable.domain.engine.rules import Rules
from inktable.domain.engine.table import governs
from inktable.protocol.refusal import Refusal, invalid
from inktable.v1.game_log_pb2 import CreateGame, GameCommand
from inktable.v1.game_pb2 import Move
from inktable.v1.table_pb2 import (
    GAME_STATUS_PAUSED,
    GAME_STATUS_PLAYING,
    GAME_STATUS_WAITING,
    OUTCOME_ABANDONED,
    OUTCOME_CUT_SHORT,
    PAUSE_CAUSE_REQUESTED,
    PAUSE_CAUSE_TOO_FEW,
    REMOVAL_CAUSE_FORFEITED,
    REMOVAL_CAUSE_LEFT,
    REMOVAL_CAUSE_REMOVED,
    RemovalCause,
    Seat,
    Table,
    TableEvent,
    TableMove,
)


def decide_command(rules: Rules, draft: Draft, command: GameCommand) -> None:
    """Decides one command, adding its events to the draft, or raises a `Refusal`."""
    if draft.over:
        raise Refusal("GAME_OVER", "The game has ended.")
    match command.WhichOneof("kind"):
        case "create":
            _create(rules, draft, command.create)
        case "move":
            _move(rules, draft, command.move)
        case "expire" if clock.due_at(draft.state.hidden.clock, draft.table.deadline_ms) <= draft.state.at_ms:
            _expire(rules, draft)
        case "presence":
            for player_id in command.presence.away_player_ids:
                _set_away(draft, player_id, True)
            for player_id in command.presence.back_player_ids:
                _set_away(draft, player_id, False)
        case "credit":
            draft.tell_all(TableEvent(clock_credited=TableEvent.ClockCredited(credit_ms=command.credit.credit_ms)))
            return  # A deadline may still be overdue, and must be applied before the game advances.
        case "remove":
            _remove(rules, draft, command.remove.player_id)
        case "set_host" if command.set_host.player_id != draft.table.host_player_id:
            draft.tell_all(TableEvent(host_changed=TableEvent.HostChanged(player_id=command.set_host.player_id)))
    _advance_game(rules, draft)


def _create(rules: Rules, draft: Draft, create: CreateGame) -> None:
    if draft.table.status:
        raise Refusal("ALREADY_DONE", "The game exists.")
    # A practice game's command has no `seed`, so release 0.1.0, which would log it as a fair game, cannot create it.
    seed = practice_seed(create.practice_seed) if create.HasField("practice_seed") else create.seed
    assert len(seed) == SEED_BYTES
    practice = is_practice_seed(seed)
    rules.check_sides(create.settings, [len(side.seats) for side in create.sides])
    rules.prepare_deck(draft.deck)
    side_of = {seat: number for number, side in enumerate(create.sides) for seat in side.seats}
    table = Table(
        status=GAME_STATUS_WAITING,
        room_id=create.room_id,
        seats=[
            Seat(player_id=entrant.player_id, side=side_of[seat], away=create.fixed_seats, scripted=entrant.scripted)
            for seat, entrant in enumerate(create.entrants)
        ],
        sides=create.sides,
        host_player_id=create.host_player_id,
        settings=create.table_settings,
        rated=not (practice or create.private or create.unrated or any(entrant.bot for entrant in create.entrants)),
        seed_hash=hashlib.sha256(seed).digest(),
        deck_sha256=create.deck_sha256,
        ruleset_version=create.ruleset_version,
        tournament_id=create.tournament_id,
        private=create.private,
        practice=practice,
    )
    draft.tell_all(TableEvent(created=table))
    draft.tell_nobody(TableEvent(seed_kept=TableEvent.SeedKept(seed=seed)))
    rules.set_up(draft, create)


def _move(rules: Rules, draft: Draft, move: Move) -> None:
    kind, table = move.WhichOneof("kind"), draft.table
    if kind not in ("table", rules.field):
        raise invalid("move", f"be a {rules.field} move or a table move")
    if getattr(move, kind).WhichOneof("kind") is None:
        raise invalid(f"move.{kind}", "name one move")
    if kind == "table":
        draft.check_host()
    elif draft.actor.player_id != table.host_player_id and not governs(draft.actor, table.tournament_id):
        draft.seat()
    _set_away(draft, draft.actor.player_id, False)
    if move.round != table.round and (kind != "table" or move.round):
        message = f"The move is for round {move.round}, and this is round {table.round}."
        raise Refusal("WRONG_ROUND", message, round=table.round)
    if kind == "table":
        _table_move(rules, draft, move.table)
        return
    _pause_or_resume(rules, draft)  # The mover may be the player that a pause was waiting for.
    if table.status != GAME_STATUS_PLAYING:
        raise Refusal("GAME_PAUSED", "The game is paused.")
    if not draft.state.hidden.moved:
        draft.tell_nobody(TableEvent(player_moved=TableEvent.PlayerMoved()))
    rules.play(draft, move)


def _table_move(rules: Rules, draft: Draft, move: TableMove) -> None:
    table = draft.table
    if move.HasField("abandon"):
        draft.end(OUTCOME_ABANDONED)
    elif table.status == GAME_STATUS_WAITING:
        raise Refusal("GAME_PAUSED", "The game is still waiting for its players.")
    elif move.HasField("pause"):
        if table.pause_cause == PAUSE_CAUSE_REQUESTED:
            raise Refusal("ALREADY_DONE", "The game is paused already.")
        draft.tell_all(TableEvent(paused=TableEvent.Paused(cause=PAUSE_CAUSE_REQUESTED)))
    elif table.status != GAME_STATUS_PAUSED:
        raise Refusal("ALREADY_DONE", "The game is not paused.")
    elif not rules.enough(table, draft.present):
        raise Refusal("TOO_FEW_PRESENT", "Too few players are present to go on.")
    else:
        draft.tell_all(TableEvent(resumed=TableEvent.Resumed()))


def _expire(rules: Rules, draft: Draft) -> None:
    """Handles a deadline, which ends a phase, the wait for players to arrive, or a pause that ran out."""
    if draft.table.status == GAME_STATUS_PLAYING:
        rules.expire(draft)
    elif draft.table.status == GAME_STATUS_WAITING:
        _begin(rules, draft)
    else:
        for seat in sorted(draft.remaining - draft.present):
            _remove_seat(draft, seat, REMOVAL_CAUSE_FORFEITED)
        draft.end(OUTCOME_CUT_SHORT)


def _set_away(draft: Draft, player_id: str, away: bool) -> None:
    seat = draft.seat_of(player_id)
    if seat is not None and draft.table.seats[seat].away != away:
        draft.tell_all(TableEvent(presence_changed=TableEvent.PresenceChanged(seat=seat, away=away)))


def _remove(rules: Rules, draft: Draft, player_id: str) -> None:
    seat = draft.seat_of(player_id)
    if seat is None:
        raise Refusal("NOT_SEATED", "That player has no seat in this game.")
    leaving = player_id == draft.actor.player_id
    if not leaving:
        draft.overrule()
    _remove_seat(draft, seat, REMOVAL_CAUSE_LEFT if leaving else REMOVAL_CAUSE_REMOVED)
    if draft.table.status == GAME_STATUS_PLAYING and draft.table.last_score.round < draft.table.round:
        rules.advance(draft)  # A round that waited only for this seat counts, even if too few are now left.


def _remove_seat(draft: Draft, seat: int, cause: RemovalCause.ValueType) -> None:
    draft.close_canvas(seat)
    draft.tell_all(TableEvent(seat_removed=TableEvent.SeatRemoved(seat=seat, cause=cause)))


def _begin(rules: Rules, draft: Draft) -> None:
    draft.tell_all(TableEvent(play_began=TableEvent.PlayBegan()))
    rules.begin(draft)


def _advance_game(rules: Rules, draft: Draft) -> None:
    """Ends, begins, pauses, resumes or advances the game, as the seats now require.

    The game is paused before it is advanced, so that a lost connection cannot end a round.
    """
    table = draft.table
    if not draft.over and not rules.enough(table, draft.remaining):
        draft.end(OUTCOME_CUT_SHORT)  # No pause could bring enough players back.
    if table.status == GAME_STATUS_WAITING and draft.present == draft.remaining:
        _begin(rules, draft)
    _pause_or_resume(rules, draft)
    if table.status == GAME_STATUS_PLAYING:
        rules.advance(draft)


def _pause_or_resume(rules: Rules, draft: Draft) -> None:
    enough = rules.enough(draft.table, draft.present)
    if draft.table.status == GAME_STATUS_PLAYING and not enough:
        draft.tell_all(TableEvent(paused=TableEvent.Paused(cause=PAUSE_CAUSE_TOO_FEW)))
    elif draft.table.pause_cause == PAUSE_CAUSE_TOO_FEW and enough:
        draft.tell_all(TableEvent(resumed=TableEvent.Resumed()))

"""The rules that hold in every game: arriving, presence, pauses, removals, and who may move when."""

import hashlib

from inktable.domain.engine import clock, substitutes, table_moves
from inktable.domain.engine.chance import SEED_BYTES, is_practice_seed, practice_seed
from inktable.domain.engine.draft import Draft
from inktable.domain.engine.rules import Rules
from inktable.protocol.refusal import Refusal, invalid
from inktable.v1.game_log_pb2 import CreateGame, GameCommand
from inktable.v1.game_pb2 import Move
from inktable.v1.table_pb2 import (
    END_CAUSE_PAUSE_RAN_OUT,
    END_CAUSE_TOO_FEW_LEFT,
    GAME_STATUS_PLAYING,
    GAME_STATUS_WAITING,
    PAUSE_CAUSE_HELD,
    PAUSE_CAUSE_TOO_FEW,
    REMOVAL_CAUSE_FORFEITED,
    REMOVAL_CAUSE_LEFT,
    REMOVAL_CAUSE_REMOVED,
    RemovalCause,
    Seat,
    Table,
    TableEvent,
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
                draft.set_away(player_id, True)
            for player_id in command.presence.back_player_ids:
                draft.set_away(player_id, False)
        case "credit":
            draft.tell_all(TableEvent(clock_credited=TableEvent.ClockCredited(credit_ms=command.credit.credit_ms)))
            return  # A deadline may still be overdue, and must be applied before the game advances.
        case "remove":
            _remove(rules, draft, command.remove.player_id)
        case "take_seat":
            substitutes.take_seat(draft, command.take_seat.seat)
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
        lexicon_sha256=create.lexicon_sha256,
        ruleset_version=create.ruleset_version,
        tournament_id=create.tournament_id,
        private=create.private,
        practice=practice,
    )
    if rules.table_version > 1:
        table.table_version = rules.table_version
        table.casual = create.quick_match or not (create.fixed_seats or practice)
        for seat, entrant in zip(table.seats, create.entrants, strict=True):
            seat.bot = entrant.bot
    draft.tell_all(TableEvent(created=table))
    draft.tell_nobody(TableEvent(seed_kept=TableEvent.SeedKept(seed=seed)))
    if create.seen_before.bitmap and rules.piles(draft.deck):
        draft.tell_nobody(TableEvent(seen_before=create.seen_before))
    rules.set_up(draft, create)


def _move(rules: Rules, draft: Draft, move: Move) -> None:
    kind, table = move.WhichOneof("kind"), draft.table
    if kind not in ("table", rules.field):
        raise invalid("move", f"be a {rules.field} move or a table move")
    if getattr(move, kind).WhichOneof("kind") is None:
        raise invalid(f"move.{kind}", "name one move")
    if kind == "table":
        table_moves.check_mover(draft, move.table)
    elif not draft.is_in_charge():
        draft.seat()
    draft.set_away(draft.actor.player_id, False)
    if move.round != table.round and (kind != "table" or move.round):
        message = f"The move is for round {move.round}, and this is round {table.round}."
        raise Refusal("WRONG_ROUND", message, round=table.round)
    if kind == "table":
        table_moves.play(rules, draft, move.table)
        return
    table_moves.release_for_move(draft)
    _pause_or_resume(rules, draft)  # The mover may be the player that a pause was waiting for.
    if table.status != GAME_STATUS_PLAYING:
        raise Refusal("GAME_PAUSED", "The game is paused.")
    if not draft.state.hidden.moved:
        draft.tell_nobody(TableEvent(player_moved=TableEvent.PlayerMoved()))
    rules.play(draft, move)


def _expire(rules: Rules, draft: Draft) -> None:
    """Handles a deadline, which ends a phase, the wait for players to arrive, a hold, or a pause that ran out."""
    if draft.table.status == GAME_STATUS_PLAYING:
        rules.expire(draft)
    elif draft.table.status == GAME_STATUS_WAITING:
        _begin(rules, draft)
    elif draft.table.pause_cause == PAUSE_CAUSE_HELD:
        table_moves.release(draft)
    else:
        for seat in sorted(draft.remaining - draft.present):
            _remove_seat(draft, seat, REMOVAL_CAUSE_FORFEITED)
        draft.end(END_CAUSE_PAUSE_RAN_OUT)


def _remove(rules: Rules, draft: Draft, player_id: str) -> None:
    if substitutes.end_loan(draft, player_id):
        return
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
        draft.end(END_CAUSE_TOO_FEW_LEFT)  # No pause could bring enough players back.
    if table.status == GAME_STATUS_WAITING and draft.present == draft.remaining:
        _begin(rules, draft)
    table_moves.release_if_moot(draft)
    _pause_or_resume(rules, draft)
    if table.status == GAME_STATUS_PLAYING:
        rules.advance(draft)


def _pause_or_resume(rules: Rules, draft: Draft) -> None:
    enough = rules.enough(draft.table, draft.present)
    if draft.table.status == GAME_STATUS_PLAYING and not enough:
        draft.tell_all(TableEvent(paused=TableEvent.Paused(cause=PAUSE_CAUSE_TOO_FEW)))
    elif draft.table.pause_cause == PAUSE_CAUSE_TOO_FEW and enough:
        draft.tell_all(TableEvent(resumed=TableEvent.Resumed()))

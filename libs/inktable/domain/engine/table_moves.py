"""The moves that every game has: pausing, holding the clock against bots, and ending a game early."""

from inktable.domain.engine.draft import Draft
from inktable.domain.engine.rules import Rules
from inktable.protocol import limits
from inktable.protocol.refusal import Refusal, invalid
from inktable.v1.table_pb2 import (
    END_CAUSE_ABANDONED,
    END_CAUSE_FINISHED,
    GAME_STATUS_PAUSED,
    GAME_STATUS_WAITING,
    PAUSE_CAUSE_HELD,
    PAUSE_CAUSE_REQUESTED,
    PAUSE_CAUSE_TOO_FEW,
    TableEvent,
    TableMove,
)


def check_mover(draft: Draft, move: TableMove) -> None:
    kind = move.WhichOneof("kind")
    if kind in ("finish", "hold", "release") and not draft.table.table_version:
        raise invalid("move.table", "be pause, resume or abandon in a game of this ruleset")
    if kind in ("hold", "release"):
        if _people(draft) != {draft.seat()}:
            raise Refusal("NOT_YOUR_MOVE", "Only a player who is alone with bots may hold the clock.")
    elif kind != "finish" or not _may_finish_for_the_table(draft):
        draft.check_host()


def play(rules: Rules, draft: Draft, move: TableMove) -> None:
    table, kind = draft.table, move.WhichOneof("kind")
    if kind == "abandon":
        draft.end(END_CAUSE_ABANDONED)
    elif table.status == GAME_STATUS_WAITING:
        raise Refusal("GAME_PAUSED", "The game is still waiting for its players.")
    elif kind == "finish":
        draft.unrate()  # Otherwise whoever leads could pick the moment.
        draft.end(END_CAUSE_FINISHED)
    elif kind == "hold":
        _hold(draft)
    elif kind == "release":
        if table.pause_cause != PAUSE_CAUSE_HELD:
            raise Refusal("ALREADY_DONE", "The clock is not held.")
        release(draft)
    elif kind == "pause":
        if table.pause_cause == PAUSE_CAUSE_REQUESTED:
            raise Refusal("ALREADY_DONE", "The game is paused already.")
        release(draft)  # A pause has a limit of its own.
        draft.tell_all(TableEvent(paused=TableEvent.Paused(cause=PAUSE_CAUSE_REQUESTED)))
    elif table.status != GAME_STATUS_PAUSED:
        raise Refusal("ALREADY_DONE", "The game is not paused.")
    elif table.table_version and not draft.actor.player_id:
        _end_rooms_pause(rules, draft)
    elif not rules.enough(table, draft.present):
        raise Refusal("TOO_FEW_PRESENT", "Too few players are present to go on.")
    else:
        draft.tell_all(TableEvent(resumed=TableEvent.Resumed()))


def release(draft: Draft) -> None:
    if draft.table.pause_cause == PAUSE_CAUSE_HELD:
        draft.tell_all(TableEvent(resumed=TableEvent.Resumed()))


def release_if_moot(draft: Draft) -> None:
    """Ends a hold whose player has gone, or is no longer alone with the bots."""
    if draft.table.pause_cause == PAUSE_CAUSE_HELD:
        people = _people(draft)
        if len(people) != 1 or not people <= draft.present:
            release(draft)


def release_for_move(draft: Draft) -> None:
    """A game move shows that the player who holds the clock is ready to go on."""
    if draft.table.pause_cause == PAUSE_CAUSE_HELD and draft.seat_of(draft.actor.player_id) in _people(draft):
        release(draft)


def _end_rooms_pause(rules: Rules, draft: Draft) -> None:
    """The room, which has no player id, ends the pause in which it began a rematch. A later pause is the host's."""
    if draft.table.pause_cause != PAUSE_CAUSE_REQUESTED or draft.state.hidden.clock.paused_ms:
        raise Refusal("ALREADY_DONE", "The room's pause is over.")
    if rules.enough(draft.table, draft.present):
        draft.tell_all(TableEvent(resumed=TableEvent.Resumed()))
    else:
        draft.tell_all(TableEvent(paused=TableEvent.Paused(cause=PAUSE_CAUSE_TOO_FEW)))


def _hold(draft: Draft) -> None:
    if draft.table.pause_cause == PAUSE_CAUSE_HELD:
        raise Refusal("ALREADY_DONE", "The clock is held already.")
    if draft.table.status == GAME_STATUS_PAUSED:
        raise Refusal("GAME_PAUSED", "The game is paused.")
    if draft.state.hidden.clock.held_ms >= limits.HOLDS_PER_GAME_MS:
        raise Refusal("ALREADY_DONE", "The clock has been held for as long as one game allows.")
    draft.tell_all(TableEvent(paused=TableEvent.Paused(cause=PAUSE_CAUSE_HELD)))


def _people(draft: Draft) -> set[int]:
    return {seat for seat in draft.remaining if not draft.table.seats[seat].bot}


def _may_finish_for_the_table(draft: Draft) -> bool:
    """Whether the actor is a player who is kept waiting, with no host there to end the game."""
    table, seat = draft.table, draft.seat_of(draft.actor.player_id)
    if seat is None or not table.casual or table.pause_cause != PAUSE_CAUSE_TOO_FEW:
        return False
    # The room passes the role on if a host without a seat goes away.
    if table.host_player_id and draft.seat_of(table.host_player_id) not in draft.remaining - draft.present:
        return False
    # A side must not dodge a rated loss by having one of its own drop out.
    if table.rated and not draft.present.issuperset(
        draft.remaining.intersection(table.sides[table.seats[seat].side].seats)
    ):
        return False
    wait_left_ms = draft.state.hidden.clock.wait_until_ms - draft.state.at_ms
    return wait_left_ms <= table.settings.pause_limit_ms - limits.PLAYER_FINISH_AFTER_MS

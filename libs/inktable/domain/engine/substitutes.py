"""A watcher takes the seat of someone who is gone, with its score and its secrets."""

from inktable.domain.engine.draft import Draft
from inktable.domain.engine.table import is_over
from inktable.protocol import limits
from inktable.v1.table_pb2 import Table, TableEvent


def may_take(table: Table, number: int, player_id: str) -> bool:
    """Whether a seat is open to a player. Nobody gets a second seat in a game, since each has its own secrets."""
    if not table.casual or is_over(table) or number >= len(table.seats):
        return False
    others = (seat for other, seat in enumerate(table.seats) if other != number)
    if any(player_id in (seat.player_id, *seat.former_player_ids) for seat in others):
        return False
    seat = table.seats[number]
    if seat.player_id == player_id:
        return bool(seat.removed)
    return seat.away or bool(seat.removed) or seat.lender_player_id == player_id


def take_seat(draft: Draft, number: int) -> None:
    """Does nothing if the seat is not open. The command comes from a room's outbox, which a refusal would hold up."""
    player_id = draft.actor.player_id
    if not may_take(draft.table, number, player_id):
        return
    seat = draft.table.seats[number]
    if seat.lender_player_id == player_id:
        _pass_seat(draft, TableEvent.SeatPassed(seat=number, player_id=player_id))
    elif draft.state.hidden.seat_passes < limits.SEAT_PASSES_PER_GAME:
        lender_id = seat.lender_player_id or ("" if seat.removed or seat.bot else seat.player_id)
        _pass_seat(draft, TableEvent.SeatPassed(seat=number, player_id=player_id, lender_player_id=lender_id))


def end_loan(draft: Draft, player_id: str) -> bool:
    """Ends the loan of a seat if its holder or its lender is leaving, and returns whether one was.

    The seat stays in the game, so a watcher cannot end a game by taking a seat and walking out.
    """
    for number, seat in enumerate(draft.table.seats):
        if seat.lender_player_id and player_id in (seat.player_id, seat.lender_player_id):
            if player_id != draft.actor.player_id:
                draft.overrule()
            if player_id == seat.player_id:
                _pass_seat(draft, TableEvent.SeatPassed(seat=number, player_id=seat.lender_player_id, away=True))
            else:
                draft.tell_all(TableEvent(loan_ended=TableEvent.LoanEnded(seat=number)))
            return True
    return False


def _pass_seat(draft: Draft, passed: TableEvent.SeatPassed) -> None:
    """An open canvas is swapped for a blank one, so that each drawing has one author to report or to erase."""
    kinds = [(c.side_only, c.spectators_watch) for c in draft.table.canvases if c.open and c.pen_seat == passed.seat]
    draft.tell_all(TableEvent(seat_passed=passed))
    for side_only, spectators_watch in kinds:
        draft.open_canvases([passed.seat], side_only=side_only, spectators_watch=spectators_watch)

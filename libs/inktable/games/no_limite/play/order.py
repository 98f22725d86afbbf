"""Putting the cards in order on the timer."""

from collections.abc import Sequence

from inktable.domain.engine.draft import Draft
from inktable.games.no_limite.play import timer
from inktable.games.no_limite.setup import SLOTS
from inktable.protocol.refusal import Refusal, invalid
from inktable.v1.no_limite_pb2 import NoLimiteEvent

AS_DEALT = range(SLOTS)


def put_in_order(draft: Draft, cards: Sequence[int]) -> None:
    if sorted(cards) != list(AS_DEALT):
        raise invalid("cards", "be 0, 1 and 2 in any order")
    if draft.table.round > 1:
        timer.start(draft, cards)
    elif list(cards) == list(draft.state.public.no_limite.proposed_order):
        raise Refusal("ALREADY_DONE", "You have proposed that order already.")
    else:
        draft.tell_all(NoLimiteEvent(order_proposed=NoLimiteEvent.OrderProposed(cards=cards)))


def accept(draft: Draft, seat: int) -> None:
    public = draft.state.public.no_limite
    if not public.proposed_order:
        raise Refusal("WRONG_PHASE", "There is no order to accept.")
    if seat in public.accepted_seats:
        raise Refusal("ALREADY_DONE", "You have accepted this order already.")
    draft.tell_all(NoLimiteEvent(order_accepted=NoLimiteEvent.OrderAccepted(seat=seat)))


def start_timer_if_agreed(draft: Draft) -> None:
    """Starts the timer once no drawer who is present has yet to propose or accept the order."""
    public, present = draft.state.public.no_limite, draft.present
    if not public.proposed_order:
        if public.lead_seat not in present:
            timer.start(draft, AS_DEALT)
    elif present.intersection(public.drawer_seats) <= {public.lead_seat, *public.accepted_seats}:
        timer.start(draft, list(public.proposed_order))

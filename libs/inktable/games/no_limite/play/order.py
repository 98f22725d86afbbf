"""Putting the cards in order on the timer."""

from collections.abc import Sequence

from inktable.domain.engine.draft import Draft
from inktable.games.no_limite.play import timer
from inktable.games.no_limite.setup import SLOTS
from inktable.protocol.refusal import Refusal, invalid
from inktable.v1.no_limite_pb2 import NoLimiteEvent

_AS_DEALT = range(SLOTS)


def arrange(draft: Draft, cards: Sequence[int]) -> None:
    _check_order(cards)
    if list(cards) == list(draft.state.public.no_limite.arranged_order):
        raise Refusal("ALREADY_DONE", "The cards stand in that order already.")
    draft.tell_all(NoLimiteEvent(arranged=NoLimiteEvent.Arranged(cards=cards)))


def put_in_order(draft: Draft, cards: Sequence[int]) -> None:
    _check_order(cards)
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
            start_timer_unasked(draft)
    elif present.intersection(public.drawer_seats) <= {public.lead_seat, *public.accepted_seats}:
        timer.start(draft, list(public.proposed_order))


def start_timer_unasked(draft: Draft) -> None:
    """Starts the timer with the cards as the lead drawer left them, or in ruleset 1 as they were dealt."""
    public = draft.state.public.no_limite
    left = list(public.arranged_order or public.proposed_order) if draft.table.ruleset_version > 1 else []
    timer.start(draft, left or _AS_DEALT)


def _check_order(cards: Sequence[int]) -> None:
    if sorted(cards) != list(_AS_DEALT):
        raise invalid("cards", "be 0, 1 and 2 in any order")

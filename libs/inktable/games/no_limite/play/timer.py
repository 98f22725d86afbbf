"""The timer, from which each card is either won or falls."""

from collections.abc import Sequence

from inktable.domain.engine.draft import Draft
from inktable.games.no_limite.play import review
from inktable.games.no_limite.play.words import texts
from inktable.v1.no_limite_pb2 import NoLimiteEvent


def start(draft: Draft, order: Sequence[int]) -> None:
    public = draft.state.public.no_limite
    draft.tell_all(NoLimiteEvent(timer_started=NoLimiteEvent.TimerStarted(cards=order, started_ms=draft.now_ms)))
    if not public.mime:
        remaining = draft.remaining
        draft.open_canvases(
            [seat for seat in public.drawer_seats if seat in remaining],
            side_only=public.all_play,
            spectators_watch=public.settings.spectators_watch_all_play,
        )
    _schedule_fall_or_review(draft)


def elapsed_ms(draft: Draft) -> int:
    return draft.now_ms - draft.state.public.no_limite.timer_started_ms


def standing_slots(draft: Draft) -> list[int]:
    """Returns the slots whose cards have neither fallen nor been won, the next to fall first."""
    cards = draft.state.public.no_limite.cards
    return [slot for slot, card in enumerate(cards) if not card.fallen and not card.HasField("won_by")]


def win_card(draft: Draft, slot: int, seat: int) -> None:
    won = NoLimiteEvent.CardWon(
        slot=slot,
        team=draft.table.seats[seat].side,
        seat=seat,
        word=texts(draft, draft.state.hidden.no_limite.words)[slot],
        at_ms=elapsed_ms(draft),
        claim_id=draft.state.version,
    )
    draft.tell_all(NoLimiteEvent(card_won=won))
    _schedule_fall_or_review(draft)


def drop_overdue_cards(draft: Draft) -> None:
    falls_ms = draft.state.public.no_limite.settings.falls_ms
    _drop(draft, {slot: falls_ms[slot] for slot in standing_slots(draft) if falls_ms[slot] <= elapsed_ms(draft)})


def stop(draft: Draft) -> None:
    """Drops all the standing cards at once."""
    if draft.table.ruleset_version > 1:
        draft.tell_all(NoLimiteEvent(timer_stopped=NoLimiteEvent.TimerStopped()))
    _drop(draft, dict.fromkeys(standing_slots(draft), elapsed_ms(draft)))


def _drop(draft: Draft, times_by_slot: dict[int, int]) -> None:
    for slot, at_ms in times_by_slot.items():
        draft.tell_all(NoLimiteEvent(card_fell=NoLimiteEvent.CardFell(slot=slot, at_ms=at_ms)))
    _schedule_fall_or_review(draft)


def _schedule_fall_or_review(draft: Draft) -> None:
    """Sets the deadline for the next card's fall, or begins the review if no card stands."""
    public = draft.state.public.no_limite
    if standing := standing_slots(draft):
        draft.set_deadline(public.timer_started_ms + public.settings.falls_ms[standing[0]])
    else:
        review.begin(draft)

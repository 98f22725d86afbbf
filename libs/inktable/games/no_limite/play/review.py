"""The review: the words are shown, and a challenge or a hold makes time for rulings."""

from inktable.domain.engine.draft import Draft
from inktable.domain.engine.table import governs
from inktable.games.no_limite.play.words import texts
from inktable.protocol.refusal import Refusal
from inktable.v1.no_limite_pb2 import NoLimiteEvent


def begin(draft: Draft) -> None:
    public, hidden = draft.state.public.no_limite, draft.state.hidden.no_limite
    draft.end_drawing()
    revealed = NoLimiteEvent.Revealed(
        words=texts(draft, hidden.words), guesses=hidden.guesses if public.all_play else ()
    )
    draft.tell_all(NoLimiteEvent(revealed=revealed))
    draft.set_deadline(draft.now_ms + public.settings.review_ms)


def ready(draft: Draft, seat: int) -> None:
    if seat in draft.state.public.no_limite.ready_seats:
        raise Refusal("ALREADY_DONE", "You are ready already.")
    draft.tell_all(NoLimiteEvent(readied=NoLimiteEvent.Readied(seat=seat)))


def challenge(draft: Draft, seat: int) -> None:
    public = draft.state.public.no_limite
    if public.HasField("challenger_seat"):
        raise Refusal("ALREADY_DONE", "This round has been challenged already.")
    draft.tell_all(NoLimiteEvent(challenged=NoLimiteEvent.Challenged(seat=seat)))
    draft.set_deadline(max(draft.table.deadline_ms, draft.now_ms + public.settings.challenge_ms))


def hold(draft: Draft) -> None:
    """Keeps the review open while the actor writes a ruling. A round's holds share one limit, so the review ends."""
    draft.check_host()
    public, player_id = draft.state.public.no_limite, draft.actor.player_id
    if player_id in public.holding_player_ids:
        raise Refusal("ALREADY_DONE", "You hold the review already.")
    limit_ms = draft.state.hidden.no_limite.hold_limit_ms or draft.now_ms + public.settings.challenge_ms
    as_host = not governs(draft.actor, draft.table.tournament_id)
    draft.tell_all(NoLimiteEvent(held=NoLimiteEvent.Held(player_id=player_id, limit_ms=limit_ms, as_host=as_host)))
    if limit_ms > draft.table.deadline_ms:
        draft.set_deadline(limit_ms)


def release(draft: Draft) -> None:
    draft.check_host()
    if draft.actor.player_id not in draft.state.public.no_limite.holding_player_ids:
        raise Refusal("ALREADY_DONE", "You do not hold the review.")
    end_hold(draft, draft.actor.player_id)


def release_lapsed_holds(draft: Draft) -> None:
    """Ends the hold of a seated holder who is away, and of a host whose role has passed to someone else."""
    table = draft.table
    for player_id in list(draft.state.public.no_limite.holding_player_ids):
        seat = draft.seat_of(player_id)
        deposed = player_id == draft.state.hidden.no_limite.holding_host_id != table.host_player_id
        if deposed or (seat is not None and table.seats[seat].away):
            end_hold(draft, player_id)


def end_hold(draft: Draft, player_id: str) -> None:
    """After the last hold, an unchallenged review has its usual length left, within the holds' limit."""
    public = draft.state.public.no_limite
    draft.tell_all(NoLimiteEvent(released=NoLimiteEvent.Released(player_id=player_id)))
    if not public.holding_player_ids and not public.HasField("challenger_seat"):
        draft.set_deadline(min(draft.table.deadline_ms, draft.now_ms + public.settings.review_ms))

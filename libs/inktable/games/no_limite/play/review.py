"""The review: the words are shown, and a challenge makes time for rulings."""

from inktable.domain.engine.draft import Draft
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

"""What a Pictomania player may do."""

from inktable.domain.engine.draft import Draft
from inktable.games.pictomania.setup import NUMBERS, SYMBOLS
from inktable.protocol.fields import check_range
from inktable.protocol.refusal import Refusal
from inktable.v1.game_pb2 import Move
from inktable.v1.pictomania_pb2 import PICTOMANIA_PHASE_DRAW, PictomaniaEvent, PictomaniaGuess, PictomaniaPublic


def play(draft: Draft, move: Move) -> None:
    seat, public = draft.seat(), draft.state.public.pictomania
    if move.pictomania.HasField("ready"):
        _ready(draft, seat)
    elif public.phase != PICTOMANIA_PHASE_DRAW:
        raise Refusal("WRONG_PHASE", "Nobody is drawing now.")
    elif seat in public.finished_seats:
        raise Refusal("ALREADY_FINISHED", "You have finished this round.")
    elif move.pictomania.HasField("guess"):
        _guess(draft, seat, move.pictomania.guess)
    else:
        draft.tell_all(PictomaniaEvent(finished=PictomaniaEvent.Finished(seat=seat)))
        draft.close_canvas(seat)


def _ready(draft: Draft, seat: int) -> None:
    public = draft.state.public.pictomania
    if public.phase == PICTOMANIA_PHASE_DRAW:
        raise Refusal("WRONG_PHASE", "The drawing has begun.")
    if seat in public.ready_seats:
        raise Refusal("ALREADY_DONE", "You are ready already.")
    draft.tell_all(PictomaniaEvent(readied=PictomaniaEvent.Readied(seat=seat)))


def _guess(draft: Draft, seat: int, guess: PictomaniaGuess) -> None:
    check_range("pile", guess.pile, 0, len(draft.table.seats) - 1)
    check_range("number", guess.number, 1, NUMBERS)
    if draft.table.ruleset_version > 1:
        check_range("symbol", guess.symbol, 0, SYMBOLS - 1)
    earlier = draft.state.private[seat].pictomania.guesses
    if guess.pile == seat:
        raise Refusal("OWN_PILE", "You cannot guess your own drawing.")
    if any(other.pile == guess.pile for other in earlier):
        raise Refusal("PILE_ALREADY_GUESSED", "You already have a card on that pile.")
    if any(other.number == guess.number for other in earlier):
        raise Refusal("NUMBER_ALREADY_USED", "You already placed that card this round.")
    draft.tell_all(PictomaniaEvent(card_placed=PictomaniaPublic.Placed(seat=seat, pile=guess.pile)))
    draft.tell([seat], PictomaniaEvent(guess_noted=PictomaniaEvent.GuessNoted(seat=seat, guess=guess)))

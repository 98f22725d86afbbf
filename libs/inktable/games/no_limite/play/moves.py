"""What a No Limite player may do, and when."""

from inktable.domain.engine.draft import Draft
from inktable.games.no_limite.play import guesses, order, review, rulings, words
from inktable.games.no_limite.play.cards import LINES_PER_COLOUR
from inktable.protocol.fields import check_range
from inktable.protocol.refusal import Refusal, invalid
from inktable.v1.game_pb2 import Move
from inktable.v1.no_limite_pb2 import (
    NO_LIMITE_PHASE_DRAW,
    NO_LIMITE_PHASE_ORDER,
    NO_LIMITE_PHASE_REVIEW,
    NO_LIMITE_PHASE_ROLL,
    NO_LIMITE_PHASE_WILDCARD,
    NoLimiteMove,
    NoLimitePhase,
)

_PHASES = {
    "roll": NO_LIMITE_PHASE_ROLL,
    "choose_line": NO_LIMITE_PHASE_WILDCARD,
    "order": NO_LIMITE_PHASE_ORDER,
    "arrange": NO_LIMITE_PHASE_ORDER,
    "accept_order": NO_LIMITE_PHASE_ORDER,
    "guess": NO_LIMITE_PHASE_DRAW,
    "take_card": NO_LIMITE_PHASE_DRAW,
    "ready": NO_LIMITE_PHASE_REVIEW,
    "challenge": NO_LIMITE_PHASE_REVIEW,
    "hold": NO_LIMITE_PHASE_REVIEW,
    "release": NO_LIMITE_PHASE_REVIEW,
    "rule": NO_LIMITE_PHASE_REVIEW,
}
_SINCE_RULESET_2 = ("arrange", "hold", "release")


def play(draft: Draft, move: Move) -> None:
    kind = str(move.no_limite.WhichOneof("kind"))
    if kind in _SINCE_RULESET_2 and draft.table.ruleset_version < 2:
        raise invalid("move.no_limite", f"be a move of this game's ruleset, which has no {kind}")
    if draft.state.public.no_limite.phase != _PHASES[kind]:
        phase = NoLimitePhase.Name(_PHASES[kind]).removeprefix("NO_LIMITE_PHASE_")
        raise Refusal("WRONG_PHASE", f"The move {kind} belongs to the {phase} phase.")
    if kind == "rule":
        rulings.rule(draft, move.no_limite.rule)
    elif kind == "hold":
        review.hold(draft)
    elif kind == "release":
        review.release(draft)
    else:
        _play_from_seat(draft, draft.seat(), move.no_limite)


def _play_from_seat(draft: Draft, seat: int, move: NoLimiteMove) -> None:
    public = draft.state.public.no_limite
    match move.WhichOneof("kind"):
        case "roll":
            _require(seat == public.roller_seat, "Another player rolls the die.")
            if move.roll.colour not in words.COLOURS:
                raise invalid("colour", "be pink or blue")
            words.roll(draft, move.roll.colour)
        case "choose_line":
            _require(seat == public.lead_seat, "The lead drawer chooses the line.")
            check_range("line", move.choose_line.line, 1, LINES_PER_COLOUR)
            words.name_line(draft, move.choose_line.line)
        case "order":
            _require(seat == public.lead_seat, "The lead drawer puts the cards in order.")
            order.put_in_order(draft, move.order.cards)
        case "arrange":
            _require(seat == public.lead_seat, "The lead drawer puts the cards in order.")
            order.arrange(draft, move.arrange.cards)
        case "accept_order":
            _require(seat in public.drawer_seats and seat != public.lead_seat, "The other drawers accept the order.")
            order.accept(draft, seat)
        case "guess":
            guesses.guess(draft, seat, move.guess.text)
        case "take_card":
            guesses.take_card(draft, seat, move.take_card.slot)
        case "ready":
            review.ready(draft, seat)
        case "challenge":
            review.challenge(draft, seat)


def _require(is_yours: bool, message: str) -> None:
    if not is_yours:
        raise Refusal("NOT_YOUR_MOVE", message)

"""The host or an organizer voids a card, or awards one."""

from inktable.domain.engine.draft import Draft
from inktable.games.no_limite.play import review
from inktable.games.no_limite.play.teams import drawers_by_team
from inktable.games.no_limite.setup import SLOTS
from inktable.protocol import limits
from inktable.protocol.fields import check_range, one_line
from inktable.protocol.refusal import Refusal, invalid
from inktable.v1.no_limite_pb2 import NoLimiteEvent, NoLimiteMove, NoLimiteRuling


def rule(draft: Draft, move: NoLimiteMove.Rule) -> None:
    draft.overrule()
    check_range("slot", move.slot, 0, SLOTS - 1)
    reason = one_line("reason", move.reason, limits.RULING_REASON_CHARS)
    if len(draft.state.public.no_limite.rulings) >= limits.RULINGS_PER_ROUND:
        raise _invalid_ruling(f"A round takes at most {limits.RULINGS_PER_ROUND} rulings.")
    ruling = _decide(draft, move)
    ruling.author_player_id, ruling.reason, ruling.slot = draft.actor.player_id, reason, move.slot
    draft.tell_all(NoLimiteEvent(ruled=ruling))
    if draft.actor.player_id in draft.state.public.no_limite.holding_player_ids:
        review.end_hold(draft, draft.actor.player_id)


def _decide(draft: Draft, move: NoLimiteMove.Rule) -> NoLimiteRuling:
    match move.WhichOneof("decision"):
        case "void_card":
            if not draft.state.public.no_limite.cards[move.slot].HasField("won_by"):
                raise _invalid_ruling("Nobody holds that card.")
            return NoLimiteRuling()
        case "award_to_guess":
            return _award_to_guess(draft, move.slot, move.award_to_guess)
        case "award_to_team":
            return _award_to_team(draft, move.slot, move.award_to_team)
    raise invalid("decision", "void the card or award it")


def _award_to_guess(draft: Draft, slot: int, guess_id: int) -> NoLimiteRuling:
    """Awards a card to a guess that was made while the card stood.

    A card stood until it fell or was won. Once voided, it counts as having stood until its fall.
    """
    public = draft.state.public.no_limite
    guess = next((guess for guess in draft.state.hidden.no_limite.guesses if guess.id == guess_id), None)
    if guess is None:
        raise _invalid_ruling("This round has no such guess.")
    if any(card.claim_id == guess.id for card in public.cards):
        raise _invalid_ruling("That guess holds a card already.")
    if guess.at_ms >= public.settings.falls_ms[slot]:
        raise _invalid_ruling("The card had fallen when that guess was made.")
    if public.cards[slot].HasField("won_by") and public.cards[slot].claim_id < guess.id:
        raise _invalid_ruling("The card had been won when that guess was made. Void it first.")
    return NoLimiteRuling(team=draft.table.seats[guess.seat].side, at_ms=guess.at_ms, claim_id=guess.id)


def _award_to_team(draft: Draft, slot: int, team: int) -> NoLimiteRuling:
    public = draft.state.public.no_limite
    if not public.settings.spoken:
        raise _invalid_ruling("Guesses are typed in this game, so a card is awarded to a guess.")
    if team not in drawers_by_team(draft):
        raise _invalid_ruling("That team did not play this round.")
    if public.cards[slot].HasField("won_by") and public.cards[slot].won_by == team:
        raise _invalid_ruling("That team holds the card already.")
    return NoLimiteRuling(team=team, at_ms=public.settings.falls_ms[slot] - 1, claim_id=draft.state.version)


def _invalid_ruling(message: str) -> Refusal:
    return Refusal("INVALID_RULING", message)

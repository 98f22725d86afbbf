"""Guessing: typed and judged by the server, or spoken and judged by the drawer."""

from inktable.domain.decks.judge import Verdict
from inktable.domain.engine.draft import Draft
from inktable.games.no_limite.play import allowance, timer
from inktable.games.no_limite.play.teams import drawers_by_team
from inktable.games.no_limite.setup import SLOTS
from inktable.protocol import limits
from inktable.protocol.fields import check_range, one_line
from inktable.protocol.refusal import Refusal
from inktable.v1.no_limite_pb2 import NoLimiteEvent, NoLimiteGuess


def guess(draft: Draft, seat: int, text: str) -> None:
    public, team = draft.state.public.no_limite, draft.table.seats[seat].side
    _check_guesser(draft, seat)
    text = one_line("text", text, limits.GUESS_CHARS)
    made = NoLimiteGuess(id=draft.state.version, seat=seat, text=text, at_ms=timer.elapsed_ms(draft))
    allowance.check(draft.state, made)
    slot, close = _judge(draft, text)
    if slot is None and public.all_play:
        draft.tell(draft.table.sides[team].seats, NoLimiteEvent(team_guessed=made))
    else:
        draft.tell_all(NoLimiteEvent(guessed=made))
    if slot is not None:
        timer.win_card(draft, slot, seat)
    elif close:
        draft.tell([seat], NoLimiteEvent(guess_was_close=NoLimiteEvent.GuessWasClose(seat=seat, guess_id=made.id)))


def take_card(draft: Draft, seat: int, slot: int) -> None:
    public = draft.state.public.no_limite
    if not public.settings.spoken:
        raise Refusal("WRONG_PHASE", "Guesses are typed in this game, and the server takes the cards.")
    if seat not in public.drawer_seats:
        raise Refusal("NOT_YOUR_MOVE", "Only a drawer takes a card off the timer.")
    check_range("slot", slot, 0, SLOTS - 1)
    if slot not in timer.standing_slots(draft):
        raise Refusal("CARD_NOT_STANDING", "That card has fallen or has been won.")
    timer.win_card(draft, slot, seat)


def _check_guesser(draft: Draft, seat: int) -> None:
    if draft.state.public.no_limite.settings.spoken:
        raise Refusal("WRONG_PHASE", "Guesses are spoken in this game.")
    if seat in draft.table.muted_seats:
        raise Refusal("NOT_YOUR_MOVE", "You have seen the words.")
    if draft.table.seats[seat].side not in drawers_by_team(draft):
        raise Refusal("NOT_YOUR_MOVE", "Your team does not play this round.")


def _judge(draft: Draft, text: str) -> tuple[int | None, bool]:
    """Returns the slot that the guess wins, if any, and whether the guess is close to a standing card."""
    judge, precision = draft.deck.judge, draft.state.public.no_limite.settings.precision
    dealt = draft.state.hidden.no_limite.words
    words = {slot: draft.deck.message.words[dealt[slot]] for slot in timer.standing_slots(draft)}
    verdicts = {slot: judge.verdict(word, text, precision) for slot, word in words.items()}
    right = [slot for slot, verdict in verdicts.items() if verdict is Verdict.RIGHT]
    exact = [slot for slot in right if judge.is_exact(words[slot], text)]
    return next(iter(exact or right), None), Verdict.CLOSE in verdicts.values()

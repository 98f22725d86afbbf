"""Applies No Limite's events."""

from collections.abc import Callable, MutableSequence
from typing import Any, TypeVar

from inktable.games.no_limite.play import allowance
from inktable.games.no_limite.play.scoring import won_cards
from inktable.protocol import limits
from inktable.v1.game_log_pb2 import GameState
from inktable.v1.game_pb2 import Event
from inktable.v1.no_limite_pb2 import (
    NO_LIMITE_PHASE_DRAW,
    NO_LIMITE_PHASE_ORDER,
    NO_LIMITE_PHASE_REVIEW,
    NO_LIMITE_PHASE_ROLL,
    NO_LIMITE_PHASE_WILDCARD,
    NoLimiteCard,
    NoLimiteEvent,
    NoLimiteGuess,
    NoLimiteHidden,
    NoLimitePublic,
    NoLimiteResult,
    NoLimiteRuling,
)

T = TypeVar("T")


def evolve(state: GameState, wrapped: Event) -> None:
    kind = str(wrapped.no_limite.WhichOneof("kind"))
    _APPLY[kind](state, getattr(wrapped.no_limite, kind))


def _set_up(state: GameState, event: NoLimiteEvent.SetUp) -> None:
    public = state.public.no_limite
    public.settings.CopyFrom(event.settings)
    public.mime = event.mime
    public.all_play_spaces.extend(event.all_play_spaces)
    public.cards_won.extend([0] * event.settings.teams)
    state.hidden.no_limite.rotation.extend([0] * event.settings.teams)


def _cards_drawn(state: GameState, event: NoLimiteEvent.CardsDrawn) -> None:
    """Resets the state for a new round. Only the fields copied here carry over."""
    public, hidden = state.public.no_limite, state.hidden.no_limite
    fresh = NoLimitePublic(
        settings=public.settings,
        mime=public.mime,
        all_play_spaces=public.all_play_spaces,
        cards_won=public.cards_won,
        last_result=public.last_result if public.HasField("last_result") else None,
        phase=NO_LIMITE_PHASE_ROLL,
        cards=event.cards,
    )
    public.CopyFrom(fresh)
    allowances = [NoLimiteHidden.Allowance() for _ in state.private]
    hidden.CopyFrom(NoLimiteHidden(seen_words=hidden.seen_words, rotation=hidden.rotation, allowances=allowances))
    for private in state.private:
        private.Clear()


def _lined_up(state: GameState, event: NoLimiteEvent.LinedUp) -> None:
    public = state.public.no_limite
    for replaced in set(public.drawer_seats) - set(event.drawer_seats):
        state.private[replaced].Clear()
    public.turn, public.all_play = event.turn, event.all_play
    public.lead_seat, public.roller_seat = event.lead_seat, event.roller_seat
    public.drawer_seats[:] = event.drawer_seats


def _rolled(state: GameState, event: NoLimiteEvent.Rolled) -> None:
    public = state.public.no_limite
    public.colour, public.wildcard = event.colour, event.wildcard
    if event.wildcard:
        public.phase = NO_LIMITE_PHASE_WILDCARD


def _lines_dealt(state: GameState, event: NoLimiteEvent.LinesDealt) -> None:
    hidden = state.hidden.no_limite
    hidden.lines.extend(event.lines)
    dealt = dict.fromkeys(word for line in event.lines for word in line.words)
    if state.public.table.ruleset_version == 1:
        hidden.seen_words[:] = sorted(set(hidden.seen_words).difference(event.returned_words).union(dealt))
    else:
        hidden.seen_words[:] = [*(word for word in hidden.seen_words if word not in dealt), *dealt]


def _lines_shown(state: GameState, event: NoLimiteEvent.LinesShown) -> None:
    state.private[event.seat].no_limite.lines.extend(event.lines)


def _line_named(state: GameState, event: NoLimiteEvent.LineNamed) -> None:
    public, hidden = state.public.no_limite, state.hidden.no_limite
    public.phase, public.line = NO_LIMITE_PHASE_ORDER, event.line
    for card, category in zip(public.cards, event.word_categories, strict=False):
        if card.HasField("word_category"):
            card.word_category = category
    hidden.words.extend(hidden.lines[event.line - 1 if public.wildcard else 0].words)
    del hidden.lines[:]
    state.private[public.lead_seat].Clear()


def _words_shown(state: GameState, event: NoLimiteEvent.WordsShown) -> None:
    for seat in event.seats:
        state.private[seat].no_limite.words.extend(event.words)


def _order_proposed(state: GameState, event: NoLimiteEvent.OrderProposed) -> None:
    public = state.public.no_limite
    public.proposed_order[:] = event.cards
    del public.accepted_seats[:], public.arranged_order[:]


def _arranged(state: GameState, event: NoLimiteEvent.Arranged) -> None:
    public = state.public.no_limite
    public.arranged_order[:] = event.cards
    del public.accepted_seats[:], public.proposed_order[:]


def _order_accepted(state: GameState, event: NoLimiteEvent.OrderAccepted) -> None:
    state.public.no_limite.accepted_seats.append(event.seat)


def _timer_started(state: GameState, event: NoLimiteEvent.TimerStarted) -> None:
    table, public, hidden = state.public.table, state.public.no_limite, state.hidden.no_limite
    public.phase, public.timer_started_ms = NO_LIMITE_PHASE_DRAW, event.started_ms
    dealt = [NoLimiteCard.FromString(card.SerializeToString()) for card in public.cards]
    del public.arranged_order[:], public.proposed_order[:], public.accepted_seats[:], public.cards[:]
    public.cards.extend(dealt[card] for card in event.cards)
    hidden.words[:] = [hidden.words[card] for card in event.cards]
    for seat in public.drawer_seats:
        if words := state.private[seat].no_limite.words:
            words[:] = [words[card] for card in event.cards]
        team = table.seats[seat].side
        hidden.rotation[team] = list(table.sides[team].seats).index(seat) + 1


def _guessed(state: GameState, guess: NoLimiteGuess) -> None:
    _log(state, guess)
    _keep_latest(state.public.no_limite.guesses, guess, limits.PUBLIC_GUESSES_PER_VIEW)


def _team_guessed(state: GameState, guess: NoLimiteGuess) -> None:
    _log(state, guess)
    table = state.public.table
    for seat in table.sides[table.seats[guess.seat].side].seats:
        _keep_latest(state.private[seat].no_limite.team_guesses, guess, limits.PRIVATE_GUESSES_PER_VIEW)


def _guess_was_close(state: GameState, event: NoLimiteEvent.GuessWasClose) -> None:
    _keep_latest(state.private[event.seat].no_limite.close_guess_ids, event.guess_id, limits.PRIVATE_GUESSES_PER_VIEW)


def _card_won(state: GameState, event: NoLimiteEvent.CardWon) -> None:
    card = state.public.no_limite.cards[event.slot]
    card.word, card.won_by, card.won_at_ms, card.claim_id = event.word, event.team, event.at_ms, event.claim_id


def _card_fell(state: GameState, event: NoLimiteEvent.CardFell) -> None:
    state.public.no_limite.cards[event.slot].fallen = True


def _timer_stopped(state: GameState, event: NoLimiteEvent.TimerStopped) -> None:
    state.public.no_limite.timer_stopped = True


def _revealed(state: GameState, event: NoLimiteEvent.Revealed) -> None:
    public = state.public.no_limite
    public.phase = NO_LIMITE_PHASE_REVIEW
    for card, word in zip(public.cards, event.words, strict=True):
        card.word = word
    if event.guesses:
        del public.guesses[:]
        public.guesses.extend(event.guesses[-limits.PUBLIC_GUESSES_PER_VIEW :])
    for private in state.private:
        if private.no_limite.team_guesses:
            del private.no_limite.team_guesses[:]


def _readied(state: GameState, event: NoLimiteEvent.Readied) -> None:
    state.public.no_limite.ready_seats.append(event.seat)


def _challenged(state: GameState, event: NoLimiteEvent.Challenged) -> None:
    public = state.public.no_limite
    public.challenger_seat = event.seat
    del public.ready_seats[:]


def _held(state: GameState, event: NoLimiteEvent.Held) -> None:
    state.public.no_limite.holding_player_ids.append(event.player_id)
    state.hidden.no_limite.hold_limit_ms = event.limit_ms
    if event.as_host:
        state.hidden.no_limite.holding_host_id = event.player_id


def _released(state: GameState, event: NoLimiteEvent.Released) -> None:
    state.public.no_limite.holding_player_ids.remove(event.player_id)


def _ruled(state: GameState, ruling: NoLimiteRuling) -> None:
    public = state.public.no_limite
    public.rulings.append(ruling)
    if ruling.author_player_id in public.holding_player_ids:
        del public.ready_seats[:]  # Otherwise the round could end before anyone had read the ruling.
    card = public.cards[ruling.slot]
    card.fallen, card.claim_id = not ruling.HasField("team"), ruling.claim_id
    if card.fallen:
        card.ClearField("won_by")
        card.ClearField("won_at_ms")
    else:
        card.won_by, card.won_at_ms = ruling.team, ruling.at_ms


def _round_ended(state: GameState, result: NoLimiteResult) -> None:
    public = state.public.no_limite
    public.last_result.CopyFrom(result)
    for card in won_cards(public):
        public.cards_won[card.won_by] += 1


def _log(state: GameState, guess: NoLimiteGuess) -> None:
    state.hidden.no_limite.guesses.append(guess)
    allowance.spend(state, guess)


def _keep_latest(items: MutableSequence[T], item: T, most: int) -> None:
    items.append(item)
    if len(items) > most:
        del items[0]


_APPLY: dict[str, Callable[[GameState, Any], None]] = {
    "set_up": _set_up,
    "cards_drawn": _cards_drawn,
    "lined_up": _lined_up,
    "rolled": _rolled,
    "lines_dealt": _lines_dealt,
    "lines_shown": _lines_shown,
    "line_named": _line_named,
    "words_shown": _words_shown,
    "order_proposed": _order_proposed,
    "arranged": _arranged,
    "order_accepted": _order_accepted,
    "timer_started": _timer_started,
    "guessed": _guessed,
    "team_guessed": _team_guessed,
    "guess_was_close": _guess_was_close,
    "card_won": _card_won,
    "card_fell": _card_fell,
    "timer_stopped": _timer_stopped,
    "revealed": _revealed,
    "readied": _readied,
    "challenged": _challenged,
    "held": _held,
    "released": _released,
    "ruled": _ruled,
    "round_ended": _round_ended,
}

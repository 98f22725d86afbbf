"""The course of a round: roll, wildcard, order, draw, review."""

from inktable.domain.engine.draft import Draft
from inktable.games.no_limite.piles import CATEGORIES, piles_of
from inktable.games.no_limite.play import order, review, scoring, teams, timer, words
from inktable.games.no_limite.play.cards import draw_value
from inktable.games.no_limite.play.seen import seen_words
from inktable.games.no_limite.setup import all_play_spaces
from inktable.v1.deck_pb2 import CATEGORY_UNSPECIFIED
from inktable.v1.game_log_pb2 import CreateGame
from inktable.v1.no_limite_pb2 import (
    NO_LIMITE_PHASE_DRAW,
    NO_LIMITE_PHASE_ORDER,
    NO_LIMITE_PHASE_REVIEW,
    NO_LIMITE_PHASE_ROLL,
    NO_LIMITE_PHASE_UNSPECIFIED,
    NO_LIMITE_PHASE_WILDCARD,
    NoLimiteCard,
    NoLimiteEvent,
)
from inktable.v1.table_pb2 import END_CAUSE_GOAL_REACHED, END_CAUSE_LAST_ROUND, END_CAUSE_TIME_LIMIT


def set_up(draft: Draft, create: CreateGame) -> None:
    settings = create.settings.no_limite
    mime = all(entrant.agrees_to_mime for entrant in create.entrants)
    laid_out = NoLimiteEvent.SetUp(settings=settings, mime=mime, all_play_spaces=all_play_spaces(settings))
    draft.tell_all(NoLimiteEvent(set_up=laid_out))


def advance(draft: Draft) -> None:
    """Moves the round on as far as it can. With too few present it changes nothing, since the game will pause."""
    if teams.enough(draft.table, draft.present):
        _stop_waiting_for_the_absent(draft)
    elif not teams.enough(draft.table, draft.remaining) and _in_review(draft):
        _score(draft)  # The game is about to be cut short, and leaving must not erase a round that was played out.


def _stop_waiting_for_the_absent(draft: Draft) -> None:
    """Skips each step that waits only for absent players. One call may go through several phases."""
    public = draft.state.public.no_limite
    if public.phase == NO_LIMITE_PHASE_UNSPECIFIED:
        _start_round(draft, turn=0)
    elif public.phase == NO_LIMITE_PHASE_ROLL:
        teams.line_up(draft, public.turn)
    elif public.phase in (NO_LIMITE_PHASE_WILDCARD, NO_LIMITE_PHASE_ORDER):
        teams.replace_absent_drawers(draft)
        words.show_to_drawers(draft)
    if public.phase == NO_LIMITE_PHASE_WILDCARD and public.lead_seat not in draft.present:
        words.name_line_by_seed(draft)
    if public.phase == NO_LIMITE_PHASE_ORDER:
        order.start_timer_if_agreed(draft)
    if public.phase == NO_LIMITE_PHASE_DRAW and not teams.any_plays_on(draft):
        timer.stop(draft)
    if _in_review(draft):
        review.release_lapsed_holds(draft)
        if draft.present.issubset(public.ready_seats) and not public.holding_player_ids:
            _end_round(draft)


def expire(draft: Draft) -> None:
    phase = draft.state.public.no_limite.phase
    if phase == NO_LIMITE_PHASE_ROLL:
        words.roll_by_seed(draft)
    elif phase == NO_LIMITE_PHASE_WILDCARD:
        words.name_line_by_seed(draft)
    elif phase == NO_LIMITE_PHASE_ORDER:
        order.start_timer_unasked(draft)
    elif phase == NO_LIMITE_PHASE_DRAW:
        timer.drop_overdue_cards(draft)
    else:
        _end_round(draft)


def _start_round(draft: Draft, turn: int) -> None:
    draft.start_round()
    seen, chance = seen_words(draft), draft.chance("values")
    cards = []
    for category, pile in zip(CATEGORIES, piles_of(draft.deck).piles, strict=True):
        cards.append(NoLimiteCard(category=category, points=draw_value(pile, seen, chance)))
        if draft.table.ruleset_version > 1 and pile.categories != {category}:
            cards[-1].word_category = CATEGORY_UNSPECIFIED
    draft.tell_all(NoLimiteEvent(cards_drawn=NoLimiteEvent.CardsDrawn(cards=cards)))
    teams.line_up(draft, turn)
    draft.set_deadline(draft.now_ms + draft.state.public.no_limite.settings.choice_ms)


def _in_review(draft: Draft) -> bool:
    return draft.state.public.no_limite.phase == NO_LIMITE_PHASE_REVIEW


def _end_round(draft: Draft) -> None:
    _score(draft)
    if not draft.over:
        _start_round(draft, scoring.next_turn(draft.state.public.no_limite))


def _score(draft: Draft) -> None:
    public = draft.state.public.no_limite
    draft.tell_all(NoLimiteEvent(round_ended=scoring.result(draft.state)))
    draft.score_round([scoring.score_items(draft.state, team) for team in range(public.settings.teams)])
    out_of_rounds = draft.table.round >= public.settings.rounds_per_team * public.settings.teams
    out_of_time = 0 < public.settings.time_limit_ms <= draft.now_ms
    if draft.over:
        return
    if public.last_result.wins_game:
        draft.end(END_CAUSE_GOAL_REACHED)
    elif out_of_rounds or out_of_time:
        draft.end(END_CAUSE_LAST_ROUND if out_of_rounds else END_CAUSE_TIME_LIMIT)

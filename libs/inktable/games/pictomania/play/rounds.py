"""The course of a round: study, draw, reveal."""

from inktable.domain.engine.draft import Draft
from inktable.games.pictomania.play.lists import deal_lists, shown_list
from inktable.games.pictomania.play.scoring import resolve_piles, score_items
from inktable.games.pictomania.setup import NUMBERS, ROUNDS, SYMBOLS, TOKENS
from inktable.v1.game_log_pb2 import CreateGame
from inktable.v1.pictomania_pb2 import (
    PICTOMANIA_DRAW_END_ALL_FINISHED,
    PICTOMANIA_DRAW_END_LAST_TOKEN,
    PICTOMANIA_DRAW_END_TIME,
    PICTOMANIA_PHASE_DRAW,
    PICTOMANIA_PHASE_STUDY,
    PictomaniaDrawEnd,
    PictomaniaEvent,
    PictomaniaHand,
)


def set_up(draft: Draft, create: CreateGame) -> None:
    settings = create.settings.pictomania
    laid_out = PictomaniaEvent.SetUp(settings=settings, tokens=settings.tokens or TOKENS[len(create.entrants)])
    draft.tell_all(PictomaniaEvent(set_up=laid_out))


def start_round(draft: Draft) -> None:
    draft.start_round()
    settings = draft.state.public.pictomania.settings
    indexes = deal_lists(draft, settings.levels[draft.table.round - 1])
    lists = [shown_list(draft, index) for index in indexes]
    draft.tell_nobody(PictomaniaEvent(lists_used=PictomaniaEvent.ListsUsed(indexes=indexes)))
    draft.tell_all(PictomaniaEvent(lists_shown=PictomaniaEvent.ListsShown(lists=lists)))
    draft.set_deadline(draft.now_ms + settings.study_ms)


def advance(draft: Draft) -> None:
    public, present = draft.state.public.pictomania, draft.present
    if public.phase == PICTOMANIA_PHASE_DRAW:
        if len(draft.table.muted_seats) < len(draft.table.seats):
            _mute_newcomers(draft)
        if _early_draw_end(draft):
            end_phase(draft)
    elif present and present.issubset(public.ready_seats):
        end_phase(draft)


def _mute_newcomers(draft: Draft) -> None:
    """A seat that was empty at the deal still has a hand, which whoever takes it now can see."""
    if seats := draft.remaining.difference(draft.table.muted_seats):
        draft.mute(seats)


def _early_draw_end(draft: Draft) -> PictomaniaDrawEnd.ValueType | None:
    """What ends the drawing now, ahead of its deadline."""
    public, present = draft.state.public.pictomania, draft.present
    if len(public.finished_seats) == len(public.tokens):
        return PICTOMANIA_DRAW_END_LAST_TOKEN
    return PICTOMANIA_DRAW_END_ALL_FINISHED if present and present.issubset(public.finished_seats) else None


def end_phase(draft: Draft) -> None:
    phase = draft.state.public.pictomania.phase
    if phase == PICTOMANIA_PHASE_STUDY:
        _deal(draft)
    elif phase == PICTOMANIA_PHASE_DRAW:
        _reveal(draft)
    else:
        start_round(draft)


def _deal(draft: Draft) -> None:
    public, seats = draft.state.public.pictomania, range(len(draft.table.seats))
    symbols = draft.chance("symbols").sample(range(SYMBOLS), len(seats))
    numbers = draft.chance("numbers").sample(range(1, NUMBERS + 1), len(seats))
    for seat, symbol, number in zip(seats, symbols, numbers, strict=True):
        hand = PictomaniaHand(symbol=symbol, number=number, word=public.lists[symbol].words[number - 1])
        draft.tell([seat], PictomaniaEvent(hand_dealt=PictomaniaEvent.HandDealt(seat=seat, hand=hand)))
    draft.tell_all(PictomaniaEvent(drawing_began=PictomaniaEvent.DrawingBegan()))
    drawers = sorted(draft.remaining)
    draft.mute(drawers)
    draft.open_canvases(drawers)
    draft.set_deadline(draft.now_ms + public.settings.draw_ms)


def _reveal(draft: Draft) -> None:
    public = draft.state.public.pictomania
    draft.end_drawing()
    reveal = resolve_piles(draft.state)
    if draft.table.ruleset_version >= 2:
        reveal.draw_end = _early_draw_end(draft) or PICTOMANIA_DRAW_END_TIME
    draft.tell_all(PictomaniaEvent(revealed=reveal))
    draft.score_round([score_items(public, seat) for seat in range(len(draft.table.seats))])
    if draft.over:
        return
    if draft.table.round == ROUNDS:
        draft.end()
    else:
        draft.set_deadline(draft.now_ms + public.settings.reveal_ms)

"""From the roll to the three words: the colour, the die and the wildcard."""

from collections.abc import Iterable

from inktable.domain.engine.draft import Draft
from inktable.games.no_limite.piles import distinct_to_judge, piles_of
from inktable.games.no_limite.play.cards import LINES_PER_COLOUR, deal_card, read_line, returned_words
from inktable.games.no_limite.play.seen import seen_words, with_oldest_stand_ins
from inktable.v1.no_limite_pb2 import (
    LINE_COLOUR_BLUE,
    LINE_COLOUR_PINK,
    NO_LIMITE_PHASE_WILDCARD,
    LineColour,
    NoLimiteEvent,
    NoLimiteHidden,
    NoLimiteLine,
)

COLOURS = (LINE_COLOUR_PINK, LINE_COLOUR_BLUE)
LINES = range(1, LINES_PER_COLOUR + 1)

_WILDCARD = 0


def roll(draft: Draft, colour: LineColour.ValueType) -> None:
    face = draft.chance("die").choice([*LINES, _WILDCARD])
    draft.tell_all(NoLimiteEvent(rolled=NoLimiteEvent.Rolled(colour=colour, wildcard=face == _WILDCARD)))
    if face == _WILDCARD:
        _deal(draft, colour, LINES)
        _open_choice(draft)
    else:
        _deal(draft, colour, [face])
        name_line(draft, face)


def roll_by_seed(draft: Draft) -> None:
    roll(draft, draft.chance("colour").choice(COLOURS))


def name_line(draft: Draft, line: int) -> None:
    public, named = draft.state.public.no_limite, NoLimiteEvent.LineNamed(line=line)
    if any(card.HasField("word_category") for card in public.cards):
        words = draft.state.hidden.no_limite.lines[line - 1 if public.wildcard else 0].words
        named.word_categories.extend(draft.deck.message.words[word].category for word in words)
    draft.tell_all(NoLimiteEvent(line_named=named))
    _open_choice(draft)


def name_line_by_seed(draft: Draft) -> None:
    name_line(draft, draft.chance("line").choice(LINES))


def show_to_drawers(draft: Draft) -> None:
    """Shows the lead drawer the wildcard's lines, or every drawer the words, unless they have them already."""
    public, hidden, private = draft.state.public.no_limite, draft.state.hidden.no_limite, draft.state.private
    remaining = draft.remaining
    if public.phase == NO_LIMITE_PHASE_WILDCARD:
        if public.lead_seat in remaining and not private[public.lead_seat].no_limite.lines:
            lines = [NoLimiteLine(words=texts(draft, line.words)) for line in hidden.lines]
            shown = NoLimiteEvent.LinesShown(seat=public.lead_seat, lines=lines)
            _mute_and_tell(draft, [public.lead_seat], NoLimiteEvent(lines_shown=shown))
    elif seats := [seat for seat in public.drawer_seats if seat in remaining and not private[seat].no_limite.words]:
        words = NoLimiteEvent.WordsShown(seats=seats, words=texts(draft, hidden.words))
        _mute_and_tell(draft, seats, NoLimiteEvent(words_shown=words))


def texts(draft: Draft, words: Iterable[int]) -> list[str]:
    return [draft.deck.message.words[word].text for word in words]


def _deal(draft: Draft, colour: LineColour.ValueType, numbers: Iterable[int]) -> None:
    public, piles = draft.state.public.no_limite, piles_of(draft.deck)
    seen, chance = seen_words(draft), draft.chance("words")
    cards = [deal_card(pile, card.points, seen, chance) for pile, card in zip(piles.piles, public.cards, strict=True)]
    if draft.table.ruleset_version > 1:
        cards = with_oldest_stand_ins(draft, cards)
    distinct = distinct_to_judge(draft.deck, public.settings.precision)
    first = COLOURS.index(colour) * LINES_PER_COLOUR
    lines = [read_line(cards, first + number - 1, distinct) or piles.spare_line for number in numbers]
    dealt = NoLimiteEvent.LinesDealt(lines=[NoLimiteHidden.Line(words=line) for line in lines])
    if draft.table.ruleset_version == 1:
        dealt.returned_words.extend(returned_words(piles, seen, lines))
    draft.tell_nobody(NoLimiteEvent(lines_dealt=dealt))


def _open_choice(draft: Draft) -> None:
    show_to_drawers(draft)
    draft.set_deadline(draft.now_ms + draft.state.public.no_limite.settings.choice_ms)


def _mute_and_tell(draft: Draft, seats: list[int], secret: NoLimiteEvent) -> None:
    """Tells these seats a secret, and mutes them so that they cannot pass it on."""
    draft.mute(seats)
    draft.tell(seats, secret)

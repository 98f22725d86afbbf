"""The versions of No Limite's rules."""

from dataclasses import replace

from inktable.domain.decks.judge import Judge
from inktable.domain.decks.lexicon_judge import LexiconJudge
from inktable.domain.engine.rules import Rules
from inktable.games.no_limite import piles, setup, sheet
from inktable.games.no_limite.play import events, moves, rounds, scoring, teams

V1 = Rules(
    field="no_limite",
    version=1,
    table_version=1,
    judge=Judge,
    apply_defaults=setup.apply_defaults,
    check_sides=setup.check_sides,
    prepare_deck=piles.piles_of,
    enough=teams.enough,
    set_up=rounds.set_up,
    begin=rounds.advance,
    play=moves.play,
    expire=rounds.expire,
    advance=rounds.advance,
    evolve=events.evolve,
    rank=scoring.rank,
    sheet=sheet.sheet,
    describe_round=sheet.describe_round,
    words_drawn=lambda played, seat: [card["word"] for card in played["cards"]],
    prompts=sheet.prompts,
    dealt=lambda state: state.hidden.no_limite.seen_words,
)

V2 = replace(
    V1,
    version=2,
    table_version=2,
    judge=LexiconJudge,
    rank=scoring.rank_with_forfeits,
    piles=lambda deck: [pile.words for pile in piles.piles_of(deck).piles],
)

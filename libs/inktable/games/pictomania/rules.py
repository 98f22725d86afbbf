"""The versions of Pictomania's rules."""

from dataclasses import replace

from inktable.domain.decks.judge import Judge
from inktable.domain.engine.rules import Rules
from inktable.games.pictomania import setup, sheet
from inktable.games.pictomania.play import events, moves, rounds

V1 = Rules(
    field="pictomania",
    version=1,
    table_version=1,
    judge=Judge,
    apply_defaults=setup.apply_defaults,
    check_sides=setup.check_sides,
    prepare_deck=setup.check_deck,
    enough=setup.enough,
    set_up=rounds.set_up,
    begin=rounds.start_round,
    play=moves.play,
    expire=rounds.end_phase,
    advance=rounds.advance,
    evolve=events.evolve,
    rank=lambda state, side: (state.public.table.sides[side].score,),
    sheet=sheet.sheet,
    describe_round=sheet.describe_round,
    words_drawn=lambda played, seat: [played["words"][seat]],
    prompts=sheet.prompts,
    dealt=lambda state: state.hidden.pictomania.used_lists,
)

V2 = replace(V1, version=2, table_version=2, piles=lambda deck: [range(len(deck.message.lists))])

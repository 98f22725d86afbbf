"""Pictomania as the engine sees it."""

from inktable.domain.engine.rules import Rules
from inktable.games.pictomania import setup, sheet
from inktable.games.pictomania.play import events, moves, rounds

PICTOMANIA = Rules(
    field="pictomania",
    ruleset_version=1,
    default_deck="pictomania-en",
    apply_defaults=setup.apply_defaults,
    team_count=lambda settings: 0,
    fit_sides=lambda settings, count: settings.pictomania.ClearField("tokens"),
    side_counts=range(min(setup.TOKENS), max(setup.TOKENS) + 1),
    side_sizes=range(1, 2),
    check_sides=setup.check_sides,
    check_deck=setup.check_deck,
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
)

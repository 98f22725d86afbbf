"""No Limite as the engine sees it."""

from inktable.domain.engine.rules import Rules
from inktable.games.no_limite import piles, setup, sheet
from inktable.games.no_limite.play import events, moves, rounds, scoring, teams
from inktable.protocol import limits

NO_LIMITE = Rules(
    field="no_limite",
    ruleset_version=1,
    default_deck="no-limite-en",
    apply_defaults=setup.apply_defaults,
    team_count=lambda settings: settings.no_limite.teams,
    fit_sides=setup.fit_sides,
    side_counts=range(setup.FEWEST_TEAMS, setup.MOST_TEAMS + 1),
    side_sizes=range(setup.SMALLEST_TEAM, limits.TEAM_SIZE + 1),
    check_sides=setup.check_sides,
    check_deck=piles.check_deck,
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
)

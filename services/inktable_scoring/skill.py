"""What one game does to its players' skills."""

from collections.abc import Sequence

from openskill.models import PlackettLuce

from inktable.infra.redis.ratings import Skill
from inktable.v1.score_pb2 import Scoreboard
from inktable.v1.table_pb2 import OUTCOME_ABANDONED

# The parameters are spelled out, so that a new default in the library changes nobody's rating.
_MODEL = PlackettLuce(mu=25.0, sigma=25 / 3, beta=25 / 6, kappa=0.0001, tau=25 / 300)

NEWCOMER = Skill(_MODEL.mu, _MODEL.sigma, games=0, wins=0)


def is_rated(result: Scoreboard) -> bool:
    """Whether a result is rated. No amendment changes this: a voided game is a rated one without standings."""
    return result.rated and result.ending.outcome != OUTCOME_ABANDONED and len({s.side for s in result.seats}) > 1


def skills_after(game: Scoreboard, before: Sequence[Skill]) -> list[Skill]:
    """Each seat's skill after the game. A removed seat gets what it would have got had its side come last, alone."""
    places = {standing.side: standing.place for standing in game.ending.standings}
    if not places:
        return list(before)
    teams: dict[int, list[int]] = {}
    for number, seat in sorted(enumerate(game.seats), key=lambda pair: pair[1].side):
        teams.setdefault(seat.side, []).append(number)

    def rate(place_of: dict[int, int]) -> dict[int, tuple[float, float]]:
        rated = _MODEL.rate(
            [[_MODEL.rating(before[number].mu, before[number].sigma) for number in team] for team in teams.values()],
            ranks=[float(place_of[side]) for side in teams],
        )
        return {
            number: (rating.mu, rating.sigma)
            for team, ratings in zip(teams.values(), rated, strict=True)
            for number, rating in zip(team, ratings, strict=True)
        }

    as_played, last, after = rate(places), max(places.values()) + 1, []
    for number, (seat, skill) in enumerate(zip(game.seats, before, strict=True)):
        mu, sigma = (rate(places | {seat.side: last}) if seat.removed else as_played)[number]
        after.append(Skill(mu, sigma, skill.games + 1, skill.wins + (number in game.ending.winner_seats)))
    return after

"""What one game does to its players' skills."""

import math
from collections.abc import Sequence
from statistics import fmean

from openskill.models import BradleyTerryFull, BradleyTerryFullRating

from inktable.organizing.ratings.skill import Skill
from inktable.v1.score_pb2 import Scoreboard

# Each side is compared with every other. The library's Plackett-Luce model would split a tie's gain, so that two
# winners gain no more than third place.
# The parameters are spelled out, so that a new default in the library changes nobody's rating.
_MODEL = BradleyTerryFull(mu=25.0, sigma=25 / 3, beta=25 / 6, kappa=0.0001, tau=25 / 300)

NEWCOMER = Skill(_MODEL.mu, _MODEL.sigma, games=0, wins=0)


def skills_after(game: Scoreboard, before: Sequence[Skill]) -> list[Skill]:
    """Each seat's skill after the game. A removed seat gets what it would have got had its side come last, alone.

    A walkover changes nothing for the other seats.
    """
    places = {standing.side: standing.place for standing in game.ending.standings}
    if not places:
        return list(before)
    teams: dict[int, list[int]] = {}
    for number, seat in sorted(enumerate(game.seats), key=lambda pair: pair[1].side):
        teams.setdefault(seat.side, []).append(number)

    size = max(map(len, teams.values()))
    lineups = [_lineup([before[number] for number in team], size) for team in teams.values()]

    def rate(place_of: dict[int, int]) -> dict[int, tuple[float, float]]:
        rated = _MODEL.rate(lineups, ranks=[float(place_of[side]) for side in teams])
        return {
            number: (rating.mu, rating.sigma)
            for team, ratings in zip(teams.values(), rated, strict=True)
            for number, rating in zip(team, ratings, strict=False)
        }

    as_played, last, after = rate(places), max(places.values()) + 1, []
    for number, (seat, skill) in enumerate(zip(game.seats, before, strict=True)):
        if game.walkover and not seat.removed:
            after.append(skill)
            continue
        mu, sigma = (rate(places | {seat.side: last}) if seat.removed else as_played)[number]
        after.append(Skill(mu, sigma, skill.games + 1, skill.wins + (number in game.ending.winner_seats)))
    return after


def _lineup(team: Sequence[Skill], size: int) -> list[BradleyTerryFullRating]:
    """Fills a team up to `size` with copies of its average player.

    The model adds up a team's skills, so it would expect the larger team to win, and pay it less for first place than a
    smaller one for second.
    """
    players = [_MODEL.rating(skill.mu, skill.sigma) for skill in team]
    while len(players) < size:
        players.append(_MODEL.rating(fmean(s.mu for s in team), math.sqrt(fmean(s.sigma**2 for s in team))))
    return players

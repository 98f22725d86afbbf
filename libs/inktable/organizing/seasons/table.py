"""A season's combined table and its ratings."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from inktable.organizing.seasons.matching import Matches, plain, players_of
from inktable.organizing.seasons.ratings import RatedTournament, rate
from inktable.organizing.tournaments.settings import has_teams
from inktable.v1.season_pb2 import SeasonEntry, SeasonSettings, SeasonStanding
from inktable.v1.tournament_state_pb2 import Tournament

_POINTS_FOR_FIRST = 100
# A team that a tournament formed is not the one with its number in the next.
_FORMED_TEAM = re.compile(r"Team \d+")

# By competitor: their rank and their points.
_Awards = dict[int, tuple[int, float]]


class Table(NamedTuple):
    players: list[SeasonStanding]
    teams: list[SeasonStanding]
    # By a line's player id: the team that a roster named for them in their latest tournament.
    latest_teams: dict[str, str]
    # Passing this back as `earlier` saves rating the same games again.
    rated: list[RatedTournament]


def table_of(
    tournaments: Sequence[Tournament],
    settings: SeasonSettings,
    matches: Matches,
    banned: Collection[str] = (),
    earlier: Sequence[RatedTournament] = (),
) -> Table:
    """Takes the tournaments' views, oldest first. The games of the `banned` still count for those who played them."""
    players = players_of(tournaments, matches)
    awards = [_awards(each, settings) for each in tournaments]
    skills, rated = rate(tournaments, players, earlier)
    lines, latest_teams = [], {}
    for player in players:
        if any(each.entrant.player_id in banned for each in player.entries):
            continue
        users = [each for each in player.entries if each.entrant.platform_user]
        # An entrant whose spelling the organizer had to correct does not give the player their name.
        named = [each for each in player.entries if not matches.get(each.entrant.player_id)]
        skill, latest = skills[player.id], (users or named or player.entries)[-1].entrant
        line = SeasonStanding(player_id=player.id, name=latest.name, club=latest.club, platform_user=bool(users))
        line.rating, line.games, line.wins, line.doubtful = skill.rating, skill.games, skill.wins, player.doubtful
        for entry in player.entries:
            index, entrant = entry
            rank, points = awards[index].get(entrant.competitor if entry.is_current else 0, (0, 0))
            added = line.entries.add(tournament_index=index, rank=rank, points=points, player_id=entrant.player_id)
            added.name, added.club, added.set_by_organizer = entrant.name, entrant.club, entrant.player_id in matches
            latest_teams[player.id] = _named_team(tournaments[index], entrant.competitor)
        lines.append(line)
    return Table(_ranked(lines, settings), _ranked(_team_lines(tournaments, awards), settings), latest_teams, rated)


def _awards(tournament: Tournament, settings: SeasonSettings) -> _Awards:
    """Only those who have played are ranked, so that a name on a roster earns nothing and takes nothing from others."""
    played = {each for one in tournament.rounds for table in one.tables if table.results for each in table.competitors}
    order = [line.competitor for line in tournament.standings if line.rank and (line.competitor in played or line.byes)]
    listed = [*settings.rank_points, *[0] * len(order)]
    return {
        competitor: (ahead + 1, listed[ahead] if settings.rank_points else _POINTS_FOR_FIRST * (1 - ahead / len(order)))
        for ahead, competitor in enumerate(order)
    }


def _named_team(tournament: Tournament, competitor: int) -> str:
    name = tournament.competitors[competitor - 1].name if competitor and has_teams(tournament) else ""
    return "" if _FORMED_TEAM.fullmatch(name) else name


def _team_lines(tournaments: Sequence[Tournament], awards: Sequence[_Awards]) -> Iterable[SeasonStanding]:
    lines: dict[str, SeasonStanding] = {}
    for index, tournament in enumerate(tournaments):
        for competitor, (rank, points) in awards[index].items():
            if name := _named_team(tournament, competitor):
                key = plain(name)
                while key in lines and lines[key].entries[-1].tournament_index == index:
                    key += "\n"  # Two differ only in accents.
                line = lines.setdefault(key, SeasonStanding())
                line.name = name
                line.entries.append(SeasonEntry(tournament_index=index, name=name, rank=rank, points=points))
    return lines.values()


def _ranked(unsorted: Iterable[SeasonStanding], settings: SeasonSettings) -> list[SeasonStanding]:
    lines = list(unsorted)
    for line in lines:
        results = sorted((each for each in line.entries if each.rank), key=lambda each: -each.points)
        for entry in results[settings.best_results or len(results) :]:
            entry.dropped = True
        # Rounding keeps equal sums of thirds equal.
        line.points = round(sum(each.points for each in results if not each.dropped), 6)
        line.rank = 1 if results else 0
    lines.sort(key=lambda line: (not line.rank, -line.points, -line.rating, plain(line.name), line.player_id))
    for ahead, line in enumerate(lines):
        if ahead and line.rank:
            line.rank = lines[ahead - 1].rank if line.points == lines[ahead - 1].points else ahead + 1
    return lines

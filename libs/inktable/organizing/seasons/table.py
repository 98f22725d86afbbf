"""A season's combined table and its ratings."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from inktable.organizing.ratings.model import NEWCOMER, skills_after
from inktable.organizing.ratings.skill import Skill
from inktable.organizing.seasons.matching import Matches, SeasonPlayer, plain, players_of
from inktable.organizing.tournaments.settings import has_teams
from inktable.v1.score_pb2 import Scoreboard
from inktable.v1.season_pb2 import SeasonEntry, SeasonSettings, SeasonStanding
from inktable.v1.tournament_state_pb2 import Tournament, TournamentTable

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


def table_of(
    tournaments: Sequence[Tournament], settings: SeasonSettings, matches: Matches, banned: Collection[str] = ()
) -> Table:
    """Takes the tournaments' views, oldest first. The games of the `banned` still count for those who played them."""
    players = players_of(tournaments, matches)
    awards, skills = [_awards(each, settings) for each in tournaments], _skills(tournaments, players)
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
            added = line.entries.add(tournament=index, rank=rank, points=points, player_id=entrant.player_id)
            added.name, added.club, added.set_by_organizer = entrant.name, entrant.club, entrant.player_id in matches
            latest_teams[player.id] = _named_team(tournaments[index], entrant.competitor)
        lines.append(line)
    return Table(_ranked(lines, settings), _ranked(_team_lines(tournaments, awards), settings), latest_teams)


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
                while key in lines and lines[key].entries[-1].tournament == index:  # Two differ only in accents.
                    key += "\n"
                line = lines.setdefault(key, SeasonStanding())
                line.name = name
                line.entries.append(SeasonEntry(tournament=index, name=name, rank=rank, points=points))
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


def _skills(tournaments: Sequence[Tournament], players: Iterable[SeasonPlayer]) -> defaultdict[str, Skill]:
    """Rates every game that counts, by tournament and round, so that each player's skill carries into the next."""
    ids = {entry.entrant.player_id: player.id for player in players for entry in player.entries}
    skills: defaultdict[str, Skill] = defaultdict(lambda: NEWCOMER)
    for table in (table for each in tournaments for played in each.rounds for table in played.tables if table.results):
        game = _as_ruled(table)
        seated = [ids.get(seat.player_id, seat.player_id) for seat in game.seats]
        skills.update(zip(seated, skills_after(game, [skills[each] for each in seated]), strict=True))
    return skills


def _as_ruled(table: TournamentTable) -> Scoreboard:
    game = Scoreboard()
    for side, (lineup, result) in enumerate(zip(table.games[-1].lineups, table.results, strict=True)):
        game.ending.standings.add(side=side, place=result.place)
        for player_id in lineup.player_ids:
            if result.place == 1 and not result.forfeited:
                game.ending.winner_seats.append(len(game.seats))
            game.seats.add(player_id=player_id, side=side)
    return game

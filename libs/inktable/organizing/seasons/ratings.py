"""Rates a season's games by tournament and round, so that each player's skill carries into their next tournament."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from inktable.organizing.ratings.model import NEWCOMER, skills_after
from inktable.organizing.ratings.skill import Skill
from inktable.organizing.seasons.matching import SeasonPlayer
from inktable.v1.score_pb2 import Scoreboard
from inktable.v1.tournament_state_pb2 import Tournament, TournamentTable


class RatedTournament(NamedTuple):
    # Its id, its version and the players that its entrants are.
    key: tuple[str, int, list[str]]
    # The skills that it changed, by player.
    skills: dict[str, Skill]


def rate(
    tournaments: Sequence[Tournament], players: Iterable[SeasonPlayer], earlier: Sequence[RatedTournament]
) -> tuple[defaultdict[str, Skill], list[RatedTournament]]:
    """Returns each player's skill, and `earlier` for the next call, which rates only from the first change on."""
    ids = {entry.entrant.player_id: player.id for player in players for entry in player.entries}
    skills: defaultdict[str, Skill] = defaultdict(lambda: NEWCOMER)
    rated: list[RatedTournament] = []
    for index, tournament in enumerate(tournaments):
        key = tournament.id, tournament.version, [ids[each.player_id] for each in tournament.entrants]
        if index < len(earlier) and earlier[index].key == key:
            rated.append(earlier[index])
        else:
            earlier = ()
            rated.append(RatedTournament(key, _skills_after(tournament, ids, skills)))
        skills.update(rated[-1].skills)
    return skills, rated


def _skills_after(tournament: Tournament, ids: Mapping[str, str], before: Mapping[str, Skill]) -> dict[str, Skill]:
    changed: dict[str, Skill] = {}
    for table in (table for played in tournament.rounds for table in played.tables if table.results):
        game = _as_ruled(table)
        seated = [ids.get(seat.player_id, seat.player_id) for seat in game.seats]
        after = skills_after(game, [changed.get(each) or before[each] for each in seated])
        changed.update(zip(seated, after, strict=True))
    return changed


def _as_ruled(table: TournamentTable) -> Scoreboard:
    game = Scoreboard()
    for side, (lineup, result) in enumerate(zip(table.games[-1].lineups, table.results, strict=True)):
        game.ending.standings.add(side=side, place=result.place)
        for player_id in lineup.player_ids:
            if result.place == 1 and not result.forfeited:
                game.ending.winner_seats.append(len(game.seats))
            game.seats.add(player_id=player_id, side=side)
    return game

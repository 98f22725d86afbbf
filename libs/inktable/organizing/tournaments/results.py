"""What a table's game counts for, once the rulings are applied."""

from collections import defaultdict
from typing import NamedTuple

from inktable.v1.tournament_state_pb2 import Decision, Tournament, TournamentTable

# Points and margins are counted in units of 1/120, so that every share at a table of up to six is a whole number.
UNIT = 120


class Result(NamedTuple):
    competitor: int
    score: int
    place: int
    forfeited: bool
    # These three are in units of 1/`UNIT`. `share` is (n - place) / (n - 1) at a table of n, `points` is what the
    # tournament awards, and `margin` is the score minus the table's mean.
    share: int
    points: int
    margin: int


class ActiveRulings:
    """The rulings that have not been lifted, and the results that follow from them."""

    def __init__(self, tournament: Tournament) -> None:
        self._placement = list(tournament.settings.placement_points)
        self.disqualified: set[int] = set()
        self._by_game: defaultdict[str, list[Decision]] = defaultdict(list)
        for ruling in tournament.rulings:
            if not ruling.lifted:
                self.disqualified.add(ruling.decision.disqualify_competitor)
                self._by_game[ruling.game_id].append(ruling.decision)

    @property
    def points_for_a_win(self) -> int:
        return UNIT * (self._placement or [1])[0]

    def ruled_to_forfeit(self, table: TournamentTable) -> set[int]:
        decisions = self._by_game.get(table.games[-1].game_id, ()) if table.games else ()
        return self.disqualified | {decision.forfeit.competitor for decision in decisions}

    def results(self, table: TournamentTable) -> list[Result]:
        """Returns each side's result, or nothing if the table's last game is not over, was abandoned or is void."""
        if not table.games or not (game := table.games[-1]).places:
            return []
        competitors, scores = list(table.competitors), list(game.scores)
        forfeited = self.ruled_to_forfeit(table) | {competitors[side] for side in game.gone_sides}
        for decision in self._by_game.get(game.game_id, ()):
            if decision.HasField("void_game"):
                return []
            if decision.HasField("adjust"):
                scores[competitors.index(decision.adjust.competitor)] += decision.adjust.points
        # The game's own tie-break decides between equal scores, unless one of them comes from an adjustment.
        made = {score for score, played in zip(scores, game.scores, strict=True) if score != played}
        keys = [
            (False, 0, 0) if competitor in forfeited else (True, score, 0 if score in made else -place)
            for competitor, score, place in zip(competitors, scores, game.places, strict=True)
        ]
        results, count = [], len(keys)
        for competitor, score, key in zip(competitors, scores, keys, strict=True):
            ahead, level = sum(other > key for other in keys), keys.count(key)
            share = points = UNIT * (2 * (count - ahead) - level - 1) // (2 * (count - 1))
            if self._placement:
                points = UNIT * sum(self._placement[ahead : ahead + level]) // level
            margin = UNIT * (score if key[0] else min(scores)) - UNIT * sum(scores) // count
            results.append(Result(competitor, score, ahead + 1, not key[0], share * key[0], points * key[0], margin))
        return results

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


def lasting_rulings(tournament: Tournament) -> dict[int, Decision.Game]:
    """Maps the number of each ruling that lifting cannot undo to the table where it lasts.

    A ruling on a running game takes someone out of it or abandons it, and the game's own result then shows that.
    """
    if not tournament.rulings:
        return {}
    tables: dict[str, tuple[Decision.Game, TournamentTable]] = {}
    latest_game_ids: dict[int, str] = {}
    for played in tournament.rounds:
        for number, table in enumerate(played.tables, 1):
            if table.games:
                tables[table.games[-1].game_id] = Decision.Game(round=played.number, table=number), table
                latest_game_ids |= dict.fromkeys(table.competitors, table.games[-1].game_id)
    lasting = {}
    for ruling in tournament.rulings:
        decision = ruling.decision
        competitor = decision.forfeit.competitor or decision.disqualify_competitor
        # Once a disqualification is lifted, its competitor's latest game may be one that it never touched.
        game_id = ruling.game_id or ("" if ruling.lifted else latest_game_ids.get(competitor, ""))
        if game_id not in tables or not (competitor or decision.HasField("void_game")):
            continue
        at, table = tables[game_id]
        game = table.games[-1]
        if not competitor:
            lasts = not game.places
        else:
            is_gone = list(table.competitors).index(competitor) in game.gone_sides
            lasts = not game.outcome or (is_gone and bool(game.places))
        if lasts:
            lasting[ruling.number] = at
    return lasting

"""One pass forward through the games that a batch of results and amendments touches."""

import heapq
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from operator import attrgetter

from prometheus_client import Counter

from inktable.infra.redis.ratings import Changes, Rated, Ratings, Step
from inktable.organizing.ratings.model import NEWCOMER, skills_after
from inktable.v1.score_pb2 import Scoreboard
from inktable.v1.table_pb2 import Ending
from inktable_scoring.eligibility import is_rated, is_walkover, rated_seats

RATED = Counter("inktable_games_rated", "Games rated, counting each time that an amendment has one rated again.")

_position = attrgetter("position")


class RatingPass:
    """Rates games in the order of their positions.

    A trail is one player's skill after each of their games. Because of the order, each trail is read once, from where
    it is first needed.
    """

    def __init__(self, ratings: Ratings, changes: Changes) -> None:
        self._ratings = ratings
        self._changes = changes
        self._trails: dict[Rated, list[Step]] = {}
        self._first_changed: dict[Rated, int] = {}

    async def run(self, start: int, results: Mapping[int, Scoreboard]) -> None:
        games = {
            position: _essentials(results[position]) for position in sorted(results) if is_rated(results[position])
        }
        await self._rate_again({position: game for position, game in games.items() if position <= start})
        new = {position: game for position, game in games.items() if position > start}
        await self._read_trails(new.values(), start + 1)
        for position, game in new.items():
            self._rate(position, game)
        self._changes.games = games
        self._changes.trails = {rated: self._trails[rated][index:] for rated, index in self._first_changed.items()}

    async def _rate_again(self, games: dict[int, Scoreboard]) -> None:
        """Rates the amended games, and each later one that a player came to with a skill that has now changed."""
        waiting, reached = sorted(games), set(games)
        while waiting:
            if waiting[0] not in games:
                games.update(await self._ratings.games([position for position in waiting if position not in games]))
            position = heapq.heappop(waiting)
            game = games.pop(position)
            await self._read_trails([game], position)
            for later in self._rate(position, game) - reached:
                reached.add(later)
                heapq.heappush(waiting, later)

    async def _read_trails(self, games: Iterable[Scoreboard], position: int) -> None:
        if unread := {rated for game in games for rated in _players(game) if rated not in self._trails}:
            self._trails.update(await self._ratings.trails(list(unread), position))

    def _rate(self, position: int, game: Scoreboard) -> set[int]:
        """Rates one game. Returns the position of the next game of each player whose skill this changed."""
        RATED.inc()
        players = _players(game)
        trails = [self._trails[rated] for rated in players]
        indexes = [bisect_left(trail, position, key=_position) for trail in trails]
        before = [trail[index - 1].skill if index else NEWCOMER for trail, index in zip(trails, indexes, strict=True)]
        following: set[int] = set()
        for rated, trail, index, skill in zip(players, trails, indexes, skills_after(game, before), strict=True):
            step = Step(position, skill)
            if trail[index : index + 1] != [step]:
                trail[index : index + 1] = [step]
                self._first_changed.setdefault(rated, index)
                following.update(later.position for later in trail[index + 1 : index + 2])
        return following


def _players(game: Scoreboard) -> list[Rated]:
    return [Rated(game.game, seat.player_id) for seat in game.seats]


def _essentials(result: Scoreboard) -> Scoreboard:
    ending = Ending(standings=result.ending.standings, winner_seats=result.ending.winner_seats)
    return Scoreboard(game=result.game, seats=rated_seats(result), ending=ending, walkover=is_walkover(result))

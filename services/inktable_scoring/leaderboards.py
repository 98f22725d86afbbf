"""Folds the results stream into ratings, and lists them."""

from collections.abc import Mapping

from prometheus_client import Gauge

from inktable.infra.redis.ratings import Ratings, Row
from inktable.infra.rpc.paging import number_in, page_size
from inktable.infra.store.people.players import Players
from inktable.infra.store.people.revocations import Revocations
from inktable.infra.store.side_streams import Results
from inktable.v1.player_pb2 import Actor, Player
from inktable.v1.score_pb2 import ListLeaderboardRequest, ListLeaderboardResponse, Rating, Scoreboard
from inktable_scoring.follower import ProjectionFollower
from inktable_scoring.game_names import check_game_name
from inktable_scoring.rating_pass import RatingPass

LAG = Gauge("inktable_rating_lag_results", "Results that are not yet in the ratings.")


class Leaderboards(ProjectionFollower):
    def __init__(self, results: Results, ratings: Ratings, players: Players, revocations: Revocations) -> None:
        super().__init__(results, ratings, LAG)
        self._ratings = ratings
        self._players = players
        self._revocations = revocations

    async def list_leaderboard(self, caller: Actor, request: ListLeaderboardRequest) -> ListLeaderboardResponse:
        check_game_name(request.game)
        skip, size = number_in(request.page_token), page_size(request.page_size)
        await self._revocations.catch_up()
        rows, own = await self._current(
            lambda: self._ratings.page(request.game, skip, size + 1, caller.player_id, self._revocations.banned())
        )
        players = await self._players.get_all(row.player_id for row in rows[:size])
        return ListLeaderboardResponse(
            ratings=map(_rating, rows, players),
            next_page_token=str(skip + size) if len(rows) > size else "",
            yours=_rating(own, await self._players.get(own.player_id)) if own else None,
        )

    async def _fold(self, start: int, end: int, results: Mapping[int, Scoreboard]) -> None:
        async with self._ratings.changing(start, end) as changes:
            await RatingPass(self._ratings, changes).run(start, results)


def _rating(row: Row, player: Player) -> Rating:
    mu, sigma, games, wins = row.skill
    return Rating(player=player, rank=row.rank, rating=row.skill.rating, mu=mu, sigma=sigma, games=games, wins=wins)

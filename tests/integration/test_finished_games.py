"""The list of finished games as a projection of the results, against a real NATS and Redis."""

import pytest

from inktable.infra.redis.connection import connect_redis
from inktable.infra.redis.finished_games import FinishedGames
from inktable.infra.rpc.user_ids import UserIds
from inktable.infra.runtime.settings import Settings
from inktable.infra.store.store import open_store
from inktable.protocol import limits
from inktable.v1.platform_pb2 import ListFinishedGamesRequest
from inktable.v1.player_pb2 import Actor
from inktable.v1.score_pb2 import Amendment, Scoreboard
from inktable.v1.table_pb2 import OUTCOME_ABANDONED, OUTCOME_COMPLETED
from inktable_scoring.finished_games import FinishedGameList
from tests.support.game import refused
from tests.support.process import SIGNING_KEY
from tests.support.servers import nats_server, redis_server

pytestmark = pytest.mark.both_nats

ANA, BIA, CAIO = (letter * 16 for letter in "abc")


class Scoring:
    def __init__(self, store, redis_connection):
        self.store, self.redis = store, redis_connection.redis
        self._list = FinishedGameList(
            store, FinishedGames(redis_connection), UserIds(Settings(lasting_secret=SIGNING_KEY))
        )

    async def add(self, game_id, at_ms, players=(ANA, BIA), game="pictomania", outcome=OUTCOME_COMPLETED, **fields):
        seats = [{"player_id": each, "side": side} for side, each in enumerate(players)]
        ending = {"outcome": outcome, "winner_seats": [0]}
        result = Scoreboard(game_id=game_id, game=game, ended_at_ms=at_ms, seats=seats, ending=ending, **fields)
        for side in range(len(players)):
            result.sides.add(seats=[side])
        await self.store.results.add(result)

    async def page(self, **request):
        return await self._list.list_finished_games(Actor(), ListFinishedGamesRequest(**request))

    async def ids(self, **request):
        page = await self.page(**request)
        assert page.total == len(page.games)
        return "".join(game.scoreboard.game_id for game in page.games)


@pytest.fixture
async def scoring(tmp_path, held):
    store = await held(open_store(Settings(nats_url=await held(nats_server(tmp_path)))))
    return Scoring(store, await held(connect_redis(await held(redis_server(tmp_path)), store.epoch)))


async def test_the_filters_combine_and_the_order_is_that_of_the_games_ends(scoring):
    await scoring.add("a", 10)
    await scoring.add("d", 40, (BIA, CAIO))
    await scoring.add("b", 20, (ANA, CAIO), "no-limite")
    await scoring.add("c", 30, (BIA, CAIO), "no-limite")
    for expected, filters in [
        ("dcba", {}),
        ("cb", {"since_ms": 20, "until_ms": 40}),
        ("da", {"game": "pictomania"}),
        ("ba", {"player_id": ANA}),
        ("c", {"player_id": CAIO, "game": "no-limite", "since_ms": 21}),
        ("", {"since_ms": 30, "until_ms": 20}),
        ("", {"user_id": "never minted"}),
    ]:
        assert await scoring.ids(**filters) == expected
    for field, value in [
        ("game", "chess"),
        ("player_id", "*"),
        ("player_id", ""),
        ("user_id", ""),
        ("since_ms", -1),
        ("until_ms", 2**62),
        ("page_token", "1"),
        ("page_token", f"{'9' * 20}-1"),
    ]:
        with refused("INVALID_FIELD") as caught:
            await scoring.page(**{field: value})
        assert caught.value.metadata["field"] == field


async def test_pages_hold_each_game_once_through_ties_new_games_and_flushes(scoring):
    for number in range(10):
        await scoring.add(f"old{number}", 100 + number // 4, game=("pictomania", "no-limite")[number % 2])
    found, token = [], ""
    for number in range(4):
        page = await scoring.page(page_size=3, page_token=token)
        found, token = found + [game.scoreboard.game_id for game in page.games], page.next_page_token
        await scoring.add(f"new{number}", 102 + number)
        if number % 2:
            await scoring.redis.flushall()
    assert (found, token) == ([f"old{number}" for number in reversed(range(10))], "")


async def test_a_page_of_large_games_ends_early_and_the_next_goes_on(scoring, monkeypatch):
    for at_ms, game_id in enumerate("abc"):
        await scoring.store.game_metadata.claim(game_id, {"note": "x" * 500})
        await scoring.add(game_id, at_ms)
    monkeypatch.setattr(limits, "GAME_PAGE_BYTES", 1500)
    first = await scoring.page()
    second = await scoring.page(page_token=first.next_page_token)
    assert [[game.scoreboard.game_id for game in page.games] for page in (first, second)] == [["c", "b"], ["a"]]


async def test_rulings_show_as_they_do_in_histories(scoring):
    async def rule(game_id, revision, places):
        await scoring.store.results.amend(Amendment(game_id=game_id, revision=revision, places=places))

    for at_ms, game_id in enumerate(("untouched", "reversed", "voided")):
        await scoring.add(game_id, at_ms, tournament_id="cup")
    await scoring.add("abandoned", 9, outcome=OUTCOME_ABANDONED, tournament_id="cup")
    await scoring.page()
    for ruling in [("reversed", 1, []), ("reversed", 2, [2, 1]), ("voided", 1, []), ("abandoned", 1, [2, 1])]:
        await rule(*ruling)
    games = (await scoring.page()).games
    assert [(game.scoreboard.game_id, game.revision, game.scoreboard.ending.winner_seats) for game in games] == [
        ("abandoned", 0, [0]),
        ("voided", 1, []),
        ("reversed", 2, [1]),
        ("untouched", 0, [0]),
    ]

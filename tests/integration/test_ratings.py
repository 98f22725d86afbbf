"""Ratings and histories as projections of the results, against a real NATS and Redis."""

import asyncio
import math
import random
from statistics import fmean

import pytest
from openskill.models import BradleyTerryFull
from prometheus_client import REGISTRY

from inktable.domain.engine.scoreboard import scoreboard_of
from inktable.infra.redis.connection import connect_redis
from inktable.infra.redis.histories import Histories
from inktable.infra.redis.ratings import Ratings
from inktable.infra.runtime.clock import now_ms
from inktable.infra.runtime.settings import Settings
from inktable.infra.store.people import revocations
from inktable.infra.store.store import open_store
from inktable.v1.moderation_pb2 import Sanction
from inktable.v1.player_pb2 import Actor, Player
from inktable.v1.score_pb2 import Amendment, ListHistoryRequest, ListLeaderboardRequest, Scoreboard
from inktable.v1.table_pb2 import OUTCOME_ABANDONED, OUTCOME_COMPLETED, REMOVAL_CAUSE_LEFT
from inktable_scoring import follower
from inktable_scoring.history import History
from inktable_scoring.leaderboards import Leaderboards
from tests.support.game import refused
from tests.support.pictomania import Pictomania
from tests.support.servers import nats_server, redis_server

GAMES = ["pictomania", "no-limite"]


class Scoring:
    """One replica."""

    def __init__(self, store, redis_connection):
        self.store, self.redis_connection, self.ratings = store, redis_connection, Ratings(redis_connection)
        self.leaderboards = Leaderboards(store.results, self.ratings, store.players, store.revocations)
        self.histories = History(store.results, Histories(redis_connection))

    async def add(self, game_id, teams, places, *, game="pictomania", left=(), rated=True):
        """No places is an abandoned game."""
        result = Scoreboard(game_id=game_id, game=game, rated=rated, sides=[{} for _ in teams])
        result.ending.outcome = OUTCOME_COMPLETED if places else OUTCOME_ABANDONED
        for side in sorted(range(len(places)), key=places.__getitem__):
            result.ending.standings.add(side=side, place=places[side])
        for side, team in enumerate(teams):
            for player in team:
                if places and places[side] == 1 and player not in left:
                    result.ending.winner_seats.append(len(result.seats))
                result.sides[side].seats.append(len(result.seats))
                result.seats.add(player_id=player, side=side, removed=REMOVAL_CAUSE_LEFT if player in left else 0)
        await self.store.results.add(result)

    async def amend(self, game_id, revision, places):
        await self.store.results.amend(Amendment(game_id=game_id, revision=revision, places=places))

    async def page(self, game="pictomania", caller="", **request):
        request = ListLeaderboardRequest(game=game, **request)
        return await self.leaderboards.list_leaderboard(Actor(player_id=caller), request)

    async def board(self, game="pictomania"):
        return {row.player.id: (row.mu, row.sigma, row.games, row.wins) for row in (await self.page(game)).ratings}

    async def history(self, player):
        page = await self.histories.list_history(Actor(player_id=player), ListHistoryRequest())
        return [(entry.game_id, entry.place, entry.won) for entry in reversed(page.entries)]


@pytest.fixture
async def nats_url(tmp_path, held):
    return await held(nats_server(tmp_path))


@pytest.fixture
async def scoring(tmp_path, held, nats_url):
    store = await held(open_store(Settings(nats_url=nats_url)))
    return Scoring(store, await held(connect_redis(await held(redis_server(tmp_path)), "epoch")))


async def test_the_lag_grows_while_redis_is_down(tmp_path, held):
    store = await held(open_store(Settings(nats_url=await held(nats_server(tmp_path)))))
    async with redis_server(tmp_path) as url:
        scoring = Scoring(store, await held(connect_redis(url, "epoch")))
        followers = {"history": scoring.histories, "rating": scoring.leaderboards}
        await scoring.add("folded", ["a", "b"], [1, 2])
        for each in followers.values():
            await each.catch_up()
    for behind in (1, 2):
        await scoring.add(f"late{behind}", ["a", "b"], [1, 2])
        for name, each in followers.items():
            with refused("UNAVAILABLE"):
                await each.catch_up()
            assert REGISTRY.get_sample_value(f"inktable_{name}_lag_results") == behind


async def test_a_seat_that_changed_hands_counts_for_its_first_player(scoring):
    game = Pictomania(4)
    game.remove("duda", by="duda")
    game.take_seat("eva", 3)
    for _ in range(5):
        game.play_round(("ana", "bia"))
    await scoring.store.results.add(scoreboard_of("game", game.state))
    assert set(await scoring.board()) == {"ana", "bia", "caio", "duda"}


def plain_fold(games, kind):
    """The leaderboard, best first, from nothing but the library."""
    model, skills = BradleyTerryFull(), {}
    for game in games:
        if game["game"] != kind or not game["rated"] or not game["places"]:
            continue
        before = [[skills.get(player, (25.0, 25 / 3, 0, 0)) for player in team] for team in game["teams"]]
        for side, team in enumerate(game["teams"]):
            for index, player in enumerate(team):
                ranks = list(game["places"])
                if player in game["left"]:
                    ranks[side] = 99
                teams = [[model.rating(mu, sigma) for mu, sigma, _, _ in members] for members in before]
                for members in teams:
                    if len(members) < max(map(len, teams)):
                        sigma = math.sqrt(fmean(each.sigma**2 for each in members))
                        members.append(model.rating(fmean(each.mu for each in members), sigma))
                after = model.rate(teams, ranks=ranks)[side][index]
                _, _, played, wins = before[side][index]
                skills[player] = after.mu, after.sigma, played + 1, wins + (ranks[side] == 1)
    return sorted(skills.items(), key=lambda item: (3 * item[1][1] - item[1][0], item[0]))


def plain_history(games, player):
    history = []
    for game in games:
        for side, team in enumerate(game["teams"]):
            if player in team:
                place = game["places"][side] if game["places"] else 0
                history.append((game["game_id"], place, place == 1 and player not in game["left"]))
    return history


def some_places(chance, sides):
    scores = [chance.randrange(4) for _ in range(sides)]
    return [] if chance.random() < 0.15 else [1 + sum(other > score for other in scores) for score in scores]


def some_game(chance, game_id, players):
    kind, sides = chance.choice(GAMES), chance.randint(2, 4)
    seated = chance.sample(players, sides if kind == "pictomania" else 2 * sides + chance.randrange(2))
    return {
        "game_id": game_id,
        "game": kind,
        "teams": [seated[side::sides] for side in range(sides)],
        "places": some_places(chance, sides),
        "left": [player for player in seated if chance.random() < 0.1],
        "rated": chance.random() < 0.9,
    }


@pytest.mark.parametrize(("seed", "batch"), [(1, 7), (2, 200)])
async def test_two_replicas_equal_a_plain_fold_through_repeats_amendments_and_flushes(
    scoring, monkeypatch, seed, batch
):
    monkeypatch.setattr(follower, "_RESULTS_PER_WRITE", batch)
    chance, players = random.Random(seed), [f"p{number}" for number in range(20)]
    replicas, games, revisions, abandoned = [scoring, Scoring(scoring.store, scoring.redis_connection)], [], {}, set()

    async def flush_after(round_trips):
        for _ in range(round_trips):
            await scoring.redis_connection.redis.ping()
        await scoring.redis_connection.redis.flushall()

    for _ in range(20):
        for _ in range(chance.randint(1, 12)):
            if not games or (roll := chance.random()) < 0.6:
                games.append(game := some_game(chance, f"g{len(games)}", players))
                if not game["places"]:
                    abandoned.add(game["game_id"])
                await scoring.add(**game)
            elif roll < 0.7:
                await scoring.add(**some_game(chance, chance.choice(games)["game_id"], players))
            else:
                game, revision = chance.choice(games[:: chance.choice([1, 10])]), chance.randint(1, 6)
                game_id, places = game["game_id"], some_places(chance, len(game["teams"]))
                await scoring.amend(game_id, revision, places)
                if revision > revisions.get(game_id, 0) and game_id not in abandoned:
                    revisions[game_id], game["places"] = revision, places
        player = chance.choice(players)
        flushes = [flush_after(chance.randrange(30))] if chance.random() < 0.3 else []
        boards = [replica.board(kind) for replica, kind in zip(replicas, GAMES, strict=True)]
        found = await asyncio.gather(*boards, *(replica.history(player) for replica in replicas), *flushes)
        assert [list(board.items()) for board in found[:2]] == [plain_fold(games, kind) for kind in GAMES]
        assert found[2:4] == [plain_history(games, player)] * 2


@pytest.mark.parametrize("read", ["trails", "games"])
async def test_what_was_read_during_a_flush_is_not_written_even_if_the_position_is_back(scoring, monkeypatch, read):
    await scoring.add("first", [["ana"], ["bia"]], [1, 2])
    await scoring.add("second", [["ana"], ["bia"]], [1, 2])
    await scoring.add("third", [["ana"], ["bia"]], [1, 2])
    await scoring.board()
    redis, real = scoring.redis_connection.redis, getattr(scoring.ratings, read)
    saved = {key: await redis.dump(key) for key in await redis.keys()}

    async def read_while_empty(*arguments):
        monkeypatch.undo()
        await redis.flushall()
        try:
            return await real(*arguments)
        finally:
            for key, value in saved.items():
                await redis.restore(key, 0, value)

    monkeypatch.setattr(scoring.ratings, read, read_while_empty)
    await scoring.amend("second", 1, [2, 1])
    board = await scoring.board()
    assert [board["ana"][2:], board["bia"][2:]] == [(3, 2), (3, 1)]
    await redis.flushall()
    assert await scoring.board() == board


async def test_a_flush_just_before_a_page_is_read_does_not_empty_the_page(scoring, monkeypatch):
    await scoring.add("game", [["ana"], ["bia"]], [1, 2])

    async def flush_first(*arguments):
        monkeypatch.undo()
        await scoring.redis_connection.redis.flushall()
        return await scoring.ratings.page(*arguments)

    monkeypatch.setattr(scoring.ratings, "page", flush_first)
    assert list(await scoring.board()) == ["ana", "bia"]


async def test_an_amendment_rates_again_only_the_games_that_it_reaches(scoring):
    pairs = ["ab", "ab", "cd", "bc", "ef", "de", "cg"]
    for number, pair in enumerate(pairs):
        await scoring.add(f"g{number}", [[pair[0]], [pair[1]]], [1, 2])
    await scoring.board()

    async def games_rated_by(revision, places):
        before = REGISTRY.get_sample_value("inktable_games_rated_total")
        await scoring.amend("g1", revision, places)
        await scoring.board()
        return REGISTRY.get_sample_value("inktable_games_rated_total") - before

    assert await games_rated_by(1, [2, 1]) == len(["ab", "bc", "cg"])
    assert await games_rated_by(2, [2, 1]) == 1


@pytest.mark.parametrize("void", [[], [1], [1, 0], [1, 2, 3]])
async def test_a_voided_game_counts_for_nobody_until_it_is_brought_back(scoring, void):
    await scoring.add("game", [["ana"], ["bia"]], [1, 2])
    as_played = await scoring.board()
    await scoring.amend("game", 1, void)
    await scoring.amend("unknown", 1, [1, 2])
    assert (await scoring.board(), await scoring.history("ana")) == ({}, [("game", 0, False)])
    assert not (await scoring.page(caller="ana")).HasField("yours")
    await scoring.amend("game", 2, [1, 2])
    assert (await scoring.board(), await scoring.history("ana")) == (as_played, [("game", 1, True)])


async def test_leaving_neither_shares_a_win_nor_softens_a_loss(scoring):
    await scoring.add("game", [["won", "quit"], ["lost", "fled"]], [1, 2], left=["quit", "fled"])
    board = await scoring.board()
    assert board["quit"] == board["fled"] == board["lost"]
    assert board["lost"][0] < 25 < board["won"][0]


async def test_games_that_guests_leave_in_the_first_round_put_nobody_on_the_leaderboard(scoring):
    game = Pictomania(["farmer", "guest", "other"])
    game.remove("guest", by="guest")
    for number in range(3):
        await scoring.store.results.add(scoreboard_of(f"g{number}", game.state))
    await scoring.amend("g0", 1, [1, 2, 3])
    assert await scoring.board() == {}


async def test_a_walkover_counts_only_against_its_leaver_even_after_a_ruling(scoring):
    game = Pictomania(["farmer", "guest", "other"])
    game.play_round(("farmer", "guest"))
    game.remove("guest", by="guest")
    await scoring.store.results.add(scoreboard_of("game", game.state))
    board = await scoring.board()
    assert {player: skill[2:] for player, skill in board.items()} == {"guest": (1, 0)}
    await scoring.amend("game", 1, [2, 3, 1])
    assert await scoring.board() == board


async def test_the_projection_of_release_0_1_0_is_neither_read_nor_changed(scoring):
    redis, prefix = scoring.redis_connection.redis, scoring.redis_connection.prefix
    await scoring.add("game", [["ana"], ["bia"]], [1, 2])
    await redis.set(f"{prefix}rating-position", 1)
    await redis.zadd(f"{prefix}rating:board:pictomania", {"farmer": -40})
    assert list(await scoring.board()) == ["ana", "bia"]
    assert await redis.zrange(f"{prefix}rating:board:pictomania", 0, -1) == [b"farmer"]


async def test_pages_are_best_first_with_names_and_equal_ratings_share_a_rank(scoring):
    await scoring.store.players.add(Player(id="d", name="Duda"))
    await scoring.add("game", [["d", "b"], ["c", "a"], ["f", "e"]], [1, 3, 2])
    first = await scoring.page(page_size=3, caller="c")
    second = await scoring.page(page_size=3, page_token=first.next_page_token)
    rows = [(row.player.id, row.rank) for row in [*first.ratings, *second.ratings]]
    assert rows == [("b", 1), ("d", 1), ("e", 3), ("f", 3), ("a", 5), ("c", 5)]
    assert (first.ratings[1].player.name, first.yours, second.next_page_token) == ("Duda", second.ratings[2], "")
    assert not (await scoring.page(page_token="9" * 15)).ratings
    assert await scoring.board("no-limite") == {}
    for request in [{"game": ""}, {"game": "no_limite"}, {"page_token": "-1"}]:
        with refused("INVALID_FIELD"):
            await scoring.page(**request)


async def test_a_banned_player_is_off_every_page_until_the_ban_is_lifted_or_ends(scoring, nats_url, held, monkeypatch):
    other = Scoring(await held(open_store(Settings(nats_url=nats_url))), scoring.redis_connection)
    bans = (await held(open_store(Settings(nats_url=nats_url)))).revocations

    async def ranks(replica):
        first = await replica.page(page_size=2)
        rest = (await replica.page(page_token=first.next_page_token)).ratings if first.next_page_token else []
        return " ".join(f"{row.rank}{row.player.id}" for row in [*first.ratings, *rest])

    await scoring.add("game", [["a"], ["b"], ["c"], ["d"], ["e"]], [1, 2, 3, 4, 5])
    assert await ranks(scoring) == "1a 2b 3c 4d 5e"
    until_ms = now_ms() + 3_600_000
    await bans.ban("a", Sanction(), Actor())
    await bans.ban("c", Sanction(until_ms=until_ms), Actor())
    assert await ranks(other) == await ranks(scoring) == "1b 2d 3e"
    assert (await scoring.page(caller="e")).yours.rank == 3

    await scoring.add("meanwhile", [["a"], ["c"]], [1, 2])
    assert await ranks(scoring) == "1b 2d 3e"
    await scoring.redis_connection.redis.flushall()
    assert await ranks(other) == "1b 2d 3e"

    await bans.unban("a")
    assert await ranks(scoring) == "1a 2b 3d 4e"
    assert (await scoring.board())["a"][2:] == (2, 2)
    monkeypatch.setattr(revocations, "now_ms", lambda: until_ms)
    assert await ranks(other) == await ranks(scoring) == "1a 2b 3c 4d 5e"

"""Times a rebuild of the ratings, amendments and pages, on servers of its own: `python -m bench.micro.ratings`."""

import asyncio
import random
import statistics
import tempfile
import time
from pathlib import Path

from prometheus_client import REGISTRY

from inktable.infra.redis.connection import RedisConnection, connect_redis
from inktable.infra.redis.ratings import Ratings
from inktable.infra.runtime.settings import Settings
from inktable.infra.store.store import open_store
from inktable.v1.moderation_pb2 import Sanction
from inktable.v1.player_pb2 import Actor
from inktable.v1.score_pb2 import Amendment, ListLeaderboardRequest, Scoreboard
from inktable.v1.table_pb2 import OUTCOME_COMPLETED
from inktable_launcher.embedded import embedded_nats, embedded_redis
from inktable_scoring.leaderboards import Leaderboards

RESULTS = 10_000
PLAYERS = 2_000
SEATS = 6
BANS = 10_000
APPENDS_AT_ONCE = 20


def result(number: int, chance: random.Random) -> Scoreboard:
    """A result among random players. Anyone may meet anyone, which lets an amendment reach furthest."""
    board = Scoreboard(game_id=f"g{number}", game="pictomania", rated=True)
    board.ending.outcome = OUTCOME_COMPLETED
    board.ending.winner_seats.append(0)
    for seat, player in enumerate(chance.sample(range(PLAYERS), SEATS)):
        board.seats.add(player_id=f"p{player}", side=seat)
        board.sides.add(seats=[seat])
        board.ending.standings.add(side=seat, place=seat + 1)
    return board


async def time_catch_up(what: str, leaderboards: Leaderboards, redis_connection: RedisConnection) -> None:
    async def counters() -> list[float]:
        redis = await redis_connection.redis.info("cpu")
        rated = REGISTRY.get_sample_value("inktable_games_rated_total") or 0
        return [rated, time.process_time(), redis["used_cpu_user"] + redis["used_cpu_sys"], time.perf_counter()]

    before = await counters()
    await leaderboards.catch_up()
    rated, cpu_s, redis_s, wall_s = (now - then for now, then in zip(await counters(), before, strict=True))
    print(f"{what:32} {rated:6.0f} games rated, CPU {cpu_s:.3f} s, Redis CPU {redis_s:.3f} s, wall {wall_s:.3f} s")


async def time_pages(what: str, leaderboards: Leaderboards, count: int) -> None:
    times_ms = []
    for _ in range(count):
        began = time.perf_counter()
        await leaderboards.list_leaderboard(Actor(), ListLeaderboardRequest(game="pictomania", page_token="400"))
        times_ms.append((time.perf_counter() - began) * 1000)
    print(f"{what:32} median of {count}: {statistics.median(times_ms):.1f} ms")


async def main(folder: Path) -> None:
    async with (
        embedded_nats(folder, None) as nats_url,
        embedded_redis(folder, None) as redis_url,
        open_store(Settings(nats_url=nats_url)) as store,
        connect_redis(redis_url, store.epoch) as redis_connection,
    ):
        chance = random.Random(1)
        for first in range(0, RESULTS, APPENDS_AT_ONCE):
            await asyncio.gather(*(store.results.add(result(first + n, chance)) for n in range(APPENDS_AT_ONCE)))
        leaderboards = Leaderboards(store.results, Ratings(redis_connection), store.players, store.revocations)
        await time_catch_up(f"rebuild of {RESULTS} results", leaderboards, redis_connection)
        print(f"Redis holds {(await redis_connection.redis.info('memory'))['used_memory_human']}")
        for back in (100, 1_000, RESULTS):
            await store.results.amend(Amendment(game_id=f"g{RESULTS - back}", revision=1, places=range(SEATS, 0, -1)))
            await time_catch_up(f"amendment {back} games back", leaderboards, redis_connection)
        await time_pages("page, no bans", leaderboards, 50)
        banned = [f"p{2 * number}" for number in range(BANS)]
        for first in range(0, BANS, APPENDS_AT_ONCE):
            ids = banned[first : first + APPENDS_AT_ONCE]
            await asyncio.gather(*(store.revocations.ban(each, Sanction(), Actor()) for each in ids))
        await store.revocations.catch_up()
        await time_pages(f"page, {BANS} bans", leaderboards, 50)
        await store.revocations.unban(banned[0])
        await time_pages("first page after a change", leaderboards, 1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(main(Path(temporary)))

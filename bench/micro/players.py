"""Times the list of 100,000 players: `.venv/bin/python -m bench.micro.players`.

It runs on servers of its own. Given a NATS URL, it only adds the players to the server that uses that NATS.
"""

import asyncio
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

import psutil

from inktable.domain.engine.chance import Chance
from inktable.infra.redis.connection import connect_redis
from inktable.infra.redis.player_names import PlayerNames
from inktable.infra.runtime.settings import Settings
from inktable.infra.runtime.tasks import in_slices
from inktable.infra.store.store import Store, open_records
from inktable.protocol import limits
from inktable.v1.moderation_pb2 import Sanction
from inktable.v1.player_pb2 import Actor, Player
from inktable_launcher.embedded import embedded_nats, embedded_redis
from inktable_lobby.players.search import PlayerSearch

PLAYERS = 100_000
BANNED = 5_000
WRITES_AT_ONCE = 200
REPEATS = 9
SYLLABLES = ("a", "be", "ca", "do", "fi", "gu", "jo", "ke", "lú", "ma", "no", "pe", "ri", "sa", "tã", "vi", "zé")


async def fill(store: Store) -> list[str]:
    """Adds players with names of two words, and returns their ids. A second run writes the same ones."""
    chance, ids, records = random.Random(1), Chance(bytes(32), "players"), store.records("player")

    def word() -> str:
        return "".join(chance.choices(SYLLABLES, k=3)).title()

    player_ids = [ids.new_id() for _ in range(PLAYERS)]
    async for some in in_slices(player_ids, WRITES_AT_ONCE):
        players = [Player(id=each, name=f"{word()} {word()}") for each in some]
        await asyncio.gather(*(records.put(each.id, each.SerializeToString()) for each in players))
    return player_ids


async def timed(work: Callable[[], Awaitable[object]]) -> tuple[float, float]:
    """Returns the seconds that the work took, and the longest that it kept other tasks waiting."""
    started, longest = time.perf_counter(), 0.0
    task = asyncio.ensure_future(work())
    while not task.done():
        before = time.perf_counter()
        await asyncio.wait([task], timeout=0.001)
        longest = max(longest, time.perf_counter() - before)
    task.result()
    return time.perf_counter() - started, longest


async def measure(folder: Path) -> None:
    async with (
        embedded_nats(folder, None) as nats_url,
        embedded_redis(folder, None) as redis_url,
        open_records(Settings(nats_url=nats_url)) as store,
        connect_redis(redis_url, "bench") as redis_connection,
    ):
        started, player_ids = time.perf_counter(), await fill(store)
        print(f"stored {PLAYERS} players in {time.perf_counter() - started:.1f} s", flush=True)
        async for some in in_slices(player_ids[:BANNED], WRITES_AT_ONCE):
            await asyncio.gather(*(store.revocations.ban(each, Sanction(since_ms=1), Actor()) for each in some))
        await store.revocations.catch_up()
        names, process = PlayerNames(redis_connection), psutil.Process()
        search, memory = PlayerSearch(store.players, store.revocations, names), process.memory_info().rss
        wall_s, stall_s = await timed(search.catch_up)
        assert await names.position() == await store.players.last_position()
        grown_mb, redis = (process.memory_info().rss - memory) / 1e6, await redis_connection.redis.info("memory")
        print(f"build {wall_s:.1f} s, longest stall {stall_s * 1000:.0f} ms, grew {grown_mb:.1f} MB")
        print(f"Redis holds {redis['used_memory_human']}")

        _, deep = await search.page("", False, "", PLAYERS - 1000)
        for what, query, sanctioned, token in (
            ("first page", "", False, ""),
            ("deep page", "", False, deep),
            ("search", "ma", False, ""),
            ("sanctioned", "", True, ""),
        ):

            async def page(query: str = query, sanctioned: bool = sanctioned, token: str = token) -> None:
                found, _ = await search.page(query, sanctioned, token, limits.PLAYER_PAGE_SIZE)
                await asyncio.gather(*map(store.players.find, found))  # As if none were cached.

            runs = [await timed(page) for _ in range(REPEATS)]
            wall_s, stall_s = statistics.median(each for each, _ in runs), max(each for _, each in runs)
            print(f"{what:12} median {wall_s * 1000:.0f} ms, longest stall {stall_s * 1000:.0f} ms")


async def fill_server(nats_url: str) -> None:
    async with open_records(Settings(nats_url=nats_url)) as store:
        await fill(store)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(fill_server(sys.argv[1]) if sys.argv[1:] else measure(Path(temporary)))

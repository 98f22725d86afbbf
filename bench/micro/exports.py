"""Times the list of finished games and `inktable games export`: `.venv/bin/python -m bench.micro.exports [PART]`.

Each part runs on servers of its own: `list`, `memory` or `moves`. By default all three run.
"""

import asyncio
import random
import re
import statistics
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from redis.asyncio import Redis

from inktable.bots.party import gather_party
from inktable.client import Client, table
from inktable.domain.engine.scoreboard import scoreboard_of
from inktable.formats.decks.catalog import shipped_deck
from inktable.infra.runtime.tasks import in_slices
from inktable.infra.store.store import Store, open_store
from inktable.v1.ink_pb2 import InkBatch
from inktable.v1.platform_pb2 import ListFinishedGamesRequest, ListFinishedGamesResponse
from inktable_launcher.embedded import embedded_nats, embedded_redis
from tests.support.keys import make_key
from tests.support.no_limite import no_limite
from tests.support.process import INKTABLE, Process
from tests.support.stored_games import abandoned_while_drawing, new_id, scribbles, store_game
from tests.support.tables import pictomania_room
from tests.support.waiting import eventually

RESULTS = 100_000
PLAYERS = 2_000
SEATS = 6
EXPORTS = (1_000, 10_000)
WRITES_AT_ONCE = 50
PROJECTIONS = ("finished", "history", "rating2")
REPEATS = 9
MOVES_S = 6
FIRST_END_MS = 1_700_000_000_000


class Server(NamedTuple):
    process: Any
    store: Store
    key: Client
    redis_url: str
    folder: Path


@asynccontextmanager
async def own_server() -> AsyncIterator[Server]:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        async with (
            embedded_nats(folder, None) as nats_url,
            embedded_redis(folder, None) as redis_url,
            Process(folder, "serve", fork=False, nats_url=nats_url, redis_url=redis_url) as process,
            open_store(process.store_settings) as store,
            Client(process.url, await make_key(nats_url), patience_s=600) as key,
        ):
            yield Server(process, store, key, redis_url, folder)


async def time_list() -> None:
    chance, player_ids = random.Random(1), [new_id() for _ in range(PLAYERS)]
    state = abandoned_while_drawing(player_ids[:SEATS]).state

    async def add(store: Store, number: int) -> None:
        result = scoreboard_of(new_id(), state)
        result.ended_at_ms = FIRST_END_MS + number
        for seat, player_id in zip(result.seats, chance.sample(player_ids, SEATS), strict=True):
            seat.player_id = player_id
        await store.results.add(result)

    async with own_server() as server, Redis.from_url(server.redis_url) as redis:
        for player_id in player_ids:
            await server.store.references.set(player_id, f"user {player_id}")
        async for numbers in in_slices(range(RESULTS), WRITES_AT_ONCE):
            await asyncio.gather(*(add(server.store, number) for number in numbers))

        async def page_s(**filters: Any) -> float:
            began = time.perf_counter()
            page = await server.key.call(ListFinishedGamesRequest(**filters), ListFinishedGamesResponse)
            assert page.next_page_token
            return time.perf_counter() - began

        await page_s()
        await redis.flushall()
        print(f"first page of {RESULTS} after a flush, while all projections are rebuilt: {await page_s():.1f} s")

        async def all_rebuilt() -> bool:
            positions = await redis.mget(f"inktable:{server.store.epoch}:{each}-position" for each in PROJECTIONS)
            return len(set(positions)) == 1

        await eventually(all_rebuilt, limit_s=600)
        sizes = [await redis.memory_usage(name, samples=0) or 0 async for name in redis.scan_iter("*:finished:*")]
        print(f"the list takes {sum(sizes) / 1e6:.0f} MB in Redis")
        for what, filters in {
            "first page": {},
            "page near the end": {"page_token": f"{FIRST_END_MS + 1_000}-0"},
            "one player, game and period": {"player_id": player_ids[0], "game": "pictomania", "since_ms": FIRST_END_MS},
        }.items():
            print(
                f"{what:28} median {statistics.median([await page_s(**filters) for _ in range(REPEATS)]) * 1000:.0f} ms"
            )


async def start_export(server: Server, *flags: str) -> asyncio.subprocess.Process:
    target = ["--server", server.process.url, "--token", server.key.token, "--out", server.folder / new_id()]
    return await asyncio.create_subprocess_exec(*INKTABLE, "games", "export", *map(str, target), *flags)


async def measure_memory() -> None:
    game = abandoned_while_drawing([new_id() for _ in range(3)], deck=shipped_deck("pictomania-en"))
    ink = [scribbles(canvas_id, 5) for canvas_id in (1, 2, 3)]
    async with own_server() as server:
        for stored, count in zip((0, *EXPORTS), EXPORTS, strict=False):
            async for numbers in in_slices(range(stored, count), WRITES_AT_ONCE):
                await asyncio.gather(*(store_game(server.store, game, FIRST_END_MS + each, ink) for each in numbers))
            for file_format in ("archive", "quickdraw"):
                began, peak = time.perf_counter(), 0
                command = await start_export(server, "--format", file_format)
                while command.returncode is None:
                    peak = max(peak, peak_bytes(command.pid))
                    await asyncio.sleep(0.05)
                assert command.returncode == 0
                print(f"{count} games as {file_format}: {time.perf_counter() - began:.1f} s, peak {peak / 1e6:.1f} MB")


def peak_bytes(pid: int) -> int:
    """The most resident memory that a process has had, by Linux's own count. It is 0 once the process has ended."""
    with suppress(OSError):
        if found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text()):
            return int(found[1]) * 1024
    return 0


async def time_moves() -> None:
    """The exported games have the largest shipped deck, and as much ink as a long game."""
    game = no_limite(deck=shipped_deck("no-limite-en")).start_timer()
    game.abandon(game.names[0])
    async with own_server() as server, gather_party([server.process.url] * 3, pictomania_room()) as party:
        for number in range(30):
            await store_game(server.store, game, FIRST_END_MS + number, long_ink())
        await party.start()

        async def report(what: str, goes_on: Callable[[], bool]) -> None:
            times_ms = []
            while goes_on():
                for move in (table.pause(), table.resume()):
                    began = time.perf_counter()
                    await party.lives[0].play(move)
                    times_ms.append((time.perf_counter() - began) * 1000)
                    await asyncio.sleep(0.02)
            median, p99 = statistics.median(times_ms), statistics.quantiles(times_ms, n=100, method="inclusive")[-1]
            print(
                f"{len(times_ms)} moves {what}: median {median:.1f} ms, p99 {p99:.1f} ms, most {max(times_ms):.1f} ms"
            )

        end = time.monotonic() + MOVES_S
        await report("alone", lambda: time.monotonic() < end)
        command = await start_export(server)
        await report("during an export", lambda: command.returncode is None)


def long_ink() -> list[InkBatch]:
    batches = [scribbles(1, 20, 5) for _ in range(200)]
    for epoch, batch in enumerate(batches):
        for chunk in batch.chunks:
            chunk.pen_epoch = epoch
    return batches


if __name__ == "__main__":
    parts = {"list": time_list, "memory": measure_memory, "moves": time_moves}
    for name in sys.argv[1:] or parts:
        asyncio.run(parts[name]())

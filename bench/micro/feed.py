"""Measures the feed of events: `.venv/bin/python -m bench.micro.feed`.

One server on one core takes the moves row's load: with a feed that nobody has read, with a reader, and after it.
"""

import asyncio
import os
import statistics
import time

from bench import builds
from bench.harness import WARM_UP_S, Server, measure, scratch
from inktable.client import Client
from inktable.infra.runtime.clock import now_ms
from inktable.infra.runtime.open_files import raise_open_file_limit
from inktable.infra.runtime.ports import free_port
from inktable.load.pictomania.generator import Generator
from inktable.load.pictomania.workloads import Moving
from inktable.load.strokes import read_chunks
from inktable.v1.feed_pb2 import ListFeedEventsRequest, ListFeedEventsResponse
from inktable_cli.common.signals import run_or_exit
from tests.support.process import run

GAMES = 160
SECONDS = 10.0


async def cost_of_a_move(server: Server, generator: Generator, what: str) -> None:
    measured = await measure(server, generator, SECONDS)
    moves = measured.summary.moves
    print(f"{what}: {measured.total_cpu_s / moves.done * 1e6:.0f} µs a move, p99 {moves.latency.p99_ms:.0f} ms")


async def catch_up(server: Server, key: Client) -> str:
    """Returns the cursor of the feed's end."""
    commits, started = await server.metric('inktable_commits_total{kind="game"}'), time.perf_counter()
    cursor = (await key.call(ListFeedEventsRequest(from_now=True), ListFeedEventsResponse)).cursor
    print(f"the first read went through {commits:,.0f} commits in {time.perf_counter() - started:.2f} s")
    started = time.perf_counter()
    count = len([event async for event in key.feed(follow=False)])
    print(f"a stream gave its {count:,} events in {time.perf_counter() - started:.2f} s")
    return cursor


async def follow(key: Client, cursor: str, delays_ms: list[int]) -> None:
    async for event in key.feed(cursor):
        delays_ms.append(now_ms() - event.at_ms)


async def main(server: Server) -> None:
    async with Generator(server.url, Moving(), read_chunks(None), rated=True) as generator:
        token = (await run("key", "create", "Bench", "--data-dir", server.settings["data_dir"])).stdout.strip()
        await generator.open_games(GAMES)
        await generator.connect()
        generator.start()
        await asyncio.sleep(WARM_UP_S)
        await cost_of_a_move(server, generator, "with no reader")
        async with Client(server.grpc_url, token) as key:
            delays_ms: list[int] = []
            following = asyncio.create_task(follow(key, await catch_up(server, key), delays_ms))
            await asyncio.sleep(WARM_UP_S)
            delays_ms.clear()
            await cost_of_a_move(server, generator, "with a stream")
            following.cancel()
        await asyncio.sleep(WARM_UP_S)
        await cost_of_a_move(server, generator, "once the reader has gone")
        generator.stop()
    cuts = statistics.quantiles(delays_ms, n=100)
    print(f"{len(delays_ms):,} events came after a median of {cuts[49]:.0f} ms, p99 {cuts[98]:.0f} ms")


async def on_new_server() -> None:
    cpus = sorted(os.sched_getaffinity(0))
    with scratch() as folder:
        server = Server(folder, cpus[-1], builds.current())
        server.settings["metrics_port"] = free_port()
        os.sched_setaffinity(0, {cpus[0]})
        try:
            await server.start()
            await main(server)
        finally:
            await server.kill()


if __name__ == "__main__":
    raise_open_file_limit()
    run_or_exit(on_new_server())

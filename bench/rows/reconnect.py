"""The reconnect row: the server's CPU to take in players who all return at once, as when their gateway has died."""

import asyncio
import time
from collections.abc import Iterator, Sequence

from bench.builds import BASELINE, CURRENT, Build
from bench.crowd import LateViewer
from bench.figures import figure
from bench.harness import Plan, Run, Server, say, serving
from bench.report import TITLES, Headline, against, problems, ratio_to
from bench.stored_ink import CHUNKS_A_PLAYER, store_ink
from inktable.load.ink import SEATS
from inktable.load.link import Link
from inktable.load.pictomania.generator import Generator, for_each, wait_for
from inktable.load.pictomania.table import Table
from inktable.load.pictomania.workloads import Drawing
from inktable.protocol.ink.chunks import Key
from inktable.v1.live_pb2 import FollowResponse

GAMES = 100
# The others stay connected, as when a table is spread over two gateways.
_RETURNING_SEATS = range(SEATS // 2, SEATS)
_CASES = {"blank": "With blank canvases", "inked": "With a round's ink"}
_WAVES_A_RUN = 2
# This is below the listen queue's length, so no connection waits for TCP to try again.
_AT_ONCE = 100
_SETTLE_S = 0.3
_IDLE_WINDOW_S = 2.0
_RETURN_LIMIT_S = 60


async def take(plan: Plan) -> list[Run]:
    by_build = {build.name: await _on(plan, build) for build in plan.builds}
    return [{name: runs[number] for name, runs in by_build.items()} for number in range(plan.runs)]


async def _on(plan: Plan, build: Build) -> list[Run]:
    async with serving(plan, Drawing(), plan.scaled(GAMES), build) as (server, generator):
        blank = await _costs_us(plan, server, generator, chunks=0)
        await store_ink(generator, generator.tables, plan.chunks, CHUNKS_A_PLAYER, at_once=96)
        inked = await _costs_us(plan, server, generator, chunks=SEATS * CHUNKS_A_PLAYER)
    shared = {"players": len(generator.tables) * len(_RETURNING_SEATS), "problems": dict(generator.meter.problems)}
    return [{"blank": blank_us, "inked": inked_us, **shared} for blank_us, inked_us in zip(blank, inked, strict=True)]


async def _costs_us(plan: Plan, server: Server, generator: Generator, chunks: int) -> list[float]:
    """Each run's CPU time for a player, less what the server takes meanwhile when nobody does anything."""
    keys_by_frame: dict[bytes, list[Key]] = {}
    await _wave(server, generator, chunks, keys_by_frame)  # The first one warms the server up.
    before_s = server.cpu_s().total()
    await asyncio.sleep(_IDLE_WINDOW_S)
    idle_share, costs_us = (server.cpu_s().total() - before_s) / _IDLE_WINDOW_S, []
    for _ in range(plan.runs):
        waves = [await _wave(server, generator, chunks, keys_by_frame) for _ in range(_WAVES_A_RUN)]
        net_s = sum(cpu_s - idle_share * seconds for cpu_s, seconds in waves)
        costs_us.append(net_s / (len(waves) * len(generator.tables) * len(_RETURNING_SEATS)) * 1e6)
        say(f"  {costs_us[-1]:,.0f} µs a player, with {chunks:,} chunks")
    return costs_us


async def _wave(
    server: Server, generator: Generator, chunks: int, keys_by_frame: dict[bytes, list[Key]]
) -> tuple[float, float]:
    """Cuts the connections, and opens them again. Returns the server's CPU time and the time that the return took.

    Closing the old connections is left out, since that would have been the dead gateway's work.
    """
    returning = [(table, seat) for seat in _RETURNING_SEATS for table in generator.tables]
    viewers, with_view = [], set()

    async def come_back(player: tuple[Table, int]) -> None:
        table, seat = player
        viewers.append(viewer := LateViewer(keys_by_frame))
        handlers = {
            FollowResponse.GAME_FIELD_NUMBER: lambda _: with_view.add(viewer),
            FollowResponse.INK_FIELD_NUMBER: viewer.on_ink,
        }
        table.links[seat] = Link(handlers, table.on_lost)
        await table.links[seat].open(server.url, table.tokens[seat], table.room.id, table.room.version)

    def all_are_back() -> bool:
        return len(with_view) == len(returning) and all(viewer.chunks >= chunks for viewer in viewers)

    for table, seat in returning:
        table.links[seat].close()
    await asyncio.sleep(_SETTLE_S)
    before_s, began_at = server.cpu_s().total(), time.monotonic()
    await for_each(returning, come_back, _AT_ONCE)
    if not await wait_for(all_are_back, _RETURN_LIMIT_S):
        raise RuntimeError(f"not all the players got their view and ink within {_RETURN_LIMIT_S} s")
    await asyncio.sleep(_SETTLE_S)
    return server.cpu_s().total() - before_s, time.monotonic() - began_at


def tell(runs: Sequence[Run]) -> Iterator[str]:
    yield f"CPU for each of {runs[0][CURRENT]['players']} players who return at once, net of idling"
    for case, title in _CASES.items():
        yield f"{title}: " + "; ".join(f"{TITLES[name]} {figure(runs, name, case).text('µs', 0)}" for name in runs[0])
        if found := ratio_to(BASELINE, runs, case):
            yield against("  against the baseline", found, 0.5, "×", 2)
    yield from problems([each for run in runs for each in run.values()])


def headline(runs: Sequence[Run]) -> Headline:
    return {f"reconnect_{case}_to_baseline": ratio_to(BASELINE, runs, case) for case in _CASES}

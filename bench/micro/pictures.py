"""Times a canvas's picture, and how long it holds up the event loop: `.venv/bin/python -m bench.micro.pictures`."""

import asyncio
import math
import random
import statistics
import time
from collections.abc import Iterable

from inktable.client.pictures import picture_in_thread
from inktable.protocol import limits
from inktable.v1.ink_pb2 import InkChunk, StrokePart

_POINTS_PER_CHUNK = limits.POINTS_PER_CANVAS // limits.CHUNKS_PER_CANVAS


def chunks_of(strokes: Iterable[list[tuple[int, int]]], width: int) -> list[InkChunk]:
    chunks: list[InkChunk] = []
    for points in strokes:
        for start in range(0, len(points), _POINTS_PER_CHUNK):
            x, y = zip(*points[start : start + _POINTS_PER_CHUNK], strict=True)
            part = StrokePart(x=x, y=y, t_ms=[0] * len(x), width=width, continues=start > 0)
            chunks.append(InkChunk(canvas_id=1, sequence=len(chunks), stroke=part))
    return chunks


def wandering(rng: random.Random, points: int) -> list[tuple[int, int]]:
    """A stroke that moves 20 units a point, and turns a little at each."""
    x, y, heading, line = rng.uniform(0, 4095), rng.uniform(0, 3071), rng.uniform(0, math.tau), []
    for _ in range(points):
        heading += rng.gauss(0, 0.2)
        x, y = min(max(x + 20 * math.cos(heading), 0), 4095), min(max(y + 20 * math.sin(heading), 0), 3071)
        line.append((int(x), int(y)))
    return line


async def timed(chunks: list[InkChunk], width: int) -> tuple[float, float]:
    """Returns the picture's time, and the longest that a 1 ms sleep was late."""
    started, longest_s = time.perf_counter(), 0.0
    painting = asyncio.create_task(picture_in_thread(1, chunks, width))
    while not painting.done():
        before = time.perf_counter()
        await asyncio.sleep(0.001)
        longest_s = max(longest_s, time.perf_counter() - before - 0.001)
    await painting
    return time.perf_counter() - started, longest_s


async def main() -> None:
    rng = random.Random(0)
    jumps = [(rng.randrange(4096), rng.randrange(3072)) for _ in range(limits.POINTS_PER_CANVAS)]
    inks = {
        "ordinary: 20 strokes of 50 points": (chunks_of((wandering(rng, 50) for _ in range(20)), 24), 9),
        "full: 600 strokes of 100 points": (chunks_of((wandering(rng, 100) for _ in range(600)), 24), 3),
        "full of random jumps, 1 wide": (chunks_of([jumps], 1), 1),
        "full of random jumps, 512 wide": (chunks_of([jumps], limits.STROKE_WIDTH), 1),
    }
    for name, (chunks, runs) in inks.items():
        for width in (512, limits.PICTURE_WIDTH):
            times, waits = zip(*[await timed(chunks, width) for _ in range(runs)], strict=True)
            print(
                f"{name:<36}{width:>5} px {statistics.median(times) * 1000:8.0f} ms, loop {max(waits) * 1000:4.0f} ms"
            )


if __name__ == "__main__":
    asyncio.run(main())

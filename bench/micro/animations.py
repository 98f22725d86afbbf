"""Times a round of six canvases as a GIF: `.venv/bin/python -m bench.micro.animations`."""

import random
import resource
import time

from bench.micro.pictures import chunks_of, wandering
from inktable.formats.archives.gif_gallery import Panel, animation
from inktable.formats.archives.lettering import Lettering
from inktable.formats.archives.pace import timed_marks
from inktable.protocol import limits
from inktable.v1.ink_pb2 import InkChunk

_CANVASES, _ROUND_MS = 6, 150_000


def inks() -> dict[str, list[InkChunk]]:
    rng = random.Random(0)
    jumps = [(rng.randrange(4096), rng.randrange(3072)) for _ in range(limits.POINTS_PER_CANVAS)]
    made = {
        "ordinary: 20 strokes of 50 points": chunks_of((wandering(rng, 50) for _ in range(20)), 24),
        "full: 600 strokes of 100 points": chunks_of((wandering(rng, 100) for _ in range(600)), 24),
        "full of random jumps, 512 wide": chunks_of([jumps], limits.STROKE_WIDTH),
    }
    for chunks in made.values():
        began = 0
        for index, chunk in enumerate(chunks):
            began = index if not chunk.stroke.continues else began
            chunk.stroke.t_ms[:] = [(index - began) * _ROUND_MS // len(chunks)] * len(chunk.stroke.x)
    return made


def main() -> None:
    for name, chunks in inks().items():
        started = time.process_time()
        stored = [(chunk, (index + 1) * _ROUND_MS // len(chunks)) for index, chunk in enumerate(chunks)]
        panels = [Panel("Drawer", "word", timed_marks(stored, 0)) for _ in range(_CANVASES)]
        size = len(animation("Round 1", panels, Lettering()))
        peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"{name:<36}{time.process_time() - started:6.1f} s of CPU, {size / 1e6:5.2f} MB, peak {peak_mb:.0f} MB")


if __name__ == "__main__":
    main()

"""Times the sketchbook's loading and looks: `OPENBLAS_NUM_THREADS=1 .venv/bin/python -m bench.micro.sketches [DIR]`."""

import random
import statistics
import sys
import time
from functools import partial
from pathlib import Path
from timeit import Timer

from inktable.bots.sketches import Sketchbook


def main() -> None:
    started = time.process_time()
    book = Sketchbook.load(Path(sys.argv[1]) if len(sys.argv) > 1 else None)
    print(f"loading: {time.process_time() - started:.2f} s of CPU")
    rng, words = random.Random(0), book.words("en")
    points = [(rng.uniform(0, 4096), rng.uniform(0, 3072)) for _ in range(60_000)]
    inks = {
        "a cat": book.drawing("cat", "en", rng),
        "60,000 points": [points],
        "the same in 2,000 strokes": [points[start : start + 30] for start in range(0, len(points), 30)],
    }
    print(f"median ms of CPU for a look among 7, 42 and {len(words)} words")
    for name, ink in inks.items():
        looks = (partial(book.look, ink, words[:count], "en") for count in (7, 42, len(words)))
        times = (statistics.median(Timer(look, timer=time.process_time).repeat(25, 1)) for look in looks)
        print(f"  {name:<28}", *(f"{each * 1000:6.1f}" for each in times))


if __name__ == "__main__":
    main()

"""Measures how often the recogniser picks the right word for people's drawings."""

import random
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from inktable.bots.sketches.quickdraw import SketchesError, folded, read_folder
from inktable.bots.sketches.sketchbook import Sketchbook
from inktable.bots.sketches.strokes import to_strokes

TESTED_A_WORD = 200
TESTED_IN_ALL = 100_000


@dataclass(frozen=True)
class Evaluation:
    # The share of right answers when choosing among 7 words, and among 42.
    accuracy: float
    accuracy_42: float
    # How many drawings were tested, and how many different words they had.
    drawings: int
    words: int
    # Drawings of words that the sketchbook does not know.
    skipped: int
    skipped_words: list[str]
    sketchbook_words: int
    seed: int
    # The CPU time of the looks among 42 words.
    look_ms_median: float
    look_ms_p99: float
    look_ms_max: float


def evaluate(book: Sketchbook, folder: Path, seed: int = 0) -> Evaluation:
    """Tests each drawing against its own word and random others that the sketchbook knows. A tie counts as a miss."""
    rng, known = random.Random(seed), sorted(map(folded, book.words("en")))
    right = {7: 0, 42: 0}
    tested: list[str] = []
    skipped: list[str] = []
    looks_ms = []
    for sketch in read_folder(folder, TESTED_A_WORD, TESTED_IN_ALL):
        if not book.knows(word := folded(sketch.word), "en"):
            skipped.append(word)
            continue
        tested.append(word)
        strokes, others = to_strokes(sketch.drawing), [each for each in known if each != word]
        for among in right:
            words = [word, *rng.sample(others, among - 1)]
            started = time.thread_time()
            own, *rest = book.look(strokes, words, "en")
            took_ms = (time.thread_time() - started) * 1000
            right[among] += own > max(rest)
        looks_ms.append(took_ms)
    if not tested:
        raise SketchesError(f"the sketchbook knows none of the words in {folder}; teach it some with --sketches")
    median, p99, most = (round(float(each), 2) for each in np.percentile(looks_ms, [50, 99, 100]))
    return Evaluation(
        accuracy=round(right[7] / len(tested), 4),
        accuracy_42=round(right[42] / len(tested), 4),
        drawings=len(tested),
        words=len(set(tested)),
        skipped=len(skipped),
        skipped_words=sorted(set(skipped)),
        sketchbook_words=len(known),
        seed=seed,
        look_ms_median=median,
        look_ms_p99=p99,
        look_ms_max=most,
    )

"""Measures the seating's quality and CPU time: `.venv/bin/python -m bench.micro.seating`."""

import random
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations

from inktable.organizing.tournaments.seating import Field, Seating, knockout, repair, repeats, rotation, swiss

# Players, the most at a table, rounds.
ROTATIONS = [
    (9, 3, 4), (12, 4, 3), (15, 3, 7), (16, 4, 5), (20, 4, 5), (23, 4, 3), (24, 4, 4), (24, 4, 6), (24, 6, 3),
    (25, 5, 6), (30, 5, 4), (32, 4, 9), (36, 6, 3), (36, 6, 4), (40, 4, 5), (40, 5, 5), (48, 6, 5), (60, 6, 5),
    (33, 2, 32), (600, 4, 5), (600, 6, 5), (1024, 6, 32),
]  # fmt: skip
CLUB_SIZE = 4


def field_of(count: int, most: int) -> Field:
    """A field of `count` players, each in a club of four that is drawn at random."""
    numbers = range(1, count + 1)
    clubs = {each: str(index // CLUB_SIZE) for index, each in enumerate(random.Random(1).sample(numbers, count))}
    return Field(numbers, min(3, most), most, clubs, [])


def clubmates(field: Field, rounds: Sequence[Seating]) -> int:
    tables = [table for seating in rounds for table in seating.tables]
    return sum(field.clubs[one] == field.clubs[other] for table in tables for one, other in combinations(table, 2))


def timed(work: Callable[[], object]) -> tuple[float, object]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def rotations() -> None:
    print("rotation: players, table, rounds | repeats, CPU s | with clubs: repeats, clubmates, CPU s")
    for count, most, rounds in ROTATIONS:
        field = field_of(count, most)
        plain_s, plain = timed(partial(rotation, replace(field, clubs={}), rounds))
        clubs_s, plan = timed(partial(rotation, field, rounds))
        with_clubs = f"{repeats(plan):4}{clubmates(field, plan):4}{clubs_s:6.2f}"
        print(f"{count:6}{most:3}{rounds:3} |{repeats(plain):4}{plain_s:6.2f} |{with_clubs}")


def swiss_event(count: int, most: int, rounds: int) -> None:
    """Seats a Swiss event and prints its figures. Places follow a hidden skill, with as much luck again."""
    field, luck, times = field_of(count, most), random.Random(2), []
    points = dict.fromkeys(field.competitors, 0.0)
    for _ in range(rounds):
        seconds, seating = timed(partial(swiss, field))
        times.append(seconds)
        for table in seating.tables:
            for place, each in enumerate(sorted(table, key=lambda each: each / count + luck.random()), start=1):
                points[each] += (len(table) - place) / (len(table) - 1)
        standings = sorted(points, key=lambda each: -points[each])
        field = replace(field, competitors=standings, history=[*field.history, seating])
    knockout_s, _ = timed(partial(knockout, field))
    repair_s, _ = timed(partial(repair, seating, replace(field, competitors=luck.sample(standings, count * 9 // 10))))
    quality = f"{repeats(field.history):4}{clubmates(field, field.history):4}"
    print(
        f"{count:6}{most:3}{rounds:3} |{quality} |{max(times) * 1e3:5.0f}{knockout_s * 1e3:5.0f}{repair_s * 1e3:5.0f}"
    )


if __name__ == "__main__":
    rotations()
    print("Swiss: players, table, rounds | repeats, clubmates | CPU ms: slowest round, a knockout, repairing a tenth")
    for sizes in [(16, 2, 9), (24, 4, 3), (24, 6, 3), (40, 5, 4), (1024, 2, 32), (1024, 4, 32), (1024, 6, 32)]:
        swiss_event(*sizes)

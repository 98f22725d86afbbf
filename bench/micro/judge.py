"""Times the judge's verdicts with the shipped No Limite decks: `.venv/bin/python -m bench.micro.judge`."""

import statistics
import time
from collections.abc import Callable

from inktable.domain.decks import answer
from inktable.domain.decks.deck import Deck
from inktable.domain.decks.judge import Judge
from inktable.formats.decks.catalog import shipped_deck, shipped_names
from inktable.v1.deck_pb2 import Precision

RUNS = 3

# Each function makes a guess from the word's text and another word's.
GUESSES: dict[str, Callable[[str, str], str]] = {
    "right": lambda text, _: text.upper(),
    "one slip": lambda text, _: text[:-1] + "x",
    "wrong": lambda _, other: other,
    "80 characters": lambda _, other: (f"{other} " * 80)[:80],
    "80 with accents, a note and &": lambda _, other: f"the ação & ({other}) {'não é ' * 14}"[:80],
}


def microseconds(deck: Deck, guess_of: Callable[[str, str], str], *, is_first: bool) -> list[float]:
    """The sorted times of a verdict on each word. Each is the best of a few runs, to leave out other work."""
    words, judge, precision = deck.message.words, deck.judged_by(Judge).judge, Precision()
    times = []
    for index, word in enumerate(words):
        guess, runs = guess_of(word.text, words[index - 1000].text), []
        judge.verdict(word, guess, precision)
        for _ in range(RUNS):
            if is_first:
                answer.answer.cache_clear()
            start = time.perf_counter_ns()
            judge.verdict(word, guess, precision)
            runs.append(time.perf_counter_ns() - start)
        times.append(min(runs) / 1000)
    return sorted(times)


def main() -> None:
    for deck in filter(None, map(shipped_deck, shipped_names())):
        if not deck.message.words:
            continue
        print(f"{deck.message.name}, {len(deck.message.words):,} words, µs: median, 99th percentile, slowest word")
        cases = [(name, guess, False) for name, guess in GUESSES.items()]
        for name, guess, is_first in [*cases, ("wrong, and the first at its word", GUESSES["wrong"], True)]:
            times = microseconds(deck, guess, is_first=is_first)
            print(f"  {name:<34}{statistics.median(times):6.0f}{times[len(times) * 99 // 100]:6.0f}{times[-1]:6.0f}")


if __name__ == "__main__":
    main()

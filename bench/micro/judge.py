"""Times the judge's verdicts with the shipped No Limite decks: `.venv/bin/python -m bench.micro.judge`."""

import statistics
import time
import tracemalloc
from collections.abc import Callable

from inktable.domain.decks import answer
from inktable.domain.decks.deck import Deck
from inktable.formats.decks.catalog import shipped_deck, shipped_names
from inktable.formats.decks.lexicon.building import build_lexicon
from inktable.formats.decks.lexicon.dictionary import dictionary_of
from inktable.games.no_limite.rules import V2
from inktable.v1.deck_pb2 import Precision

RUNS = 3
FULL_DECK_WORDS = 1000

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
    words, judge, precision = deck.message.words, deck.judged_by(V2.judge).judge, Precision()
    times = []
    for index, word in enumerate(words):
        guess, runs = guess_of(word.text, words[index - 1000].text), []
        judge.verdict(word, guess, precision)
        for _ in range(RUNS):
            if is_first:
                answer.answer.cache_clear()
                vars(judge)["_phrases"].cache_clear()
            start = time.perf_counter_ns()
            judge.verdict(word, guess, precision)
            runs.append(time.perf_counter_ns() - start)
        times.append(min(runs) / 1000)
    return sorted(times)


def with_measured_lexicon(deck: Deck) -> Deck:
    dictionary_of.cache_clear()
    start = time.process_time()
    deck = deck.with_lexicon(build_lexicon(deck.message))
    print(f"{deck.message.name}, {len(deck.message.words):,} words in {len(deck.encoded) / 1000:.0f} kB")
    print(f"  lexicon: {deck.lexicon.ByteSize() / 1000:.0f} kB, built in {time.process_time() - start:.1f} s of CPU")
    tracemalloc.start()
    judge = deck.judged_by(V2.judge).judge
    for word in deck.message.words:
        judge.verdict(word, "a wrong guess", Precision())
    print(f"  judge: {tracemalloc.get_traced_memory()[0] / 1e6:.1f} MB after a guess at every word")
    tracemalloc.stop()
    return deck


def main() -> None:
    for deck in filter(None, map(shipped_deck, shipped_names())):
        if len(deck.message.words) < FULL_DECK_WORDS:
            continue
        deck = with_measured_lexicon(deck)  # noqa: PLW2901
        print("  µs: median, 99th percentile, slowest word")
        cases = [(name, guess, False) for name, guess in GUESSES.items()]
        for name, guess, is_first in [*cases, ("wrong, and the first at its word", GUESSES["wrong"], True)]:
            times = microseconds(deck, guess, is_first=is_first)
            print(f"  {name:<34}{statistics.median(times):6.0f}{times[len(times) * 99 // 100]:6.0f}{times[-1]:6.0f}")


if __name__ == "__main__":
    main()

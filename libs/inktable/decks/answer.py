"""One accepted answer, and the ways in which a guess can come near it."""

from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz.distance import DamerauLevenshtein

from inktable.decks import folding
from inktable.decks.languages import Language

ONE_SLIP_FROM_LETTERS = 5
TWO_SLIPS_FROM_LETTERS = 10
CLOSE_FROM_LETTERS = 5
CLOSE_SLIPS = 2
CLOSE_WORD_FROM_LETTERS = 4


@dataclass(frozen=True)
class Answer:
    """A word's text, or one of its synonyms or short names. The methods take a guess as its folded forms."""

    forms: frozenset[str]
    letters: int
    long_words: frozenset[str]
    # For each form, for each of its words, that word in the singular and in the plural.
    numbers: tuple[tuple[frozenset[str], ...], ...]

    def equals(self, guess: frozenset[str]) -> bool:
        return not self.forms.isdisjoint(guess)

    def differs_in_number(self, guess: frozenset[str]) -> bool:
        return any(_spells(form, words) for form in guess for words in self.numbers)

    def forgives_slips(self, guess: frozenset[str]) -> bool:
        if self.letters < ONE_SLIP_FROM_LETTERS:
            return False
        return self._within(2 if self.letters >= TWO_SLIPS_FROM_LETTERS else 1, guess)

    def is_close(self, guess: frozenset[str]) -> bool:
        if not self.long_words.isdisjoint(guess):
            return True
        return self.letters >= CLOSE_FROM_LETTERS and self._within(CLOSE_SLIPS, guess)

    def _within(self, slips: int, guess: frozenset[str]) -> bool:
        return any(
            DamerauLevenshtein.distance(ours, theirs, score_cutoff=slips) <= slips
            for ours in self.forms
            for theirs in guess
        )


@lru_cache(maxsize=8192)
def answer(text: str, language: Language) -> Answer:
    found = folding.readings(text, language)
    phrases = dict.fromkeys(words for reading in found for words in reading)
    return Answer(
        forms=folding.forms(found),
        letters=len("".join(found[0].bare)) if found else 0,
        long_words=frozenset(word for word in folding.whole_words(text) if len(word) >= CLOSE_WORD_FROM_LETTERS),
        numbers=tuple(tuple(language.either_number(word) for word in words) for words in phrases),
    )


def _spells(form: str, words: tuple[frozenset[str], ...]) -> bool:
    """Whether one choice for each word, run together, gives the form: "mothers" + "in" + "law"."""
    ends = {0}
    for choices in words:
        ends = {end + len(choice) for end in ends for choice in choices if form.startswith(choice, end)}
        if not ends:
            return False
    return len(form) in ends

"""Matches a guess with an answer word by word, allowing each word the forms that the deck's lexicon gives it."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from inktable.domain.decks import folding
from inktable.domain.decks.function_words import function_words_of
from inktable.domain.decks.languages import language_of
from inktable.v1.deck_pb2 import Lexicon

# The most words that one number is looked for in, as in "one thousand two hundred and thirty four".
WORDS_PER_NUMBER = 7

_DIGITS_OR_LETTERS = re.compile(r"[0-9]+|[^0-9]+")


class Step(NamedTuple):
    """What a guess may have in place of one of an answer's words, or of the several words of a number."""

    # The number of the answer's words that it covers.
    words: int
    # What is always right. The empty text is among them if the word is optional.
    spellings: tuple[str, ...]
    # What is right if typos are forgiven: these, and the stem with any of the endings.
    plurals: tuple[str, ...] = ()
    stem: str = ""
    endings: tuple[str, ...] = ()

    def ends(self, form: str, start: int, inflected: bool) -> list[int]:
        """Returns each place in `form` where this step can end, if it begins at `start`."""
        choices = self.plurals if inflected and self.plurals else self.spellings
        found = []
        if form.startswith(choices, start):
            found = [start + len(choice) for choice in choices if form.startswith(choice, start)]
        if inflected and self.endings and form.startswith(self.stem, start):
            start += len(self.stem)
            found += [start + len(ending) for ending in self.endings if form.startswith(ending, start)]
        return found


class Phrase:
    """One reading of an answer, as the steps that can begin at each of its words."""

    __slots__ = ("_steps",)

    def __init__(self, steps: list[list[Step]]) -> None:
        self._steps = steps

    def spells(self, form: str, *, inflected: bool) -> bool:
        """Whether the steps can run together to give the form: "wagging" + "" + "tail"."""
        reached = {0: {0}}
        for index, steps in enumerate(self._steps):
            if not reached:
                return False
            for start in reached.pop(index, ()):
                for step in steps:
                    if ends := step.ends(form, start, inflected):
                        reached.setdefault(index + step.words, set()).update(ends)
        return len(form) in reached.get(len(self._steps), ())

    def among(self, forms: Sequence[str]) -> list[str]:
        """Returns those of the sorted `forms` that it spells when inflected."""

        def next_from(start: str) -> str:
            index = bisect_left(forms, start)
            return forms[index] if index < len(forms) else ""

        reached = {0: {""}}
        for index, steps in enumerate(self._steps):
            for start, step in product(reached.pop(index, ()), steps):
                choices = (*step.spellings, *step.plurals, *(step.stem + ending for ending in step.endings))
                longer = (start + choice for choice in choices)
                reached.setdefault(index + step.words, set()).update(
                    each for each in longer if next_from(each).startswith(each)
                )
        return sorted(each for each in reached.get(len(self._steps), ()) if each and next_from(each) == each)


class Grammar:
    """A deck's lexicon, indexed. A replica holds many, so all that can be read from the message stays in it."""

    def __init__(self, language: str, lexicon: Lexicon) -> None:
        self.function_words = function_words_of(language)
        self._language = language_of(language)
        self._lexicon = lexicon
        self._paradigms: dict[str, int] = {}
        for index, paradigm in enumerate(lexicon.paradigms):
            for first in paradigm.endings[:1]:
                self._paradigms.update((stem + first, index) for stem in paradigm.stems)
        self._endings = cache(lambda index: tuple(lexicon.paradigms[index].endings))
        self._numerals: dict[str, tuple[str, ...]] = {}
        for numeral in lexicon.numerals:
            for spelling in (spellings := tuple(numeral.spellings)):
                self._numerals[spelling] = self._numerals.get(spelling, ()) + spellings

    def phrases(self, text: str) -> list[Phrase]:
        found = []
        for reading in folding.readings(text, self._language):
            # The reading has already decided whether a first word is an article, as in "A-frame" it is not.
            keeps_first = reading.bare == reading.words and reading.words[0] in self._language.articles
            words = split_digits(reading.words)
            steps = [list(self._steps_from(words, index)) for index in range(len(words))]
            for index, each in enumerate(steps):
                is_article = index == 0 and reading.bare != reading.words
                if is_article or (self.function_words.is_optional(words, index) and (index or not keeps_first)):
                    each.append(Step(1, ("",)))
            found.append(Phrase(steps))
        return found

    def plurals(self, word: str) -> tuple[str, ...]:
        """The word, and what its ending suggests as its singular or plural, unless that is a different word."""
        choices, false = self._language.either_number(word), self._lexicon.false_plurals
        return tuple(each for each in choices if not (false and _is_among(f"{word} {each}", false)))

    def is_real_word(self, word: str) -> bool:
        return _is_among(word, self._lexicon.real_words)

    def _steps_from(self, words: tuple[str, ...], index: int) -> Iterator[Step]:
        word = words[index]
        endings = self._endings(self._paradigms[word]) if word in self._paradigms else ()
        yield Step(1, (word,), self.plurals(word), word.removesuffix(endings[0]) if endings else word, endings)
        if preposition := self.function_words.contractions.get(word):
            yield Step(1, (preposition,))
        for count, run in enumerate(runs_from(words, index), 1):
            if run in self._numerals:
                yield Step(count, self._numerals[run])


def _is_among(text: str, sorted_texts: Sequence[str]) -> bool:
    index = bisect_left(sorted_texts, text)
    return index < len(sorted_texts) and sorted_texts[index] == text


def split_digits(words: tuple[str, ...]) -> tuple[str, ...]:
    """Makes words of the digits and of the letters beside them: "3d" gives "3" and "d"."""
    return tuple(part for word in words for part in ((word,) if word.isalpha() else _DIGITS_OR_LETTERS.findall(word)))


def runs_from(words: tuple[str, ...], index: int) -> Iterator[str]:
    """Yields the word at `index`, then that joined to the next, and so on for as long as a number can be."""
    run = ""
    for word in words[index : index + WORDS_PER_NUMBER]:
        yield (run := run + word)

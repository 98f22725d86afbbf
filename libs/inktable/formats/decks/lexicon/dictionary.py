"""A language's words, folded as the judge folds them, with their lemmas and how common they are."""

from collections import defaultdict
from functools import lru_cache

import wordfreq
from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from inktable.domain.decks.folding import fold

# Frequencies are on the Zipf scale: 3 is once in a million words, and 4 is ten times that.
# A rarer word is more likely a slip than meant, as "appel", a step in fencing, is for "apple".
_COMMON_FROM_ZIPF = 2.6
# The lemma lists lack names and loanwords. No misspelling is this frequent.
_COMMON_UNLISTED_FROM_ZIPF = 4.0
# They also lack everyday Italian and Portuguese words, such as "taverna" and "trator". Unlike a name or a slip,
# such a word has a plural that is at most this much rarer.
_PLURAL_RARER_BY_ZIPF = 1.5
_UNLISTED_NOUN_FROM_LETTERS = 4
# One that is this frequent and ends as the language's nouns do needs no plural: "aglio", "fata".
_UNLISTED_NOUN_FROM_ZIPF = 3.5
# Most strings of three letters are some abbreviation or name, and nearly all of two are.
_SHORT_LETTERS = 3
_COMMON_SHORT_FROM_ZIPF = 3.5


def _italian_plural(word: str) -> str:
    return f"{word[:-1]}e" if word[-1] == "a" else f"{word[:-1].removesuffix('i')}i" if word[-1] in "oe" else ""


def _portuguese_plural(word: str) -> str:
    return f"{word}s" if word[-1] in "aeo" else f"{word}es" if word[-1] in "rz" else ""


# Each gives the regular plural, or nothing for an ending that the language's own nouns do not have.
_PLURALS = {"it": _italian_plural, "pt": _portuguese_plural}


class Dictionary:
    def __init__(self, code: str) -> None:
        listed = DefaultDictionaryFactory(cache_max_size=0).get_dictionary(code)
        self._zipf: dict[str, float] = {}
        self._lemmas: dict[str, list[str]] = defaultdict(list)
        self._forms: dict[str, list[str]] = defaultdict(list)
        self.common: set[str] = set()
        # The words whose usual spelling ends in an accent, which folding hides.
        self.stressed_last: set[str] = set()
        unlisted = []
        # The words come in bands of a hundredth of a Zipf, from 9 downwards. A form that nobody writes is in none.
        for band, spellings in enumerate(wordfreq.get_frequency_list(code)):
            zipf = 9 - band / 100
            for spelling in filter(str.isalpha, spellings):
                word, lemma = fold(spelling), listed.get(spelling)
                if word not in self._zipf:
                    self._zipf[word] = zipf
                    if word[-1:] != spelling[-1]:
                        self.stressed_last.add(word)
                if lemma:
                    self._lemmas[word].append(lemma := fold(lemma))
                    self._forms[lemma].append(word)
                if zipf >= _COMMON_FROM_ZIPF and _is_common(word, zipf, is_listed=bool(lemma)):
                    self.common.add(word)
                elif zipf >= _COMMON_FROM_ZIPF and len(word) >= _UNLISTED_NOUN_FROM_LETTERS and code in _PLURALS:
                    unlisted.append(word)
        for word in unlisted:
            plural = _PLURALS[code](word)
            if plural not in self._lemmas and self.zipf(plural) >= self.zipf(word) - _PLURAL_RARER_BY_ZIPF:
                self.common |= {word, plural}
            elif plural and self.zipf(word) >= _UNLISTED_NOUN_FROM_ZIPF:
                self.common.add(word)

    def zipf(self, word: str) -> float:
        return self._zipf.get(word, 0)

    def lemmas(self, word: str) -> list[str]:
        """The lists give each spelling one lemma, so a word that is both a noun and a verb's form has only one."""
        return self._lemmas.get(word, [])

    def forms(self, lemma: str) -> list[str]:
        return self._forms.get(lemma, [])

    def is_headword(self, word: str) -> bool:
        return word in self.lemmas(word)

    def is_rarer(self, word: str, other: str, by_zipf: float) -> bool:
        return self.zipf(word) <= self.zipf(other) - by_zipf


def _is_common(word: str, zipf: float, *, is_listed: bool) -> bool:
    if len(word) <= _SHORT_LETTERS:
        return len(word) == _SHORT_LETTERS and is_listed and zipf >= _COMMON_SHORT_FROM_ZIPF
    return is_listed or zipf >= _COMMON_UNLISTED_FROM_ZIPF


@lru_cache(maxsize=4)
def dictionary_of(code: str) -> Dictionary:
    return Dictionary(code)

"""One accepted answer, and the ways in which a guess can come near it."""

from functools import lru_cache

from rapidfuzz.distance import DamerauLevenshtein

from inktable.domain.decks import folding
from inktable.domain.decks.languages import Language

# A slip is one typo: a letter added, dropped or changed, or two neighbours swapped. The `_FROM_LETTERS` numbers are the
# shortest lengths at which each rule applies.
ONE_SLIP_FROM_LETTERS = 5
TWO_SLIPS_FROM_LETTERS = 10
CLOSE_FROM_LETTERS = 5
CLOSE_SLIPS = 2
CLOSE_WORD_FROM_LETTERS = 4


class Answer:
    """A word's text, or one of its synonyms or short names. The methods take a guess as its folded forms.

    Most guesses are far from most answers, so each method rules those out before it does any real work.
    """

    def __init__(self, text: str, language: Language) -> None:
        found = folding.readings(text, language)
        self._text = text
        self._language = language
        # Each accepted form of the text, as a tuple of words.
        self.phrases = {words for reading in found for words in reading}
        self._forms = {"".join(words) for words in self.phrases}
        self._letters = len("".join(found[0].bare)) if found else 0
        self.slips_allowed = (self._letters >= ONE_SLIP_FROM_LETTERS) + (self._letters >= TWO_SLIPS_FROM_LETTERS)

    def equals(self, guess: frozenset[str]) -> bool:
        return not self._forms.isdisjoint(guess)

    def differs_in_number(self, guess: frozenset[str]) -> bool:
        """Whether the guess is the answer with any of its words in the singular or the plural."""
        for words in self.phrases:
            for form in guess:
                if self._language.may_start_alike(words[0], form) and self._spells(form, words):
                    return True
        return False

    def forgives_slips(self, guess: frozenset[str]) -> bool:
        """Whether the guess is within the typos that an answer of this length is allowed."""
        return self.slips_allowed > 0 and self._within(self.slips_allowed, guess)

    def is_close(self, guess: frozenset[str]) -> bool:
        """Whether the guess is a near miss: one whole word of the answer, or within a few typos of it."""
        parts = [
            form for ours in self._forms for form in guess if len(form) >= CLOSE_WORD_FROM_LETTERS and form in ours
        ]
        if parts and not folding.whole_words(self._text).isdisjoint(parts):
            return True
        return self._letters >= CLOSE_FROM_LETTERS and self._within(CLOSE_SLIPS, guess)

    def _within(self, slips: int, guess: frozenset[str]) -> bool:
        for ours in self._forms:
            for theirs in guess:
                is_near = abs(len(ours) - len(theirs)) <= slips
                if is_near and DamerauLevenshtein.distance(ours, theirs, score_cutoff=slips) <= slips:
                    return True
        return False

    def _spells(self, form: str, words: tuple[str, ...]) -> bool:
        """Whether the words, each singular or plural, run together to give the form: "mothers" + "in" + "law"."""
        ends = {0}
        for word in words:
            choices = self._language.either_number(word)
            ends = {end + len(choice) for end in ends for choice in choices if form.startswith(choice, end)}
            if not ends:
                return False
        return len(form) in ends


@lru_cache(maxsize=8192)
def answer(text: str, language: Language) -> Answer:
    return Answer(text, language)

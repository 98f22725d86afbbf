"""Decides whether a typed guess names a word.

Games are replayed, so this judge's verdicts never change. A better judge is a subclass that a new ruleset names.
"""

import enum
from collections.abc import Iterable
from typing import Self

from inktable.domain.decks import folding
from inktable.domain.decks.answer import answer
from inktable.domain.decks.languages import language_of
from inktable.v1 import deck_pb2


class Verdict(enum.Enum):
    RIGHT = "right"
    CLOSE = "close"
    WRONG = "wrong"


class Judge:
    """Judges guesses for one deck. It needs the deck's words only to tell a typo from a different word."""

    def __init__(self, language: str, words: Iterable[deck_pb2.Word]) -> None:
        self._language = language_of(language)
        self._deck_words: set[str] = set()
        self._deck_aliases: set[str] = set()
        for word in words:
            self._deck_words |= self._forms(word.text)
            for alias in _aliases(word):
                self._deck_aliases |= self._forms(alias)

    @classmethod
    def of(cls, deck: deck_pb2.Deck, lexicon: deck_pb2.Lexicon) -> Self:
        listed = (deck_pb2.Word(text=text) for each in deck.lists for text in each.words)
        return cls(deck.language, [*deck.words, *listed])

    def verdict(self, word: deck_pb2.Word, guess: str, precision: deck_pb2.Precision) -> Verdict:
        """Judges a guess at a word, which need not be in the deck. An unset `precision` switch counts as on."""
        typed = self._forms(guess, typed=True)
        answers = [answer(text, self._language) for text in accepted_texts(word, precision)]
        if any(each.equals(typed) for each in answers):
            return Verdict.RIGHT
        if precision.typos or not precision.HasField("typos"):
            if any(each.differs_in_number(typed) for each in answers):
                return Verdict.RIGHT
            if any(each.forgives_slips(typed) for each in answers) and not self._names_another_word(word, typed):
                return Verdict.RIGHT
        return Verdict.CLOSE if any(each.is_close(typed) for each in answers) else Verdict.WRONG

    def is_exact(self, word: deck_pb2.Word, guess: str) -> bool:
        """Whether the guess is the word itself, with no help from a synonym, a short name or a forgiven typo."""
        return answer(word.text, self._language).equals(self._forms(guess, typed=True))

    def key(self, text: str) -> str:
        """Returns the folded form that identifies a word, for finding duplicates. Only a blank text's key is empty."""
        found = folding.readings(text, self._language)
        return "".join(found[0].bare) if found else ""

    def confusable(self, a: deck_pb2.Word, b: deck_pb2.Word, precision: deck_pb2.Precision) -> bool:
        """Whether either word's text, or an answer accepted for it, would be a right guess for the other word."""
        return any(
            self.verdict(other, text, precision) is Verdict.RIGHT
            for one, other in ((a, b), (b, a))
            for text in accepted_texts(one, precision)
        )

    def _forms(self, text: str, *, typed: bool = False) -> frozenset[str]:
        return folding.forms(folding.readings(text, self._language, typed=typed))

    def _names_another_word(self, word: deck_pb2.Word, typed: frozenset[str]) -> bool:
        """Whether the guess is a different word of the deck, and so not a typo: "fridge" for "bridge"."""
        if not self._deck_words.isdisjoint(typed):
            return True
        if self._deck_aliases.isdisjoint(typed):
            return False
        return not any(answer(alias, self._language).equals(typed) for alias in _aliases(word))


def _aliases(word: deck_pb2.Word) -> list[str]:
    return [*word.synonyms, *word.short_names]


def accepted_texts(word: deck_pb2.Word, precision: deck_pb2.Precision) -> list[str]:
    texts = [word.text]
    if precision.synonyms or not precision.HasField("synonyms"):
        texts += word.synonyms
    if precision.short_names or not precision.HasField("short_names"):
        texts += word.short_names
    return texts

"""The judge of ruleset 2, which knows word forms, numbers and real words from the lexicon that the game pins."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Self

from rapidfuzz.distance import DamerauLevenshtein

from inktable.domain.decks import folding
from inktable.domain.decks.answer import Answer, answer
from inktable.domain.decks.judge import Judge, Verdict, accepted_texts
from inktable.domain.decks.phrase import Grammar
from inktable.v1 import deck_pb2

# In a phrase, a shorter word may have only one of the slips. A lexicon lists the real words that are this near.
TWO_SLIPS_IN_WORD_FROM_LETTERS = 8
# A slip in a shorter word of a phrase is forgiven even if it gives a real word, as "on" for "in" does.
REAL_WORD_FROM_LETTERS = 3

_CACHED_ANSWERS = 2048
_NUMBER = re.compile(r"[0-9]+")


class LexiconJudge(Judge):
    """Accepts the forms of an answer, and takes no real word for a typo."""

    def __init__(self, language: str, words: Iterable[deck_pb2.Word], lexicon: deck_pb2.Lexicon | None = None) -> None:
        super().__init__(language, words)
        self._grammar = Grammar(language, lexicon or deck_pb2.Lexicon())
        self._phrases = lru_cache(_CACHED_ANSWERS)(self._grammar.phrases)

    @classmethod
    def of(cls, deck: deck_pb2.Deck, lexicon: deck_pb2.Lexicon) -> Self:
        return cls(deck.language, deck.words, lexicon)

    def verdict(self, word: deck_pb2.Word, guess: str, precision: deck_pb2.Precision) -> Verdict:
        readings = folding.readings(guess, self._language, typed=True)
        typed, texts = folding.forms(readings), accepted_texts(word, precision)
        answers = [answer(text, self._language) for text in texts]
        if any(each.equals(typed) for each in answers):
            return Verdict.RIGHT
        typos = _forgives_typos(precision)
        if self._is_form(texts, readings, typed, inflected=typos):
            return Verdict.RIGHT
        # Every guess that is within its slips is also close, so most guesses need only this one test.
        if not (near := [each for each in answers if each.is_close(typed)]):
            return Verdict.WRONG
        is_typo = typos and any(self._is_typo(each, readings, typed) for each in near)
        return Verdict.RIGHT if is_typo and not self._names_another_word(word, typed) else Verdict.CLOSE

    def related(self, words: Sequence[deck_pb2.Word]) -> Iterator[tuple[int, int]]:
        """Yields pairs of indexes where an answer of the second word is a form of the first's, without trying all."""
        answers = [
            (index, text) for index, word in enumerate(words) for text in accepted_texts(word, deck_pb2.Precision())
        ]
        owners: dict[str, list[int]] = {}
        for index, text in answers:
            readings = folding.readings(text, self._language, typed=True)
            for form in self._with_stripped(readings, folding.forms(readings)):
                # Two owners are enough: at least one of them is not the word being checked.
                if len(known := owners.setdefault(form, [])) < 2 and index not in known:
                    known.append(index)
        forms = sorted(owners)
        for index, text in answers:
            for phrase in self._grammar.phrases(text):
                yield from ((index, other) for form in phrase.among(forms) for other in owners[form] if other != index)

    def _with_stripped(self, readings: list[folding.Reading], typed: frozenset[str]) -> frozenset[str]:
        stripped = self._grammar.function_words.stripped
        return typed.union([stripped(each.bare) for each in readings if len(each.bare) > 1]) - {""}

    def _is_form(
        self, texts: Sequence[str], readings: list[folding.Reading], typed: frozenset[str], *, inflected: bool
    ) -> bool:
        forms = self._with_stripped(readings, typed)
        return any(
            phrase.spells(form, inflected=inflected)
            for text in texts
            for phrase in self._phrases(text)
            for form in forms
        )

    def _is_typo(self, near: Answer, readings: list[folding.Reading], typed: frozenset[str]) -> bool:
        slips = near.slips_allowed
        return any(
            DamerauLevenshtein.distance("".join(ours), "".join(theirs), score_cutoff=slips) <= slips
            and self._are_slips(ours, theirs)
            for ours in near.phrases
            for reading in readings
            for theirs in reading
        ) and not any(map(self._grammar.is_real_word, typed))

    def _are_slips(self, ours: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
        """Whether what differs between two near phrases is no other number, and no other word."""
        numbers = [_NUMBER.findall("".join(words)) for words in (ours, theirs)]
        if numbers[0] != numbers[1] and (numbers[0] or any(map(str.isdigit, theirs))):
            return False
        if len(ours) != len(theirs) or len(ours) == 1:
            return True
        for index, (meant, written) in enumerate(zip(ours, theirs, strict=True)):
            if meant == written or self._grammar.function_words.is_optional(ours, index):
                continue
            if len(meant) >= REAL_WORD_FROM_LETTERS and written not in self._grammar.plurals(meant):
                if self._grammar.is_real_word(written):
                    return False
                if len(meant) < TWO_SLIPS_IN_WORD_FROM_LETTERS and DamerauLevenshtein.distance(meant, written) > 1:
                    return False
        return True


def _forgives_typos(precision: deck_pb2.Precision) -> bool:
    return precision.typos or not precision.HasField("typos")

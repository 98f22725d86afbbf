"""Finds the forms of a word that a fair table accepts.

The dictionary links most forms to their lemma. It has no parts of speech, and misses a form that is also a word of its
own, such as "dança" or "gattino". So each language proposes those, and the dictionary rules out the lookalikes.
"""

import re
from collections.abc import Iterator, Set
from enum import Flag, auto

from inktable.domain.decks.languages import language_of
from inktable.formats.decks.lexicon.dictionary import Dictionary


class Use(Flag):
    """What the piles of a word's cards say of it."""

    # It begins an action, so it is probably a verb.
    ACTION = auto()
    # It is on a Mix card, so it may be a person or an animal.
    MIX = auto()
    # It is on a card that has no pile.
    UNKNOWN = auto()


class Morphology:
    code: str
    gerund = "ndo"
    # A diminutive is at least this much rarer than its noun. A lookalike, such as "mattino" beside "matto", seldom is.
    diminutive_rarer_by_zipf = 0.7
    # Words that are made like a diminutive and are as rare as one, but name something else.
    false_diminutives: frozenset[str] = frozenset()

    def __init__(self, dictionary: Dictionary, cards: Set[str]) -> None:
        self._cards = cards
        self.dictionary = dictionary
        self.either_number = language_of(self.code).either_number

    def forms(self, word: str, use: Use) -> set[str]:
        found, bases = set(), {word, *self.bases(word)}.difference(self.false_plurals(word))
        for base in bases:
            found |= {base, *self.inflections(base, use), *self.variants(base)}
            for small in self.diminutives(base, use):
                if small not in self.false_diminutives and self.is_diminutive(small, base):
                    found |= {small, self.plural_of_diminutive(small)}
        # A deck that has both "calça" and "calcinha" means two things by them. A verb keeps its main forms anyway.
        own = self.either_number(word)
        cards = {form for form in found if not self._cards.isdisjoint(self.either_number(form) - own)}
        if Use.ACTION in use:
            cards = {form for form in cards if not any(self.is_main_form(form, base) for base in bases)}
        return found - cards - {word}

    def bases(self, word: str) -> Iterator[str]:
        """Yields the lemma of a plural or a gerund. Any other lemma may be a homograph's: "letto" gives "leggere"."""
        for lemma in self.dictionary.lemmas(word):
            if word.endswith(self.gerund) or lemma in self.either_number(word) or word in (f"{lemma}s", f"{lemma}es"):
                yield lemma

    def is_verb(self, word: str) -> bool:
        return any(form != word and form.endswith(self.gerund) for form in self.dictionary.forms(word))

    def is_main_form(self, form: str, verb: str) -> bool:
        raise NotImplementedError

    def is_diminutive(self, small: str, noun: str) -> bool:
        known = self.dictionary
        is_own_word = small in known.common and (known.is_headword(small) or bool(known.forms(small)))
        return not is_own_word or known.is_rarer(small, noun, self.diminutive_rarer_by_zipf)

    def inflections(self, base: str, use: Use) -> Iterator[str]:
        raise NotImplementedError

    def diminutives(self, noun: str, use: Use) -> Iterator[str]:
        raise NotImplementedError

    def plural_of_diminutive(self, small: str) -> str:
        return f"{small}s"

    def variants(self, word: str) -> Iterator[str]:
        """Yields other spellings. They are real words one slip away, and would otherwise be refused for that."""
        yield from ()

    def false_plurals(self, word: str) -> Iterator[str]:
        yield from ()


def words_in(text: str) -> frozenset[str]:
    return frozenset(text.split())


def rewritten(word: str, rules: str) -> Iterator[str]:
    """Yields the word as changed by each of the rules that fits it. A rule is an ending, ">" and its replacement."""
    for rule in rules.split():
        ending, _, replacement = rule.partition(">")
        if word.endswith(ending):
            yield word.removesuffix(ending) + replacement


def with_suffixes(noun: str, hard_stems: dict[str, str], suffixes: str) -> Iterator[str]:
    """Replaces a noun's last vowel by each suffix, respelling the stem so that it keeps its sound."""
    stem = re.sub("|".join(f"{last}$" for last in hard_stems), lambda last: hard_stems[last[0]], noun[:-1])
    for suffix in suffixes.split():
        yield (stem if noun[-1] in "ao" else noun[:-1]).removesuffix(suffix[0] if suffix[0] == "i" else "") + suffix

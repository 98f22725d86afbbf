"""Builds a deck's lexicon. This loads a dictionary of over 100 MB, so a server leaves it to `process`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

import numpy
from rapidfuzz.distance import OSA, Prefix
from rapidfuzz.process import cdist

from inktable.domain.decks import folding
from inktable.domain.decks.answer import TWO_SLIPS_FROM_LETTERS
from inktable.domain.decks.deck import Deck
from inktable.domain.decks.function_words import function_words_of
from inktable.domain.decks.judge import Judge
from inktable.domain.decks.languages import code_of, language_of
from inktable.domain.decks.lexicon_judge import REAL_WORD_FROM_LETTERS, TWO_SLIPS_IN_WORD_FROM_LETTERS
from inktable.domain.decks.phrase import runs_from, split_digits
from inktable.formats.decks.lexicon import cache
from inktable.formats.decks.lexicon.dictionary import dictionary_of
from inktable.formats.decks.lexicon.english import English
from inktable.formats.decks.lexicon.morphology import Morphology, Use
from inktable.formats.decks.lexicon.numerals import numerals
from inktable.formats.decks.lexicon.recipe import MOST_LEXICON_WORDS, needs_lexicon, sources
from inktable.formats.decks.lexicon.romance import Italian, Portuguese, Spanish
from inktable.v1 import deck_pb2
from inktable.v1.deck_pb2 import CATEGORY_ACTION, CATEGORY_MIX, CATEGORY_UNSPECIFIED, Lexicon, Word

_MORPHOLOGIES: dict[str, type[Morphology]] = {each.code: each for each in (English, Portuguese, Italian, Spanish)}
WITH_FALSE_PLURALS = (Italian.code,)
_USES: dict[int, Use] = {CATEGORY_MIX: Use.MIX, CATEGORY_UNSPECIFIED: Use.UNKNOWN}
# This many words are compared with the dictionary at once, which bounds the table of distances.
_BATCH = 1000


def build_lexicon(deck: deck_pb2.Deck, only_for: Word | None = None) -> Lexicon:
    """Returns the lexicon of a deck that `needs_lexicon`, or the part of it that judges one word.

    All of it is sorted, so its bytes are the same every time.
    """
    code = code_of(deck.language)
    function_words = function_words_of(code)
    uses: dict[str, Use] = defaultdict(lambda: Use(0))
    answers = []
    for words, category in _answers([*([only_for] if only_for else []), *deck.words], deck.language):
        answers.append(words)
        content = [word for index, word in enumerate(words) if not function_words.is_optional(words, index)]
        for word in filter(str.isalpha, content):
            if word not in function_words.contractions and len(word) > 1:
                is_verb = category == CATEGORY_ACTION and word == content[0]
                uses[word] |= Use.ACTION if is_verb else _USES.get(category, Use(0))
        if len(uses) >= MOST_LEXICON_WORDS:
            break
    if only_for:
        answers = [words for words, _ in _answers([only_for], deck.language)]
        uses = {word: uses[word] for words in answers for word in words if word in uses}
    cards = set(map(Judge(deck.language, []).key, (word.text for word in deck.words)))
    morphology = _MORPHOLOGIES[code](dictionary_of(code), cards)
    runs = {run for words in answers for index in range(len(words)) for run in runs_from(words, index)}
    return Lexicon(
        sources=sources(),
        paradigms=_paradigms(morphology, uses),
        numerals=[Lexicon.Numeral(spellings=each) for each in numerals(code, runs)],
        real_words=sorted(set(_neighbours(_slips(answers), morphology.dictionary.common))),
        false_plurals=sorted(f"{word} {other}" for word in uses for other in morphology.false_plurals(word)),
    )


def with_own_lexicon(deck: Deck) -> Deck:
    """Returns the deck as a new game would have it, for a command or a test."""
    if not needs_lexicon(deck.message):
        return deck
    if (lexicon := cache.read(deck)) is None:
        cache.write(deck, lexicon := build_lexicon(deck.message))
    return deck.with_lexicon(lexicon)


def _answers(cards: Sequence[Word], tag: str) -> Iterator[tuple[tuple[str, ...], int]]:
    """Yields the words of each answer, with its card's pile. Cards come before aliases, which a limit may cut off."""
    language = language_of(tag)
    texts = ((card.text, card.category) for card in cards)
    aliases = ((text, card.category) for card in cards for text in (*card.synonyms, *card.short_names))
    for text, category in islice(chain(texts, aliases), MOST_LEXICON_WORDS):
        for reading in folding.readings(text, language):
            yield split_digits(reading.bare), category


def _slips(answers: Iterable[tuple[str, ...]]) -> dict[str, int]:
    """Maps each answer, and each of its words, to the most slips that the judge may forgive in it."""
    slips: dict[str, int] = defaultdict(int)
    for words in answers:
        is_long = len(joined := "".join(words)) >= TWO_SLIPS_FROM_LETTERS
        for text in (joined, *words):
            if len(text) >= REAL_WORD_FROM_LETTERS:
                slips[text] = max(slips[text], 1 + (is_long and len(text) >= TWO_SLIPS_IN_WORD_FROM_LETTERS))
    return slips


def _paradigms(morphology: Morphology, uses: dict[str, Use]) -> Iterator[Lexicon.Paradigm]:
    stems: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for word in sorted(uses):
        # A word that nobody writes has no forms to speak of. The judge finds plurals by itself.
        if morphology.dictionary.zipf(word) and (
            forms := sorted(morphology.forms(word, uses[word]) - morphology.either_number(word))
        ):
            stem = word[: min(Prefix.similarity(word, form) for form in forms)]
            stems[tuple(form[len(stem) :] for form in (word, *forms))].append(stem)
    for endings, alike in stems.items():
        yield Lexicon.Paradigm(endings=endings, stems=alike)


def _neighbours(slips: dict[str, int], common: Iterable[str]) -> Iterator[str]:
    """Yields the common words that are within a text's slips of it."""
    by_length: dict[int, list[str]] = defaultdict(list)
    for word in common:
        by_length[len(word)].append(word)
    alike: dict[tuple[int, int], list[str]] = defaultdict(list)
    for text, allowed in slips.items():
        alike[len(text), allowed].append(text)
    for (length, allowed), texts in alike.items():
        words = [word for each in range(length - allowed, length + allowed + 1) for word in by_length[each]]
        for start in range(0, len(texts) if words else 0, _BATCH):
            distances = cdist(
                texts[start : start + _BATCH], words, scorer=OSA.distance, score_cutoff=allowed, dtype="u1"
            )
            near = ((distances > 0) & (distances <= allowed)).any(axis=0)
            yield from (words[index] for index in numpy.flatnonzero(near))

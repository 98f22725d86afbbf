"""Normalizes ("folds") a text by removing what the judge always ignores, such as case, accents and punctuation."""

import re
import unicodedata
from typing import NamedTuple

from inktable.domain.decks.languages import Language

# Letters that Unicode does not split into a base and an accent, and apostrophes of every shape.
_PLAIN = str.maketrans(
    {"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i", "ħ": "h", "ŧ": "t"}
    | dict.fromkeys("’‘‛ʼʻʹ′`", "'")
)
# Marks that a writer may leave out (accents, Hebrew points, Arabic vowels), and characters that do not show.
# The marks of other scripts, such as Devanagari's vowels and the voicing of kana, spell the word and stay.
_OPTIONAL = re.compile(
    r"[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7"
    r"\u0640\u064b-\u065f\u0670\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]"
)
_NOTE = re.compile(r"[(\[{【][^(\[{【)\]}】]*[)\]}】]")
_ASCII_GAPS = bytes(byte if chr(byte).isdigit() or chr(byte).islower() else ord(" ") for byte in range(256))
_GAP = re.compile(r"[^\w ]|_")


class Reading(NamedTuple):
    """One way to read a text."""

    words: tuple[str, ...]
    # The same words without a leading article.
    bare: tuple[str, ...]


def readings(text: str, language: Language, *, typed: bool = False) -> list[Reading]:
    """Returns the ways to read a text, the plainest first.

    Notes in brackets are left out or kept, and "&" is dropped or read as "and". A deck's "A-frame" has no article, but
    in a `typed` text any punctuation may stand for the space after one.
    """
    folded = fold(text)
    if folded.isalnum():
        return [Reading((folded,), (folded,))]
    plain = _without_notes(folded)
    spellings = [plain, folded]
    if "&" in folded:
        spellings += [spelling.replace("&", f" {language.conjunction} ") for spelling in spellings]
    found = [
        Reading(words, words[1:] if _has_article(spelling, words, language, typed) else words)
        for spelling in dict.fromkeys(spellings)
        if (words := _words(spelling))
    ]
    # A text with no letter or digit, such as "?!" or an emoji, is compared by its symbols.
    if not any(map(str.isalnum, plain)) and (symbols := "".join((plain.strip() or folded).split())):
        found.append(Reading((symbols,), (symbols,)))
    return found


def forms(found: list[Reading]) -> frozenset[str]:
    """Joins the words of each reading, with and without its article. Two texts are equal if they share a form."""
    return frozenset(["".join(words) for reading in found for words in reading])


def whole_words(text: str) -> frozenset[str]:
    """The words of a text, notes left out. "lion's" gives both "lion" and "lions", and "t-shirt" also "tshirt"."""
    plain = _without_notes(fold(text))
    return frozenset((*_words(plain), *("".join(_words(part)) for part in plain.split())))


def fold(text: str) -> str:
    if text.isascii():
        return text.lower().replace("`", "'")
    # An acute accent typed as an apostrophe would decompose to a space.
    decomposed = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text.replace("´", "'")).casefold())
    bare = _OPTIONAL.sub("", decomposed)
    return bare.replace("`", "'") if bare.isascii() else unicodedata.normalize("NFC", bare.translate(_PLAIN))


def _without_notes(folded: str) -> str:
    # The second pass removes a note that had another nested inside it.
    once, notes = _NOTE.subn(" ", folded)
    return _NOTE.sub(" ", once) if notes else once


def _words(folded: str) -> tuple[str, ...]:
    if folded.isascii():
        return tuple(folded.encode().translate(_ASCII_GAPS).decode().split())
    for char in set(_GAP.findall(folded)):
        if not unicodedata.category(char).startswith("M"):
            folded = folded.replace(char, " ")
    return tuple(folded.split())


def _has_article(folded: str, words: tuple[str, ...], language: Language, typed: bool) -> bool:
    first = words[0]
    plain, elided = first in language.articles, first in language.elided_articles
    if len(words) == 1 or not (plain or elided):
        return False
    gap = folded.partition(first)[2][:1]
    return typed or (plain and gap.isspace()) or (elided and gap == "'")

"""An operator's blocklist: finds its words and phrases in a text, as whole words after the judge's folding.

It decides only what is shown. The judge never sees it.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from inktable.domain.decks.folding import fold
from inktable.protocol.refusal import Refusal

# The classes of a folded character: part of a word, a symbol, a space, an apostrophe, and other punctuation.
_LETTER, _SYMBOL, _SPACE, _APOSTROPHE, _PUNCTUATION = "ws '-"
_TOKEN = re.compile("w+|s")
# A word that is broken up by punctuation, as in "d.a.r.n". An apostrophe does not count, or "he'll" would be "hell".
_BROKEN_WORD = re.compile("(?<!w)w++(?:[-s]++w++)+")
# Blanks that Unicode counts as letters or marks. The other invisible characters have the category Cf.
_INVISIBLE = re.compile("[\u115f\u1160\u17b4\u17b5\u180b-\u180f\U000e0100-\U000e01ef]")


class _Token(NamedTuple):
    """A folded word or symbol, and the slice of the original text that it came from."""

    text: str
    start: int
    end: int
    is_word: bool


class Blocklist:
    """A search costs a few look-ups for each word of the text, however long the list is. An empty list is falsy."""

    def __init__(self, entries: Iterable[str] = ()) -> None:
        self._phrases: set[str] = set()
        # Every proper prefix of a phrase, so that a search knows when to stop.
        self._prefixes: set[str] = set()
        for entry in entries:
            self.add(entry)

    def __bool__(self) -> bool:
        return bool(self._phrases)

    def add(self, entry: str) -> int:
        """Adds a word or phrase, and returns how many words and symbols it has. With none, it adds nothing."""
        tokens, _ = _tokens(entry)
        parts = [token.text for token in tokens]
        if parts:
            # The judge takes "ice cream" and "icecream" for the same.
            self._phrases.update((" ".join(parts), "".join(parts)))
            self._prefixes.update(" ".join(parts[:count]) for count in range(1, len(parts)))
        return len(parts)

    def matches(self, text: str) -> bool:
        return any(self._spans(text))

    def check_name(self, name: str) -> None:
        if self.matches(name):
            raise Refusal("NAME_NOT_ALLOWED", "This server does not allow that name. Choose another.")

    def mask(self, text: str) -> str:
        """Returns the text with an asterisk for each character of each match, so its length stays the same."""
        masked = list(text)
        for start, end in self._spans(text):
            masked[start:end] = "*" * (end - start)
        return "".join(masked)

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        if not self:
            return
        tokens, rejoined = _tokens(text)
        yield from ((word.start, word.end) for word in rejoined if word.text in self._phrases)
        yield from self._phrases_in(tokens)
        # A symbol is part of an entry such as "a$$", but one between a phrase's words must not hide the phrase.
        if len(words := [token for token in tokens if token.is_word]) < len(tokens):
            yield from self._phrases_in(words)

    def _phrases_in(self, tokens: list[_Token]) -> Iterator[tuple[int, int]]:
        for first, token in enumerate(tokens):
            phrase = ""
            for last in range(first, len(tokens)):
                phrase = f"{phrase} {tokens[last].text}" if phrase else token.text
                if phrase in self._phrases:
                    yield token.start, tokens[last].end
                if phrase not in self._prefixes:
                    break


def _tokens(text: str) -> tuple[list[_Token], list[_Token]]:
    """Returns a text's words and symbols, and each of its broken words put together again.

    Folding changes a text's length, so each character is folded alone, and what it becomes remembers its origin.
    """
    pieces = list(map(_folded, text))
    folded, classes = "".join(piece[0] for piece in pieces), "".join(piece[1] for piece in pieces)
    origins = [index for index, piece in enumerate(pieces) for _ in piece[0]]

    def token(found: re.Match[str], spelling: str) -> _Token:
        end = origins[found.end() - 1] + 1
        while end < len(text) and not pieces[end][0]:  # The last letter's accents go with it.
            end += 1
        return _Token(unicodedata.normalize("NFC", spelling), origins[found.start()], end, found[0] != _SYMBOL)

    return (
        [token(found, folded[found.start() : found.end()]) for found in _TOKEN.finditer(classes)],
        [
            token(found, "".join(folded[index] for index in range(*found.span()) if classes[index] == _LETTER))
            for found in _BROKEN_WORD.finditer(classes)
        ],
    )


@lru_cache(maxsize=8192)
def _folded(char: str) -> tuple[str, str]:
    """Returns what a character folds to, and the class of each character of that."""
    folded = "" if unicodedata.category(char) == "Cf" else _INVISIBLE.sub("", fold(char))
    return folded, "".join(map(_class_of, folded))


def _class_of(char: str) -> str:
    category = unicodedata.category(char)[0]
    if category in "LMN":
        return _LETTER
    if category == "S" or char == "@":
        return _SYMBOL
    return _SPACE if char.isspace() else _APOSTROPHE if char == "'" else _PUNCTUATION

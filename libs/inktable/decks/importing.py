"""Reads the word lists that people already have."""

from dataclasses import dataclass

from inktable.decks.text import MAX_WORD_LENGTH, DeckFileError, parse
from inktable.v1 import deck_pb2

MOST_BYTES = 5 * 1024 * 1024


class WordListError(ValueError):
    """Why a word list cannot be read."""

    def __init__(self, line: int | None, cause: str, *, too_large: bool = False) -> None:
        super().__init__(cause if line is None else f"line {line}: {cause}")
        self.line = line
        self.cause = cause
        self.too_large = too_large


@dataclass(frozen=True)
class Imported:
    deck: deck_pb2.Deck
    warnings: list[str]


def import_words(data: bytes, *, game: str | None = None, language: str | None = None) -> Imported:
    if len(data) > MOST_BYTES:
        raise WordListError(None, "a word list has at most 5 MB", too_large=True)
    text = data.decode("utf-8-sig", errors="replace")
    if text.startswith("game:"):
        try:
            return Imported(parse(text, ""), [])
        except DeckFileError as error:
            raise WordListError(error.line, error.cause) from None
    deck = deck_pb2.Deck(game=game or "no-limite", language=language or "en")
    for number, line in enumerate(text.splitlines(), start=1):
        words = [word for part in line.split(",") if (word := " ".join(part.split()))]
        if any(len(word) > MAX_WORD_LENGTH or not word.isprintable() for word in words):
            raise WordListError(number, f"a word is up to {MAX_WORD_LENGTH} printable characters")
        if deck.game != "pictomania":
            deck.words.extend(deck_pb2.Word(text=word) for word in words)
        elif len(words) == 7:
            deck.lists.add(level=2, words=words)
    if not (deck.words or deck.lists):
        raise WordListError(None, "the file has no words")
    return Imported(deck, [])

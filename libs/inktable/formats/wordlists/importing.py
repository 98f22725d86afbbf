"""Reads the word lists that people already have. docs/play/word-lists.md says what is read."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from inktable.formats.decks.text import LANGUAGE_TAG
from inktable.formats.sheets.cleaning import clean_text
from inktable.formats.sheets.decoding import decode_text
from inktable.formats.sheets.delimited import read_delimited
from inktable.formats.sheets.reading import check_size
from inktable.formats.sheets.report import WHOLE_FILE, Place, SheetError, quoted
from inktable.formats.sheets.rows import MOST_BYTES
from inktable.formats.sheets.workbook import is_workbook, read_workbook
from inktable.formats.wordlists import tables
from inktable.formats.wordlists.assembling import assemble
from inktable.formats.wordlists.deck_files import is_deck_file, read_deck_file
from inktable.formats.wordlists.guessing import guess_game, guess_language
from inktable.formats.wordlists.headers import is_header
from inktable.formats.wordlists.json_lists import is_json, read_json
from inktable.formats.wordlists.parsed import MOST_WORDS, ParsedWordList
from inktable.games.registry import GAMES, quoted_names
from inktable.v1 import deck_pb2

__all__ = ["MOST_BYTES", "MOST_WORDS", "Imported", "WordListError", "import_words", "parse_word_list"]


class WordListError(ValueError):
    """Why a word list cannot be read. `line` may be a workbook's row. `too_large` means a size limit was exceeded."""

    def __init__(self, line: int | None, cause: str, *, too_large: bool = False, place: Place | None = None) -> None:
        super().__init__((place or Place(line)).says(cause))
        self.line = line
        self.cause = cause
        self.too_large = too_large


@dataclass(frozen=True)
class Imported:
    deck: deck_pb2.Deck
    warnings: list[str]


def import_words(data: bytes, *, game: str | None = None, language: str | None = None) -> Imported:
    """Turns a file into an unnamed deck. A game or language that is not given comes from the file, or is guessed.

    Raises only WordListError. It does not check that the deck is large enough to play: each game decides that.
    """
    parsed = parse_word_list(data, game=game, language=language)
    with _as_word_list_error():
        return Imported(assemble(parsed), parsed.warnings.lines())


def parse_word_list(data: bytes, *, game: str | None = None, language: str | None = None) -> ParsedWordList:
    """Parses a file, without dropping its duplicates or checking the lengths of its lists."""
    parsed = ParsedWordList(game or "", (language or "").replace("_", "-"))
    with _as_word_list_error():
        _check_choices(parsed)
        check_size(data)
        _read(data, parsed)
        if not parsed.groups:
            raise SheetError(WHOLE_FILE, "; ".join(["the file has no words", *parsed.warnings.lines()[:1]]))
    parsed.game = parsed.game or guess_game(parsed.groups)
    parsed.language = parsed.language or guess_language(parsed.groups)
    return parsed


def _check_choices(parsed: ParsedWordList) -> None:
    if parsed.game and parsed.game not in GAMES:
        raise SheetError(WHOLE_FILE, f"the game is {quoted_names()}, not {quoted(parsed.game)}")
    if parsed.language and not LANGUAGE_TAG.fullmatch(parsed.language):
        raise SheetError(WHOLE_FILE, f'the language is a tag such as "en" or "pt-BR", not {quoted(parsed.language)}')


def _read(data: bytes, parsed: ParsedWordList) -> None:
    if is_workbook(data):
        tables.read_sheets(read_workbook(data, parsed.warnings), parsed)
        return
    text = decode_text(data, parsed.warnings)
    if is_deck_file(text):
        read_deck_file(clean_text(text, parsed.warnings, repair=False), parsed)
    elif is_json(text := clean_text(text, parsed.warnings)):
        read_json(text, parsed)
    else:
        tables.read_sheets([read_delimited(text, is_header, parsed.warnings)], parsed)


@contextmanager
def _as_word_list_error() -> Iterator[None]:
    try:
        yield
    except SheetError as error:
        cause = error.cause
        if error.too_large and "words" not in cause:
            cause += f" (a word list has at most {MOST_BYTES >> 20} MB and {MOST_WORDS:,} words)"
        raise WordListError(error.place.line, cause, too_large=error.too_large, place=error.place) from error

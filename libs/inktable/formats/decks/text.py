"""Reads a deck file. The format is described in decks/README.md."""

import re
import unicodedata
from collections.abc import Iterator

from inktable.domain.engine.definition import DeckFormat
from inktable.formats.sheets.report import quoted
from inktable.games.registry import GAMES, quoted_names
from inktable.v1 import deck_pb2

FORMAT_VERSION = 1
MAX_WORD_LENGTH = 80
LIST_LENGTH = 7
LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8}){0,3}")

_MAX_LINE_LENGTH = 4000
_PILES = {
    "action": deck_pb2.CATEGORY_ACTION,
    "object": deck_pb2.CATEGORY_OBJECT,
    "mix": deck_pb2.CATEGORY_MIX,
    "any": deck_pb2.CATEGORY_UNSPECIFIED,
}
_LINE_END = re.compile(r"\r\n?")
_CONTENT = re.compile(r"(?m)^[^\S\n]*+[^\s#].*")
_COMMENT = re.compile(r"\s#(\s.*)?$")
_UNREADABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffd]")
_SETTING = re.compile(r"(format|game|language|repeats)\s*:\s*(.*)", re.IGNORECASE)
_PILE_HEADING = re.compile(rf"\[\s*({'|'.join(_PILES)})\s*([1-3])?\s*\]")
_LEVEL_HEADING = re.compile(r"\[\s*level\s*([1-4])\s*\]")
_ESCAPE = re.compile(r"\\(.?)")
_ESCAPABLE = frozenset("\\|;:#[")
_STRAY = re.compile(r"[;#]|\b(also|short):")


class DeckFileError(ValueError):
    """What is wrong with a deck file, and on which line, counted from 1."""

    def __init__(self, name: str, line: int, cause: str) -> None:
        super().__init__(f"{name}, line {line}: {cause}")
        self.line = line
        self.cause = cause


class _BadLine(Exception):
    pass


def parse(text: str, name: str) -> deck_pb2.Deck:
    """The deck that the text describes. Raises DeckFileError at the first line that is not understood."""
    reader, deck, line = Reader(name), deck_pb2.Deck(name=name), 1
    for line, entry in reader.entries(text):
        if isinstance(entry, deck_pb2.Word):
            deck.words.append(entry)
        elif entry is not None:
            if len(entry.words) != LIST_LENGTH:
                cause = f'a list has {LIST_LENGTH} words with "|" between them, and this one has {len(entry.words)}'
                raise DeckFileError(name, line, cause)
            deck.lists.append(entry)
    if not (deck.words or deck.lists):
        raise DeckFileError(name, line, "the file ends before its first word")
    deck.game, deck.language = reader.game, reader.language
    return deck


class Reader:
    """Reads one file's lines. Unlike `parse`, it accepts lists of any length."""

    def __init__(self, name: str = "") -> None:
        self.format = ""
        self.game = ""
        self.language = ""
        # "yes" if words are meant to be on several lists.
        self.repeats = ""
        self._name = name
        self._heading: re.Match[str] | None = None

    def entries(self, text: str) -> Iterator[tuple[int, deck_pb2.Word | deck_pb2.WordList | None]]:
        """Yields the number and the entry of each line with content. A setting or a heading has None as its entry."""
        text = _LINE_END.sub("\n", text.removeprefix("\ufeff"))
        number, counted = 1, 0
        for found in _CONTENT.finditer(text):
            number, counted = number + text.count("\n", counted, found.start()), found.start()
            try:
                yield number, self._read(found[0])
            except _BadLine as error:
                raise DeckFileError(self._name, number, str(error)) from None

    def _read(self, line: str) -> deck_pb2.Word | deck_pb2.WordList | None:
        line = _COMMENT.sub("", line).strip()
        if len(line) > _MAX_LINE_LENGTH:
            raise _BadLine(f"a line has at most {_MAX_LINE_LENGTH:,} characters, and a word {MAX_WORD_LENGTH}")
        line = unicodedata.normalize("NFC", line)
        if found := _UNREADABLE.search(line.replace("\t", " ")):
            raise _BadLine(f"unreadable character U+{ord(found[0]):04X}; remove it, or save the file as UTF-8")
        if line.startswith("["):
            self._read_heading(line)
        elif self._heading is None:
            self._read_setting(line)
        elif GAMES[self.game].deck_format is DeckFormat.LISTS:
            return deck_pb2.WordList(level=int(self._heading[1]), words=[_text(part) for part in _split(line, "|")])
        else:
            word = _word(line)
            word.category, word.points = _PILES[self._heading[1]], int(self._heading[2] or 0)
            return word
        return None

    def _read_setting(self, line: str) -> None:
        found = _SETTING.fullmatch(line)
        if found is None:
            raise _BadLine(f'expected "game: ...", "language: ..." or a heading in [brackets], found {quoted(line)}')
        setting, value = found[1].lower(), found[2]
        if getattr(self, setting):
            raise _BadLine(f'"{setting}" is given twice')
        if setting == "format":
            if value != str(FORMAT_VERSION):
                raise _BadLine(f"the deck has format {quoted(value)}, and this Inktable reads {FORMAT_VERSION}")
            self.format = value
        elif setting == "game":
            if value.lower() not in GAMES:
                raise _BadLine(f"the game is {quoted_names()}, not {quoted(value)}")
            self.game = value.lower()
        elif setting == "repeats":
            if value.lower() not in ("yes", "no"):
                raise _BadLine(f'"repeats" is "yes" or "no", not {quoted(value)}')
            self.repeats = value.lower()
        elif LANGUAGE_TAG.fullmatch(value):
            self.language = value
        else:
            raise _BadLine(f'the language is a tag such as "en" or "pt-BR", not {quoted(value)}')

    def _read_heading(self, line: str) -> None:
        for setting, value in (("game", self.game), ("language", self.language)):
            if not value:
                raise _BadLine(f'a "{setting}: ..." line must come before the first heading')
        if GAMES[self.game].deck_format is DeckFormat.LISTS:
            pattern, expected = _LEVEL_HEADING, "[level 1] to [level 4]"
        else:
            pattern, expected = _PILE_HEADING, "action, object, mix or any, then 1 to 3 points, as in [action 2]"
        self._heading = pattern.fullmatch(line.lower())
        if self._heading is None:
            raise _BadLine(f"unknown heading {quoted(line)}; expected {expected}")


def _word(line: str) -> deck_pb2.Word:
    text, *fields = _split(line, "|")
    if _SETTING.fullmatch(text):
        raise _BadLine(
            'the game and the language are given before the first heading, and so are "format" and "repeats"'
        )
    word = deck_pb2.Word(text=_text(text))
    for field in fields:
        label, colon, values = field.partition(":")
        answers = {"also": word.synonyms, "short": word.short_names}.get(label.strip().lower())
        if answers is None or not colon:
            raise _BadLine(f'expected "also: ..." or "short: ..." after "|", found {quoted(field.strip())}')
        answers.extend(_text(value) for value in _split(values, ";"))
    return word


def _split(line: str, separator: str) -> list[str]:
    """Splits a line at each separator that is not escaped by a backslash."""
    if "\\" not in line:
        return line.split(separator)
    parts, start = [], 0
    for found in re.finditer(rf"\\.|{re.escape(separator)}", line):
        if found[0] == separator:
            parts.append(line[start : found.start()])
            start = found.end()
    return [*parts, line[start:]]


def _text(part: str) -> str:
    if "\t" in part.strip():
        raise _BadLine(f'a tab inside {quoted(part.strip())}; columns are separated by "|"')
    if stray := _STRAY.search(_ESCAPE.sub(" ", part)):
        raise _BadLine(
            f'a stray "{stray[0]}" in {quoted(part.strip())}; if it is part of the word, write "\\{stray[0][-1]}"'
        )
    text = " ".join(_ESCAPE.sub(_unescaped, part).split())
    if not text:
        raise _BadLine('a word is missing next to a "|", ";" or ":"')
    if len(text) > MAX_WORD_LENGTH:
        raise _BadLine(f"a word has at most {MAX_WORD_LENGTH} characters, and {quoted(text)} has {len(text)}")
    return text


def _unescaped(found: re.Match[str]) -> str:
    if found[1] not in _ESCAPABLE:
        raise _BadLine("a backslash goes only before one of \\ | ; : # [")
    return found[1]

"""Reads a deck file. The format is described in decks/README.md."""

import re
import unicodedata
from collections.abc import Iterator

from inktable.domain.decks.deck import LANGUAGE_TAG as LANGUAGE_TAG
from inktable.domain.engine.definition import DeckFormat
from inktable.formats.sheets.report import quoted
from inktable.games.registry import GAMES, quoted_names
from inktable.protocol import limits
from inktable.v1 import deck_pb2

FORMAT_VERSION = 1
# Only a deck of several languages needs this version, so earlier releases still read the others.
TRANSLATED_FORMAT_VERSION = 2
MAX_WORD_LENGTH = 80
LIST_LENGTH = 7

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
_TRANSLATIONS = re.compile(r"translations\s*:\s*(.*)", re.IGNORECASE)
_PILE_HEADING = re.compile(rf"\[\s*({'|'.join(_PILES)})\s*([1-3])?\s*\]")
_LEVEL_HEADING = re.compile(r"\[\s*level\s*([1-4])\s*\]")
_ESCAPE = re.compile(r"\\(.?)")
_ESCAPABLE = frozenset("\\|;:#[")
_STRAY = re.compile(r"[;#]|\b(also|short):")

_Entry = deck_pb2.Word | deck_pb2.WordList | deck_pb2.Translation | None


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
    for line, entry in reader.entries_and_translations(text):
        if isinstance(entry, deck_pb2.Word):
            deck.words.append(entry)
        elif entry is not None:
            if len(entry.words) != LIST_LENGTH:
                cause = f'a list has {LIST_LENGTH} words with "|" between them, and this one has {len(entry.words)}'
                raise DeckFileError(name, line, cause)
            if isinstance(entry, deck_pb2.Translation):
                deck.lists[-1].translations.append(entry)
            else:
                deck.lists.append(entry)
    if not (deck.words or deck.lists):
        raise DeckFileError(name, line, "the file ends before its first word")
    deck.game, deck.language = reader.game, reader.language
    deck.other_languages.extend(reader.other_languages)
    return deck


class Reader:
    """Reads one file's lines. Unlike `parse`, it accepts lists of any length."""

    def __init__(self, name: str = "") -> None:
        self.format = ""
        self.game = ""
        self.language = ""
        # "yes" if words are meant to be on several lists.
        self.repeats = ""
        self.other_languages: list[str] = []
        # The languages in which the latest list has yet to be given.
        self._awaited: list[str] = []
        self._name = name
        self._heading: re.Match[str] | None = None

    def entries(self, text: str) -> Iterator[tuple[int, deck_pb2.Word | deck_pb2.WordList | None]]:
        """Reads a deck of one language. It refuses one of several, rather than drop its translations."""
        for number, entry in self.entries_and_translations(text):
            if self.other_languages or isinstance(entry, deck_pb2.Translation):
                cause = "a deck of several languages cannot be imported; put it among the server's own decks"
                raise DeckFileError(self._name, number, cause)
            yield number, entry

    def entries_and_translations(self, text: str) -> Iterator[tuple[int, _Entry]]:
        """Yields the number and the entry of each line with content. A setting or a heading has None as its entry."""
        text = _LINE_END.sub("\n", text.removeprefix("\ufeff"))
        number, counted = 1, 0
        for found in _CONTENT.finditer(text):
            number, counted = number + text.count("\n", counted, found.start()), found.start()
            try:
                yield number, self._read(found[0])
            except _BadLine as error:
                raise DeckFileError(self._name, number, str(error)) from None
        if self._awaited:
            raise DeckFileError(self._name, number, f'the file ends before this list\'s "{self._awaited[0]}: ..." line')

    def _read(self, line: str) -> _Entry:
        line = _COMMENT.sub("", line).strip()
        if len(line) > _MAX_LINE_LENGTH:
            raise _BadLine(f"a line has at most {_MAX_LINE_LENGTH:,} characters, and a word {MAX_WORD_LENGTH}")
        line = unicodedata.normalize("NFC", line)
        if found := _UNREADABLE.search(line.replace("\t", " ")):
            raise _BadLine(f"unreadable character U+{ord(found[0]):04X}; remove it, or save the file as UTF-8")
        if self._awaited:
            return _translation(line, self._awaited.pop(0))
        if line.startswith("["):
            self._read_heading(line)
        elif self._heading is None and (listed := _TRANSLATIONS.fullmatch(line)):
            self._read_other_languages(listed[1])
        elif self._heading is None:
            self._read_setting(line)
        elif GAMES[self.game].deck_format is DeckFormat.LISTS:
            self._awaited = self.other_languages.copy()
            return deck_pb2.WordList(level=int(self._heading[1]), words=_listed(line))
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
            if value not in (str(FORMAT_VERSION), str(TRANSLATED_FORMAT_VERSION)):
                known = f"{FORMAT_VERSION} and {TRANSLATED_FORMAT_VERSION}"
                raise _BadLine(f"the deck has format {quoted(value)}, and this Inktable reads {known}")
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

    def _read_other_languages(self, value: str) -> None:
        if self.other_languages:
            raise _BadLine('"translations" is given twice')
        if self.format != str(TRANSLATED_FORMAT_VERSION) or not (self.game and self.language):
            needed = f'"format: {TRANSLATED_FORMAT_VERSION}", "game: ..." and "language: ..."'
            raise _BadLine(f'the lines {needed} must come before "translations"')
        if GAMES[self.game].deck_format is not DeckFormat.LISTS:
            raise _BadLine(f"only a deck of lists can have translations, and {self.game} deals single words")
        tags = [tag.strip() for tag in value.split(",")]
        if not all(map(LANGUAGE_TAG.fullmatch, tags)):
            raise _BadLine(
                f'the translations are tags with commas between them, as in "pt-BR, it", not {quoted(value)}'
            )
        if len({tag.lower() for tag in (self.language, *tags)}) <= len(tags):
            raise _BadLine("a language is given twice")
        if len(tags) >= limits.LANGUAGES_PER_DECK:
            raise _BadLine(f"a deck has at most {limits.LANGUAGES_PER_DECK} languages")
        self.other_languages = tags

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


def _translation(line: str, language: str) -> deck_pb2.Translation:
    tag, _, words = line.partition(":")
    if tag.strip().lower() != language.lower():
        raise _BadLine(f'expected "{language}: ..." with the translation of the list above, found {quoted(line)}')
    return deck_pb2.Translation(language=language, words=_listed(words))


def _listed(line: str) -> list[str]:
    return [_text(part) for part in _split(line, "|")]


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

"""The errors and warnings of the file readers, and the places in a file that they point to."""

from collections import Counter
from typing import NamedTuple

from inktable.v1.preview_pb2 import ImportWarning, ImportWarningCode

WARNINGS_PER_KIND = 10

# By `ImportWarningCode`. The codes that are not here come with a message of their own.
_MESSAGES = {
    "TOO_MANY_ENTRIES": "the {file} has more than {max:,} {what}",
    "NO_ENTRIES": "the {file} has no {what}",
    "COLUMN_NEEDED": "it is unclear which column has the {role}s; pick one of {columns} with --column {role}=N",
    "WRONG_GAME": "the file is a deck for {game}, not for {wanted}",
    "UNREADABLE_TEXT": "{text} has a lost or unreadable character; type it again, or name the file's --encoding",
    "TEXT_TOO_LONG": "{text} is too long: it may have at most {max} characters; shorten it, or name a --separator",
    "TOO_MANY_SYNONYMS": "{text} has more than {max} synonyms and short names",
    "WRONG_LIST_LENGTH": "a {title} list has 7 words, and this one has {count}; put seven on each row, pick their "
    "columns with --column word=N, or import for {game}",
    "DUPLICATE_IN_LIST": "{text} is a duplicate within its list; replace one of the two",
    "BAD_SEED": "the seed {text} must be a whole number up to {max}, in digits alone",
    "UNCLOSED_QUOTE": "the double quote before {text} is not closed; close or remove it",
    "ENCODING_GUESSED": "the encoding is unclear, and is read as {encoding}; if letters are wrong, name it with "
    "--encoding, such as mac-roman or cp850",
    "ACCENTS_REPAIRED": 'garbled accents, such as "Ã©" for "é", are repaired; check them',
    "LANGUAGE_GUESSED": "the language, {language}, is a guess; name it with --language",
    "COLUMN_GUESSED": "the {role}s are taken from {column}; pick another of {columns} with --column {role}=N",
    "COLUMN_LEFT_OUT": "the column {column} is left out",
    "EVERY_CELL_READ": "there is no header, so every cell is read as a word; pick among {columns} with --column word=N",
    "SHEET_LEFT_OUT": "the sheet {sheet} is left out",
    "POSSIBLE_HEADING": "{text} is read as a {role}, but may be a heading; --heading leaves out the first row",
    "READ_AS_HEADING": "{text} is read as a heading or a comment, and is left out",
    "EMPTY_ENTRY": "the row has no {role}, and is left out",
    "EXTRA_CELL": "{text} is beyond the last column; put double quotes around a {role} that has the separator in it",
    "POSSIBLY_SEVERAL": "{text} is read as one entry; if it is several, split it or name a --separator",
    "POSSIBLY_ONE": "{text} is read as two entries; if it is one, put it in double quotes",
    "DOUBTFUL_TEXT": "{text} looks like a date, markup, a file's name or garbled letters; check it",
    "FORMULA_ERROR": "{text} is a formula's error",
    "DUPLICATE": "{text} is a duplicate ({first}), and is dropped",
    "WORDS_ALIKE": "{text} and {other} ({first}) are one word to the judge; both are kept, and a game deals the first",
    "IN_TWO_LISTS": "{text} is a duplicate ({first}); rounds avoid showing both lists",
    "UNKNOWN_CATEGORY": "the category {text} is not action, object or mix, so its words get none",
    "UNKNOWN_LEVEL": "the value {text} is not a level such as 1, 2, 3, easy, medium or hard, and is left out",
    "LEVEL_ADJUSTED": "{what} get level {level}",
    "NAME_SHORTENED": "{text} is too long for a table, and is shown as {name}",
    "NAMESAKE": "someone else is called {text} too, so this one is shown as {name}",
    "ALREADY_ENTERED": "{text} is already on the roster, and is not added again",
    "TEAMS_IGNORED": "the team column is ignored: everyone plays this game alone",
    "MORE_WARNINGS": "{count:,} more warnings of these kinds are not listed",
}
_QUOTED_VALUES = ("text", "other", "name", "column", "sheet")


class Place(NamedTuple):
    """A line of text or a row of the sheet `name`, with its row and column in the grid, which count from 1."""

    line: int | None = None
    name: str = ""
    row: int = 0
    column: int = 0

    def __str__(self) -> str:
        if self.line is None:
            return f"row {self.row}" if self.row else ""
        return f"sheet {quoted(self.name)}, row {self.line}" if self.name else f"line {self.line}"

    def says(self, message: str) -> str:
        return f"{self}: {message}" if str(self) else message

    def at(self, index: int) -> "Place":
        return Place(self.line, self.name, self.row, index + 1)


WHOLE_FILE = Place()


class SheetError(ValueError):
    """Why a file cannot be imported. Without a `cause`, the code's own message is filled in with the values."""

    def __init__(self, place: Place, cause: str = "", code: str = "FILE_DAMAGED", **values: object) -> None:
        shown = {key: quoted(str(value)) if key in _QUOTED_VALUES else value for key, value in values.items()}
        self.place, self.code, self.cause = place, code, cause or _MESSAGES[code].format(**shown)
        self.values = {"detail": cause} if cause else {key: str(value)[:400] for key, value in values.items()}
        self.too_large = code in ("FILE_TOO_LARGE", "TOO_MANY_ENTRIES")
        super().__init__(place.says(self.cause))

    def coded(self, *, blocking: bool) -> ImportWarning:
        line, _, row, column = self.place
        code = ImportWarningCode.Value(f"IMPORT_WARNING_CODE_{self.code}")
        return ImportWarning(
            code=code, values=self.values, row=row, column=column, line=line or 0, blocking=blocking, message=str(self)
        )

    def metadata(self) -> dict[str, str]:
        """What a call's refusal says of the error: its `code`, and its `line` and `max` if it has them."""
        known = {"code": self.code, "line": str(self.place.line or ""), "max": self.values.get("max", "")}
        return {key: value for key, value in known.items() if value}


class Warnings:
    """Keeps the first few warnings of each code, and counts the rest. Reading goes on after one that blocks."""

    def __init__(self) -> None:
        self.blocking: list[SheetError] = []
        self._others: list[SheetError] = []
        self._counts: Counter[tuple[str, bool]] = Counter()
        self._said: set[tuple[object, ...]] = set()

    def add(self, code: str, place: Place, *, blocks: bool = False, **values: object) -> None:
        self._counts[code, blocks] += 1
        if self._counts[code, blocks] <= WARNINGS_PER_KIND:
            (self.blocking if blocks else self._others).append(SheetError(place, "", code, **values))

    def add_once(self, code: str, place: Place, **values: object) -> None:
        """Adds a warning unless it was already added, so that only its first place is reported."""
        if (said := (code, *values.values())) not in self._said:
            self._said.add(said)
            self.add(code, place, blocks=False, **values)

    def raise_if_blocked(self) -> None:
        if self.blocking:
            raise self.blocking[0]

    def coded(self) -> list[ImportWarning]:
        more = sum(max(0, count - WARNINGS_PER_KIND) for count in self._counts.values())
        others = self._others + [SheetError(WHOLE_FILE, code="MORE_WARNINGS", count=more)] * bool(more)
        return [each.coded(blocking=each in self.blocking) for each in self.blocking + others]

    def lines(self) -> list[str]:
        return [each.message for each in self.coded()]


def too_large(cause: str) -> SheetError:
    return SheetError(WHOLE_FILE, cause, "FILE_TOO_LARGE")


def bad_choice(cause: str) -> SheetError:
    return SheetError(WHOLE_FILE, cause, "BAD_CHOICE")


def quoted(text: str) -> str:
    """Returns an excerpt of a file in double quotes, shortened and safe to print."""
    shown = "".join(char if char.isprintable() else "?" for char in text[:40])
    return f'"{shown}"' if len(text) <= 40 else f'"{shown}..."'

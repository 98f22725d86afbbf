"""The errors and warnings of the file readers, and the places in a file that they point to."""

from collections import Counter
from typing import NamedTuple

WARNINGS_PER_KIND = 10


class Place(NamedTuple):
    """A place in a file: a line of text, a row of the sheet `name` or, with no line, just the description `name`."""

    line: int | None = None
    name: str = ""

    def __str__(self) -> str:
        if self.line is None:
            return self.name
        return f"sheet {quoted(self.name)}, row {self.line}" if self.name else f"line {self.line}"

    def says(self, message: str) -> str:
        return f"{self}: {message}" if str(self) else message


WHOLE_FILE = Place()


class SheetError(ValueError):
    """Why a file cannot be read."""

    def __init__(self, place: Place, cause: str, *, too_large: bool = False) -> None:
        super().__init__(place.says(cause))
        self.place = place
        self.cause = cause
        self.too_large = too_large


class Warnings:
    """Keeps the first few warnings of each kind, and counts the rest. A kind is a plural noun: "duplicates"."""

    def __init__(self) -> None:
        self._kept: list[str] = []
        self._counts: Counter[str] = Counter()
        self._said: set[tuple[str, str]] = set()

    def add(self, kind: str, place: Place, message: str) -> None:
        self._counts[kind] += 1
        if self._counts[kind] <= WARNINGS_PER_KIND:
            self._kept.append(place.says(message))

    def add_once(self, kind: str, place: Place, message: str) -> None:
        """Adds a warning unless the same message was already added, so that only its first place is reported."""
        if (kind, message) not in self._said:
            self._said.add((kind, message))
            self.add(kind, place, message)

    def lines(self) -> list[str]:
        return self._kept + [
            f"{kind}: {count:,} in all, of which the first {WARNINGS_PER_KIND} are listed"
            for kind, count in self._counts.items()
            if count > WARNINGS_PER_KIND
        ]


def quoted(text: str) -> str:
    """Returns an excerpt of a file in double quotes, shortened and safe to print."""
    shown = "".join(char if char.isprintable() else "?" for char in text[:40])
    return f'"{shown}"' if len(text) <= 40 else f'"{shown}..."'

"""The rows and sheets that every format is read into, and the limits on their size."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import ftfy

from inktable.formats.sheets.decoding import LONGEST_MENDED, clean_cell
from inktable.formats.sheets.report import Place, Warnings, too_large

MOST_BYTES = 5 * 1024 * 1024
MOST_ROWS = 60_000
MOST_CELLS = 600_000
MOST_COLUMNS = 200

SPREADSHEET_ERROR = re.compile(r"#(?:N/[AD]|REF!|RIF!|VAL(?:UE|ORE?)!|N[AO]ME\?|DIV/0!|NUM!)")
_MAY_BE_GARBLED = re.compile("[ÂÃÄÅÐÑâïð][^\x00-\x7f]")

# How surely some cells are the names of columns: 0 if not, and 1 if only on top. The caller knows which it expects.
NameCounter = Callable[[Sequence[str]], int]


class Row(NamedTuple):
    """One row. Each cell is one trimmed line of text, and the last is not empty."""

    place: Place
    cells: tuple[str, ...]
    # Whether a blank row comes just before this one.
    after_gap: bool = False

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""


class Sheet(NamedTuple):
    rows: list[Row]
    # Only a workbook's sheets have names.
    name: str = ""


class RowMaker:
    """Cleans the rows of one file, and stops as soon as there are too many rows or cells."""

    def __init__(self, warnings: Warnings | None) -> None:
        self._warnings = warnings
        self._rows = self._cells = self._repairs = 0

    def rows(self, records: Iterable[tuple[Place, Sequence[str]]]) -> list[Row]:
        rows: list[Row] = []
        after_gap = False
        for place, values in records:
            if cells := trimmed([self._cell(value, place) for value in trimmed(values)]):
                self._rows, self._cells = self._rows + 1, self._cells + len(cells)
                check_counts(max(self._rows, len(cells)), self._cells)
                rows.append(Row(place, cells, after_gap))
            after_gap = bool(rows) and not cells
        return rows

    def _cell(self, text: str, place: Place) -> str:
        """Given warnings to report to, it also repairs "Ã§" to "ç". That is slow, so a file gets only so many tries."""
        if self._warnings is None or len(text) > LONGEST_MENDED:
            return clean_cell(text)
        if self._repairs < MOST_ROWS and _MAY_BE_GARBLED.search(text):
            self._repairs += 1
            if (repaired := ftfy.fix_encoding(text)) != text:
                self._warnings.add_once("ACCENTS_REPAIRED", place)
                text = repaired
        if "\n" in text.strip():
            self._warnings.add("POSSIBLY_SEVERAL", place, text=clean_cell(text))
        return clean_cell(text)


def check_counts(rows: int, cells: int = 0) -> None:
    if rows > MOST_ROWS or cells > MOST_CELLS:
        raise too_large(f"the file has more than {MOST_ROWS:,} entries or {MOST_CELLS:,} cells")


def trimmed(cells: Sequence[str]) -> tuple[str, ...]:
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return tuple(cells[:end])

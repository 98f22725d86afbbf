"""The rows and sheets that every format is read into, and the limits on their size."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from inktable.formats.sheets.report import Place, SheetError

MOST_BYTES = 5 * 1024 * 1024
MOST_ROWS = 60_000
MOST_CELLS = 600_000

SPREADSHEET_ERROR = re.compile(r"#(?:N/[AD]|REF!|RIF!|VAL(?:UE|ORE?)!|N[AO]ME\?|DIV/0!|NUM!)")

# Whether some cells are the names of columns. Only the caller knows which names it expects.
HeaderTest = Callable[[Sequence[str]], bool]


class Row(NamedTuple):
    """One row. It has at least one cell, each cell is one trimmed line of text, and the last is not empty."""

    place: Place
    cells: tuple[str, ...]
    # Whether a blank row comes just before this one.
    after_gap: bool = False
    # What follows " # " at the end of a line of text.
    remark: str = ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def is_comment(self) -> bool:
        """Whether the row is a comment. A lone "#" before other cells does not count: it heads a column of numbers."""
        first = self.cells[0]
        return first.startswith("#") and (first != "#" or len(self.cells) == 1) and not SPREADSHEET_ERROR.match(first)


@dataclass(frozen=True)
class Sheet:
    rows: list[Row]
    # Only a workbook's sheets have names.
    name: str = ""
    # Only a text with columns has a separator.
    separator: str | None = None


class Budget:
    """Stops the reading of a file as soon as it has too many rows or cells."""

    def __init__(self) -> None:
        self._rows = 0
        self._cells = 0

    def spend_row(self, place: Place, cells: int) -> None:
        self._rows += 1
        self._cells += cells
        if self._rows > MOST_ROWS or cells > MOST_ROWS:
            raise SheetError(place, f"the file has more than {MOST_ROWS:,} entries", too_large=True)
        if self._cells > MOST_CELLS:
            raise SheetError(place, f"the file has more than {MOST_CELLS:,} cells", too_large=True)

"""A file as numbered rows with the caller's corrections, and a record of what became of each row."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from inktable.formats.sheets import delimited
from inktable.formats.sheets.decoding import clean_cell, decode_text
from inktable.formats.sheets.report import Place, SheetError, Warnings, bad_choice, quoted, too_large
from inktable.formats.sheets.rows import (
    MOST_BYTES,
    MOST_COLUMNS,
    NameCounter,
    Row,
    RowMaker,
    Sheet,
    check_counts,
    trimmed,
)
from inktable.formats.sheets.workbook import is_workbook, read_workbook
from inktable.protocol import limits
from inktable.v1 import preview_pb2 as api

_MAY_BE_TWO = re.compile(r"[^#]{0,200}?(?:, |[^\W\d] ?[-/] ?[^\W\d])")
_ENDS_A_SENTENCE = re.compile(r"\b(?:and|or|e|ed|ou|y|etc)\b|&|\w\w\.$")


class Grid:
    def __init__(self, choices: api.ImportChoices | None) -> None:
        self.choices = choices or api.ImportChoices()
        self.warnings = Warnings()
        # The rows that the caller has not dropped.
        self.sheets: list[Sheet] = []
        # All of the preview but its rows and warnings.
        self.summary = api.ImportPreview()
        # These two are by row number.
        self.uses: dict[int, api.RowUse.ValueType] = dict.fromkeys(self.choices.dropped_rows, api.ROW_USE_DROPPED)
        self.entries: dict[int, list[str]] = {}
        self._rows: list[Row] = []

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Turns an error that ends the reading into a warning, so that the rows so far can still be shown."""
        try:
            yield
        except SheetError as error:
            self.warnings.blocking.append(error)

    def open(self, data: bytes) -> str | list[Sheet]:
        """Returns a file's text, or a workbook's sheets."""
        if len(data) > MOST_BYTES:
            raise too_large(f"the file is over {MOST_BYTES >> 20} MB")
        if not is_workbook(data):
            text, self.summary.encoding = decode_text(data, self.warnings, self.choices.encoding)
            return text
        sheets = read_workbook(data, self.warnings)
        self.summary.sheets.extend(sheet.name for sheet in sheets)
        if self.choices.sheet and self.choices.sheet not in self.summary.sheets:
            names = ", ".join(map(quoted, self.summary.sheets))
            raise bad_choice(f"there is no sheet {quoted(self.choices.sheet)}; the sheets are {names}")
        return [sheet for sheet in sheets if self.choices.sheet in ("", sheet.name)]

    def split(self, text: str, count_names: NameCounter) -> list[Sheet]:
        self.summary.separator = separator = delimited.separator_of(text, self.choices.separator, count_names)
        rows = RowMaker(self.warnings).rows(delimited.records(text, separator, self.warnings))
        if separator == delimited.NO_SEPARATOR and not self.choices.separator and '"\n' not in text:
            doubtful = [row for row in rows if _MAY_BE_TWO.match(row.cells[0])]
            if len(doubtful) * 2 > len(rows):
                self.warnings.add_once("POSSIBLY_SEVERAL", doubtful[0].place, text=doubtful[0].cells[0])
        return [Sheet(rows)]

    def fill(self, sheets: Sequence[Sheet], is_run: Callable[[list[Row]], bool] = lambda rows: False) -> None:
        """Numbers the rows and applies the edits.

        `is_run` gets a sheet's rows of several cells. If they are just entries in a line, each cell becomes a row.
        """
        edits = self._edits()
        for sheet in sheets:
            rows, start, line_ends = sheet.rows, len(self._rows), set()
            if (wide := [row for row in rows if len(row.filled) > 1]) and is_run(wide):
                check_counts(start + sum(len(row.filled) for row in rows))
                line_ends = {(row.place, (row.cells[-1],)) for row in wide}
                rows = [
                    Row(row.place, (cell,), row.after_gap and not index)
                    for row in rows
                    for index, cell in enumerate(row.filled)
                ]
            for number, (place, cells, after_gap) in enumerate(rows, start + 1):
                edited = _edited(cells, edits.pop(number)) if number in edits else cells
                self._rows.append(Row(Place(place.line, place.name, number), edited, after_gap))
                is_line_end = (place, edited) in line_ends and number not in self.uses
                if is_line_end and _ENDS_A_SENTENCE.search(edited[0]):
                    self.warnings.add_once("POSSIBLY_SEVERAL", self._rows[-1].place.at(0), text=edited[0])
            kept = [row for row in self._rows[start:] if row.cells and row.place.row not in self.uses]
            self.sheets += [Sheet(kept, sheet.name)] if kept else []
        if edits:
            raise bad_choice(f"an edit is for row {min(edits)}, and the file has {len(self._rows):,} rows")

    def _edits(self) -> dict[int, dict[int, str]]:
        edits: dict[int, dict[int, str]] = {}
        if len(self.choices.edits) > limits.PREVIEW_EDITS or len(self.choices.columns) > MOST_COLUMNS:
            raise bad_choice(f"there may be {limits.PREVIEW_EDITS:,} edits, and roles for {MOST_COLUMNS} columns")
        for edit in self.choices.edits:
            if not 1 <= edit.column <= MOST_COLUMNS or len(edit.text) > limits.PREVIEW_CELL_CHARS:
                most = f"a column from 1 to {MOST_COLUMNS}, and at most {limits.PREVIEW_CELL_CHARS} characters"
                raise bad_choice(f"an edit has {most}")
            edits.setdefault(edit.row, {})[edit.column - 1] = clean_cell(edit.text)
        return edits

    def count_entry(self, place: Place, *texts: str) -> None:
        """Notes that a row gives one word, one list or one person."""
        self.summary.count += 1
        self.uses[place.row] = api.ROW_USE_ENTRY
        self.entries.setdefault(place.row, []).extend(texts)

    def preview(self, wanted: api.RowRange) -> api.ImportPreview:
        preview = api.ImportPreview(row_count=len(self._rows), warnings=self.warnings.coded())
        preview.MergeFrom(self.summary)
        start, size = max(wanted.first, 1) - 1, 0
        for row in self._rows[start : start + min(wanted.count or limits.PREVIEW_ROWS, limits.PREVIEW_ROWS)]:
            line, sheet, number, _ = row.place
            shown = preview.rows.add(number=number, line=line, sheet=sheet[: limits.PREVIEW_CELL_CHARS])
            shown.use = self.uses.get(number, api.ROW_USE_SKIPPED)
            shown.cells.extend(cell[: limits.PREVIEW_CELL_CHARS] for cell in row.cells[:MOST_COLUMNS])
            shown.entries.extend(self.entries.get(number, [])[:MOST_COLUMNS])
            if (size := size + shown.ByteSize()) > limits.PREVIEW_PAGE_BYTES:
                break
        return preview


def _edited(cells: Sequence[str], texts: dict[int, str]) -> tuple[str, ...]:
    merged = dict(enumerate(cells)) | texts
    return trimmed([merged.get(index, "") for index in range(max(merged) + 1)])

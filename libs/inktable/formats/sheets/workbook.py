"""Rows from the sheets of an xlsx workbook."""

import datetime

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from inktable.formats.sheets.package import MOST_AREA, checked_workbook
from inktable.formats.sheets.report import WHOLE_FILE, Place, SheetError, Warnings, too_large
from inktable.formats.sheets.rows import MOST_BYTES, Row, RowMaker, Sheet

MOST_SHEETS = 50


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def read_workbook(data: bytes, warnings: Warnings) -> list[Sheet]:
    """Returns the workbook's visible sheets, leaving out empty ones."""
    try:
        with CalamineWorkbook.from_filelike(checked_workbook(data, warnings)) as workbook:
            return _Reader(warnings).sheets(workbook)
    except (SheetError, KeyboardInterrupt, SystemExit):
        raise
    # A damaged archive raises errors of many kinds, and a panic in calamine is not even an Exception.
    except BaseException as error:
        raise SheetError(WHOLE_FILE, "the workbook is damaged or cut short; save it again as xlsx or CSV") from error


class _Reader:
    def __init__(self, warnings: Warnings) -> None:
        self._warnings = warnings
        self._maker = RowMaker(warnings)
        self._area = 0
        self._chars = 0

    def sheets(self, workbook: CalamineWorkbook) -> list[Sheet]:
        if len(workbook.sheets_metadata) > MOST_SHEETS:
            raise too_large(f"the workbook has more than {MOST_SHEETS} sheets")
        sheets = []
        for each in workbook.sheets_metadata:
            if each.visible != SheetVisibleEnum.Visible:
                self._warnings.add("SHEET_LEFT_OUT", WHOLE_FILE, sheet=each.name)
            elif each.typ == SheetTypeEnum.WorkSheet and (rows := self._rows(workbook.get_sheet_by_name(each.name))):
                sheets.append(Sheet(rows, each.name))
        return sheets

    def _rows(self, sheet: CalamineSheet) -> list[Row]:
        lines = enumerate(self._grid(sheet), start=1)
        return self._maker.rows((Place(line, sheet.name), list(map(self._text, values))) for line, values in lines)

    def _grid(self, sheet: CalamineSheet) -> list[list[object]]:
        """Returns the sheet's values from A1 on.

        A cell that is merged downwards gives its value to each of its rows.
        """
        if sheet.end is None:
            return []
        self._spend_area((sheet.end[0] + 1) * (sheet.end[1] + 1))
        grid: list[list[object]] = [list(row) for row in sheet.to_python(skip_empty_area=False)]
        for (top, left), (bottom, right) in sheet.merged_cell_ranges or []:
            if left == right <= sheet.end[1]:
                below = grid[top + 1 : bottom + 1]
                self._spend_area(len(below))
                for row in below:
                    row[left] = grid[top][left]
        return grid

    def _spend_area(self, cells: int) -> None:
        self._area += cells
        if self._area > MOST_AREA:
            raise too_large(f"the sheets span more than {MOST_AREA:,} cells")

    def _text(self, value: object) -> str:
        text = value if isinstance(value, str) else _as_shown(value)
        self._chars += len(text)
        if self._chars > MOST_BYTES:
            raise too_large(f"the cells hold over {MOST_BYTES >> 20} MB of text")
        return text


def _as_shown(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    return str(value)

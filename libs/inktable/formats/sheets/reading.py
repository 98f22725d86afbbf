"""Reads a file of any supported format, which is found from its content."""

from inktable.formats.sheets.cleaning import clean_text
from inktable.formats.sheets.decoding import decode_text
from inktable.formats.sheets.delimited import read_delimited
from inktable.formats.sheets.report import WHOLE_FILE, SheetError, Warnings
from inktable.formats.sheets.rows import MOST_BYTES, HeaderTest, Sheet
from inktable.formats.sheets.workbook import is_workbook, read_workbook


def read_sheets(data: bytes, is_header: HeaderTest, warnings: Warnings) -> list[Sheet]:
    """Returns a workbook's sheets, or a text as one sheet. Raises only SheetError.

    `is_header` is used only to find a text's separator. Titles, headers and comments all stay among the rows.
    """
    check_size(data)
    if is_workbook(data):
        return read_workbook(data, warnings)
    return [read_delimited(clean_text(decode_text(data, warnings), warnings), is_header, warnings)]


def check_size(data: bytes) -> None:
    if len(data) > MOST_BYTES:
        raise SheetError(WHOLE_FILE, f"the file is over {MOST_BYTES >> 20} MB", too_large=True)

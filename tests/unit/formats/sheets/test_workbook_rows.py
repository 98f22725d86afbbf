import datetime
import io
import zipfile

import openpyxl
import pytest

from inktable.formats.sheets.report import SheetError
from inktable.formats.sheets.rows import MOST_BYTES
from tests.unit.formats.sheets.test_text_rows import read_grid

SHEET = "xl/worksheets/sheet1.xml"
STRINGS = "xl/sharedStrings.xml"


def book_of(**cells):
    book = openpyxl.Workbook()
    for reference, value in cells.items():
        book.active[reference] = value
    return book


def saved(book, **parts):
    """`sheet` and `strings` replace those parts of the file."""
    stream, changed = io.BytesIO(), io.BytesIO()
    book.save(stream)
    with zipfile.ZipFile(stream) as before, zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as after:
        replaced = {{"sheet": SHEET, "strings": STRINGS}[name]: xml for name, xml in parts.items()}
        for name, content in ({name: before.read(name) for name in before.namelist()} | replaced).items():
            after.writestr(name, content)
    return changed.getvalue()


def sheet_xml(rows):
    return f"<worksheet><sheetData>{rows}</sheetData></worksheet>"


def read(data):
    grid = read_grid(data)
    return grid.sheets, grid.warnings.lines()


def test_cells_read_as_they_show():
    book = book_of(B2=1984, C2=2.5, D2=datetime.date(2001, 9, 11), E2=" maçã\u00a0 verde ", B4="#N/A", C4="kite")
    (sheet,), warnings = read(saved(book))
    assert [(row.place.line, row.cells, row.after_gap) for row in sheet.rows] == [
        (2, ("", "1984", "2.5", "2001-09-11", "maçã verde"), False),
        (4, ("", "", "kite"), True),
    ]
    assert warnings == ['"R4C2" is a formula\'s error']


def test_a_cell_merged_downwards_fills_its_rows():
    book = book_of(A1="red", B1="Ana", B2="Bia", B3="Caio")
    book.active.merge_cells("A1:A2")
    assert [row.cells for row in read(saved(book))[0][0].rows] == [("red", "Ana"), ("red", "Bia"), ("", "Caio")]


def test_empty_and_hidden_sheets_are_left_out():
    book = book_of(A1="cat")
    book.create_sheet("Empty")
    book.create_sheet("Old").append(["dog"])
    book["Old"].sheet_state = "hidden"
    sheets, warnings = read(saved(book))
    assert ([sheet.name for sheet in sheets], warnings) == (["Sheet"], ['the sheet "Old" is left out'])


def test_formatting_far_from_the_values_does_not_count():
    book = book_of(A1="cat")
    book.active["XFD1048576"].number_format = "0.00"
    assert [row.cells for row in read(saved(book))[0][0].rows] == [("cat",)]


HUGE = {
    "zip bomb": lambda: saved(book_of(), sheet=sheet_xml(" " * MOST_BYTES)),
    "far corner": lambda: saved(book_of(A1="cat", XFD1048576="dog")),
    "far corner with no references": lambda: saved(
        book_of(), sheet=sheet_xml(f'<row><c><v>1</v></c></row><row r="1000000">{"<c/>" * 9000}<c><v>1</v></c></row>')
    ),
    "one long string in many cells": lambda: saved(
        book_of(),
        sheet=sheet_xml('<row><c t="s"><v>0</v></c></row>' * 5000),
        strings=f"<sst><si><t>{'a' * 1_000_000}</t></si></sst>",
    ),
}


@pytest.mark.parametrize("make", HUGE.values(), ids=HUGE)
def test_a_small_file_that_describes_a_huge_one_is_refused(make):
    with pytest.raises(SheetError) as error:
        read(make())
    assert error.value.too_large


DAMAGED = {
    "cut short": lambda: saved(book_of(A1="cat"))[:-30],
    "not xml": lambda: saved(book_of(), sheet="<worksheet"),
    "entities": lambda: saved(book_of(), sheet='<!DOCTYPE x [<!ENTITY a "b">]>' + sheet_xml("")),
    "false count of strings": lambda: saved(book_of(), strings='<sst uniqueCount="99999999999999"/>'),
}


@pytest.mark.parametrize("make", DAMAGED.values(), ids=DAMAGED)
def test_a_damaged_workbook_is_refused(make):
    with pytest.raises(SheetError, match="damaged"):
        read(make())


def test_another_kind_of_archive_is_refused_by_name():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("word/document.xml", "<document/>")
    with pytest.raises(SheetError, match="no xlsx workbook"):
        read(stream.getvalue())

"""A table as an xlsx file."""

import io
from datetime import UTC, datetime
from typing import Any

_WIDEST_COLUMN_PX = 400


def workbook(heading: list[str], rows: list[list[Any]]) -> bytes:
    """Its cells are typed, so they read the same in any locale, and none is a formula."""
    import xlsxwriter  # Few servers ever need it, so it takes no memory until then.

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        # With no date of its own, the same table is the same file at every replica.
        book.set_properties({"created": datetime(2000, 1, 1, tzinfo=UTC)})
        sheet = book.add_worksheet("Standings")
        text, decimal = book.add_format({"num_format": "@"}), book.add_format({"num_format": "0.00"})
        bold = book.add_format({"num_format": "@", "bold": True})
        for number, row in enumerate([heading, *rows]):
            style = text if number else bold
            for column, value in enumerate(row):
                if isinstance(value, int | float):
                    sheet.write_number(number, column, value, decimal if isinstance(value, float) else None)
                elif value and value.startswith("<r>"):
                    # XlsxWriter would take such a string for its own markup, and leave it unescaped.
                    sheet.write_rich_string(number, column, value[:1], value[1:2], value[2:], style)
                elif value:
                    sheet.write_string(number, column, value, style)
        sheet.freeze_panes(1, 2)
        sheet.autofit(_WIDEST_COLUMN_PX)
    return file.getvalue()

"""Rows from plain text, CSV and TSV.

The `csv` module would drop the quotes of `"Weird Al" Yankovic`, and let one stray quote swallow the lines after it.
"""

import re
from functools import cache
from itertools import islice

from inktable.formats.sheets.cleaning import one_line
from inktable.formats.sheets.report import WHOLE_FILE, Place, SheetError, Warnings, quoted
from inktable.formats.sheets.rows import MOST_ROWS, SPREADSHEET_ERROR, Budget, HeaderTest, Row, Sheet
from inktable.formats.sheets.separators import BARE_COMMA, SEPARATORS, find_separator, separator_of_line

_DECLARED = re.compile(r'(?i)\A"?sep=([^\w\n])"?[\t;,]*$', re.MULTILINE)
_BLANK_LINES = re.compile(r'(?:(?:[ \t,;|]|"")*+(?:\n|\Z))*+')
_ANY_SEPARATOR = re.compile(f"[{SEPARATORS}]")
_FILLED_LINE = re.compile(r'[^\s,;|"].*')
_COMMENT = re.compile(rf"[ ]*+(?!{SPREADSHEET_ERROR.pattern})#(?![ ]*[\t;|,])")
_REMARK = re.compile(r"(?<=[^\s;|,])\s++#\s++(?![;|,]|\d+\s*(?:[\t;|,]|$))")
# A code fence, or a line drawn across the page or under a Markdown table's header.
_RULE = re.compile(r"\s*+(?:```\w*+|(?=.*?[-=_*~]{3})[-=_*~|:+ \t]++)\s*+")


def read_delimited(text: str, is_header: HeaderTest, warnings: Warnings) -> Sheet:
    """Splits a text into rows and cells. The text must have been through `clean_text`."""
    if declared := _DECLARED.match(text):
        return _Scanner(text[declared.end() :], declared[1], True, warnings).sheet()
    return _Scanner(text, *find_separator(text, is_header), warnings).sheet()


class _Scanner:
    def __init__(self, text: str, separator: str | None, is_certain: bool, warnings: Warnings) -> None:
        self._text = text + "\n"
        self._separator = separator
        self._is_certain = is_certain
        self._warnings = warnings
        self._position = 0
        self._kept_commas: list[Row] = []

    def sheet(self) -> Sheet:
        self._check_length()
        rows: list[Row] = []
        budget, line, counted = Budget(), 1, 0
        while (start := self._after_blank_lines()) < len(self._text):
            line, counted = line + self._text.count("\n", counted, start), start
            place, after_gap = Place(line), start > self._position
            raw, remark = self._read_cells(start, place)
            budget.spend_row(place, len(raw))
            cells = [one_line(cell, place, self._warnings) for cell in raw]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                rows.append(Row(place, tuple(cells), after_gap, remark))
        if len(self._kept_commas) * 2 > len(rows):
            self._warn_not_split(self._kept_commas[0].place, self._kept_commas[0].cells[0])
        return Sheet(rows, separator=self._separator)

    def _check_length(self) -> None:
        """Refuses a text with too many lines up front, since counting lines is much quicker than parsing them."""
        if self._text.count("\n") > MOST_ROWS and next(
            islice(_FILLED_LINE.finditer(self._text), MOST_ROWS, None), None
        ):
            raise SheetError(WHOLE_FILE, f"the file has more than {MOST_ROWS:,} lines", too_large=True)

    def _after_blank_lines(self) -> int:
        found = _BLANK_LINES.match(self._text, self._position)
        assert found is not None
        return found.end()

    def _read_cells(self, start: int, place: Place) -> tuple[list[str], str]:
        end = self._text.index("\n", start)
        line, self._position = self._text[start:end], end + 1
        if _COMMENT.match(line):
            return [line.rstrip(SEPARATORS + " ")], ""
        if _RULE.fullmatch(line):
            return [], ""
        remark = ""
        if "#" in line and (found := _REMARK.search(line, line.rfind('"') + 1)):
            line, remark = line[: found.start()], line[found.end() :].strip()
        separator = self._separator or self._own_separator(line, place)
        if '"' in line:
            return self._read_quoted(start, start + len(line), separator, place), remark
        if separator is None:
            return [self._whole_line(line, place)], remark
        cells = line.rstrip(separator + " ").split(separator, MOST_ROWS)
        if separator == "," and not self._is_certain and 0 < line.count(", ") * 4 <= len(cells) - 1 < MOST_ROWS:
            cells = self._rejoin_titles(cells, place)
        return cells, remark

    def _own_separator(self, line: str, place: Place) -> str | None:
        if _ANY_SEPARATOR.search(line) is None:
            return None
        separator = separator_of_line(line.rstrip(SEPARATORS + " "))
        if separator is not None:
            message = f"{quoted(line.strip())} is read as several entries; if it is one, put it in double quotes"
            self._warnings.add("lines with several entries", place, message)
        return separator

    def _whole_line(self, line: str, place: Place) -> str:
        line = line.strip(SEPARATORS + " ")
        if ";" in line or "|" in line or ("," in line and (line.islower() or BARE_COMMA.search(line))):
            self._warn_not_split(place, line)
        elif "," in line:
            self._kept_commas.append(Row(place, (line,)))
        return line

    def _warn_not_split(self, place: Place, line: str) -> None:
        char = max(SEPARATORS, key=line.count)
        message = f'{quoted(line)} is not split; to split every line at "{char}", start the file with "sep={char}"'
        self._warnings.add("lines with a separator", place, message)

    def _rejoin_titles(self, cells: list[str], place: Place) -> list[str]:
        """Rejoins titles that were split at their own comma.

        On a line whose commas mostly have no space after them, a comma with a space is part of a title if the capitals
        suggest so.
        """
        mostly_small = sum(cell.islower() for cell in cells) * 2 > len(cells)
        entries = [[cells[0]]]
        for cell in cells[1:]:
            before = entries[-1]
            if not (cell.startswith(" ") and cell.strip()):
                entries.append([cell])
            elif before[0][:1].isupper() and (mostly_small or cell[1].islower()):
                message = f"{quoted(f'{before[-1]},{cell}')} is read as one entry; if it is two, remove the space"
                self._warnings.add("unclear commas", place, message)
                before.append(cell)
            else:
                message = f"{quoted(f'{before[-1]},{cell}')} is read as two entries; if it is one, put it in quotes"
                self._warnings.add("unclear commas", place, message)
                entries.append([cell])
        return [",".join(parts) for parts in entries]

    def _read_quoted(self, start: int, end: int, separator: str | None, place: Place) -> list[str]:
        """Splits a line that has double quotes into cells. A quoted cell may continue past the line's `end`."""
        cells: list[str] = []
        while start <= end and len(cells) <= MOST_ROWS:
            found = _cell(separator).match(self._text, start)
            assert found is not None
            if found[1] is None:
                cells.append(self._text[start : min(found.end(), end)])
                _check_closed(cells[-1], place)
            else:
                cells.append(found[1].replace('""', '"'))
                if found.end(1) > end:
                    end = self._text.index("\n", found.end())
            start = found.end() + 1
        self._position = max(self._position, end + 1)
        return cells


@cache
def _cell(separator: str | None) -> re.Pattern[str]:
    if separator is None:
        return re.compile(r'[ \t]*+"((?:[^"\n]++|"")*+)"[ \t,;|]*+(?=\n|#\s)|[^\n]*+')
    ending = re.escape(separator)
    return re.compile(rf'[ ]*+"((?:[^"]++|"")*+)"[ ]*+(?=[{ending}\n]|#\s)|[^{ending}\n]*+')


def _check_closed(cell: str, place: Place) -> None:
    if cell.lstrip().startswith('"') and cell.count('"') == 1:
        raise SheetError(
            place, f"the double quote before {quoted(cell.lstrip()[1:])} is not closed; close or remove it"
        )

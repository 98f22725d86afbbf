"""Decides what separates a text's cells, if anything does. A comma may also be part of a title or a name."""

import re
from itertools import islice

from inktable.formats.sheets.rows import HeaderTest

# Ordered from the least to the most likely to be part of a cell's own text.
SEPARATORS = "\t;|,"
BARE_COMMA = re.compile(r"(?<!\d),(?=[^ ])|,(?!\d{3}\b)(?=[^ ])")

_SAMPLE_LINES = 500
_HEADER_LINES = 30
_LINE = re.compile(r"(?m)^[ \t]*+((?:[^\s#]|#[\t;|,]).{0,2000})")
_QUOTED = re.compile(r'"[^"]*"')


def find_separator(text: str, is_header: HeaderTest) -> tuple[str | None, bool]:
    """Returns the text's separator, if it has one, and whether a header row confirms it."""
    lines = [found[1].rstrip(SEPARATORS + " ") for found in islice(_LINE.finditer(text), _SAMPLE_LINES)]
    for line in lines[:_HEADER_LINES]:
        for separator in SEPARATORS:
            if separator in line and is_header([cell.strip(' "') for cell in line.split(separator)]):
                return separator, True
    lines = [_QUOTED.sub('""', line).partition(" # ")[0] for line in lines if line and not line.endswith(":")]
    if len(lines) == 1:
        commonest = max(SEPARATORS, key=lines[0].count)
        return (commonest if commonest in lines[0] else None), False
    counts = {separator: sum(separator in line for line in lines) for separator in SEPARATORS}
    if not _commas_separate(lines):
        counts[","] = 0
    commonest = max(counts, key=counts.__getitem__)
    return (commonest if counts[commonest] * 2 >= len(lines) > 0 else None), False


def separator_of_line(line: str) -> str | None:
    """Returns the separator of a line that has too many of them to be one entry, in a text of one entry per line."""
    line = _QUOTED.sub('""', line).strip()
    for separator, least in (("\t", 1), (";", 2), ("|", 2), (",", 3 if line.islower() else 5)):
        if line.count(separator) >= least:
            return separator
    return "," if len(BARE_COMMA.findall(line)) >= 2 else None


def _commas_separate(lines: list[str]) -> bool:
    """Whether the commas separate cells, rather than being part of titles or names.

    Titles and names have capitals, a space after the comma, seldom two commas, and differ in what follows the comma.
    """
    endings = [line.rpartition(",")[2] for line in lines if "," in line]
    if len(endings) * 2 >= len(lines) and len(set(endings)) * 2 <= len(endings):
        return True
    bare = sum(
        BARE_COMMA.search(line) is not None or '", "' in line or ("," in line and line.islower()) for line in lines
    )
    return bare * 2 >= len(lines) or sum(line.count(",") >= 2 for line in lines) * 2 > len(lines)

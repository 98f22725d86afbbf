"""Proposes what separates a text's cells, and splits it with `csv`."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from inktable.formats.sheets.report import Place, Warnings, bad_choice, quoted, too_large
from inktable.formats.sheets.rows import MOST_CELLS, NameCounter, check_counts

NO_SEPARATOR = "none"

# Ordered from the least to the most likely to be part of a cell's own text.
_USUAL = "\t;|,"
# What people type between a word and its translation. Each is also part of words, as in "T-shirt" and "10:30".
_TYPED = {
    "=": re.compile(r"(?<=.)=++>?(?=.)"),
    "-": re.compile(r"(?<=\S) {1,20}[-–—]{1,2} |-{1,2}>|→|(?<=\w)—"),
    ":": re.compile(r"(?<=.):(?!//|\d\d\b)(?= *+\S)"),
    "/": re.compile(r" / "),
    " ": re.compile(r"(?<=\S)  ++(?=\S)"),
}
# A comma that separates cells, unlike those of "10,000 BC", "I, Robot" and "Silva, Ana".
_BARE_COMMA = re.compile(r'(?<!\d),[^ ]|,(?!\d{3}\b)[^ ]|^\d+, |", "|,.*,|^[^A-ZÀ-Þ]*, [^A-ZÀ-Þ]*$')
_UNIT_SEPARATOR = "\x1f"
_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "space": " "}
_DECLARED = re.compile(r'(?i)"?sep=([^\w\n"])"?[\t;,]*$', re.MULTILINE)
_SAMPLE_LINE = re.compile(r"(?m)^[ \t]*+((?:[^\s#]|#[\t;|,]).{0,2000})")
_QUOTED = re.compile(r'"[^"]*"')
_WHOLLY_QUOTED = re.compile(r'"((?:[^"]++|"")*+)"')
# A code fence, or a line drawn across the page or under a Markdown table's header.
_RULE = re.compile(r"\s*+(?:```\w*+|(?=.*?[-=_*~]{3})[-=_*~|:+ \t]++)\s*+")
_SPLIT_TITLE = re.compile(r"[^,]{0,80}, [^,]{1,80}")
_MOST_LINES_IN_A_ROW = 100


def separator_of(text: str, chosen: str, count_names: NameCounter) -> str:
    if chosen:
        separator = _NAMES.get(chosen.lower(), chosen)
        if separator != NO_SEPARATOR and (len(separator) > 1 or separator in '"\r\n\0'):
            raise bad_choice(f'the separator is one character, "tab" or "none", not {quoted(chosen)}')
        return separator
    if declared := _DECLARED.match(text):
        return declared[1]
    lines = [found[1].rstrip(_USUAL + " ") for found in islice(_SAMPLE_LINE.finditer(text), 500)]
    lines = [line for line in lines if line and not line.endswith(":") and not _RULE.fullmatch(line)]
    for line in lines[:30]:
        for separator in sorted(_USUAL, key=line.count, reverse=True):
            if separator in line and count_names([cell.strip(' "') for cell in line.split(separator)]):
                return separator
    lines = [_QUOTED.sub('""', line).partition(" # ")[0] for line in lines]
    totals = {separator: sum(line.count(separator) for line in lines) for separator in _USUAL}
    patterns = {separator: re.compile(re.escape(separator)) for separator in _USUAL} | {",": _BARE_COMMA} | _TYPED
    counts = {name: sum(bool(pattern.search(line)) for line in lines) for name, pattern in patterns.items()}
    commonest, most_used = max(counts, key=counts.__getitem__), max(totals, key=totals.__getitem__)
    if len(lines) > 1 and counts[commonest] * 2 >= len(lines) + (commonest in _TYPED):
        return commonest
    # A list may be all on one line, perhaps under a title.
    return most_used if totals[most_used] > 2 * (len(lines) - 1) >= 0 else NO_SEPARATOR


def records(text: str, separator: str, warnings: Warnings) -> Iterator[tuple[Place, list[str]]]:
    """Yields the cells of each line, or of several lines where a quoted cell has line breaks."""
    check_counts(0, text.count("\n") - MOST_CELLS)
    lines, index = text.split("\n"), int(bool(_DECLARED.match(text)))
    # Where lines have "T-shirt - camiseta", a bare hyphen does not split them. Where none has, it does.
    typed = _TYPED.get(separator)
    if typed and not any(typed.search(line[:2000]) for line in lines[:500]):
        typed = None
    while index < len(lines):
        line, place, used = lines[index], Place(index + 1), 1
        if not line or _RULE.fullmatch(line):
            cells = []
        elif separator == NO_SEPARATOR:
            whole = _WHOLLY_QUOTED.fullmatch(line := line.strip(_USUAL + " "))
            if "\t" in line:
                warnings.add("POSSIBLY_SEVERAL", place, text=" ".join(line[:200].split()))
            cells = [whole[1].replace('""', '"') if whole else line]
        elif typed and not line.startswith('"') and not re.search(f'"{re.escape(separator)}"', line):
            cells, _ = _split([typed.sub(_UNIT_SEPARATOR, line)], _UNIT_SEPARATOR)
        else:
            cells, used = _split(lines[index : index + (_MOST_LINES_IN_A_ROW if '"' in line else 1)], separator)
            if separator == "," and '"' not in line and 0 < line.count(", ") * 4 < len(cells) > 4:
                for found in _SPLIT_TITLE.finditer(line[:20_000]):
                    warnings.add("POSSIBLY_ONE", place, text=found[0])
        yield place, cells
        index += used


def _split(lines: list[str], separator: str) -> tuple[list[str], int]:
    """Returns the first record's cells, and how many lines it took."""
    check_counts(lines[0].rstrip(separator).count(separator))
    padding = re.compile(f'" ++(?={re.escape(separator)}|$)' if separator != " " else '"$')
    fed = (padding.sub('"', line) + "\n" for line in lines)
    reader = csv.reader(fed, delimiter=separator, skipinitialspace=separator != " ", strict=True)
    try:
        return next(reader), reader.line_num
    except csv.Error:
        # The quotes enclose no cell, as in '"Weird Al" Yankovic'. They are text, and must swallow no later line.
        try:
            return next(csv.reader(lines[:1], delimiter=separator, quoting=csv.QUOTE_NONE)), 1
        except csv.Error:
            raise too_large(f"a cell has over {csv.field_size_limit():,} characters") from None

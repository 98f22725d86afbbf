"""Reads the words out of rows, whether they came from text, a workbook or JSON arrays."""

import re
from collections.abc import Sequence

from inktable.domain.engine.definition import DeckFormat
from inktable.formats.decks.text import LIST_LENGTH, MAX_WORD_LENGTH
from inktable.formats.sheets.report import WHOLE_FILE, SheetError, Warnings, quoted
from inktable.formats.sheets.rows import Row, Sheet
from inktable.formats.wordlists.headers import find_header, layout_of
from inktable.formats.wordlists.inference import infer_layout
from inktable.formats.wordlists.labels import (
    NO_LABEL,
    Label,
    category_value,
    folded,
    level_value,
    named_label,
    number_in,
)
from inktable.formats.wordlists.layout import Layout
from inktable.formats.wordlists.markup import MarkupStripper
from inktable.formats.wordlists.parsed import MOST_WORDS, Item, ParsedWordList
from inktable.formats.wordlists.sections import labelled_rows, without_comments

_NOTES = re.compile(r"notes?|notas|read ?me|leia ?me|leggimi|instructions|instrucoes|istruzioni|about|info|sobre")
_TOTALS = ("total", "totals", "totale", "sum", "soma")


def read_sheets(sheets: Sequence[Sheet], parsed: ParsedWordList) -> None:
    """Reads every sheet but those of notes. A sheet's name may give its words a pile or a level."""
    headed = [find_header([row for row in sheet.rows if not row.is_comment]) is not None for sheet in sheets]
    for sheet, has_header in zip(sheets, headed, strict=True):
        label = named_label(sheet.name)
        is_notes = len(sheets) > 1 and _NOTES.fullmatch(folded(sheet.name))
        if not has_header and label is None and (is_notes or any(headed)):
            message = f'the sheet {quoted(sheet.name)} is left out; to read it, give it a header such as "word"'
            parsed.warnings.add("unused sheets", WHOLE_FILE, message)
        else:
            read_table(sheet, label or NO_LABEL, parsed)


def read_table(sheet: Sheet, label: Label, parsed: ParsedWordList) -> None:
    rows = without_comments(sheet.rows, parsed.warnings)
    layout, rows = _below_header(rows, parsed.warnings)
    labelled = list(
        labelled_rows(_without_total(rows, parsed.warnings), label, parsed.warnings, has_header=layout is not None)
    )
    if layout is None:
        has_sections = any(section != label for _, section in labelled)
        layout = infer_layout([row for row, _ in labelled], parsed.warnings, has_sections=has_sections)
        if len(labelled) > 1 and _is_unknown_header(labelled[0][0], labelled[1][0], layout):
            row = labelled.pop(0)[0]
            parsed.warnings.add("headings", row.place, f"{quoted(', '.join(row.filled))} is read as a header")
    groups, count = [], 0
    for row, section in labelled:
        groups.append(_items(row, layout, section, sheet, parsed))
        count += len(groups[-1])
        parsed.check_capacity(row.place, count)
    stripper = MarkupStripper(groups, parsed.warnings)
    for group in groups:
        parsed.add([item for item in map(stripper.strip, group) if item.text])


def _below_header(rows: list[Row], warnings: Warnings) -> tuple[Layout | None, list[Row]]:
    index = find_header(rows)
    if index is None:
        return None, rows
    header, above = rows[index], rows[:index]
    layout = layout_of(header.cells, header.place, warnings)
    if layout is None:
        raise SheetError(header.place, 'no column of this header is for the words; name that one "word"')
    # A heading over the header is kept for the words below. Anything else there is a title.
    headings = [row for row in above[-1:] if len(row.filled) == 1 and named_label(row.filled[0])]
    if len(above) > 2 or (above and len(header.filled) == 1 and not header.after_gap):
        warnings.add("headings", above[0].place, f"all above the header, which is on {header.place}, is left out")
    return layout, headings + [row for row in rows[index + 1 :] if row.cells != header.cells]


def _without_total(rows: list[Row], warnings: Warnings) -> list[Row]:
    first, *others = rows[-1].filled if len(rows) > 1 else [""]
    if folded(first) in _TOTALS and others and all((number_in(cell) or 0) > 3 for cell in others):
        warnings.add("headings", rows[-1].place, "the row of totals is left out")
        return rows[:-1]
    return rows


def _is_unknown_header(first: Row, second: Row, layout: Layout) -> bool:
    """Whether the first row is a header with unknown names: it has text above a level or a number, as "Stufe" does."""
    pairs = enumerate(zip(first.cells[: layout.width], second.cells, strict=False))
    details = [pair for index, pair in pairs if index not in layout.words]
    return (
        len(first.cells) == layout.width
        and all(name[:1].isalpha() and not (level_value(name) or category_value(name)) for name, _ in details)
        and any(level_value(value) or number_in(value) is not None for _, value in details)
    )


def _items(row: Row, layout: Layout, section: Label, sheet: Sheet, parsed: ParsedWordList) -> list[Item]:
    cells = _title_rejoined(row, layout) if sheet.separator == "," else row.cells
    if len(cells) < len(row.cells):
        message = f"{quoted(cells[min(layout.words)])} is read as one word; double quotes around it make that sure"
        parsed.warnings.add("unclear commas", row.place, message)
    elif len(cells) > layout.width and layout.beyond is None:
        parsed.warnings.add(
            "unused cells", row.place, f"{quoted(cells[-1])} is beyond the last column, and is left out"
        )
    if row.remark and (remark := level_value(row.remark)) and remark.level:
        section = remark.over(section)
    items = layout.items(row.place, cells, section, parsed.warnings)
    if not items and any(map(str.isalnum, "".join(cells))):
        parsed.warnings.add("rows with no word", row.place, "the row has no word, and is left out")
    return _cell_split(items[0], parsed) if len(items) == 1 else items


def _title_rejoined(row: Row, layout: Layout) -> tuple[str, ...]:
    """Rejoins a word that was split at an unquoted comma, which made its row too long and shifted the later cells."""
    cells, extra = row.cells, len(row.cells) - layout.width
    if extra <= 0 or layout.beyond is not None or len(layout.words) != 1:
        return cells
    start = min(layout.words)
    parts = cells[start : start + extra + 1]
    if len(parts) < 2 or not all(parts) or level_value(parts[1]) or category_value(parts[1]):
        return cells
    title = re.sub(r"(?<=\d), (?=\d{3}\b)", ",", ", ".join(parts))
    return (*cells[:start], title, *cells[start + extra + 1 :])


def _cell_split(item: Item, parsed: ParsedWordList) -> list[Item]:
    """Splits a cell that holds a whole list: the seven words of a deck of lists, or more text than any word has."""
    is_long = len(item.text) > MAX_WORD_LENGTH
    if not is_long and (parsed.deck_format is DeckFormat.WORDS or item.text.isalpha()):
        return [item]
    separator = max(",;|/", key=item.text.count)
    parts = [text for part in item.text.split(separator, MOST_WORDS) if (text := part.strip())]
    if len(parts) < LIST_LENGTH or (len(parts) > LIST_LENGTH and not is_long):
        return [item]
    if parsed.deck_format is not DeckFormat.LISTS:
        parsed.warnings.add("cells with several words", item.place, f"{quoted(item.text)} is read as several words")
    return [item._replace(text=text) for text in parts]

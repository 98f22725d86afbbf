"""Finds the headings among a list's words, and the pile or level that they give to the words below."""

import re

from inktable.formats.sheets.rows import SPREADSHEET_ERROR, Row
from inktable.formats.sheets.tables import Table, folded, is_comment
from inktable.formats.wordlists.labels import NO_LABEL, Label, named_label

_MARKED = re.compile(
    r"\[([^\[\]]+)\]:?|(.+):|[-=*_~]{2,} *(.*?[^-=*_~ ]):? *[-=*_~]{2,}|(?i:categor[iy]a?|level|n[ií]vel|livello): (.+)"
)
_NEVER_A_WORD = re.compile(
    r"(level|nivel|livello) \d|\d (points?|pontos?|punt[oi])|actions|objects|acoes|objetos|azioni|oggetti"
)


def section_labels(table: Table, rows: list[Row]) -> dict[int, Label]:
    """Takes the headings out of the table's body, and returns each row's label by its number.

    `rows` are all of the sheet's. Piles may have levels under them, or levels piles: the first heading is an outer one.
    """
    headings = _headings(table) | {row.place.row: row.filled[0] for row in table.titles}
    headings |= {row.place.row: row.cells[0] for row in rows if is_comment(row) and row.cells[0].startswith("##")}
    table.drop_headings()
    labels, label, levels_are_outer = {}, NO_LABEL, None
    for row in rows:
        if (heading := headings.get(row.place.row)) is not None:
            if named := named_label(heading):
                levels_are_outer = not named.category if levels_are_outer is None else levels_are_outer
                label = named if (named.level if levels_are_outer else named.category) else named.over(label)
            else:
                label = Label(level=label.level if levels_are_outer else 0)
        labels[row.place.row] = label
    return labels


def _headings(table: Table) -> dict[int, str]:
    rows, found = table.rows, {}
    lone = {row: row.filled[0][:200] for row in rows if len(row.filled) == 1 and row.place.row not in table.kept}
    is_table = len(lone) * 2 <= len(rows)
    # A label at the top or after a gap is a heading if there are several. So are "easy" at the top and a later "hard".
    labels = {row: label for row, text in lone.items() if "#" not in text and (label := named_label(text))}
    by_level = bool(rows) and labels.get(rows[0], NO_LABEL).level > 0
    placed = {row for row, label in labels.items() if row is rows[0] or row.after_gap or (by_level and label.level)}
    placed |= {row for row in labels if lone[row].isupper() and not rows[-1].filled[0].isupper()}
    for row, text in lone.items():
        if marked := _MARKED.fullmatch(text):
            name = found[row.place.row] = text if named_label(text) else marked[marked.lastindex or 0]
            table.leave_out(row, warn=text.startswith("[") and not named_label(name))
        elif text.startswith("#") and not (table.header or SPREADSHEET_ERROR.match(text)):
            table.leave_out(row)
        elif row in labels and (
            (is_table and row.cells[0]) or _NEVER_A_WORD.fullmatch(folded(text)) or (row in placed and len(placed) > 1)
        ):
            found[row.place.row] = text
            table.leave_out(row)
        elif row.after_gap and (row in labels or (is_table and not table.header)):
            table.grid.warnings.add("POSSIBLE_HEADING", row.place, text=text, role="word")
    table.grid.summary.heading |= table.is_first and any(row.place.row in found for row in rows[:1])
    return found

"""Reads names that have no header over them, as they are pasted from a message."""

import re
from collections.abc import Sequence

from inktable.formats.rosters.columns import folded, is_header
from inktable.formats.sheets.report import Place, SheetError, Warnings, quoted
from inktable.formats.sheets.rows import Row, Sheet
from inktable.games.registry import GAMES

Name = tuple[Place, str]

_LIST_MARKER = re.compile(r"(?:[-*+–—] |[•·◦▪‣●] ?)(?:\[[ xX]?\] )?|\(?\d{1,4} ?(?:[.):º°]+|[-–])(?!\d) ?")
_BARE_NUMBER = re.compile(r"#?(\d{1,4}) (?=\S)")
_NUMBER_CELL = re.compile(r"#?\d{1,4}(?:\.0|[.)º°])?|[-*•]")
_GAME_TITLES = "|".join(re.escape(folded(game.title)) for game in GAMES.values())
_TITLE = re.compile(
    r"\b(?:tournament|roster|list|players|entrants|cup|night|torneio|campeonato|lista|jogadores|inscritos"
    rf"|participant[es]+|torneo|elenco|giocatori|iscritti|partecipanti|{_GAME_TITLES}|20\d\d)\b"
)


def listed_names(sheet: Sheet, rows: list[Row], warnings: Warnings) -> list[Name]:
    rows = _without_headings(rows, warnings)
    if len(rows) == 1:
        cells = rows[0].filled[0].split(",") if is_one_line_list(rows) else rows[0].filled
        label, colon, first = cells[0].partition(": ")
        if colon and (is_header([label]) or _TITLE.search(folded(label))):
            cells[0] = first
        names = [(rows[0].place, cell.strip()) for cell in cells if cell.strip()]
        if len(names) == 2 and sheet.separator == ",":
            message = f"{quoted(', '.join(rows[0].filled))} is read as two names; if it is one, put it in double quotes"
            warnings.add("unclear commas", rows[0].place, message)
        return without_list_markers(names)
    is_numbered = all(_NUMBER_CELL.fullmatch(row.filled[0]) for row in rows) and any(row.filled[1:] for row in rows)
    names = []
    for row in rows:
        cells = row.filled[is_numbered:]
        # A line of three or more cells is a list of names only in a text that has no columns.
        if len(cells) == 2 or (len(cells) > 2 and (sheet.separator or sheet.name)):
            raise SheetError(
                row.place,
                f"it is unclear what {quoted(cells[1])} is; add a header such as "
                '"name, team, seed, club", or give one name a line, in double quotes if it has a comma',
            )
        names += [(row.place, cell) for cell in cells]
    return without_list_markers(names)


def is_one_line_list(rows: list[Row]) -> bool:
    return len(rows) == 1 and len(rows[0].filled) == 1 and rows[0].filled[0].count(",") > 1


def without_list_markers(names: Sequence[Name]) -> list[Name]:
    """Strips bullets and list numbers if at least half the names have them, so a lone "50 Cent" stays whole."""
    numbers = [int(found[1]) if (found := _BARE_NUMBER.match(name)) else 0 for _, name in names]
    pattern = _BARE_NUMBER if len(names) > 1 and numbers == list(range(1, len(names) + 1)) else _LIST_MARKER
    markers = [pattern.match(name) for _, name in names]
    if sum(map(bool, markers)) * 2 < len(names):
        return list(names)
    bare = [
        (place, name[found.end() :] if found else name) for (place, name), found in zip(names, markers, strict=True)
    ]
    return [(place, name) for place, name in bare if name]


def _without_headings(rows: list[Row], warnings: Warnings) -> list[Row]:
    kept = []
    titles = _title_rows(rows, warnings)
    for index, row in enumerate(rows):
        text = ", ".join(row.filled)
        if index < titles or text.endswith(":"):
            warnings.add("headings", row.place, f"{quoted(text)} is read as a heading, and left out")
        elif row.is_comment and text[1:2].isalpha():
            message = f'{quoted(text)} is read as a comment; if it is a name, start the list with the line "name"'
            warnings.add("comments", row.place, message)
        else:
            kept.append(row)
    return kept


def _title_rows(rows: list[Row], warnings: Warnings) -> int:
    """Counts the title rows above the list: those before its first bullet, or before a gap if they read as a title."""
    has_marker = [bool(_LIST_MARKER.match(row.filled[0]) or _NUMBER_CELL.fullmatch(row.filled[0])) for row in rows]
    first = has_marker.index(True) if True in has_marker[:4] else 0
    if first and len(rows) > first + 1 and all(has_marker[first:]):
        return first
    gap = next((index for index, row in enumerate(rows[1:4], start=1) if row.after_gap), 0)
    if len(rows) > 1 and _TITLE.search(folded(rows[0].filled[0])) and (gap or len(rows[1].filled) > 2):
        return gap or 1
    is_apart = gap == 1 and len(rows) > 2 and not any(row.after_gap for row in rows[2:])
    if rows and not rows[0].cells[-1].endswith(":") and (is_apart or _TITLE.search(folded(rows[0].filled[0]))):
        message = f'{quoted(rows[0].filled[0])} is read as a name; if it is a title, start its line with "# "'
        warnings.add("headings", rows[0].place, message)
    return 0

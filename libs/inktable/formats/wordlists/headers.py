"""Finds a table's header, and reads the layout from it."""

from collections.abc import Sequence

from inktable.formats.decks.text import LIST_LENGTH
from inktable.formats.sheets.report import Place, Warnings, quoted
from inktable.formats.sheets.rows import Row
from inktable.formats.wordlists.labels import (
    NO_LABEL,
    Label,
    category_value,
    folded,
    level_value,
    named_label,
    number_in,
)
from inktable.formats.wordlists.layout import DETAILS, Layout, lay_out
from inktable.formats.wordlists.names import Role, is_numbered_word, is_plural_word, role_of

MOST_COLUMNS = 64

_HEADER_ROWS = 30
_ROWS_COMPARED = 20
_PLACES_IN_A_LIST = ([*"1234567"], [*"abcdefg"])


def is_header(cells: Sequence[str]) -> bool:
    """Whether a row of several cells names its columns, going by the row alone."""
    names = [cell for cell in cells if cell]
    if not 1 < len(names) <= MOST_COLUMNS:
        return False
    roles = [role_of(name) for name in names]
    if _list_columns(cells):
        return any(roles)
    if any(number_in(name) is not None for name in names):
        return False
    known = sum(role is not None for role in roles)
    has_details = any(role in DETAILS for role in roles)
    if len(names) >= LIST_LENGTH and not has_details:
        return sum(map(is_numbered_word, names)) > 1 or (Role.WORD in roles and known * 4 > len(names) * 3)
    if Role.WORD in roles:
        return known > 1 or not any(map(named_label, names))
    if roles[0] is Role.MAYBE_WORD and len(names) == 2 and " " not in names[0]:
        return known > 1 or not (level_value(names[1]) or category_value(names[1]))
    return known * 2 > len(names) and (Role.MAYBE_WORD in roles or has_details)


def find_header(rows: Sequence[Row]) -> int | None:
    """Returns the index of the header row, if any. A title may look like one, so a clearer header below it wins."""
    found, is_first = None, True
    for index, row in enumerate(rows[:_HEADER_ROWS]):
        names = row.filled
        if len(names) == 1:
            if is_first and _heads_one_column(rows, index):
                found = index
            continue
        known = sum(role_of(name) is not None for name in names[:MOST_COLUMNS])
        below = rows[index + 1 : index + _ROWS_COMPARED]
        is_clear = known > 1 and known * 2 >= len(names)
        if is_first and _heads_piles(row, below):
            return index
        if is_header(row.cells) and (is_first or is_clear) and (below or known == len(names)):
            if is_clear:
                return index
            found = index
        is_first = False
    return found


def layout_of(names: Sequence[str], place: Place, warnings: Warnings) -> Layout | None:
    """Returns the layout that these column names describe, or None if no column can be taken to hold the words."""
    roles = {index: role_of(name) for index, name in enumerate(names) if name}
    details = {index: role for index, role in roles.items() if role is not None and role in DETAILS}
    words = _word_columns(names, roles) or _unnamed_word_columns(names, roles, place, warnings)
    if not words:
        return None
    for index, role in roles.items():
        if index not in words and index not in details and role is not Role.UNUSED and names[index] != "#":
            warnings.add_once("unused columns", place, f"the column {quoted(names[index])} is left out")
    is_open = max(words) == len(names) - 1 and (len(words) > 1 or is_plural_word(names[-1]))
    return lay_out(words, details, len(names), is_open=is_open)


def _word_columns(names: Sequence[str], roles: dict[int, Role | None]) -> dict[int, Label]:
    if columns := _list_columns(names) or _columns_named_alike(names, roles, Role.WORD):
        return dict.fromkeys(columns, NO_LABEL)
    labels = {index: named_label(names[index]) for index, role in roles.items() if role is None}
    if any(labels.values()):
        return {index: label or NO_LABEL for index, label in labels.items() if names[index] != "#"}
    return dict.fromkeys(_columns_named_alike(names, roles, Role.MAYBE_WORD), NO_LABEL)


def _columns_named_alike(names: Sequence[str], roles: dict[int, Role | None], role: Role) -> list[int]:
    """Returns the columns with this role that are numbered, or named the same as the first.

    Two columns called "word" both hold words, but after "word", one called "palavra" holds translations.
    """
    columns = [index for index in roles if roles[index] is role]
    return [index for index in columns if is_numbered_word(names[index]) or names[index] == names[columns[0]]]


def _unnamed_word_columns(
    names: Sequence[str], roles: dict[int, Role | None], place: Place, warnings: Warnings
) -> dict[int, Label]:
    unknown = [index for index, name in enumerate(names) if roles.get(index) is None and name != "#"]
    if len(unknown) not in (1, LIST_LENGTH):
        return {}
    message = f'no column is called "word", so the words are taken from {quoted(names[unknown[0]])}'
    warnings.add_once("unnamed columns", place, message + (" on" if len(unknown) > 1 else ""))
    return dict.fromkeys(unknown, NO_LABEL)


def _list_columns(names: Sequence[str]) -> list[int]:
    """Returns the indexes of the columns named "1" to "7" or "a" to "g", which are the places in a list."""
    columns = [index for index, name in enumerate(names) if len(name) == 1 and name != "#"]
    return columns if [names[index].lower() for index in columns] in _PLACES_IN_A_LIST else []


def _heads_one_column(rows: Sequence[Row], index: int) -> bool:
    """Whether this row is the header of a single column.

    Further down a list, "word" is just a word, unless everything above it looks like a title.
    """
    name = rows[index].filled[0]
    if role_of(name) is not Role.WORD or is_numbered_word(name):
        return False
    if any(len(row.cells) > len(rows[index].cells) for row in rows[index + 1 : index + _ROWS_COMPARED]):
        return False
    return index == 0 or (index <= 3 and (rows[index].after_gap or all(map(_looks_like_title, rows[:index]))))


def _looks_like_title(row: Row) -> bool:
    return " " in row.filled[0] or row.filled[0].endswith(":") or folded(row.filled[0]) in ("list", "lista")


def _heads_piles(row: Row, below: Sequence[Row]) -> bool:
    """Whether the row names a pile or a level over each column: "Action, Object, Mix", but not "kite, object, easy"."""
    if len(row.cells) > MOST_COLUMNS:
        return False
    named = [index for index, cell in enumerate(row.cells) if named_label(cell)]
    others = [cell for cell in row.filled if not named_label(cell) and role_of(cell) is None]
    values = [each.cells[index] for each in below for index in named if index < len(each.cells) and each.cells[index]]
    return len(named) >= max(2, len(others)) and sum(bool(level_value(value)) for value in values) * 2 < len(values)

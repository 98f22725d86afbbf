"""Works out a table's layout from its values, where it has no header."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from inktable.formats.decks.text import LIST_LENGTH
from inktable.formats.sheets.report import Warnings, quoted
from inktable.formats.sheets.rows import Row
from inktable.formats.wordlists.labels import NO_LABEL, category_value, level_value, number_in
from inktable.formats.wordlists.layout import Layout, lay_out
from inktable.formats.wordlists.names import Role

_SAMPLE_ROWS = 500
_SAMPLE_COLUMNS = 16
_NUMBERING = re.compile(r"(\d{1,6})[.)]?")
_BULLETS = frozenset("-*•·–")


def infer_layout(rows: Sequence[Row], warnings: Warnings, *, has_sections: bool) -> Layout:
    sample = [row for row in rows if len(row.cells) > 1][:_SAMPLE_ROWS]
    width = Counter(len(row.cells) for row in sample).most_common(1)[0][0] if sample else 1
    columns = _columns(sample) if 1 < width <= _SAMPLE_COLUMNS else {}
    roles = _roles(columns, width, sample, warnings)
    words = [index for index in columns if index not in roles]
    if not roles or not words:
        if width == 2 or not has_sections:
            _warn_if_ambiguous(rows, sample, width, warnings)
        return lay_out({}, {}, 0, is_open=True)
    details = {index: role for index, role in roles.items() if role is not Role.UNUSED}
    usual = [index for index in words if index < width] or words[:1]
    if len(usual) > 2 or not details or _alternate(usual, details):
        return lay_out(dict.fromkeys(words, NO_LABEL), details, max(columns) + 1, is_open=len(usual) > 1)
    for index in usual[1:]:
        message = f"column {index + 1}, with {quoted(columns[index][0])}, is left out; to use it, add a header"
        warnings.add("unused columns", sample[0].place, message)
    return lay_out({usual[0]: NO_LABEL}, details, max(width, max(roles) + 1))


def _columns(sample: Sequence[Row]) -> dict[int, list[str]]:
    columns: dict[int, list[str]] = {}
    for row in sample:
        for index, cell in enumerate(row.cells[:_SAMPLE_COLUMNS]):
            if cell:
                columns.setdefault(index, []).append(cell)
    return dict(sorted(columns.items()))


def _roles(columns: dict[int, list[str]], width: int, sample: Sequence[Row], warnings: Warnings) -> dict[int, Role]:
    """Returns the role of each column that does not hold words."""
    roles = {}
    most_different = max((len(set(values)) for values in columns.values()), default=0)
    for index, values in columns.items():
        if len(values) == 1 and not _one_value_tells(index, values[0], width):
            continue
        if index == min(columns) and _is_numbering(values, width):
            roles[index] = Role.UNUSED
            if len(values) <= 3 and values[0].isdigit():
                message = 'the first column is read as numbering; if it holds points, add a header: "points,word"'
                warnings.add("unused columns", sample[0].place, message)
        elif role := _role_of_values(values, most_different):
            roles[index] = role
            if role is Role.UNUSED:
                message = f"column {index + 1} holds numbers that are not levels, and is left out"
                warnings.add("unused columns", sample[0].place, message)
    if columns and len(roles) == len(columns):
        del roles[min(columns)]
    return roles


def _one_value_tells(index: int, value: str, width: int) -> bool:
    """Whether a column's only value is enough to infer its role.

    It is in "kite,object,1", and for a level beside one list of seven.
    """
    return 0 < index < width <= 3 or (width == LIST_LENGTH + 1 and index in (0, LIST_LENGTH) and value.isdigit())


def _is_numbering(values: Sequence[str], width: int) -> bool:
    if _BULLETS.issuperset(values):
        return True
    numbers = [int(found[1]) for value in values if (found := _NUMBERING.fullmatch(value))]
    may_be_levels = width == LIST_LENGTH + 1 and len(values) <= 4
    return not may_be_levels and numbers in (list(range(len(values))), list(range(1, len(values) + 1)))


def _role_of_values(values: Sequence[str], most_different: int) -> Role | None:
    levels = sum(bool(label and label.level) for label in map(level_value, values))
    piles = sum(bool(label and label.category) for label in map(category_value, values))
    numbers = sum(number_in(value) is not None for value in values)
    if max(levels, piles) * 2 > len(values):
        return Role.LEVEL if levels >= piles else Role.CATEGORY
    if numbers * 2 > len(values):
        return Role.UNUSED
    repeats = len(values) >= 4 and len(set(values)) * 2 <= min(most_different, len(values))
    return Role.CATEGORY if repeats else None


def _alternate(words: Sequence[int], details: Mapping[int, Role]) -> bool:
    """Whether two tables stand side by side: word, points, word, points."""
    return len(words) > 1 and all(index + 1 in details for index in words)


def _warn_if_ambiguous(rows: Sequence[Row], sample: Sequence[Row], width: int, warnings: Warnings) -> None:
    """Warns where reading every cell as a word may be wrong.

    Rows of equal width may be a table of words and something else, and two entries on a single line may be one title.
    """
    if len(rows) == 1 and len(rows[0].cells) == 2:
        message = "the line is read as two words; if it is one, put it in double quotes"
        warnings.add("unclear commas", rows[0].place, message)
    elif len(sample) > 1 and width != LIST_LENGTH and sum(len(row.cells) == width for row in sample) * 2 > len(sample):
        message = 'there is no header, so every cell is read as a word; to read one column, name it "word"'
        warnings.add("tables with no header", sample[0].place, message)

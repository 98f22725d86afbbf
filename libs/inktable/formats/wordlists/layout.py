"""Which columns of a table hold words, and which say something about them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from inktable.formats.sheets.report import Place, Warnings, quoted
from inktable.formats.wordlists.labels import NO_LABEL, Label, category_value, level_value
from inktable.formats.wordlists.names import Role
from inktable.formats.wordlists.parsed import MOST_ALIASES, Item

DETAILS = (Role.POINTS, Role.LEVEL, Role.CATEGORY, Role.SYNONYMS, Role.SHORT_NAMES)

_ALIAS_SEPARATOR = re.compile(r"[;,|]| / ")


@dataclass(frozen=True)
class WordColumn:
    # The pile or level that the column's name gives to all its words.
    label: Label = NO_LABEL
    details: Mapping[Role, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Layout:
    words: Mapping[int, WordColumn]
    width: int
    # How to read the cells beyond the width, if they are words.
    beyond: WordColumn | None = None

    def items(self, place: Place, cells: Sequence[str], label: Label, warnings: Warnings) -> list[Item]:
        items = []
        for index, text in enumerate(cells):
            column = self.words.get(index) if index < self.width else self.beyond
            if text and column is not None:
                item = Item(place, text, column.label.over(label))
                items.append(_with_details(item, column, cells, warnings) if column.details else item)
        return items


def lay_out(words: Mapping[int, Label], details: Mapping[int, Role], width: int, *, is_open: bool = False) -> Layout:
    """Builds a layout, linking each word column to its detail columns, such as points or synonyms.

    A detail that has one column applies to all the words of a row. One that has several applies to the word before
    each.
    """
    by_role = {role: [index for index in sorted(details) if details[index] is role] for role in DETAILS}

    def details_of(word: int) -> dict[Role, int]:
        return {
            role: next((index for index in indexes if index > word), indexes[0])
            for role, indexes in by_role.items()
            if indexes
        }

    columns = {index: WordColumn(label, details_of(index)) for index, label in words.items()}
    return Layout(columns, width, WordColumn(details=details_of(width)) if is_open else None)


def label_in(role: Role, text: str, place: Place, warnings: Warnings) -> Label:
    """Parses a category, level or points cell, and warns if its value is unknown."""
    label = category_value(text) if role is Role.CATEGORY else level_value(text)
    if label is not None or not text:
        return label or NO_LABEL
    if role is Role.CATEGORY:
        message = f"the category {quoted(text)} is not action, object or mix, so its words get none"
        warnings.add_once("unknown categories", place, message)
    else:
        message = f"the value {quoted(text)} is not a level such as 1, 2, 3, easy, medium or hard, and is left out"
        warnings.add_once("unknown levels", place, message)
    return NO_LABEL


def _with_details(item: Item, column: WordColumn, cells: Sequence[str], warnings: Warnings) -> Item:
    label, aliases = NO_LABEL, {}
    for role, index in column.details.items():
        text = cells[index] if index < len(cells) else ""
        if role in (Role.SYNONYMS, Role.SHORT_NAMES):
            parts = _ALIAS_SEPARATOR.split(text, maxsplit=2 * MOST_ALIASES)
            aliases[role] = tuple(filter(None, map(str.strip, parts)))
        else:
            label = label.over(label_in(role, text, item.place, warnings))
    synonyms, short_names = aliases.get(Role.SYNONYMS, ()), aliases.get(Role.SHORT_NAMES, ())
    return Item(item.place, item.text, label.over(item.label), synonyms, short_names)

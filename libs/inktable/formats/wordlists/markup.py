"""Strips the markup after a word: a tag, a remark, or a level in brackets."""

import re
from collections.abc import Sequence

from inktable.formats.sheets.report import Warnings
from inktable.formats.sheets.tables import mostly
from inktable.formats.wordlists.labels import NO_LABEL, level_value
from inktable.formats.wordlists.parsed import Item

_LONGEST = 300
# "C#" and "Mambo #5" have no tag, and "\#" starts none.
_TAG = re.compile(r"(?<=[^\\ ])(?: # (?!\d+$)(?P<remark>.*)|(?:#| #(?!\d))(?P<tag>\w[\w -]*?)(?= ?#|$))")
_LAST_VALUE = re.compile(r"(.+)(?:[(\[]([^(\[]+)[)\]]| #(\d))")


def ends_with_levels(sample: Sequence[str]) -> bool:
    """A "(2)" or " #2" after a word could be part of a title, so it is a level only if most words have one."""
    values = [found[2] or found[3] if (found := _LAST_VALUE.fullmatch(text[:_LONGEST])) else "" for text in sample]
    return len(sample) > 1 and mostly(lambda value: (level_value(value) or NO_LABEL).level, values)


def without_markup(item: Item, warnings: Warnings, *, has_levels: bool) -> Item:
    if item.text.isalpha() or len(item.text) > _LONGEST:
        return item
    text, label = item.text, NO_LABEL
    if has_levels and (last := _LAST_VALUE.fullmatch(text)) and (level := level_value(last[2] or last[3])):
        text, label = last[1].strip(), level
    for found in _TAG.finditer(text):
        if (named := level_value(found["tag"] or found["remark"])) is None and found["tag"]:
            warnings.add("UNKNOWN_LEVEL", item.place, text=found[0].strip())
        label = label.over(named or NO_LABEL)
    return item._replace(text=_TAG.sub("", text).replace("\\#", "#").strip(), label=label.over(item.label))

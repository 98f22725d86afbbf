"""Strips the markup after a word: a tag, a remark, or a level in brackets."""

import html
import re
from collections.abc import Sequence

from inktable.formats.sheets.report import Warnings
from inktable.formats.wordlists.labels import NO_LABEL, level_value
from inktable.formats.wordlists.parsed import Item

_LONGEST = 300
_TAG = re.compile(r"(.*[^\\ ])(?: # (?!\d+$)(.*)|( ?)#(\w[\w -]*))")
_BRACKETED = re.compile(r"(.+)[(\[]([^(\[]+)[)\]]")
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{2,6}|#x[0-9a-fA-F]{2,5});")


class MarkupStripper:
    """A number after a word could be part of a title, so it is stripped only if most words of the list have one."""

    def __init__(self, sample: Sequence[str], warnings: Warnings) -> None:
        self._warnings = warnings
        self._tagged = sum(_TAG.fullmatch(text[:_LONGEST]) is not None for text in sample) * 2 > len(sample)
        bracketed = [found[2] for text in sample if (found := _BRACKETED.fullmatch(text[:_LONGEST]))]
        self._bracketed = sum(bool((level_value(each) or NO_LABEL).level) for each in bracketed) > max(
            1, len(sample) / 2
        )

    def strip(self, item: Item) -> Item:
        if item.text.isalpha() or len(item.text) > _LONGEST:
            return item
        text, label = _ENTITY.sub(_character, item.text), NO_LABEL
        if self._bracketed and (found := _BRACKETED.fullmatch(text)) and (level := level_value(found[2])):
            text, label = found[1], level
        # A word may have a remark, a tag for its pile and one for its level.
        for _ in range(3):
            if "#" not in text or not (found := _TAG.fullmatch(text)):
                break
            word, remark, space, tag = found.groups()
            if space and tag[0].isdigit() and not (self._tagged and text == item.text):
                break
            if (named := level_value(tag or remark)) is None and tag:
                self._warnings.add("UNKNOWN_LEVEL", item.place, text=f"#{tag}")
            text, label = word, label.over(named or NO_LABEL)
        return item._replace(text=text.replace("\\#", "#").strip(), label=label.over(item.label))


def _character(found: re.Match[str]) -> str:
    char = html.unescape(found[0]).replace("\xa0", " ")
    return char if char.isprintable() and char not in " \ufffd" else found[0]

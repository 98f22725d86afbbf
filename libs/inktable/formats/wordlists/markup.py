"""Strips the markup around a word: a bullet or a list number before it, and a tag or a level after it."""

import html
import re
from collections.abc import Sequence

from inktable.formats.sheets.report import Warnings, quoted
from inktable.formats.sheets.rows import SPREADSHEET_ERROR
from inktable.formats.wordlists.labels import NO_LABEL, Label, level_value
from inktable.formats.wordlists.parsed import Item

_LONGEST = 300
_BULLET = re.compile(r"(?:[-*+–—] |[•·▪◦●‣] ?)(?:\[[ xX]\] )?(?=.)")
_NUMBER = re.compile(r"(\d{1,6})(?:[.)] ?(?=\D)|[.)] | ?[-–:] |( ))(?=.)")
_TAG = re.compile(r"(.*[^\\ ])( ?)#(\w[\w -]*)")
_SUFFIX = re.compile(r"(.+)(?:[,;|=]| [-–] |: )([^,;|=:]+)")
_BRACKETED = re.compile(r"(.+)[(\[]([^(\[]+)[)\]]")
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{2,6}|#x[0-9a-fA-F]{2,5});")
_SUSPECTS = {
    r"\d{4}-\d\d-\d\d( .*)?|\d\d:\d\d:\d\d": "is a date or a time; if the spreadsheet changed it, format it as text",
    r".*(</\w+>|<br ?/?>|\*\*.+\*\*|\]\(http).*": "holds HTML or Markdown, which players will see",
    r".*[a-z]Ã[\x80-\xbf].*|.*Ã[\x80-\xbf][a-z].*": 'has garbled accents, such as "Ã©" for "é"',
    r"//.*": 'is read as a word; a comment starts with "#"',
    r".*[^\d,],[^ ,]+,[^ ].*": "is read as one word; if it is several, give each its own cell, line or string",
    SPREADSHEET_ERROR.pattern: "is a spreadsheet's error",
    r".*[a-zA-Z]\?+[a-z].*": 'may have lost a letter to a "?" when the file was saved',
}
_SUSPECT = re.compile("|".join(f"(?P<n{index}>{pattern})" for index, pattern in enumerate(_SUSPECTS)))


class MarkupStripper:
    """Strips one list's markup.

    A number or a level could be part of a title, so it is stripped only if most words of the list have one.
    """

    def __init__(self, groups: Sequence[Sequence[Item]], warnings: Warnings) -> None:
        self._warnings = warnings
        firsts = [group[0].text[:_LONGEST] for group in groups[:500] if group]
        texts = [item.text[:_LONGEST] for group in groups[:500] for item in group[:500]][:500]
        self._numbered = _are_numbered(firsts) or _are_numbered(texts)
        self._tagged = sum(_TAG.fullmatch(text) is not None for text in texts) * 2 > len(texts)
        self._suffixed = sum(_suffix(text) is not None for text in texts) > max(1, len(texts) / 2)

    def strip(self, item: Item) -> Item:
        text, label = item.text, NO_LABEL
        if text.isalpha() or len(text) > _LONGEST:
            return item
        if found := _BULLET.match(text) or (self._numbered and _NUMBER.match(text)):
            text = text[found.end() :]
        text = _ENTITY.sub(_character, text)
        # A word may have two tags or suffixes: one for the pile and one for the level.
        for _ in Label._fields:
            if "#" in text and (tagged := self._tag(text, item)):
                text, label = tagged[0], label.over(tagged[1])
            elif self._suffixed and (suffixed := _suffix(text)) and label.over(suffixed[1]) != label:
                text, label = suffixed[0], label.over(suffixed[1])
            else:
                break
        return self._warn_if_suspect(item._replace(text=text.replace("\\#", "#").strip(), label=label.over(item.label)))

    def _warn_if_suspect(self, item: Item) -> Item:
        if found := _SUSPECT.fullmatch(item.text[:_LONGEST]):
            suspicion = list(_SUSPECTS.values())[int(str(found.lastgroup)[1:])]
            self._warnings.add("doubtful words", item.place, f"{quoted(item.text)} {suspicion}")
        return item

    def _tag(self, text: str, item: Item) -> tuple[str, Label] | None:
        found = _TAG.fullmatch(text)
        if found is None:
            return None
        word, space, tag = found.groups()
        if space and tag[0].isdigit() and not (self._tagged and text == item.text):
            return None
        label = level_value(tag)
        if label is None:
            message = f'the tag of {quoted(text)} is no level or pile, and is left out; to keep it, write "\\#"'
            self._warnings.add("unknown tags", item.place, message)
        return word, label or NO_LABEL


def _are_numbered(texts: Sequence[str]) -> bool:
    """Whether most texts start with a list number.

    Numbers followed by only a space must count up from 1, since "101 Dalmatians" and "12 Monkeys" are titles.
    """
    found = [each for text in texts if (each := _NUMBER.match(text))]
    counts_up = [int(each[1]) for each in found] == list(range(1, len(found) + 1))
    marked = len(found) if counts_up and len(found) > 2 else sum(each[2] is None for each in found)
    return marked > max(1, len(texts) / 2)


def _suffix(text: str) -> tuple[str, Label] | None:
    """Splits a trailing pile or level from a word. In brackets only a level counts: "bat (animal)" has a note."""
    if (found := _SUFFIX.fullmatch(text)) and (label := level_value(found[2].strip())):
        return found[1].strip(), label
    if (found := _BRACKETED.fullmatch(text)) and (label := level_value(found[2])) and label.level:
        return found[1].strip(), label
    return None


def _character(found: re.Match[str]) -> str:
    char = html.unescape(found[0])
    return char if char.isprintable() and char not in " \ufffd" else found[0]

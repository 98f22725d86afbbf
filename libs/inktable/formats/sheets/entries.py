"""What words and names have in common: bullets and numbers before them, and signs that they were misread."""

import re
from collections.abc import Sequence

from inktable.formats.sheets.decoding import LOST
from inktable.formats.sheets.report import Place, Warnings
from inktable.formats.sheets.rows import SPREADSHEET_ERROR
from inktable.protocol.names import is_blank

_BULLET = re.compile(r"(?:[-*+–—] |[•·▪◦●‣] ?)(?:\[[ xX]?\] )?")
LIST_MARKER = re.compile(rf"{_BULLET.pattern}|\(?\d{{1,6}}(?: ?[.):º°]+(?!\d) ?| ?[-–] |[-–](?!\d))")
_BARE_NUMBER = re.compile(r"#?(\d{1,6}),? (?=\S)")
_SEVERAL = re.compile(
    r"[a-zß-ÿ]{3}\.$|\w: [a-z]|"
    r"[;|]|\w ?= ?\w|\w [-–—] \w|[^\d,],[^ ]|\d,[^\d ]|^[^A-ZÀ-Þ]*[^\dA-ZÀ-Þ], [^A-ZÀ-Þ]*$"
)
_DOUBTFUL = re.compile(
    r"^(?:\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d{2,4}|\d\d:\d\d:\d\d|//)|</\w+>|<br|<img|\*\*.+\*\*|https?://|\[sound:|\{\{"
    r"|&#?\w+;|[\[{]$"
    r"|Ã[\x80-\xbf]|[a-zA-Z]\?+[a-z]|\w@\w+\.\w|\.(?:png|jpe?g|svg|gif|mp3)$"
)


def marker_of(texts: Sequence[str]) -> re.Pattern[str]:
    """Returns what to strip from the start of a list's entries.

    Numbers go only if most entries have one. With just a space after them they must count up, as "12 Monkeys" does not.
    """
    numbers = [int(found[1]) if (found := _BARE_NUMBER.match(text)) else 0 for text in texts]
    if len(texts) > 1 and numbers == list(range(1, len(texts) + 1)):
        return _BARE_NUMBER
    marked = sum(LIST_MARKER.match(text) is not None for text in texts)
    return LIST_MARKER if marked > max(1, len(texts) / 2) else _BULLET


def without(marker: re.Pattern[str], text: str) -> str:
    return text[found.end() :] if (found := marker.match(text)) else text


def is_usable(text: str, most_chars: int, place: Place, warnings: Warnings) -> bool:
    """Whether the text can be imported. If not, a warning blocks the import."""
    if len(text) > most_chars:
        warnings.add("TEXT_TOO_LONG", place, blocks=True, text=text, max=most_chars)
    elif LOST in text or (not text.isascii() and is_blank(text)):
        warnings.add("UNREADABLE_TEXT", place, blocks=True, text=text)
    elif text.startswith('"') and text.count('"') == 1:
        warnings.add("UNCLOSED_QUOTE", place, blocks=True, text=text[1:])
    else:
        return True
    return False


def warn_if_doubtful(text: str, place: Place, warnings: Warnings) -> None:
    if text.isalpha():
        return
    if SPREADSHEET_ERROR.fullmatch(text):
        warnings.add("FORMULA_ERROR", place, text=text)
    elif _DOUBTFUL.search(text):
        warnings.add("DOUBTFUL_TEXT", place, text=text)
    elif _SEVERAL.search(text):
        warnings.add_once("POSSIBLY_SEVERAL", place, text=text)

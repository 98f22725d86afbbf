"""Removes invisible characters from text, and repairs mojibake."""

import re
import unicodedata

from inktable.formats.sheets.report import Place, SheetError, Warnings

_INVISIBLE = re.compile(r"\x1b\[[0-9;]{0,20}m|[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
# Zero-width joiners shape emoji and some scripts, so they are removed only beside Latin letters, spaces and
# punctuation.
_NEEDLESS_JOINERS = re.compile(
    r"([^\x00-\u036f\u200c\u200d][\u200c\u200d](?=[^\x00-\u036f\u200c\u200d]))|[\u200c\u200d]+"
)
_PADDING = re.compile(r'(?<![\x00\x1a])[\x00\x1a]++(?=[\n\t,;|"]|\Z)')
_UNREADABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffd]")
_ODD_SPACE = re.compile(r"[\u00a0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_LINE_END = re.compile(r"\r\n?|[\v\f\x85\u2028\u2029]")

# What the bytes 0x80 to 0xFF look like in Windows-1252, and in Latin-1.
_AS_BYTE = {ord(bytes([byte]).decode("cp1252", "ignore") or chr(byte)): byte for byte in range(0x80, 0xA0)}
_TAIL = f"[\x80-\xbf{''.join(map(chr, _AS_BYTE))}]"
# Matches UTF-8 that was read as Windows-1252. The look-behind spares "IRMÃ" before a closing quote, which is not a
# garbled "Ô".
_GARBLED = re.compile(f"[ÂÃÄÅÐÑ]{_TAIL}(?<![A-Z]Ã[\xa0’”»…])|[âï]{_TAIL}{{2}}|ð{_TAIL}{{3}}")


def clean_text(text: str, warnings: Warnings, *, repair: bool = True) -> str:
    """Cleans a whole file's text, and makes every line end "\\n"."""
    text = _visible(_repaired(text, None, warnings) if repair else text)
    if found := _UNREADABLE.search(text):
        raise _unreadable(Place(text.count("\n", 0, found.start()) + 1), found[0])
    return text


def clean_cell(text: str, place: Place, warnings: Warnings) -> str:
    """Cleans one value from a workbook or JSON, and returns it as one trimmed line."""
    if not (text.isascii() and text.isprintable()):
        text = _visible(_repaired(text, place, warnings))
        if found := _UNREADABLE.search(text):
            raise _unreadable(place, found[0])
    return one_line(text, place, warnings)


def one_line(text: str, place: Place, warnings: Warnings) -> str:
    if "\n" in text and "\n" in text.strip():
        warnings.add("line breaks in cells", place, "a line break inside a cell is read as a space")
    return " ".join(text.split())


def _visible(text: str) -> str:
    text = _PADDING.sub("", _INVISIBLE.sub("", _LINE_END.sub("\n", text)))
    text = _ODD_SPACE.sub(" ", text)
    return _composed(_NEEDLESS_JOINERS.sub(r"\1", text) if "\u200c" in text or "\u200d" in text else text)


def _composed(text: str) -> str:
    """Normalizes to NFC in short segments, because a long run of combining marks would take quadratic time."""
    if text.isascii():
        return text
    return "".join(
        unicodedata.normalize("NFC", segment) for segment in re.findall(r"(?s).{1,200}[^\x00-\u02ff]{0,200}", text)
    )


def _repaired(text: str, place: Place | None, warnings: Warnings) -> str:
    """Undoes UTF-8 that was once read as Windows-1252: "Ã§" for "ç"."""
    first = _GARBLED.search(text)
    if first is None:
        return text
    repaired = "\n".join([_as_utf8(line) if _GARBLED.search(line) else line for line in text.split("\n")])
    if repaired != text:
        place = place or Place(text.count("\n", 0, first.start()) + 1)
        warnings.add_once("garbled accents", place, 'garbled accents, such as "Ã©" for "é", are repaired; check them')
    return repaired


def _as_utf8(line: str) -> str:
    try:
        return line.translate(_AS_BYTE).encode("latin-1").decode("utf-8")
    except UnicodeError:
        return line


def _unreadable(place: Place, char: str) -> SheetError:
    if char == "\ufffd":
        return SheetError(place, "a letter was lost (U+FFFD) when the file was saved; type it again and save as UTF-8")
    return SheetError(place, f"unreadable character U+{ord(char):04X}; remove it, or save the file as UTF-8 text")

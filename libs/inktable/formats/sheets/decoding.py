"""Turns bytes into text, and removes what is invisible from it."""

import codecs
import re
import unicodedata

import chardet

from inktable.formats.sheets.report import WHOLE_FILE, Place, SheetError, Warnings, bad_choice, quoted

LOST = "\ufffd"
# Normalizing a long run of combining marks takes quadratic time, and no word or name is this long.
LONGEST_MENDED = 2000

# With Mac Roman and the DOS code pages among these, chardet takes the "José" of an English Excel file for "JosÈ".
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
# Python has these codecs too, but they are not how files are saved, and some take quadratic time.
_NOT_FOR_FILES = ("punycode", "idna", "unicode-escape", "raw-unicode-escape")
_OTHER_FORMATS = {
    rb"%PDF-": "a PDF",
    rb"\xd0\xcf\x11\xe0": "an old Office file, or one with a password",
    rb"\{\\rtf": "rich text (RTF)",
    rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table)": "HTML or XML",
}
# What Western text does not have: rare symbols, punctuation or a capital inside a word, and a run of accents.
_ODD_LETTERS = re.compile(r"[‚ƒ†‡ˆ‰‹›˜¤¦¨¬¯¶¸ÐÞ]|[a-z][À-ÞŠŽŸŒ]|[A-Za-z][¡-³µ-¿•„“”—–][a-z]|[À-ÿ]{4}")
_ODD_SAMPLE = 200_000
_INVISIBLE = re.compile(r"\x1b\[[0-9;]{0,20}m|[\x00\x1a\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
# Zero-width joiners shape emoji and some scripts, so they are removed only beside Latin text.
_NEEDLESS_JOINERS = re.compile(r"(?<![^\x00-\u036f])[\u200c\u200d]+|[\u200c\u200d](?![^\x00-\u036f])")
_UNREADABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff]")


def decode_text(data: bytes, warnings: Warnings, encoding: str = "") -> tuple[str, str]:
    """Returns the file's text, with "\\n" for every line end, and its encoding. A damaged letter becomes `LOST`."""
    for start, name in _OTHER_FORMATS.items():
        if re.match(start, data):
            raise SheetError(WHOLE_FILE, f"the file is {name}; save it as plain text, CSV or xlsx", "WRONG_FORMAT")
    found = encoding or chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    if found is None:
        cause = "the file is not text, or has control characters; save it as plain text, or name its --encoding"
        raise SheetError(WHOLE_FILE, cause, "WRONG_FORMAT")
    try:
        if (name := codecs.lookup(found).name) in _NOT_FOR_FILES:
            raise LookupError(name)
        text = data.decode(name, "replace").removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    except (LookupError, ValueError):
        raise bad_choice(f"the encoding is one such as utf-8, cp1252 or mac-roman, not {quoted(encoding)}") from None
    if name == "cp1252" and not encoding and (odd := _ODD_LETTERS.search(text, 0, _ODD_SAMPLE)):
        warnings.add("ENCODING_GUESSED", Place(text.count("\n", 0, odd.start()) + 1), encoding=name)
    return text, "utf-8" if name in ("ascii", "utf-8-sig") else name


def clean_cell(text: str) -> str:
    """Returns a value as one trimmed line."""
    if not (text.isascii() and text.isprintable()):
        text = _UNREADABLE.sub(LOST, _NEEDLESS_JOINERS.sub("", _INVISIBLE.sub("", text)))
        text = unicodedata.normalize("NFC", text) if len(text) <= LONGEST_MENDED else text
    return " ".join(text.split())

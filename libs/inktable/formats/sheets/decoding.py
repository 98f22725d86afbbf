"""Finds a text's encoding from its bytes."""

import codecs
import re

from inktable.formats.sheets.report import WHOLE_FILE, Place, SheetError, Warnings

# UTF-32 comes first, because its little-endian byte order mark starts with UTF-16's.
_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_OTHER_FORMATS = {
    rb"%PDF-": "a PDF",
    rb"\xd0\xcf\x11\xe0": "an old Office file, or one with a password",
    rb"\{\\rtf": "rich text (RTF)",
    rb"\x1f\x8b|Rar!\x1a|7z\xbc\xaf|\xfd7zXZ": "a compressed archive",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table)": "HTML or XML",
}
# What spreadsheets write when they do not write Unicode, the likeliest first.
_CODE_PAGES = {"cp1252": "Windows-1252", "mac_roman": "Mac Roman", "cp850": "DOS code page 850"}
# Signs of a wrong code page, which Western text does not have: rare symbols, punctuation inside a word, an accented
# capital after a lower-case letter, and four accented letters in a row.
_UNLIKELY = re.compile(
    r"[\ufffd‚ƒ†‡ˆ‰‹›˜¤¦¨¬¯¶¸ÐÞ\u0192-\u2012\u2100-\u2121\u2123-\u25ff]|(?<=[a-z])[À-ÖØ-ÞŠŽŸŒ]"
    r"|(?<=[A-Za-z])[¡-¬®-³µ-¿÷•„“”](?=[a-z])|(?<=[À-ÿ]{3})[À-ÿ]"
)
_SAMPLE_BYTES = 64 * 1024
_STRAY_BYTES = re.compile(r"[\udc80-\udcff]")


def decode_text(data: bytes, warnings: Warnings) -> str:
    """The file's text, with "\\n" for every line end."""
    for start, name in _OTHER_FORMATS.items():
        if re.match(start, data):
            raise SheetError(WHOLE_FILE, f"the file is {name}; save it as plain text, CSV or xlsx")
    return _decode(data, warnings).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _decode(data: bytes, warnings: Warnings) -> str:
    wide = next((name for bom, name in _BOMS.items() if data.startswith(bom)), None) or _utf16_without_bom(data)
    try:
        return data.decode(wide or "utf-8")
    except UnicodeDecodeError as error:
        if wide is None:
            return _decode_code_page(data.removeprefix(codecs.BOM_UTF8), warnings)
        line = data[: error.start].decode(wide, "replace").count("\n") + 1
        raise SheetError(Place(line), f"the {wide[:6].upper()} text is damaged or cut short; save it again") from None


def _utf16_without_bom(data: bytes) -> str | None:
    """Detects UTF-16 by its zero bytes, and returns the encoding's name or None.

    In Latin text every other byte is zero. Other scripts have zeros at least in their line ends.
    """
    sample = data[:4096]
    if b"\0" not in sample:
        return None
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    name = "utf-16-le" if odd > even else "utf-16-be"
    if abs(odd - even) * 4 > len(sample):
        return name
    line_ends = sample.decode(name, "replace").count("\n")
    is_plain = sample.replace(b"\0", b"").translate(None, b"\r\n\t").decode("utf-8", "surrogateescape").isprintable()
    return name if not is_plain and line_ends * 2 > sample.count(b"\n") > 1 else None


def _decode_code_page(data: bytes, warnings: Warnings) -> str:
    """Decodes with the likeliest code page.

    Lines that are valid UTF-8 are read as UTF-8, because lists get pasted together from several files.
    """
    lines = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n").decode("utf-8", "surrogateescape").split("\n")
    others = {
        index: line.encode("utf-8", "surrogateescape")
        for index, line in enumerate(lines)
        if not line.isascii() and _STRAY_BYTES.search(line)
    }
    sample = b"\n".join(others.values())[:_SAMPLE_BYTES]
    oddities = {name: len(_UNLIKELY.findall(sample.decode(name, "replace"))) for name in _CODE_PAGES}
    code_page = min(oddities, key=oddities.__getitem__) if oddities["cp1252"] * 5 > _high_bytes(sample) else "cp1252"
    if oddities["cp1252"]:
        first = next((index for index, line in others.items() if _UNLIKELY.search(line.decode("cp1252", "replace"))), 0)
        if oddities[code_page] * 5 > _high_bytes(sample) > 4:
            raise SheetError(Place(first + 1), "the text is not UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
        guess = f"the encoding is unclear, and is read as {_CODE_PAGES[code_page]}; if letters are wrong, save as UTF-8"
        warnings.add("encodings", Place(first + 1), guess)
    for index, raw in others.items():
        lines[index] = raw.decode(code_page, "replace")
    return "\n".join(lines)


def _high_bytes(data: bytes) -> int:
    return len(data) - len(data.decode("ascii", "ignore"))

"""Reads an operator's blocklist file: one word or phrase a line."""

import re
from functools import lru_cache

from inktable.domain.decks.blocklist import Blocklist
from inktable.formats.sheets.decoding import decode_text
from inktable.formats.sheets.report import WHOLE_FILE, Place, SheetError, Warnings
from inktable.protocol import limits

_COMMENT = re.compile(r"^#.*|\s#(\s.*)?$")
# Each of these would leave an entry that never matches, or one that matches far more than was meant.
_MISTAKES = {
    r"[\x00-\x08\x0e-\x1f\ufffd]": "has characters that are not text; save the file as plain text in UTF-8",
    r"\w\W*[,;|\t]\W*\w": "looks like several entries or columns; put one word or phrase on each line",
    r"^\W*\*|\*\W*$": "has a wildcard, but only whole words are matched; list each form of the word",
    r"^(\d{1,5}[.)]|[•+])\s": "starts with a list's number or bullet; remove that",
}


# The services of one process read the same file, and share the result.
@lru_cache(maxsize=1)
def read_blocklist(data: bytes) -> Blocklist:
    """Raises SheetError, rather than guess what a file means. An error quotes no entry, since it may be logged."""
    if len(data) > limits.BLOCKLIST_BYTES:
        raise SheetError(WHOLE_FILE, f"the file is over {limits.BLOCKLIST_BYTES // 1024**2} MiB")
    if data.startswith(b"PK\x03\x04"):
        raise SheetError(WHOLE_FILE, "the file is a workbook, a document or a zip archive; save it as plain text")
    doubts = Warnings()
    lines = decode_text(data, doubts)[0].splitlines()
    if doubts.lines():
        raise SheetError(WHOLE_FILE, "the encoding is unclear; save the file as UTF-8")
    entries = {
        number: entry for number, line in enumerate(lines, 1) if (entry := _COMMENT.sub("", line.strip()).strip())
    }
    if len(entries) > limits.BLOCKLIST_ENTRIES:
        raise SheetError(WHOLE_FILE, f"the file has over {limits.BLOCKLIST_ENTRIES:,} entries")
    blocklist = Blocklist()
    for number, entry in entries.items():
        if mistake := _mistake_in(entry):
            raise SheetError(Place(number), f"the entry {mistake}")
        # A spreadsheet saves an empty row as its separators.
        if not blocklist.add(entry) and entry.strip(',;"\t \ufeff'):
            raise SheetError(Place(number), "the entry has no letter, digit or symbol; start a comment with #")
    return blocklist


def _mistake_in(entry: str) -> str | None:
    if len(entry) > limits.BLOCKLIST_ENTRY_CHARS:
        return f"is over {limits.BLOCKLIST_ENTRY_CHARS} characters; put one word or phrase on each line"
    return next((advice for pattern, advice in _MISTAKES.items() if re.search(pattern, entry)), None)

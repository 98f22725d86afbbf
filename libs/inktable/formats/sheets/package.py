"""Checks an xlsx file before calamine opens it.

Calamine allocates whatever a file describes, and a failed allocation ends the process. So it gets a new archive, made
only of parts that were measured here.
"""

import io
import re
import zipfile
from xml.parsers import expat

from inktable.formats.sheets.report import WHOLE_FILE, SheetError, Warnings, quoted, too_large
from inktable.formats.sheets.rows import MOST_BYTES

MOST_AREA = 2_000_000

_MOST_PARTS = 1000
_MOST_CHARS = 4 * MOST_BYTES
_NEEDED = re.compile(r"(?i)(xl/|_rels/).*\.(xml|rels)")
_REFERENCE = re.compile(r"([A-Za-z]{1,3})([0-9]{1,7})")


def checked_workbook(data: bytes, warnings: Warnings) -> io.BytesIO:
    checked, measure = io.BytesIO(), _Measure(warnings)
    with zipfile.ZipFile(checked, "w") as archive:
        for name, part in _unpack(data).items():
            measure.add_part(part)
            archive.writestr(name, part)
    measure.check_strings()
    checked.seek(0)
    return checked


def _unpack(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if len(parts) > _MOST_PARTS or sum(part.file_size for part in parts) > MOST_BYTES:
            raise too_large(f"the file is over {MOST_BYTES >> 20} MB when unpacked; save it as CSV, which is smaller")
        needed = {name: part for part in parts if _NEEDED.fullmatch(name := part.filename.replace("\\", "/"))}
        is_usual = all(part.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts)
        if not (is_usual and any(name.lower().startswith("xl/workbook") for name in needed)):
            cause = "the file is a zip archive but no xlsx workbook; save it as xlsx, CSV or text"
            raise SheetError(WHOLE_FILE, cause, "WRONG_FORMAT")
        # Given a size, `read` unpacks no more than that, even if the archive understates the part's size.
        return {name: archive.open(part).read(part.file_size + 1) for name, part in needed.items()}


class _Measure:
    """Measures the area that the sheets' values span, and their text's size once shared strings are expanded."""

    def __init__(self, warnings: Warnings) -> None:
        self._warnings = warnings
        self._area = 0
        self._string_chars: list[int] = []
        self._string_uses: list[str] = []
        self._row = self._column = self._height = self._width = 0
        self._type = ""
        self._strings_open = 0
        self._is_index = False

    def add_part(self, part: bytes) -> None:
        self._row = self._column = self._height = self._width = 0
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartDoctypeDeclHandler = _refuse_doctype
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._characters
        parser.Parse(part, True)
        self._area += self._height * self._width

    def check_strings(self) -> None:
        chars = dict(enumerate(self._string_chars))
        if sum(chars.get(int(index or 0), 0) for index in self._string_uses) > _MOST_CHARS:
            raise too_large(f"the cells hold over {_MOST_CHARS >> 20} MB of text")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "c":
            self._move_to(attributes.get("r"))
            self._type = attributes.get("t", "")
        elif tag in ("v", "is"):
            self._add_value(is_index=tag == "v" and self._type == "s")
        elif tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0
        elif tag == "si":
            if self._strings_open:
                raise ValueError("a string inside a string")
            self._strings_open += 1
            self._string_chars.append(0)
        elif tag == "sst" and (self._string_chars or int(attributes.get("uniqueCount") or 0) > MOST_BYTES):
            raise ValueError("more strings than the file can hold")

    def _end(self, tag: str) -> None:
        self._is_index = False
        self._strings_open -= tag.rpartition(":")[2] == "si"

    def _characters(self, text: str) -> None:
        if self._strings_open:
            self._string_chars[-1] += len(text)
        elif self._is_index:
            self._string_uses[-1] += text

    def _move_to(self, reference: str | None) -> None:
        if reference is None:
            self._column += 1
            return
        found = _REFERENCE.fullmatch(reference)
        if found is None:
            raise ValueError("not a cell's reference")
        self._row, self._column = max(self._row, int(found[2])), 0
        for letter in found[1].upper():
            self._column = self._column * 26 + ord(letter) - ord("A") + 1

    def _add_value(self, *, is_index: bool) -> None:
        self._height, self._width = max(self._height, self._row), max(self._width, self._column)
        if self._area + self._height * self._width > MOST_AREA:
            span = f"{self._height:,} rows by {self._width:,} columns"
            raise too_large(f"a sheet spans {span}, over {MOST_AREA:,} cells; delete the cells far from the rest")
        self._is_index = is_index
        if is_index:
            self._string_uses.append("")
        elif self._type == "e":
            self._warnings.add("FORMULA_ERROR", WHOLE_FILE, text=f"R{self._row}C{self._column}")


def _refuse_doctype(name: str, *_: object) -> None:
    raise ValueError(f"a document type, {quoted(name)}")

"""Reads a tournament's roster. docs/organize/seating.md says what is read."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from inktable.formats.rosters.columns import columns_of, find_header, folded, is_header, refuse_header_without_names
from inktable.formats.rosters.lists import is_one_line_list, listed_names, without_list_markers
from inktable.formats.sheets.delimited import read_delimited
from inktable.formats.sheets.reading import read_sheets
from inktable.formats.sheets.report import WHOLE_FILE, Place, SheetError, Warnings, quoted
from inktable.formats.sheets.rows import SPREADSHEET_ERROR, Row, Sheet
from inktable.protocol import fields, limits
from inktable.protocol.names import checked_name
from inktable.protocol.refusal import Refusal

_COMMENT = re.compile(r"#(?:[ #]|$)|// ")
_SEED = re.compile(r"(?i)['#+]?([0-9]{1,9}(?:[.,][0-9]{1,2})?(?:e\+?0?[0-9])?)(?:st|nd|rd|th|[oa°.])?")
# Seeds with thousands separators. "1,200" is a whole number only if read that way, but "1.000" may just be 1.
_THOUSANDS = re.compile(r"[0-9]{1,3}(?:(?:[ '][0-9]{3})+|(?:[.,][0-9]{3}){2}|[.,](?!000)[0-9]{3})")
_NOTHING = re.compile(r"(?i)[-–—?]*|n/[ad]|null")
_TOTAL = re.compile(r"total[es]?[0-9 ]*")
_DETAILS = ("team", "seed", "club")


class Person(NamedTuple):
    """One entry of a roster. A missing team or club is "", and a missing seed is 0."""

    name: str
    team: str
    seed: int
    club: str
    place: Place


class Roster(NamedTuple):
    people: list[Person]
    warnings: list[str]


class DuplicateName(SheetError):
    def __init__(self, first: Person, second: Person) -> None:
        super().__init__(second.place, f"the name {quoted(second.name)} is a duplicate of {first.place}")
        self.name = second.name


def read_roster(data: bytes) -> Roster:
    """Returns the roster's people in the file's order, with any warnings. Raises only SheetError."""
    warnings = Warnings()
    people: dict[str, Person] = {}
    for person in _people(read_sheets(data, is_header, warnings), warnings):
        for what in ("name", "team", "club"):
            _check_text(what, getattr(person, what), person.place)
        if (first := people.setdefault(fields.name_key(person.name), person)) is not person:
            raise DuplicateName(first, person)
        if len(people) > limits.ENTRANTS_PER_TOURNAMENT:
            raise SheetError(
                person.place, f"the roster has over {limits.ENTRANTS_PER_TOURNAMENT:,} names", too_large=True
            )
    if not people:
        raise SheetError(WHOLE_FILE, "; ".join(["the roster has no names", *warnings.lines()[:1]]))
    return Roster(list(people.values()), warnings.lines())


def _people(sheets: list[Sheet], warnings: Warnings) -> Iterator[Person]:
    if not sheets:
        return
    sheet = next((each for each in sheets if find_header(each.rows) is not None), sheets[0])
    for other in sheets:
        if other is not sheet:
            warnings.add("unused sheets", WHOLE_FILE, f"the sheet {quoted(other.name)} is left out")
    rows = [_split_after_hash(row, sheet) for row in sheet.rows if not _is_comment(row)]
    index = find_header(rows)
    if index is None:
        refuse_header_without_names(rows)
        yield from (Person(name, "", 0, "", place) for place, name in listed_names(sheet, rows, warnings))
        return
    header = rows[index]
    if index and len(header.filled) == 1 and not header.after_gap:
        warnings.add("headings", rows[0].place, f"all above the header, which is on {header.place}, is left out")
    rows = [row for row in rows[index + 1 :] if row.cells != header.cells]
    if len(header.cells) == 1:
        yield from (Person(name, "", 0, "", place) for place, name in _one_column(sheet, header, rows, warnings))
    else:
        yield from _table(sheet, header, rows, warnings)


def _is_comment(row: Row) -> bool:
    return _COMMENT.match(row.cells[0]) is not None and (row.cells[0] != "#" or len(row.cells) == 1)


def _split_after_hash(row: Row, sheet: Sheet) -> Row:
    """Splits a line that was kept whole as a comment: "#1 Fan" is a name, and may have a team after it."""
    if not (sheet.separator and row.is_comment and len(row.cells) == 1):
        return row
    try:
        (split,) = read_delimited(f"sep={sheet.separator}\nx{row.cells[0]}", is_header, Warnings()).rows
    except SheetError as error:
        raise SheetError(row.place, error.cause) from None
    return row._replace(cells=(split.cells[0][1:], *split.cells[1:]))


def _one_column(sheet: Sheet, header: Row, rows: list[Row], warnings: Warnings) -> list[tuple[Place, str]]:
    if sheet.separator == "," and len(rows) > 1 and all(len(row.cells) <= 2 for row in rows):
        rows = [row._replace(cells=(", ".join(row.filled),)) for row in rows]
    if any(len(row.filled) > 1 for row in rows) or is_one_line_list(rows):
        return listed_names(sheet, rows, warnings)
    return without_list_markers([(row.place, row.filled[0]) for row in rows])


def _table(sheet: Sheet, header: Row, rows: list[Row], warnings: Warnings) -> Iterator[Person]:
    columns = columns_of(header, rows, warnings)
    for row in rows:
        if len(row.cells) > len(header.cells):
            beyond = f"{quoted(row.cells[-1])} is beyond the header's last column"
            if sheet.separator == ",":
                raise SheetError(row.place, f"{beyond}; put double quotes around a name that has a comma")
            warnings.add("unused cells", row.place, f"{beyond}, and is left out")
        cells = {role: row.cells[index] for role, index in columns.items() if index < len(row.cells)}
        name = f"{cells.get('name', '')} {cells.get('surname', '')}".strip()
        team, seed, club = ("" if _NOTHING.fullmatch(cell := cells.get(role, "")) else cell for role in _DETAILS)
        if row is rows[-1] and _TOTAL.fullmatch(folded(" ".join(row.filled))):
            warnings.add("headings", row.place, "the row of totals is left out")
        elif name:
            yield Person(name, team, _seed(seed, row.place), club, row.place)
        elif any(map(str.isalpha, "".join(row.cells))):
            warnings.add("rows with no name", row.place, "the row has no name, and is left out")


def _seed(text: str, place: Place) -> int:
    if not text:
        return 0
    plain = unicodedata.normalize("NFKC", text)
    found = _SEED.fullmatch(re.sub(r"\D", "", plain) if _THOUSANDS.fullmatch(plain) else plain)
    if found is None or (seed := float(found[1].replace(",", "."))) % 1 or seed > limits.HIGHEST_SEED:
        must = f"a whole number up to {limits.HIGHEST_SEED}, in digits alone"
        raise SheetError(place, f"the seed {quoted(text)} must be {must}")
    return int(seed)


def _check_text(what: str, text: str, place: Place) -> None:
    if SPREADSHEET_ERROR.fullmatch(text):
        raise SheetError(place, f"the {what} {quoted(text)} is a formula's error; type the {what} in its place")
    try:
        if text:
            checked_name(what, text)
    except Refusal:
        must = f"1 to {limits.NAME_CHARS} visible characters"
        raise SheetError(place, f"the {what} {quoted(text)} must be {must}") from None

"""Reads a tournament's roster. docs/organize/seating.md says what is read."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from inktable.formats.rosters import columns
from inktable.formats.rosters.naming import Person, tell_apart
from inktable.formats.sheets import entries
from inktable.formats.sheets.grid import Grid
from inktable.formats.sheets.report import WHOLE_FILE, Place, SheetError, Warnings
from inktable.formats.sheets.rows import SPREADSHEET_ERROR
from inktable.formats.sheets.tables import SAMPLE_ROWS, Table, find_header, folded
from inktable.games.registry import GAMES
from inktable.protocol import limits
from inktable.protocol.fields import name_key
from inktable.v1.preview_pb2 import ImportChoices

ROLES = (columns.NAME, columns.SURNAME, *columns.DETAILS.values())

_TITLE = re.compile(
    r"\b(?:tournament|roster|list|players|entrants|participants|cup|night|torneio|campeonato|lista|jogadores|inscritos"
    r"|participantes|torneo|elenco|giocatori|iscritti|partecipanti|jugadores|20\d\d|"
    rf"{'|'.join(re.escape(folded(game.title)) for game in GAMES.values())})\b"
)
_SEED = re.compile(r"(?i)['#+]?([0-9]{1,9}(?:[.,][0-9]{1,2}|[.,][0-9]+(?=e))?(?:e\+?0?[0-9])?)(?:st|nd|rd|th|[oa°.])?")
# Seeds with thousands separators. "1,200" is a whole number only if read that way, but "1.000" may just be 1.
_THOUSANDS = re.compile(r"[0-9]{1,3}(?:(?:[ '][0-9]{3})+|(?:[.,][0-9]{3}){2}|[.,](?!000)[0-9]{3})")
_NOTHING = re.compile(r"(?i)[-–—?]*|n/[ad]|null")


class Roster(NamedTuple):
    people: list[Person]
    warnings: list[str]


def read_roster(data: bytes, choices: ImportChoices | None = None) -> Roster:
    """Returns the people of a tournament's only roster, in the file's order. Raises only SheetError."""
    grid = Grid(choices)
    people = tell_apart(read_people(data, grid), grid)
    grid.warnings.raise_if_blocked()
    return Roster(people, grid.warnings.lines())


def read_people(data: bytes, grid: Grid) -> list[Person]:
    """Fills the grid, and returns the people as the file names them. What is wrong is in the grid's warnings."""
    people: list[Person] = []
    with grid.reading():
        opened = grid.open(data)
        grid.fill(grid.split(opened, columns.count_names) if isinstance(opened, str) else opened, columns.is_run)
        sheets = sorted(grid.sheets, key=lambda sheet: not find_header(sheet.rows, columns.count_names))
        for other in sheets[1:]:
            grid.warnings.add("SHEET_LEFT_OUT", WHOLE_FILE, sheet=other.name)
        for sheet in sheets[:1]:
            table = Table(grid, sheet.rows, columns.NAME, find_header(sheet.rows, columns.count_names), _TITLE)
            for person in _people(table):
                if len(people) == (most := limits.ENTRANTS_PER_TOURNAMENT):
                    raise SheetError(person.place, code="TOO_MANY_ENTRIES", max=most, file="roster", what="names")
                people.append(person)
        if not (people or grid.warnings.blocking):
            raise SheetError(WHOLE_FILE, code="NO_ENTRIES", file="roster", what="names")
    return people


def _people(table: Table) -> Iterator[Person]:
    warnings = table.grid.warnings
    for row in table.rows:
        is_comment = not table.header and re.match(r"#[^\W\d]+$", row.cells[0])
        if (is_comment or (len(row.filled) == 1 and row.cells[-1].endswith(":"))) and row.place.row not in table.kept:
            table.leave_out(row)
    table.drop_headings()
    proposed, doubt = columns.propose(table)
    roles = table.settle(proposed, ROLES, doubt)
    if any(role == columns.NAME and proposed.get(index) != role for index, role in roles.items()):
        # The proposed surname goes with the proposed first name, and not with a column that the caller chose.
        roles = table.settle({at: role for at, role in proposed.items() if role != columns.SURNAME}, ROLES)
    is_title = any(_TITLE.search(folded(row.cells[0])) for row in table.rows[:1])
    table.warn_of_first_row(is_title or (table.is_chosen and table.width > 1))
    at = {role: [index for index in roles if roles[index] == role] for role in ROLES}
    names = [" ".join(filter(None, map(row.cell, at[columns.NAME] + at[columns.SURNAME]))) for row in table.rows]
    marker = entries.marker_of(names[:SAMPLE_ROWS])
    if len(names) == 2 and table.rows[0].place.line == table.rows[1].place.line and table.grid.summary.separator == ",":
        warnings.add("POSSIBLY_ONE", table.rows[0].place, text=", ".join(names))
    sent: dict[tuple[str, ...], Place] = {}
    for row, text in zip(table.rows, names, strict=True):
        label, colon, rest = text.partition(": ")
        name = entries.without(marker, rest if colon and _TITLE.search(folded(label)) else text).partition(" # ")[0]
        place = row.place.at(at[columns.NAME][0])
        if table.header and len(row.cells) > len(table.header.cells) and len(row.cells) - 1 not in roles:
            shifts = table.grid.summary.separator == ","
            warnings.add("EXTRA_CELL", row.place.at(len(row.cells) - 1), blocks=shifts, text=row.cells[-1], role="name")
        if not name:
            if any(map(str.isalpha, "".join(row.cells))):
                warnings.add("EMPTY_ENTRY", row.place, role="name")
            continue
        if marker is entries.LIST_MARKER and row.after_gap and name == text:
            warnings.add("POSSIBLE_HEADING", place, text=name, role="name")
        # The same name and e-mail address mean that a form was sent twice. A name alone may be a namesake's.
        key = (name_key(name[:200]), *(cell.lower() for cell in row.cells if "@" in cell and cell != text))
        if len(key) > 1 and (first := sent.setdefault(key, place)) is not place:
            warnings.add("DUPLICATE", place, text=name, first=first)
            continue
        cells = {role: (row.cell(found[0]), row.place.at(found[0])) for role, found in at.items() if found}
        team, club, seed = (cells.get(role, ("", place)) for role in columns.DETAILS.values())
        if _checked(name, place, warnings, is_optional=False):
            entries.warn_if_doubtful(name, place, warnings)
            yield Person(
                name, _checked(*team, warnings), _seed(*seed, warnings), _checked(*club, warnings), place, name
            )


def _checked(text: str, place: Place, warnings: Warnings, *, is_optional: bool = True) -> str:
    if SPREADSHEET_ERROR.fullmatch(text):
        warnings.add("FORMULA_ERROR", place, blocks=True, text=text)
        return ""
    is_empty = is_optional and _NOTHING.fullmatch(text)
    return text if not is_empty and entries.is_usable(text, limits.FULL_NAME_CHARS, place, warnings) else ""


def _seed(text: str, place: Place, warnings: Warnings) -> int:
    if _NOTHING.fullmatch(text):
        return 0
    plain = unicodedata.normalize("NFKC", text[:200])
    found = _SEED.fullmatch(re.sub(r"\D", "", plain) if _THOUSANDS.fullmatch(plain) else plain)
    if found is None or (seed := float(found[1].replace(",", "."))) % 1 or seed > limits.HIGHEST_SEED:
        warnings.add("BAD_SEED", place, blocks=True, text=text, max=limits.HIGHEST_SEED)
        return 0
    return int(seed)

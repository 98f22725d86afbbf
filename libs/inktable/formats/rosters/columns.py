"""Finds a roster's header, and what each of its columns holds."""

import re
import unicodedata
from collections.abc import Sequence

from inktable.formats.sheets.report import SheetError, Warnings, quoted
from inktable.formats.sheets.rows import Row

_HEADER_ROWS = 30
_TITLE_ROWS = 3

_PERSON = (
    "(?:player|participant|entrant|competitor|attendee|member|student|jogador(?:a|es)?|participante|inscrit[oa]"
    "|competidor(?:a|es)?|alun[oa]|giocat(?:or[ei]|ric[ei])|partecipant[ei]|iscritt[oai]|concorrent[ei]"
    "|jugador(?:a|es)?|alumn[oa])s?"
)
_TEAM = "(?:teams?|times?|equip[eao]s?|squadr[ae]|dupla)"
_CLUB = "(?:clubs?|clubes?|circolo|societa|associa(?:tion|cao|zione)|school|escola|scuola|escuela)"
_OF = "(?:d[oae] |del |della )?"
_ROLES = {
    role: re.compile(pattern)
    for role, pattern in {
        "name": f"(?:full ?|your |display )?names?|{_PERSON}(?: ?names?| s name)?|nom[ei]s?(?: {_OF}{_PERSON})?"
        "|nome completo|(?:qual (?:e )?)?(?:o )?seu nome|what i?s your name|il tuo nome|come ti chiami"
        "|nome (?:e )?(?:cognome|sobrenome)|cognome (?:e )?nome|nominativ[oi]"
        f"|(?:tu )?nombres?(?: {_OF}{_PERSON}| completo| y apellidos?)?",
        "first name": "first(?: ?name)?|given ?name|forename|primeiro nome|nome proprio|prenome",
        "surname": "last(?: ?name)?|family ?name|surname|sobrenome|ultimo nome|cognome|apellidos?",
        "nickname": "nick(?: ?name)?|user ?name|alias|handle|apelido|alcunha|soprannome|apodo",
        "team": f"{_TEAM}(?: ?name)?|(?:nome|nombre) {_OF}{_TEAM}",
        "club": f"{_CLUB}(?: ?name)?|(?:nome|nombre) {_OF}{_CLUB}",
        "seed": "seed(?:s|ing)?|rank(?:ing)?|cabe[cz]a de (?:chave|serie)|semente|testa di serie|tds",
        "number": "|n|no|nr|num|number|numero|id",
    }.items()
}
_NAMING = {"name", "first name", "surname", "nickname"}
_CLOCK = re.compile(r"\d{1,2}[:h]\d\d")


def folded(text: str) -> str:
    """Normalizes text for matching: lower case, with no accents, punctuation or note in parentheses."""
    text = re.sub(r"\([^()]*\)", "", unicodedata.normalize("NFKD", text[:200]).casefold())
    return " ".join(re.findall(r"[^\W_]+", "".join(char for char in text if not unicodedata.combining(char))))


def is_header(cells: Sequence[str]) -> bool:
    return not _NAMING.isdisjoint(map(_role, cells))


def find_header(rows: Sequence[Row]) -> int | None:
    """Returns the index of the header row, if there is one.

    The row that names the most columns wins, since a title such as "Players" names one too.
    """
    scores = {
        index: (len(set(map(_role, row.filled)) - {None}), len(row.filled))
        for index, row in enumerate(rows[:_HEADER_ROWS])
        if is_header(row.cells)
        and (index <= _TITLE_ROWS or len(row.filled) > 1 or row.after_gap)
        # The last row may be a one-line list of names, one of which is "Player".
        and (row is not rows[-1] or _role(row.filled[0]))
    }
    return max(scores, key=scores.__getitem__, default=None)


def refuse_header_without_names(rows: Sequence[Row]) -> None:
    for row in rows[: _TITLE_ROWS + 1]:
        if len(row.filled) > 1 and {"team", "club", "seed"}.intersection(map(_role, row.cells)):
            raise SheetError(row.place, 'no column of this header is for the names; call that one "name"')


def columns_of(header: Row, rows: Sequence[Row], warnings: Warnings) -> dict[str, int]:
    """Returns the column index of "name", and of whichever of "surname", "team", "club" and "seed" are there."""
    columns: dict[str, int] = {}
    for index, cell in enumerate(header.cells):
        role = _role(cell)
        # "Time" means team in Portuguese, but not if the column holds times of day.
        if folded(cell) == "time" and any(_CLOCK.search("".join(row.cells[index : index + 1])) for row in rows):
            continue
        if role in columns:
            both = f"{quoted(header.cells[columns[role]])} and {quoted(cell)}"
            raise SheetError(header.place, f"the columns {both} both give the {role}; rename or remove one")
        if role and role != "number":
            columns[role] = index
    if "name" in columns and "first name" in columns:
        # Beside a first-name column, "Name" is the full name if there is also a surname column, and otherwise the
        # surname.
        if columns.pop("surname", None) is None:
            columns["surname"] = columns["name"]
        else:
            del columns["first name"]
    naming = next(role for role in ("first name", "name", "nickname", "surname") if role in columns)
    if naming == "nickname":
        columns.pop("surname", None)
    columns["name"] = columns.pop(naming)
    columns.pop("nickname", None)
    for index, cell in enumerate(header.cells):
        if index not in columns.values() and _role(cell) != "number":
            warnings.add("unused columns", header.place, f"the column {quoted(cell)} is left out")
    return columns


def _role(cell: str) -> str | None:
    text = folded(cell)
    return next((role for role, pattern in _ROLES.items() if pattern.fullmatch(text)), None)

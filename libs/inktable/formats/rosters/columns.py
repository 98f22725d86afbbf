"""Finds a roster's header, and proposes what each column holds."""

import re
from collections.abc import Sequence

from inktable.formats.sheets.rows import MOST_COLUMNS, Row
from inktable.formats.sheets.tables import HEADER_ROWS, NOT_TEXT, UNUSED, Role, Table, folded, is_comment, is_numbering
from inktable.v1 import preview_pb2 as api

NAME, SURNAME = api.COLUMN_ROLE_NAME, api.COLUMN_ROLE_SURNAME
DETAILS = {"team": api.COLUMN_ROLE_TEAM, "club": api.COLUMN_ROLE_CLUB, "seed": api.COLUMN_ROLE_SEED}

_PERSON = (
    "(?:player|participant|entrant|competitor|attendee|member|student|guest|jogador(?:a|es)?|participante|inscrit[oa]"
    "|competidor(?:a|es)?|alun[oa]|giocat(?:or[ei]|ric[ei])|partecipant[ei]|iscritt[oai]|concorrent[ei]"
    "|jugador(?:a|es)?|alumn[oa])s?"
)
# A header is of the first kind whose words are in it, so "Team name" is a team and "Buyer name" is nobody's.
_KINDS = {
    "number": r"^(?:n|no|nr|num|number|numero|id)$",
    "other": r"e ?mail|correo|phone|telefon[eo]|id|order|pedido|ordine|buyer|purchaser|comprador|acquirente|billing"
    r"|emergency|emergencia|emergenza|parent|guardian|responsavel|genitore|mae|pai|event|evento|file|company|empresa"
    r"|(?:ticket|team) (?:type|size)|ticket name|timestamp|carimbo|marca temporal|cronologiche|date|data|fecha",
    "team": r"teams?(?! member| player)|equip[eao]s?|squadr[ae]|dupla|^times?$|(?:seu|do|qual|que|o) time",
    "club": r"clubs?|clubes?|circolo|societa|associa(?:tion|cao|zione)|school|escola|scuola|escuela|colegio",
    "seed": r"^(?:\w+ )?(?:seed(?:s|ing)?|rank(?:ing)?)(?: \w+)?$|cabe[cz]a de (?:chave|serie)|semente|testa di serie"
    r"|tds",
    "full": r"full ?name|nom(?:br)?e completo|(?:name|first|nome|nombre) (?:and |e |y )?(?:surname|last|cognome"
    r"|sobrenome|apellidos?)|(?:cognome|apellidos?) (?:e |y )?(?:nome|nombre)|nominativ[oi]",
    "first": r"first ?name|^first$|given ?name|forename|primeiro nome|nome proprio|prenome",
    "surname": r"last ?name|^last$|family ?name|surname|sobrenome|ultimo nome|cognome|apellidos?",
    "nickname": r"^nick$|nick ?name|(?:user|screen) ?name|gamer ?tag|^tag$|^alias$|handle$|apelido|alcunha"
    r"|soprannome|apodo|(?:nome|nombre) (?:de )?(?:usuario|utente)",
    "name": rf"names?|nom[ei]s?|nombres?|ti chiami|te llamas|se chama|call you|^(?:team )?{_PERSON}$",
}
_PATTERNS = {kind: re.compile(rf"\b(?:{words})\b") for kind, words in _KINDS.items()}
_NAMING = ("full", "first", "name", "nickname", "surname")
_CLOCK = re.compile(r"\d{1,2}[:h]\d\d")
_YES_OR_NO = ("yes", "no", "maybe", "sim", "nao", "talvez", "si", "forse", "true", "false")
_TITLE_ROWS = 3


def _kind(cell: str) -> str | None:
    text = folded(re.sub(r"\([^()]*\)", "", cell[:200]))
    return next((kind for kind, pattern in _PATTERNS.items() if pattern.search(text)), None)


def is_header(cells: Sequence[str]) -> bool:
    """A row with a number or an address in it is a person's, even if its ticket is called "Player"."""
    names = [cell[:200] for cell in cells[:MOST_COLUMNS] if cell]
    kinds = set(map(_kind, names))
    if any(map(NOT_TEXT.fullmatch, names)) or (kinds <= {"nickname", None} and "Nick" in names):
        return False
    is_exact = any(_PATTERNS[kind].fullmatch(folded(name)) for name in names for kind in (*DETAILS, "other"))
    return not kinds.isdisjoint(_NAMING) or (len(names) > 1 and is_exact)


def find_header(rows: Sequence[Row]) -> Row | None:
    """The row that names the most columns wins, since a title such as "Players" names one too."""
    rows = [row for row in rows[:HEADER_ROWS] if not is_comment(row)]
    scores = {}
    for index, row in enumerate(rows):
        known, below = len(set(map(_kind, row.filled[:MOST_COLUMNS])) - {None}), rows[index + 1 :]
        is_on_top = all(len(above.filled) == 1 for above in rows[:index]) and (index <= _TITLE_ROWS or row.after_gap)
        if len(row.filled) == 1:
            # Further down a list "Player" is a name, and above a table it is a title.
            is_exact = _PATTERNS["name"].fullmatch(folded(row.filled[0])) and row.place.line != rows[0].place.line
            is_on_top = (
                is_on_top and bool(not index or row.after_gap or is_exact) and not (below and len(below[0].filled) > 1)
            )
        # In "Ana,Player" above "Bia,Player", the word is a value.
        recurs = any(
            _kind(cell) in _NAMING and cell == each.cell(at)
            for each in below[:1]
            for at, cell in enumerate(row.cells[:MOST_COLUMNS])
        )
        if is_header(row.cells) and ((is_on_top and not recurs) or known > 1):
            scores[row] = known
    return max(scores, key=scores.__getitem__, default=None)


def is_run(wide: Sequence[Row]) -> bool:
    """Whether the rows are just a line of names. In "Ana, Player, Bia", one name is not enough for a header."""
    cells = wide[0].filled
    is_named = is_header(cells) and (_kind(cells[0]) or sum(bool(_kind(cell)) for cell in cells[:MOST_COLUMNS]) > 1)
    return len(wide) == 1 and not is_named and not any(NOT_TEXT.fullmatch(cell[:200]) for cell in cells)


def propose(table: Table) -> tuple[dict[int, Role], str]:
    """Returns the roles by column, and the code of a warning if the names' column is in doubt."""
    values = table.values()
    roles = {index: UNUSED for index, cells in values.items() if len(values) > 1 and is_numbering(cells)}
    columns: dict[str | None, list[int]] = {}
    for index, name in enumerate(table.names):
        # "Time" means team in Portuguese, but not if the column holds times of day.
        is_clock = _kind(name) == "team" and any(map(_CLOCK.search, values.get(index, [])))
        # This also passes over "Do you have a team?", and the empty "Name" column of a form that is anonymous.
        is_yes_or_no = all(folded(value) in _YES_OR_NO for value in values.get(index, []))
        if not (is_clock or is_yes_or_no):
            columns.setdefault(_kind(name), []).append(index)
    roles |= dict.fromkeys(columns.get("number", []), UNUSED)
    roles |= {columns[kind][0]: role for kind, role in DETAILS.items() if kind in columns}
    naming = next((kind for kind in _NAMING if kind in columns), None)
    if naming is None and not set(_NAMING).isdisjoint(map(_kind, table.names)):
        return roles, ""
    if naming is None:
        texts = [
            at
            for at, cells in values.items()
            if sum(bool(NOT_TEXT.fullmatch(c[:200])) for c in cells) * 2 <= len(cells)
        ]
        texts = [index for index in texts if index not in roles] if len(values) > 1 else list(values)
        return roles | ({texts[0]: NAME} if len(texts) == 1 else {}), "COLUMN_GUESSED" if len(table.names) > 1 else ""
    # Beside a first name, "Name" is the full name if there is also a surname, and otherwise it is the surname.
    has_both = "first" in columns and "surname" in columns
    if has_both and naming != "full" and any(_PATTERNS["name"].fullmatch(folded(name)) for name in table.names):
        naming = "name"
    elif naming in ("first", "name"):
        surnames = columns.get("surname") or columns.get("name" if naming == "first" else "surname", [])
        roles |= dict.fromkeys(surnames[:1], SURNAME)
    best = min(columns[naming], key=lambda index: not _PATTERNS[naming].fullmatch(folded(table.names[index])))
    return roles | {best: NAME}, "COLUMN_GUESSED" if len(columns[naming]) > 1 else ""

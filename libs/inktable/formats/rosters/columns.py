"""Knows the names of a roster's columns, and proposes what each holds."""

import re
from collections.abc import Sequence

from inktable.formats.sheets.rows import MOST_COLUMNS, Row
from inktable.formats.sheets.tables import UNUSED, Role, Table, folded, is_numbering, is_text, mostly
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


def _kind(cell: str) -> str | None:
    text = folded(re.sub(r"\([^()]*\)", "", cell[:200]))
    return next((kind for kind, pattern in _PATTERNS.items() if pattern.search(text)), None)


def count_names(cells: Sequence[str]) -> int:
    """A row with a number or an address in it is a person's, and so are "Nick" and "Ana, Player"."""
    names = [cell for cell in cells[:MOST_COLUMNS] if cell]
    kinds = [kind for name in names if (kind := _kind(name))]
    if not all(map(is_text, names)) or (len(kinds) == 1 and ("Nick" in names or "Player" in names[1:])):
        return 0
    is_exact = any(_PATTERNS[kind].fullmatch(folded(name)) for name in names for kind in (*DETAILS, "other"))
    return len(set(kinds)) if set(kinds).intersection(_NAMING) or (len(names) > 1 and is_exact) else 0


def is_run(wide: Sequence[Row]) -> bool:
    """Whether the rows are just a line of names."""
    return len(wide) == 1 and not count_names(wide[0].cells) and all(map(is_text, wide[0].filled))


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
        texts = [at for at, cells in values.items() if len(values) == 1 or (at not in roles and mostly(is_text, cells))]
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

"""Reads the words out of a grid's rows, by the roles of its columns."""

import re
from collections.abc import Sequence
from statistics import median_high

from inktable.domain.engine.definition import DeckFormat
from inktable.formats.decks.text import LIST_LENGTH
from inktable.formats.sheets import entries
from inktable.formats.sheets.grid import Grid
from inktable.formats.sheets.report import WHOLE_FILE, Warnings
from inktable.formats.sheets.rows import Row, Sheet
from inktable.formats.sheets.tables import SAMPLE_ROWS, Role, Table, find_header, folded
from inktable.formats.wordlists import columns
from inktable.formats.wordlists.columns import CATEGORY, LEVEL, SHORT_NAMES, SYNONYMS, WORD
from inktable.formats.wordlists.labels import NO_LABEL, Label, category_value, level_value, named_label
from inktable.formats.wordlists.markup import ends_with_levels, without_markup
from inktable.formats.wordlists.parsed import MOST_ALIASES, Item, ParsedWordList
from inktable.formats.wordlists.sections import section_labels
from inktable.games.registry import GAMES

ROLES = (WORD, CATEGORY, LEVEL, SYNONYMS, SHORT_NAMES)

_TITLE = re.compile(
    r"\b(?:words|word ?list|vocab\w*|palavras|parole|palabras|pictionary|skribbl|imagem (?:e )?acao"
    r"|(?:unit|lesson|chapter|week|unidade?|aula|licao|unita|lezione|leccion) \d+|"
    rf"{'|'.join(re.escape(folded(game.title)) for game in GAMES.values())})\b"
)
_TOPIC = re.compile(r"list|lista|food|fruit|kitchen|clothes|comida|cozinha|cibo|frutta|cucina|ropa|cocina")
_NOTES = re.compile(r"notes?|notas|read ?me|leia ?me|leggimi|instructions|instrucoes|istruzioni|about|info|sobre")
_ALIAS_SEPARATOR = re.compile(r"[;,|]| / ")
_WIDEST_TABLE = 16


def is_run(wide: Sequence[Row], deck_format: DeckFormat | None) -> bool:
    """Whether the rows are just words: long lines of them, or one that is no header, list or word with a level."""
    cells = wide[0].filled
    if len(wide) > 1:
        return max(len(row.cells) for row in wide) > _WIDEST_TABLE and not find_header(wide, columns.count_names)
    is_list = len(cells) <= LIST_LENGTH + 2 if deck_format is DeckFormat.LISTS else len(cells) == LIST_LENGTH
    is_header = columns.count_names(cells) and columns.kind_of(cells[0])
    return not (is_list or is_header or (len(cells) in (2, 3, LIST_LENGTH + 1) and level_value(cells[-1])))


def read_tables(grid: Grid, parsed: ParsedWordList, *, is_json: bool = False) -> None:
    """Reads every sheet but those of notes. A sheet's name may give its words a pile or a level."""
    headers = [
        sheet.rows[0] if is_json and sheet.rows[0].place.row == 1 else find_header(sheet.rows, columns.count_names)
        for sheet in grid.sheets
    ]
    for sheet, header in zip(grid.sheets, headers, strict=True):
        is_notes = len(headers) > 1 and _NOTES.fullmatch(folded(sheet.name))
        if not (header or named_label(sheet.name)) and (is_notes or any(headers)):
            grid.warnings.add("SHEET_LEFT_OUT", WHOLE_FILE, sheet=sheet.name)
        else:
            _read_table(Table(grid, sheet.rows, WORD, header, _TITLE), sheet, parsed, is_json)


def _read_table(table: Table, sheet: Sheet, parsed: ParsedWordList, is_json: bool) -> None:
    warnings = parsed.warnings
    sections = {} if is_json else section_labels(table, sheet.rows)
    has_prefixes = _strip_prefixes(table, sections)
    proposed, doubt = columns.propose(table, parsed.language)
    roles = table.settle(proposed, ROLES, "" if has_prefixes and doubt == "EVERY_CELL_READ" else doubt)
    if not table.rows:
        return
    table.warn_of_first_row(_may_be_heading(table))
    details = {index: _details_of(index, roles) for index, role in roles.items() if role == WORD}
    names = {index: "".join(table.names[index : index + 1]) for index in details}
    labels = {index: columns.label_of_column(name) or NO_LABEL for index, name in names.items()}
    parsed.language = parsed.language or columns.language_in(names[min(names)])
    sample = [text for row in table.rows[:SAMPLE_ROWS] if (text := row.cell(min(details)))]
    marker, has_levels = entries.marker_of(sample), ends_with_levels(sample)
    outer = named_label(sheet.name) or NO_LABEL
    width = len(table.names) or median_high(len(row.cells) for row in table.rows)
    for row in table.rows:
        section, group = sections.get(row.place.row, NO_LABEL).over(outer), []
        for index in (index for index in range(len(row.cells)) if index in details):
            item = Item(row.place.at(index), entries.without(marker, row.cells[index]), labels[index].over(section))
            if item.text:
                item = _with_details(item, row, details[index], warnings)
                group.append(without_markup(item, warnings, has_levels=has_levels))
        if len(group) == 1 and parsed.deck_format is not DeckFormat.WORDS:
            group = _seven_in_a_cell(group[0])
        for item in group:
            entries.warn_if_doubtful(item.text[:200], item.place, warnings)
        if len(row.cells) > width and len(row.cells) - 1 not in roles:
            warnings.add("EXTRA_CELL", row.place.at(len(row.cells) - 1), text=row.cells[-1], role="word")
        if not group and any(map(str.isalnum, "".join(row.cells))):
            warnings.add("EMPTY_ENTRY", row.place, role="word")
        parsed.add(group)


def _strip_prefixes(table: Table, sections: dict[int, Label]) -> bool:
    """Reads "Easy: cat, dog, cow" as a heading and its words. Returns whether any row is like that."""
    label, line, found = None, None, False
    for index, row in enumerate(table.rows):
        prefix, colon, first = row.cells[0].partition(": ")
        is_run = index + 1 < len(table.rows) and table.rows[index + 1].place.line == row.place.line != line
        label, line = label if row.place.line == line else None, row.place.line
        if colon and (len(row.cells) > 2 or is_run) and (named_label(prefix) or _TITLE.search(folded(prefix))):
            table.rows[index], label, found = row._replace(cells=(first, *row.cells[1:])), named_label(prefix), True
        if label and line:
            sections[row.place.row] = label.over(sections[row.place.row])
    return found


def _may_be_heading(table: Table) -> bool:
    """Whether the first word names a column or a topic, or is a plural above singulars."""
    first, *others = (folded(row.filled[0]) for row in table.rows[:SAMPLE_ROWS])
    is_lone_plural = first.endswith("s") and sum(text.endswith("s") for text in others) * 5 < len(others) > 4
    is_named = named_label(first) or columns.kind_of(first) or _TOPIC.fullmatch(first)
    return bool(is_lone_plural or (is_named and "#" not in table.rows[0].filled[0]))


def _details_of(word: int, roles: dict[int, Role]) -> dict[int, Role]:
    """Returns the columns that describe a word's. Where tables stand side by side, those just after it come first."""
    end = min((index for index, role in roles.items() if role == WORD and index > word), default=max(roles) + 1)
    own = {index: role for index, role in roles.items() if word < index < end}
    return own | {index: role for index, role in roles.items() if role != WORD and role not in own.values()}


def _with_details(item: Item, row: Row, details: dict[int, Role], warnings: Warnings) -> Item:
    if not details:
        return item
    label, aliases = NO_LABEL, {SYNONYMS: list[str](), SHORT_NAMES: list[str]()}
    for index, role in details.items():
        if not (text := row.cell(index)):
            continue
        if role in aliases:
            aliases[role] += filter(None, map(str.strip, _ALIAS_SEPARATOR.split(text, maxsplit=2 * MOST_ALIASES)))
        elif named := (category_value(text) if role == CATEGORY else None) or level_value(text):
            label = label.over(named)
        else:
            code = "UNKNOWN_CATEGORY" if role == CATEGORY else "UNKNOWN_LEVEL"
            warnings.add_once(code, row.place.at(index), text=text)
    return Item(item.place, item.text, label.over(item.label), tuple(aliases[SYNONYMS]), tuple(aliases[SHORT_NAMES]))


def _seven_in_a_cell(item: Item) -> list[Item]:
    parts = [part.strip() for part in item.text.split(max(",;|/", key=item.text.count), LIST_LENGTH)]
    return [item._replace(text=part) for part in parts] if len(parts) == LIST_LENGTH and all(parts) else [item]

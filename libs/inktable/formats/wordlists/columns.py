"""Finds a word list's header, and proposes what each column holds."""

import re
from collections import Counter
from collections.abc import Sequence

from rapidfuzz.distance import DamerauLevenshtein

from inktable.formats.decks.text import LIST_LENGTH
from inktable.formats.sheets.rows import MOST_COLUMNS, Row
from inktable.formats.sheets.tables import (
    HEADER_ROWS,
    NOT_TEXT,
    SAMPLE_ROWS,
    UNUSED,
    Role,
    Table,
    folded,
    is_comment,
    is_numbering,
)
from inktable.formats.wordlists.labels import Label, category_value, level_value, named_label
from inktable.v1 import preview_pb2 as api

WORD, CATEGORY, LEVEL = api.COLUMN_ROLE_WORD, api.COLUMN_ROLE_CATEGORY, api.COLUMN_ROLE_LEVEL
SYNONYMS, SHORT_NAMES = api.COLUMN_ROLE_SYNONYMS, api.COLUMN_ROLE_SHORT_NAMES
DETAILS = {"category": CATEGORY, "level": LEVEL, "synonyms": SYNONYMS, "short": SHORT_NAMES}

_LANGUAGES = {
    "en": "en english ingles inglese",
    "pt-BR": "pt portuguese portugues portoghese",
    "it": "it italian italiano",
    "es": "es spanish espanol espanhol spagnolo",
    "fr": "fr french francais frances francese",
    "de": "german deutsch alemao aleman tedesco",
}
# A header is of the first kind that has a word of it, so "Word id" is unused and "Category name" is a category.
_KINDS = {
    "unused": """id n no nr num number count index note notes comment comments remarks hint hints description definition
        author source tags theme topic warnings forbidden taboo timestamp email your translation meaning example back
        image icon numero nota notas obs observacao observacoes comentario dica dicas descricao autor fonte tema carimbo
        seu traducao significado exemplo commento commenti descrizione autore indizio traduzione cronologiche tuo
        traduccion pista""",
    "synonyms": "synonyms synonym also aliases alias alternatives sinonimos sinonimo sinonimi",
    "short": "short shortname shortnames curto curtos apelido apelidos breve brevi",
    "level": """points point pts score value weight pontos ponto pontuacao valor peso punti punteggio valore puntos
        level levels lvl difficulty nivel niveis dificuldade livello livelli difficolta dificultad""",
    "category": "category categories pile type kind group categoria categorias pilha tipo categorie mazzo",
    "word": """word words wordlist term terms phrase phrases prompt prompts vocabulary vocab palavra palavras termo
        termos expressao expressoes vocabulario parola parole termine termini vocabolario vocaboli palabra palabras""",
    "language": " ".join(_LANGUAGES.values()),
    # These hold the words unless another column does.
    "text": """text name names title item items entry entries answer label card cards front texto nome nomes titulo
        itens resposta carta cartas frase frente testo nomi titolo voce risposta nombre""",
}
_KIND_OF_WORD = {word: kind for kind, words in _KINDS.items() for word in words.split()}
_MISSPELLABLE = [word for word, kind in _KIND_OF_WORD.items() if len(word) > 5 and kind in ("level", "category")]
_NUMBERED_WORD = re.compile(r"(?:word|palavra|parola|palabra|item|w|p) \d+")
_PLURALS = ("words", "palavras", "parole", "palabras", "items", "itens")
_PLACES_IN_A_LIST = ([*"1234567"], [*"abcdefg"])


def kind_of(name: str) -> str | None:
    words = folded(re.sub(r"\(.*\)", "", name[:200])).split()
    kinds = {_KIND_OF_WORD.get(word) for word in words}
    if _NUMBERED_WORD.fullmatch(" ".join(words)) or ("word" in kinds and len(words) > 3):
        return "word"
    if len(words) == 1 and kinds == {None}:
        kinds = {_KIND_OF_WORD[each] for each in _MISSPELLABLE if DamerauLevenshtein.distance(words[0], each) <= 1}
    return next((kind for kind in _KINDS if kind in kinds), None)


def label_of_column(name: str) -> Label | None:
    """Returns the pile or level that a column's name gives to its words. "Word 2" is a place in a list."""
    return None if _NUMBERED_WORD.fullmatch(folded(name)) else named_label(name)


def language_in(name: str) -> str:
    words = set(folded(name).split())
    return next((tag for tag, names in _LANGUAGES.items() if words.intersection(names.split())), "")


def is_header(cells: Sequence[str]) -> bool:
    """Whether a row names its columns, going by the row alone. One name is enough only if it is just "word"."""
    names = [cell for cell in cells if cell and cell != "#"]
    if not 0 < len(names) <= MOST_COLUMNS:
        return False
    kinds = [kind_of(name) for name in names]
    if _list_columns(cells):
        return any(kinds)
    if any(NOT_TEXT.fullmatch(name[:200]) for name in names):
        return False
    exact = [_KIND_OF_WORD.get(folded(name)) for name in names]
    known, has_labels = len(names) - kinds.count(None), any(map(named_label, names))
    if len(names) >= LIST_LENGTH and DETAILS.keys().isdisjoint(exact):
        return sum(bool(_NUMBERED_WORD.fullmatch(folded(name))) for name in names) > 1 or known * 4 > len(names) * 3
    if known == 1:
        return not has_labels and ("word" in exact or (exact[0] in ("text", "language") and len(names) <= 2))
    return known > 1 and ("word" in exact or known * 2 > len(names) or ("word" in kinds and not has_labels))


def is_loose(names: Sequence[str]) -> bool:
    """Whether a header was recognized only by words inside phrases, as "play on words" would be."""
    phrases = [[word for word in folded(name).split() if word.isalpha()] for name in names]
    return is_header(names) and not any(words and _KIND_OF_WORD.keys() >= set(words) for words in phrases)


def find_header(rows: Sequence[Row]) -> Row | None:
    """A title may look like a header, so a clearer one below it wins."""
    rows, found = [row for row in rows[:HEADER_ROWS] if not is_comment(row)], None
    for index, row in enumerate(rows):
        above, below = rows[:index], rows[index + 1 :]
        is_on_top = all(len(each.filled) == 1 for each in above)
        if len(row.filled) == 1:
            is_on_top = is_on_top and index <= 3 and (row.after_gap or all(" " in each.filled[0] for each in above))
            is_one_column = sum(len(each.filled) > 1 for each in below) * 2 <= len(below)
            found = (
                row
                if is_on_top and is_one_column and is_header(row.cells) and kind_of(row.filled[0]) == "word"
                else found
            )
            continue
        known = sum(folded(name) in _KIND_OF_WORD for name in row.filled[:MOST_COLUMNS])
        if (is_on_top and _heads_piles(row, below)) or (
            known > 1 and known * 2 >= len(row.filled) and is_header(row.cells)
        ):
            return row
        found = row if is_on_top and is_header(row.cells) else found
    return found


def _heads_piles(row: Row, below: Sequence[Row]) -> bool:
    """Whether the row names a pile or a level over each column: "Action, Object, Mix", but not "kite, object, easy"."""
    named = [index for index, cell in enumerate(row.cells[:MOST_COLUMNS]) if named_label(cell)]
    others = [cell for cell in row.filled[:MOST_COLUMNS] if not named_label(cell) and kind_of(cell) is None]
    values = [each.cell(index) for each in below for index in named if each.cell(index)]
    return len(named) >= max(2, len(others)) and sum(bool(level_value(value)) for value in values) * 2 < len(values)


def _list_columns(names: Sequence[str]) -> list[int]:
    """Returns the indexes of the columns named "1" to "7" or "a" to "g", which are the places in a list."""
    columns = [index for index, name in enumerate(names) if len(name) == 1 and name != "#"]
    return columns if [names[index].lower() for index in columns] in _PLACES_IN_A_LIST else []


def propose(table: Table, language: str) -> tuple[dict[int, Role], str]:
    """Returns the roles by column, and the code of a warning if the words' columns are in doubt."""
    names = table.names
    kinds = {index: kind_of(name) for index, name in enumerate(names) if name}
    labelled = [index for index in kinds if label_of_column(names[index])]
    roles = {index: DETAILS[kind] for index, kind in kinds.items() if kind in DETAILS and index not in labelled}
    roles |= {index: UNUSED for index, kind in kinds.items() if kind == "unused" or names[index] == "#"}
    best = next((kind for kind in ("word", "language", "text") if kind in kinds.values()), "")
    rivals = [index for index, kind in kinds.items() if kind == best]
    if words := _list_columns(names):
        rivals = []
    elif labelled and (best != "word" or len(labelled) > 1):
        words, rivals = (
            [index for index, kind in kinds.items() if index in labelled or not (kind or index in roles)],
            [],
        )
    elif rivals:
        # Two columns called "word" both hold words, but after "word", one called "palavra" holds translations.
        if best == "text":
            # A "card" column whose values repeat holds the cards' ids.
            values = table.values()
            rivals.sort(key=lambda at: len(set(values.get(at, ()))) * 2 <= len(values.get(at, ())))
        first = next((at for at in rivals if language and language_in(names[at])[:2] == language[:2]), rivals[0])
        words = [at for at in rivals if names[at] == names[first] or _NUMBERED_WORD.fullmatch(folded(names[at]))]
    else:
        return _by_values(table, roles)
    if max(words) == len(names) - 1 and (len(words) > 1 or folded(names[-1]) in _PLURALS):
        words += range(len(names), table.width)
    return roles | dict.fromkeys(words, WORD), "COLUMN_GUESSED" if set(rivals) - set(words) else ""


def _by_values(table: Table, roles: dict[int, Role]) -> tuple[dict[int, Role], str]:
    """Proposes roles for the columns that no header explains."""
    columns = {index: values for index, values in table.values().items() if index not in roles}
    widths = Counter(len(row.cells) for row in table.rows[:SAMPLE_ROWS] if len(row.filled) > 1)
    width, regular = widths.most_common(1)[0] if widths else (1, 0)
    most_different = max((len(set(values)) for values in columns.values()), default=0)
    numbers = set()
    for index, values in columns.items() if len(columns) + len(roles) > 1 else ():
        labels = [level_value(value) or category_value(value) for value in values]
        if len(values) == 1 < len(table.rows):
            continue
        if index == min(columns) and is_numbering(values) and (width != LIST_LENGTH + 1 or len(values) > 4):
            roles[index] = UNUSED
        elif sum(map(bool, labels)) * 2 > len(values):
            roles[index] = LEVEL if sum(bool(label and label.level) for label in labels) * 2 > len(values) else CATEGORY
        elif sum(bool(NOT_TEXT.fullmatch(value[:200])) for value in values) * 2 > len(values):
            numbers.add(index)
        elif len(values) >= 4 and len(set(values)) * 2 <= most_different:
            roles[index] = CATEGORY
    texts = [index for index in columns if index not in roles and index not in numbers]
    if not texts and not table.header:
        texts = list(columns)[:1]
    is_table = regular * 2 > min(len(table.rows), SAMPLE_ROWS) and len(table.rows) > 1
    usual = [index for index in texts if index < width] if is_table else texts
    are_side_by_side = all(roles.get(index + 1) in (LEVEL, CATEGORY) for index in usual) and len(usual) > 1
    are_side_by_side = are_side_by_side and len({roles[index + 1] for index in usual}) == 1 and LEVEL in roles.values()
    if len(usual) == LIST_LENGTH or are_side_by_side or not (is_table or table.header):
        return roles | dict.fromkeys(texts, WORD), ""
    if not roles and (len(usual) > 4 or (len(usual) > 2 and len(table.rows) < 3)):
        return roles | dict.fromkeys(texts, WORD), "EVERY_CELL_READ"
    return roles | dict.fromkeys(usual[:1], WORD), "COLUMN_GUESSED" if len(usual) > 1 or len(table.names) > 1 else ""

"""Knows the names of a word list's columns, and proposes what each holds."""

import re
from collections import Counter
from collections.abc import Sequence

from rapidfuzz.distance import DamerauLevenshtein

from inktable.formats.decks.text import LIST_LENGTH
from inktable.formats.sheets.rows import MOST_COLUMNS
from inktable.formats.sheets.tables import SAMPLE_ROWS, UNUSED, Role, Table, folded, is_numbering, is_text, mostly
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
        author authors source tags theme topic warnings forbidden taboo timestamp email your translation meaning example
        image icon numero nota notas obs observacao observacoes comentario dica dicas descricao autor fonte tema carimbo
        seu traducao significado exemplo commento commenti descrizione autore indizio traduzione cronologiche tuo
        back traduccion pista""",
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


def count_names(cells: Sequence[str]) -> int:
    """One known name makes a header only if it is just "word". Seven cells may be a list about writing."""
    names = [cell for cell in cells if cell and cell != "#"]
    if len(names) > MOST_COLUMNS:
        return 0
    kinds, exact = [kind_of(name) for name in names], [_KIND_OF_WORD.get(folded(name)) for name in names]
    known, labels = len(names) - kinds.count(None), list(filter(None, map(label_of_column, names)))
    if not all(map(is_text, names)):
        # The places in a list may be named by bare numbers.
        return int(known > 0 and "1 2 3 4 5 6 7" in " ".join(names))
    if len(labels) >= max(2, len(names) - known - len(labels)) and len({not each.level for each in labels}) == 1:
        # "Action, Object, Mix" heads three piles, but "kite, object, easy" is a word.
        return 1
    if len(names) >= LIST_LENGTH and DETAILS.keys().isdisjoint(exact):
        return int(
            kinds.count("word") > 3 or ("word" in exact and exact.count("unused") > 1) or known * 4 > len(names) * 3
        )
    if known == 1:
        return int(not labels and ("word" in exact or (exact[0] in ("text", "language") and len(names) == 2)))
    is_header = known > 1 and ("word" in exact or known * 2 > len(names) or ("word" in kinds and not labels))
    return max(1, len(names) - exact.count(None)) if is_header else 0


def propose(table: Table, language: str) -> tuple[dict[int, Role], str]:
    """Returns the roles by column, and the code of a warning if the words' columns are in doubt."""
    names = table.names
    kinds = {index: kind_of(name) for index, name in enumerate(names) if name}
    labelled = [index for index in kinds if label_of_column(names[index])]
    roles = {index: DETAILS[kind] for index, kind in kinds.items() if kind in DETAILS and index not in labelled}
    roles |= {index: UNUSED for index, kind in kinds.items() if kind == "unused" or names[index] == "#"}
    best = next((kind for kind in ("word", "language", "text") if kind in kinds.values()), "")
    rivals = [index for index, kind in kinds.items() if kind == best]
    if labelled and (best != "word" or len(labelled) > 1):
        words, rivals = (
            [index for index, kind in kinds.items() if index in labelled or not (kind or index in roles)],
            [],
        )
    elif rivals:
        # A "card" column whose values repeat holds the cards' ids.
        values = table.values()
        rivals.sort(key=lambda at: len(set(values.get(at, ()))) * 2 <= len(values.get(at, ())))
        first = next((at for at in rivals if language and language_in(names[at])[:2] == language[:2]), rivals[0])
        # Two columns called "word" both hold words, but after "word", one called "palavra" holds translations.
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
    texts = []
    for index, values in columns.items():
        if len(columns) + len(roles) == 1 or len(values) == 1 < len(table.rows):
            texts.append(index)
        elif index == min(columns) and is_numbering(values) and (width != LIST_LENGTH + 1 or len(values) > 4):
            roles[index] = UNUSED
        elif mostly(category_value, values) or mostly(level_value, values):
            roles[index] = LEVEL if mostly(lambda text: (level_value(text) or Label()).level, values) else CATEGORY
        elif mostly(is_text, values):
            texts.append(index)
    is_table = regular * 2 > min(len(table.rows), SAMPLE_ROWS) and len(table.rows) > 1
    usual = [index for index in texts if index < width] if is_table else texts
    if len(usual) == LIST_LENGTH or not (is_table or table.header):
        return roles | dict.fromkeys(texts, WORD), ""
    if not roles and (len(usual) > 4 or (len(usual) > 2 and len(table.rows) < 3)):
        return roles | dict.fromkeys(texts, WORD), "EVERY_CELL_READ"
    return roles | dict.fromkeys(usual[:1], WORD), "COLUMN_GUESSED" if len(usual) > 1 or len(table.names) > 1 else ""

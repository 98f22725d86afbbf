"""The names that people give to columns, and to the keys of JSON objects."""

import enum
import re
from functools import lru_cache

from rapidfuzz.distance import DamerauLevenshtein

from inktable.formats.wordlists.labels import folded


class Role(enum.Enum):
    WORD = enum.auto()
    # Holds the words unless another column does: "name", "title".
    MAYBE_WORD = enum.auto()
    CATEGORY = enum.auto()
    POINTS = enum.auto()
    LEVEL = enum.auto()
    SYNONYMS = enum.auto()
    SHORT_NAMES = enum.auto()
    # Known to hold nothing that a deck needs.
    UNUSED = enum.auto()


_NAMES = {
    Role.WORD: """
        word words wordlist term terms phrase phrases prompt prompts palavra palavras termo termos expressao
        expressoes parola parole termine termini
    """,
    Role.MAYBE_WORD: """
        text name names title item items entry entries answer card cards texto nome nomes titulo itens resposta
        carta cartas frase testo nomi titolo voce risposta
    """,
    Role.CATEGORY: "category categories pile type kind categoria categorias pilha tipo categorie mazzo",
    Role.POINTS: "points point pts score value weight pontos ponto pontuacao valor peso punti punteggio valore",
    Role.LEVEL: "level levels lvl difficulty nivel niveis dificuldade livello livelli difficolta",
    Role.SYNONYMS: "synonyms synonym also aliases alias alternatives sinonimos sinonimo sinonimi",
    Role.SHORT_NAMES: "short shortname shortnames nomecurto nomescurtos apelido apelidos nomebreve nomibrevi",
    Role.UNUSED: """
        id n no nr num number count index note notes comment comments remarks hint hints description definition author
        source tags theme topic list warnings forbidden taboo
        numero nota notas obs observacao observacoes comentario dica dicas descricao autor fonte tema lista
        commento commenti descrizione autore indizio
    """,
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}
_MISSPELLABLE = [
    name for name, role in _ROLES.items() if len(name) > 5 and role.name in ("CATEGORY", "POINTS", "LEVEL")
]
_NOTE = re.compile(r"\(.*\)")
_NUMBERED_WORD = re.compile(r"(word|palavra|parola|item|w|p) \d")
_JOINING_WORDS = frozenset({"de", "da", "do", "di", "della", "of", "the", "or", "ou", "o", "e"})


def role_of(name: str) -> Role | None:
    return _role_of(folded(_NOTE.sub("", name[:100])))


def is_numbered_word(name: str) -> bool:
    return _NUMBERED_WORD.fullmatch(folded(name)) is not None


def is_plural_word(name: str) -> bool:
    return folded(name) in ("words", "palavras", "parole", "items", "itens")


@lru_cache(maxsize=1024)
def _role_of(name: str) -> Role | None:
    if _NUMBERED_WORD.fullmatch(name):
        return Role.WORD
    if role := _ROLES.get(name.replace(" ", "")):
        return role
    words = [word for word in name.split() if word not in _JOINING_WORDS]
    if len(words) == 2 and all(word in _ROLES for word in words):
        return _role_of_pair({_ROLES[word] for word in words})
    if len(words) == 2 and any(_ROLES.get(word) is Role.WORD for word in words):
        return Role.MAYBE_WORD
    near = (known for known in _MISSPELLABLE if DamerauLevenshtein.distance(name, known, score_cutoff=1) <= 1)
    return _ROLES.get(next(near, ""))


def _role_of_pair(roles: set[Role]) -> Role:
    """Returns the role of a two-word name.

    "Difficulty level" is a level, "word id" is unused and "category name" is a category.
    """
    order = (Role.UNUSED, Role.SYNONYMS, Role.SHORT_NAMES, Role.POINTS, Role.LEVEL, Role.CATEGORY, Role.WORD)
    return next((role for role in order if role in roles), Role.MAYBE_WORD)

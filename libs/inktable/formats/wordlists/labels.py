"""The names that people give to piles and levels, in English, Portuguese, Italian and Spanish."""

import re
from functools import lru_cache
from typing import NamedTuple

from inktable.formats.sheets.tables import folded
from inktable.v1.deck_pb2 import CATEGORY_ACTION, CATEGORY_MIX, CATEGORY_OBJECT, CATEGORY_UNSPECIFIED, Category

HIGHEST_LEVEL = 5
_LONGEST_NAME = 60


class Label(NamedTuple):
    """A pile and a level, either of which may be 0 for none. A single word's level is its points."""

    category: Category.ValueType = CATEGORY_UNSPECIFIED
    level: int = 0

    def over(self, other: "Label") -> "Label":
        """Merges two labels. Where both have a pile or a level, this one's wins."""
        return Label(self.category or other.category, self.level or other.level)


NO_LABEL = Label()

_NAMES = {
    Label(CATEGORY_ACTION): "action actions verb verbs acao acoes verbo verbos azione azioni verbi accion acciones",
    Label(CATEGORY_OBJECT): "object objects thing things objeto objetos objecto objectos coisa coisas oggetto oggetti",
    Label(CATEGORY_MIX): """
        mix mixed misc miscellaneous misto mistos mistura diversos variados misti varie
        person people place places animal animals sport sports artist artists movie movies film films
        pessoa pessoas lugar lugares animais esporte esportes artista artistas filme filmes lazer
        persona persone luogo luoghi animale animali artisti
    """,
    Label(level=1): "easy beginner facil faceis iniciante facile facili",
    Label(level=2): "medium normal moderate intermediate medio medios media medias intermediario medi medie normale",
    Label(level=3): "hard difficult advanced dificil dificeis avancado difficile difficili avanzato",
    Label(level=4): "impossible expert extreme impossivel especialista impossibile impossibili esperto",
}
_LABELS = {name: label for label, names in _NAMES.items() for name in names.split()}
_LABELS |= {str(level): Label(level=level) for level in range(1, HIGHEST_LEVEL + 1)}
_VERY_HARD = re.compile(r"\b(?:very hard|very difficult|muito dificil|molto difficile|muy dificil)\b")
_FILLER = re.compile(
    r"words?|palavras?|parol[ae]|lists?|lista|levels?|nivel|livello|difficulty|dificuldade|difficolta"
    r"|points?|pts?|pontos?|punt[oi]|category|categoria|pile|and|or|e|ou|o|de|di"
)
_LEVEL_LETTERS = {"e": 1, "f": 1, "m": 2, "h": 3, "d": 3, "i": 4}
_PILE_LETTERS = {"a": CATEGORY_ACTION, "o": CATEGORY_OBJECT} | dict.fromkeys("mpl", CATEGORY_MIX)
_NUMBER = re.compile(r"[-+]?\d{1,20}(?:[.,]\d{0,20})?(?:e[-+]?\d{1,2})?", re.IGNORECASE)


def named_label(text: str) -> Label | None:
    """Returns the label that a heading such as "Objetos", "Level 2" or "Hard actions" names. A bare number is None."""
    name = folded(text) if len(text) <= _LONGEST_NAME else ""
    return None if name.replace(" ", "").isdigit() else _label_of(name)


def level_value(text: str) -> Label | None:
    """Parses a tag, or a cell in a column of levels or points."""
    if _NUMBER.fullmatch(text):
        number = float(text.replace(",", "."))
        return Label(level=int(number)) if number in range(1, HIGHEST_LEVEL + 1) else None
    level = _LEVEL_LETTERS.get(folded(text))
    return Label(level=level) if level else _label_of(folded(text))


def category_value(text: str) -> Label | None:
    """Parses a cell in a column of categories."""
    category = _PILE_LETTERS.get(folded(text))
    return Label(category) if category else named_label(text)


@lru_cache(maxsize=1024)
def _label_of(name: str) -> Label | None:
    label = NO_LABEL
    for word in _VERY_HARD.sub("expert", name).split():
        found = _LABELS.get(word, NO_LABEL if _FILLER.fullmatch(word) else None)
        if found is None or label.over(found) != found.over(label):
            return None
        label = label.over(found)
    return None if label == NO_LABEL else label

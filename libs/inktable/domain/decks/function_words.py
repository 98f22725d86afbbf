"""The small words that a guess may add, drop or exchange inside a phrase. They are part of ruleset 2, and folded."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from inktable.domain.decks.languages import code_of


@dataclass(frozen=True)
class FunctionWords:
    # Articles and possessives. They are optional before another word, so "vitamin A" keeps its "A".
    determiners: frozenset[str] = frozenset()
    # Reflexive pronouns, which are optional anywhere.
    reflexives: frozenset[str] = frozenset()
    # Maps a preposition that is joined to an article to the preposition alone.
    contractions: Mapping[str, str] = field(default_factory=dict)

    def is_optional(self, words: tuple[str, ...], index: int) -> bool:
        word, is_last = words[index], index == len(words) - 1
        if word in self.reflexives:
            return len(words) > 1
        if word in _ANYONE and words[index + 1 : index + 2] == ("s",):
            return index + 2 < len(words)
        is_possessive_s = word == "s" and index > 0 and words[index - 1] in _ANYONE
        return not is_last and (is_possessive_s or self.contractions.get(word, word) in self.determiners)

    def stripped(self, words: tuple[str, ...]) -> str:
        """Joins the words that are not optional."""
        kept = (word for index, word in enumerate(words) if not self.is_optional(words, index))
        return "".join([self.contractions.get(word, word) for word in kept])


# The apostrophe splits "one's" into two words.
_ANYONE = frozenset({"one", "someone", "somebody"})


def _listed(determiners: str, reflexives: str, **contracted: str) -> FunctionWords:
    contractions = {word: plain.rstrip("_") for plain, words in contracted.items() for word in words.split()}
    return FunctionWords(frozenset(determiners.split()), frozenset(reflexives.split()), contractions)


_BY_CODE = {
    "en": _listed("the a an some my your his her its our their", "myself yourself himself herself oneself themselves"),
    "pt": _listed(
        "o a os as um uma uns umas meu minha meus minhas teu tua teus tuas seu sua seus suas nosso nossa nossos nossas",
        "se",
        a="ao aos",
        de="do da dos das dum duma",
        em="no na nos nas num numa",
        por="pelo pela pelos pelas",
    ),
    "it": _listed(
        "il lo la i gli le l un uno una mio mia miei mie tuo tua tuoi tue suo sua suoi sue nostro nostra nostri nostre "
        "vostro vostra vostri vostre loro proprio propria propri proprie",
        "si",
        a="ad al allo alla all ai agli alle",
        con="col coi",
        da="dal dallo dalla dall dai dagli dalle",
        di="d del dello della dell dei degli delle",
        in_="nel nello nella nell nei negli nelle",
        su="sul sullo sulla sull sui sugli sulle",
    ),
    "es": _listed(
        "el la los las un una unos unas mi mis tu tus su sus nuestro nuestra nuestros nuestras", "se", a="al", de="del"
    ),
}


def function_words_of(tag: str) -> FunctionWords:
    return _BY_CODE.get(code_of(tag), FunctionWords())

"""Guesses the game and the language of a list that names neither."""

import re
from collections.abc import Sequence

from inktable.domain.engine.definition import DeckFormat
from inktable.formats.decks.text import LIST_LENGTH
from inktable.formats.wordlists.parsed import Item
from inktable.games.registry import first_game_dealing
from inktable.v1.deck_pb2 import CATEGORY_ACTION

_PORTUGUESE = re.compile(r"[ãõçâêô]|nh[ao]|lh[aeo]")
_SPANISH = re.compile(r"ñ|[óíá]n\b|[aeiou]ll[ao]s?\b|ue[rvnl]|\b(?:el|los|las|y)\b")
_IBERIAN = re.compile(r"[ãõçáíóúâêôñ]|nh[ao]|lh[aeo]")
_ENGLISH = re.compile(r"[kwy]|[st]h|ee|oo|[bcdfghnpt]$")
_ITALIAN = re.compile(r"[aeioàèéìòù]$")


def guess_game(groups: Sequence[Sequence[Item]]) -> str:
    """Guesses a game of lists if the words come in sevens, and otherwise a game of single words.

    A few of the lists may have a word too many or too few.
    """
    sevens = sum(len(group) == LIST_LENGTH for group in groups)
    near = sum(abs(len(group) - LIST_LENGTH) <= 1 for group in groups)
    has_actions = any(group[0].label.category == CATEGORY_ACTION for group in groups)
    in_sevens = len(groups) > 1 and sevens * 2 >= len(groups) and near * 4 >= len(groups) * 3
    return first_game_dealing(DeckFormat.LISTS if in_sevens and not has_actions else DeckFormat.WORDS).name


def guess_language(groups: Sequence[Sequence[Item]], usual: str) -> str:
    """Returns `usual` unless the spelling speaks for another language."""
    texts = [item.text.partition(" (")[0].lower() for group in groups for item in group]
    patterns = (_IBERIAN, _PORTUGUESE, _SPANISH, _ITALIAN, _ENGLISH)
    iberian, portuguese, spanish, italian, english = (sum(map(bool, map(each.search, texts))) for each in patterns)
    if iberian > max(len(texts) / 12, len(texts) > 5):
        guess = "es" if spanish > portuguese else "pt-BR"
    elif len(texts) >= 5 and italian * 5 >= len(texts) * 4 and usual[:2] not in ("pt", "es"):
        guess = "it"
    else:
        guess = "en" if english * 3 > len(texts) else usual
    return usual if guess[:2] == usual[:2] else guess

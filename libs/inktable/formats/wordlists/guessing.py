"""Guesses the game and the language of a list that names neither."""

import re
from collections.abc import Sequence

from inktable.domain.engine.definition import DeckFormat
from inktable.formats.decks.text import LIST_LENGTH
from inktable.formats.wordlists.parsed import Item
from inktable.games.registry import first_game_dealing
from inktable.v1.deck_pb2 import CATEGORY_ACTION

_PORTUGUESE = re.compile(r"[ãõçáíóúâêô]|nh[ao]|lh[aeo]")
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


def guess_language(groups: Sequence[Sequence[Item]]) -> str:
    texts = [item.text.lower() for group in groups for item in group]
    if sum(_PORTUGUESE.search(text) is not None for text in texts) * 12 > len(texts):
        return "pt-BR"
    is_italian = len(texts) >= 5 and sum(_ITALIAN.search(text) is not None for text in texts) * 5 >= len(texts) * 4
    return "it" if is_italian else "en"

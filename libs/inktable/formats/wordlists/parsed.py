"""A word list as parsed from its file, still with any duplicates and lists of the wrong length."""

import unicodedata
from dataclasses import dataclass, field
from typing import NamedTuple

from inktable.domain.engine.definition import DeckFormat
from inktable.formats.decks.text import MAX_WORD_LENGTH
from inktable.formats.sheets.report import Place, SheetError, Warnings, quoted
from inktable.formats.wordlists.labels import NO_LABEL, Label
from inktable.games.registry import GAMES

MOST_WORDS = 50_000
MOST_ALIASES = 20


class Item(NamedTuple):
    place: Place
    text: str
    label: Label = NO_LABEL
    synonyms: tuple[str, ...] = ()
    short_names: tuple[str, ...] = ()


@dataclass
class ParsedWordList:
    # The game and the language are empty until they are known.
    game: str = ""
    language: str = ""
    # Whether words are meant to be on several lists.
    repeats: bool = False
    # Words that belong together, such as those of one row. In a deck of lists, each group is one list.
    groups: list[list[Item]] = field(default_factory=list)
    warnings: Warnings = field(default_factory=Warnings)
    _count: int = 0

    @property
    def deck_format(self) -> DeckFormat | None:
        """The game's deck format, or None until the game is known."""
        return GAMES[self.game].deck_format if self.game else None

    def add(self, group: list[Item]) -> None:
        if not group:
            return
        self.check_capacity(group[0].place, len(group))
        for item in group:
            _check(item)
        self._count += len(group)
        self.groups.append(group)

    def check_capacity(self, place: Place, words: int) -> None:
        if self._count + words > MOST_WORDS:
            raise SheetError(place, f"the list has more than {MOST_WORDS:,} words", too_large=True)


def _check(item: Item) -> None:
    aliases = item.synonyms + item.short_names
    if len(aliases) > MOST_ALIASES:
        raise SheetError(item.place, f"{quoted(item.text)} has more than {MOST_ALIASES} synonyms and short names")
    for text in (item.text, *aliases):
        if not text.isprintable() and all(unicodedata.category(char)[0] in "CZ" for char in text):
            raise SheetError(item.place, f"a word has nothing that shows, only U+{ord(text[0]):04X}; remove it")
        if len(text) > MAX_WORD_LENGTH:
            cause = f"a word has at most {MAX_WORD_LENGTH} characters, and {quoted(text)} has {len(text):,}"
            raise SheetError(item.place, f"{cause}; shorten it, or put each word on its own line")

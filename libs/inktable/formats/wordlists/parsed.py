"""A word list as parsed from its file, still with any duplicates and lists of the wrong length."""

from dataclasses import dataclass, field
from typing import NamedTuple

from inktable.domain.engine.definition import DeckFormat
from inktable.formats.decks.text import MAX_WORD_LENGTH
from inktable.formats.sheets.entries import is_usable
from inktable.formats.sheets.report import Place, SheetError, Warnings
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
        """Adds a group, without the words that block the import."""
        self._count += len(group)
        if self._count > MOST_WORDS:
            raise SheetError(group[0].place, code="TOO_MANY_ENTRIES", max=MOST_WORDS, file="list", what="words")
        if usable := [item for item in group if self._is_usable(item)]:
            self.groups.append(usable)

    def _is_usable(self, item: Item) -> bool:
        aliases = item.synonyms + item.short_names
        if len(aliases) > MOST_ALIASES:
            self.warnings.add("TOO_MANY_SYNONYMS", item.place, blocks=True, text=item.text, max=MOST_ALIASES)
            return False
        return all(is_usable(text, MAX_WORD_LENGTH, item.place, self.warnings) for text in (item.text, *aliases))

"""Reads the word lists that people already have. docs/play/word-lists.md says what is read."""

from dataclasses import dataclass

from inktable.formats.decks.text import LANGUAGE_TAG
from inktable.formats.sheets.grid import Grid
from inktable.formats.sheets.report import WHOLE_FILE, SheetError, bad_choice, quoted
from inktable.formats.wordlists import columns, tables
from inktable.formats.wordlists.assembling import assemble
from inktable.formats.wordlists.deck_files import is_deck_file, read_deck_file
from inktable.formats.wordlists.guessing import guess_game, guess_language
from inktable.formats.wordlists.json_lists import is_json, json_sheet
from inktable.formats.wordlists.parsed import ParsedWordList
from inktable.games.registry import GAMES, quoted_names
from inktable.v1 import deck_pb2
from inktable.v1.preview_pb2 import ImportChoices


@dataclass(frozen=True)
class Imported:
    deck: deck_pb2.Deck
    grid: Grid
    # Whether the file says that words are meant to be on several lists.
    repeats: bool

    @property
    def warnings(self) -> list[str]:
        return self.grid.warnings.lines()


def import_words(
    data: bytes,
    *,
    game: str | None = None,
    language: str | None = None,
    choices: ImportChoices | None = None,
    room_language: str = "",
) -> Imported:
    """Turns a file into an unnamed deck. A game or language that is not given comes from the file, or is guessed.

    Raises only SheetError. It does not check that the deck is large enough to play: each game decides that.
    """
    grid = Grid(choices)
    parsed = _parse(data, grid, game, language, room_language)
    grid.warnings.raise_if_blocked()
    deck = assemble(parsed, grid)
    grid.warnings.raise_if_blocked()
    # Every imported deck is made here, and no preview comes this far.
    return Imported(deck, grid, parsed.repeats)


def read_grid(data: bytes, game: str | None, choices: ImportChoices, room_language: str = "") -> Grid:
    """Reads a file for its preview. What would refuse the import is among the grid's warnings."""
    grid = Grid(choices)
    if (parsed := _parse(data, grid, game, None, room_language)).groups:
        assemble(parsed, grid)
    return grid


def parse_word_list(
    data: bytes, *, game: str | None = None, language: str | None = None, choices: ImportChoices | None = None
) -> ParsedWordList:
    """Parses a file, without dropping its duplicates or checking the lengths of its lists. Raises only SheetError."""
    parsed = _parse(data, Grid(choices), game, language)
    parsed.warnings.raise_if_blocked()
    return parsed


def _parse(data: bytes, grid: Grid, game: str | None, language: str | None, room_language: str = "") -> ParsedWordList:
    language = (grid.choices.language or language or "").replace("_", "-")
    parsed = ParsedWordList(game or "", language, warnings=grid.warnings)
    with grid.reading():
        if parsed.game and parsed.game not in GAMES:
            raise bad_choice(f"the game is {quoted_names()}, not {quoted(parsed.game)}")
        if language and not LANGUAGE_TAG.fullmatch(language):
            raise bad_choice(f'the language is a tag such as "en" or "pt-BR", not {quoted(language)}')
        _read(data, grid, parsed)
        if not (parsed.groups or grid.warnings.blocking):
            raise SheetError(WHOLE_FILE, code="NO_ENTRIES", file="file", what="words")
    if parsed.groups:
        parsed.game = parsed.game or guess_game(parsed.groups)
        if not parsed.language:
            parsed.language, grid.summary.language_guessed = guess_language(parsed.groups, room_language or "en"), True
            grid.warnings.add("LANGUAGE_GUESSED", WHOLE_FILE, language=parsed.language)
        grid.summary.game, grid.summary.language = parsed.game, parsed.language
    return parsed


def _read(data: bytes, grid: Grid, parsed: ParsedWordList) -> None:
    opened, has_keys = grid.open(data), False
    if isinstance(opened, str) and is_deck_file(opened):
        read_deck_file(opened, grid, parsed)
        return
    if isinstance(opened, str) and is_json(opened) and not grid.choices.separator:
        sheet, has_keys = json_sheet(opened, parsed)
        grid.fill([sheet])
    else:
        sheets = grid.split(opened, columns.count_names) if isinstance(opened, str) else opened
        grid.fill(sheets, lambda wide: tables.is_run(wide, parsed.deck_format))
    tables.read_tables(grid, parsed, is_json=has_keys)

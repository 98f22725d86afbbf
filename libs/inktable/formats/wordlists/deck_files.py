"""Reads Inktable's own format as one more kind of word list."""

import re

from inktable.domain.engine.definition import DeckFormat
from inktable.formats.decks import text as deck_text
from inktable.formats.sheets.grid import Grid
from inktable.formats.sheets.report import WHOLE_FILE, Place, SheetError
from inktable.formats.sheets.rows import RowMaker, Sheet, check_counts
from inktable.formats.wordlists.labels import Label
from inktable.formats.wordlists.parsed import Item, ParsedWordList
from inktable.games.registry import GAMES
from inktable.v1 import deck_pb2
from inktable.v1.preview_pb2 import ROW_USE_HEADING

_BETWEEN = r"(?:\s++|#.*+|repeats *:.*+)*+"
_START = re.compile(
    rf"(?im){_BETWEEN}(?:format *: *\d+(?= *(?:#|$))|language *:.*+{_BETWEEN}(?:game *:|\[)|game *: *([\w-]*))"
)


def is_deck_file(text: str) -> bool:
    """Whether the text is in the deck format.

    A "game:" line alone does not prove it, since a plain list may have a title such as "Game: Friday night".
    """
    found = _START.match(text)
    return found is not None and (found[1] is None or found[1].lower() in GAMES or "\n[" in text)


def read_deck_file(text: str, grid: Grid, parsed: ParsedWordList) -> None:
    """Each line is a row of one cell, which can be edited or dropped like any other."""
    check_counts(0, text.count("\n"))
    grid.fill([Sheet(RowMaker(None).rows((Place(n), [line]) for n, line in enumerate(text.split("\n"), 1)))])
    rows = {row.place.line or 0: row for sheet in grid.sheets for row in sheet.rows}
    grid.uses |= {row.place.row: ROW_USE_HEADING for row in rows.values()}
    reader = deck_text.Reader()
    lines = [" ".join(rows[line].cells) if line in rows else "" for line in range(1, max(rows, default=0) + 1)]
    try:
        for line, entry in reader.entries("\n".join(lines)):
            if entry is not None:
                del grid.uses[rows[line].place.row]
                parsed.add(_items(rows[line].place, entry))
    except deck_text.DeckFileError as error:
        raise SheetError(rows[error.line].place if error.line in rows else Place(error.line), error.cause) from None
    if reader.game and parsed.game not in ("", reader.game):
        raise SheetError(WHOLE_FILE, code="WRONG_GAME", game=reader.game, wanted=parsed.game)
    parsed.game, parsed.language = parsed.game or reader.game, parsed.language or reader.language
    parsed.repeats = reader.repeats == "yes" and parsed.deck_format is DeckFormat.LISTS


def _items(place: Place, entry: deck_pb2.Word | deck_pb2.WordList) -> list[Item]:
    if isinstance(entry, deck_pb2.WordList):
        return [Item(place, text, Label(level=entry.level)) for text in entry.words]
    label = Label(entry.category, entry.points)
    return [Item(place, entry.text, label, tuple(entry.synonyms), tuple(entry.short_names))]

"""The decks that come with Inktable, each read once, when it is first asked for."""

from functools import cache
from pathlib import Path

from inktable.domain.decks.deck import Deck
from inktable.formats.decks.text import parse


def shipped_names() -> list[str]:
    return sorted(_files())


def shipped_deck(name: str) -> Deck | None:
    """The deck of that name, if there is one. The name is only looked up, so it may be anything a user sent."""
    file = shipped_file(name)
    return None if file is None else _read(file)


def is_shipped(deck: Deck) -> bool:
    return deck.message.name in _files()


def shipped_file(name: str) -> Path | None:
    return _files().get(name)


@cache
def _files() -> dict[str, Path]:
    package = Path(__file__).resolve().parent
    # A wheel carries the decks inside this package. In a checkout they are at the top, beside libs/.
    in_wheel = package / "shipped"
    folder = in_wheel if in_wheel.is_dir() else package.parents[3] / "decks"
    return {file.stem: file for file in folder.glob("*.deck")}


@cache
def _read(file: Path) -> Deck:
    # The parser refuses a replaced byte, and can name its line.
    return Deck(parse(file.read_text(encoding="utf-8", errors="replace"), file.stem))

"""Reads the built-in sketchbook, the text files in `book/`."""

from pathlib import Path
from typing import NamedTuple

from inktable.bots.sketches import paths
from inktable.bots.sketches.strokes import Drawing

LANGUAGES = ("en", "pt", "it", "es")


class Page(NamedTuple):
    # The thing's name in each language.
    names: dict[str, str]
    drawings: list[Drawing]
    # Drawings that a bot recognises but never draws, because they are too bare or ambiguous, or use letters.
    only_recognised: list[Drawing]


def built_in_pages() -> list[Page]:
    files = sorted(Path(__file__).with_name("book").glob("*.txt"))
    return [page for file in files for page in read_pages(file.read_text(encoding="utf-8"), file.name)]


def read_pages(text: str, name: str) -> list[Page]:
    """Parses one file of the book. A page is a line of names, then an indented line for each way to draw the thing."""
    pages: list[Page] = []
    first = ""
    for number, line in enumerate(text.splitlines(), 1):
        try:
            if line.startswith(" ") and pages:
                path = line.strip().removeprefix("?").replace("^", first)
                first = first or path
                (pages[-1].only_recognised if "?" in line else pages[-1].drawings).append(paths.parse(path))
            elif line and not line.startswith("#"):
                names = line.split(" | ")
                if len(names) != len(LANGUAGES):
                    raise ValueError(f'expected {len(LANGUAGES)} names with " | " between them')
                pages.append(Page(dict(zip(LANGUAGES, names, strict=True)), [], []))
                first = ""
        except ValueError as error:
            raise ValueError(f"{name}, line {number}: {error}") from None
    return pages

"""Writes players' text into a picture, in any script for which there is a font. This module needs Pillow."""

import itertools
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from PIL import ImageDraw, ImageFont

from inktable.formats.archives.archive import ArchiveError

_Font = ImageFont.FreeTypeFont | ImageFont.ImageFont

LINE_PX = 30
_TEXT_PX, _LINES = 22, 8
# Pillow looks for these in the system's font folders. They are the widest in scripts that Linux and macOS usually have.
_SYSTEM_FONTS = (
    "DejaVuSans.ttf",
    "NotoSans-Regular.ttf",
    "Arial Unicode.ttf",
    "LiberationSans-Regular.ttf",
    "NotoSansCJK-Regular.ttc",
    "DroidSansFallbackFull.ttf",
)
# No font has this noncharacter, so it shows what a font draws for a character that it lacks.
_MISSING = "\U0010ffff"


class Lettering:
    """Writes text in the first of several fonts that has each character, as a browser does."""

    def __init__(self, chosen: Sequence[Path] = (), last_resorts: Sequence[Path] = ()) -> None:
        """The `chosen` fonts come before the system's, and the `last_resorts` after them."""
        self._fonts: list[_Font] = []
        for path in chosen:
            try:
                self._fonts.append(_load(path))
            except OSError:
                raise ArchiveError(f"{path} is not a font that can be read") from None
        for name in (*_SYSTEM_FONTS, *map(str, last_resorts)):
            with suppress(OSError):
                self._fonts.append(_load(name))
        self._fonts.append(ImageFont.load_default(_TEXT_PX))
        self._font_of = cache(self._find_font)

    def wrap(self, text: str, width: int) -> list[str]:
        """Breaks text into lines at spaces, or within a word that is too long. What does not fit is cut off."""
        lines = [""]
        for character in unicodedata.normalize("NFC", " ".join(text.split())):
            line = lines[-1] + character
            if sum(font.getlength(run) for font, run in self._runs(line)) <= width:
                lines[-1] = line
            elif len(lines) == _LINES:
                return [*lines[:-1], f"{lines[-1][:-3]}..."]
            else:
                before, space, after = line.rpartition(" ")
                lines[-1:] = [before, after] if space else [lines[-1], character]
        return lines

    def write(self, draw: ImageDraw.ImageDraw, left: int, top: int, lines: Sequence[str], colour: str) -> None:
        for number, line in enumerate(lines):
            x = float(left)
            for font, run in self._runs(line):
                draw.text((x, top + number * LINE_PX + _TEXT_PX), run, colour, font, anchor="ls")
                x += font.getlength(run)

    def _runs(self, text: str) -> list[tuple[_Font, str]]:
        return [(font, "".join(run)) for font, run in itertools.groupby(text, self._font_of)]

    def _find_font(self, character: str) -> _Font:
        having = (font for font in self._fonts if _shape(font, character) != _shape(font, _MISSING))
        return next(having, self._fonts[0])


def _load(font: str | Path) -> ImageFont.FreeTypeFont:
    loaded = ImageFont.truetype(font, _TEXT_PX)
    with suppress(OSError, ValueError):  # Only a variable font has named weights, and it may start at its thinnest.
        loaded.set_variation_by_name("Regular")
    return loaded


def _shape(font: _Font, character: str) -> tuple[float, bytes]:
    return font.getlength(character), bytes(font.getmask(character))

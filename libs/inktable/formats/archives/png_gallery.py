"""A game's drawings as PNG files, with a contact sheet for each round. This module needs Pillow."""

import io
import itertools
from collections.abc import Iterator, Sequence

from PIL import Image, ImageDraw

from inktable.client.pictures import picture_of
from inktable.formats.archives.archive import Archive
from inktable.formats.archives.gallery import Figure, by_round, figures_of, index_page
from inktable.formats.archives.lettering import LINE_PX, Lettering

_BACKGROUND, _INK, _WITHHELD = "#fffaf0", "#221c35", "#e4dfd6"
# A contact sheet's drawings, in pixels.
_WIDTH, _HEIGHT, _GAP, _COLUMNS = 480, 360, 24, 3


def png_gallery(archive: Archive, width: int, lettering: Lettering) -> Iterator[tuple[str, bytes]]:
    """Yields each file's name and bytes, so that only one picture is in memory at a time."""
    title, figures = figures_of(archive)
    for number, drawn in by_round(figures).items():
        for figure in drawn:
            if figure.strokes:
                yield f"{figure.name}.png", _png(picture_of(figure.strokes, width))
        yield f"round-{number:03}.png", _png(_contact_sheet(f"Round {number}, {title}", drawn, lettering))
    yield "index.html", index_page(title, figures, "png").encode()


def _contact_sheet(title: str, figures: Sequence[Figure], lettering: Lettering) -> Image.Image:
    """Lays out drawings with their captions. A withheld one is a grey panel."""
    columns = min(len(figures), _COLUMNS)
    width = _GAP + columns * (_WIDTH + _GAP)
    heading = lettering.wrap(title, width - 2 * _GAP)
    captioned = [(figure, lettering.wrap(figure.caption, _WIDTH)) for figure in figures]
    rows = [captioned[start : start + columns] for start in range(0, len(captioned), columns)]
    heights = (_HEIGHT + max(len(lines) for _, lines in row) * LINE_PX + _GAP for row in rows)
    *tops, height = itertools.accumulate(heights, initial=len(heading) * LINE_PX + 3 * _GAP // 2)
    sheet = Image.new("RGB", (width, height), _BACKGROUND)
    draw = ImageDraw.Draw(sheet)
    lettering.write(draw, _GAP, _GAP, heading, _INK)
    for top, row in zip(tops, rows, strict=True):
        for column, (figure, lines) in enumerate(row):
            left = _GAP + column * (_WIDTH + _GAP)
            draw.rectangle((left - 2, top - 2, left + _WIDTH + 1, top + _HEIGHT + 1), _WITHHELD, _INK, width=2)
            if figure.strokes:
                sheet.paste(picture_of(figure.strokes, _WIDTH), (left, top))
            lettering.write(draw, left, top + _HEIGHT + 6, lines, _INK)
    return sheet


def _png(picture: Image.Image) -> bytes:
    picture.save(file := io.BytesIO(), "PNG")
    return file.getvalue()

"""A game's rounds as GIF files, in which the drawings grow side by side. This module needs Pillow."""

import io
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from html import escape

from PIL import Image, ImageColor, ImageDraw

from inktable.client.pictures import growing_pictures
from inktable.domain.engine.gallery import PlayedRound
from inktable.domain.engine.table import game_name
from inktable.formats.archives.archive import Archive
from inktable.formats.archives.credits import credits_of
from inktable.formats.archives.gallery import check_chunk, page_of
from inktable.formats.archives.lettering import LINE_PX, Lettering
from inktable.formats.archives.pace import FRAME_MS, Mark, frame_times, timed_marks
from inktable.formats.archives.playback import final_state, playing_back
from inktable.games.machine import GAME_MACHINE
from inktable.games.registry import GAMES
from inktable.v1.game_log_pb2 import GameState
from inktable.v1.game_pb2 import Event
from inktable.v1.ink_pb2 import InkChunk

_BACKGROUND, _INK, _WORDS, _WITHHELD = "#fffaf0", "#221c35", "#b3195c", "#e4dfd6"
_COVER_MS, _FINISHED_MS = 500, 4000
# In pixels. The paper's width goes by the number of columns.
_PAPER_WIDTHS, _GAP = (640, 480, 320), 16
# Of a GIF's 256 colours, the rest are for the page, its text and transparency.
_INK_COLOURS = 216


@dataclass(frozen=True)
class Panel:
    drawer: str
    words: str
    # Empty if the canvas is withheld.
    marks: list[Mark]


def gif_gallery(archive: Archive, lettering: Lettering, only_round: int | None) -> Iterator[tuple[str, bytes]]:
    """Yields each file's name and bytes. A round that has no drawing to show has no file."""
    game, sections = archive.header.game, []
    for number, panels in panels_by_round(archive, only_round):
        yield (name := f"round-{number:03}.gif"), animation(f"Round {number}, {game}", panels, lettering)
        told = escape("; ".join(": ".join(filter(None, [panel.drawer, panel.words])) for panel in panels))
        sections.append(f'<h2>Round {number}</h2>\n<img src="{name}" alt="{told}" loading="lazy">\n')
    yield "index.html", page_of(f"{game} {archive.header.game_id}", "".join(sections)).encode()


def panels_by_round(archive: Archive, only_round: int | None) -> Iterator[tuple[int, list[Panel]]]:
    """Yields the canvases that each round ended with, except the blank ones. Only revealed words are given."""
    stored: defaultdict[int, list[tuple[InkChunk, int]]] = defaultdict(list)
    for batch in archive.ink:
        for chunk in batch.chunks:
            check_chunk(chunk)
            stored[chunk.canvas_id].append((chunk, batch.at_ms))
    # Both are by round.
    canvases, events = {}, defaultdict[int, list[Event]](list)
    opened_ms: dict[int, int] = {}
    with playing_back():
        final, state, drawers = final_state(archive).public, GameState(), credits_of(archive).drawers
        for commit in archive.commits:
            for logged in commit.events:
                GAME_MACHINE.evolve(state, logged)
                table = state.public.table
                events[table.round].append(logged.event)
                opened_ms |= {canvas.id: commit.at_ms for canvas in logged.event.table.canvases_opened.canvases}
                if table.canvases:
                    canvases[table.round] = [copy(canvas) for canvas in table.canvases]
    for number, drawn in canvases.items():
        if only_round not in (None, number):
            continue
        with playing_back():
            played = PlayedRound(final.table, number, drawn, events[number])
            words = {each.canvas_id: ", ".join(each.words) for each in GAMES[game_name(final)].gallery(played)}
        panels = []
        for canvas in drawn:
            drawer = drawers[canvas.id]
            if canvas.id in archive.header.withheld.canvas_ids:
                panels.append(Panel(drawer, "", []))
                continue
            marks = timed_marks(stored[canvas.id], opened_ms[canvas.id])
            if any(mark.stroke is not None for mark in marks):
                panels.append(Panel(drawer, words.get(canvas.id, ""), marks))
        if any(panel.marks for panel in panels):
            yield number, panels


def animation(title: str, panels: Sequence[Panel], lettering: Lettering) -> bytes:
    """Returns a looping GIF. The drawers are named throughout, and the words come with the last frame."""
    columns = 2 if len(panels) == 4 else min(len(panels), len(_PAPER_WIDTHS))
    width, palette = _PAPER_WIDTHS[columns - 1], _palette(panels)
    bare, worded, corners = _sheets(title, panels, columns, width, lettering)
    times = [[ms for mark in panel.marks for ms in mark.at_ms] for panel in panels]
    moments = frame_times(ms for each in times for ms in each)

    def indexed(picture: Image.Image) -> Image.Image:
        return picture.quantize(palette=palette, dither=Image.Dither.NONE)

    def papers_of(panel: Panel, at_ms: list[float]) -> Iterator[Image.Image]:
        latest = paper = None
        counts = (bisect_right(at_ms, moment) for moment in moments)
        for picture in growing_pictures([mark.stroke for mark in panel.marks], counts, width):
            if paper is None or picture is not latest:
                latest, paper = picture, indexed(picture)
            yield paper

    papers = {
        corner: list(papers_of(panel, at_ms))
        for corner, panel, at_ms in zip(corners, panels, times, strict=True)
        if panel.marks
    }

    def frame(sheet: Image.Image, index: int) -> Image.Image:
        whole = sheet.copy()
        for corner, each in papers.items():
            whole.paste(each[index], corner)
        return whole

    bare, worded = indexed(bare), indexed(worded)
    # An app that shows only the first frame must not show blank paper.
    frame(bare, -1).save(
        file := io.BytesIO(),
        "GIF",
        save_all=True,
        append_images=(frame(*each) for each in [*((bare, index) for index in range(len(moments))), (worded, -1)]),
        duration=[_COVER_MS, *[FRAME_MS] * len(moments), _FINISHED_MS],
        loop=0,
    )
    return file.getvalue()


def _sheets(
    title: str, panels: Sequence[Panel], columns: int, width: int, lettering: Lettering
) -> tuple[Image.Image, Image.Image, list[tuple[int, int]]]:
    """Returns the page without the words and with them, and each paper's top left corner."""
    drawers = [lettering.wrap(panel.drawer, width) for panel in panels]
    words = [lettering.wrap(panel.words, width) for panel in panels]
    above, height, below = max(map(len, drawers)) * LINE_PX + 4, width * 3 // 4, max(map(len, words)) * LINE_PX + _GAP
    corners = [
        (_GAP + index % columns * (width + _GAP), _GAP // 2 + above + index // columns * (above + height + below))
        for index in range(len(panels))
    ]
    bottom = corners[-1][1] + height + below
    bare = Image.new("RGB", (_GAP + columns * (width + _GAP), bottom + LINE_PX + _GAP // 2), _BACKGROUND)
    draw = ImageDraw.Draw(bare)
    lettering.write(draw, _GAP, bottom, [title], _INK)
    for (left, top), panel, lines in zip(corners, panels, drawers, strict=True):
        lettering.write(draw, left, top - 4 - len(lines) * LINE_PX, lines, _INK)
        draw.rectangle((left - 2, top - 2, left + width + 1, top + height + 1), _WITHHELD, _INK, width=2)
        if not panel.marks:
            note = lettering.wrap("Withheld by a moderator", width - 2 * _GAP)
            lettering.write(draw, left + _GAP, top + (height - LINE_PX) // 2, note, _INK)
    draw = ImageDraw.Draw(worded := bare.copy())
    for (left, top), lines in zip(corners, words, strict=True):
        lettering.write(draw, left, top + height + 6, lines, _WORDS)
    return bare, worded, corners


def _palette(panels: Sequence[Panel]) -> Image.Image:
    """One palette serves all the frames, so that nothing flickers. Each colour has tints, for its edges."""

    def tints(colour: Sequence[int], ground: Sequence[int], count: int) -> bytes:
        steps = range(count)
        return bytes(own + (to - own) * step // count for step in steps for own, to in zip(colour, ground, strict=True))

    paper, page, withheld, ink, words = map(ImageColor.getrgb, ("#fff", _BACKGROUND, _WITHHELD, _INK, _WORDS))
    colours = {mark.stroke.colour for panel in panels for mark in panel.marks if mark.stroke is not None}
    inks = b"".join(tints(colour.to_bytes(3), paper, 6) for colour in sorted(colours))
    if len(inks) > 3 * _INK_COLOURS:
        inks = bytes(Image.frombytes("RGB", (len(inks) // 3, 1), inks).quantize(_INK_COLOURS).getpalette() or [])
    every = bytes([*paper, *page, *withheld]) + tints(ink, page, 8) + tints(words, page, 8) + inks[: 3 * _INK_COLOURS]
    palette = Image.new("P", (1, 1))
    palette.putpalette(b"".join(dict.fromkeys(every[start : start + 3] for start in range(0, len(every), 3))))
    return palette

"""A game's drawings as SVG files, and a page that shows them."""

from collections import defaultdict
from html import escape

from inktable.formats.archives.archive import Archive
from inktable.formats.archives.playback import canvases_of, playing_back
from inktable.formats.archives.sheet import score_sheet
from inktable.games.machine import rules_to_create
from inktable.protocol import limits
from inktable.protocol.ink.drawing import strokes_on
from inktable.v1.ink_pb2 import TOOL_ERASER, InkChunk, StrokePart

_PAGE = """<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
body {{ max-width: 72rem; margin: auto; padding: 1rem; font-family: system-ui, sans-serif; background: #fffaf0; }}
section {{ display: grid; grid-template-columns: repeat(auto-fill, minmax(15rem, 1fr)); gap: 1rem; }}
figure {{ margin: 0; overflow-wrap: anywhere; }}
img {{ width: 100%; border: 2px solid #221c35; border-radius: 6px; box-sizing: border-box; }}
</style>
<h1>{title}</h1>
{rounds}
"""


def gallery(archive: Archive) -> dict[str, str]:
    """Returns the gallery's files, as text by file name.

    Names are built from numbers, never from players' text. Blank canvases are left out, and a withheld one has only a
    caption.
    """
    sheet, _ = score_sheet(archive)
    chunks: defaultdict[int, list[InkChunk]] = defaultdict(list)
    for chunk in (chunk for batch in archive.ink for chunk in batch.chunks):
        chunks[chunk.canvas_id].append(chunk)
    files: dict[str, str] = {}
    figures: defaultdict[int, str] = defaultdict(str)
    with playing_back():
        rules = rules_to_create(archive.commits[0].command.create)
        for number, canvas in canvases_of(archive):
            if canvas.id in archive.header.withheld.canvas_ids:
                caption = escape(f"{sheet['players'][canvas.pen_seat]}: withheld by a moderator")
                figures[number] += f"<figure><figcaption>{caption}</figcaption></figure>\n"
            elif strokes := strokes_on(canvas.id, chunks[canvas.id]):
                # A round that was cut off is not on the sheet.
                words = [
                    word
                    for played in sheet["rounds"][number - 1 : number]
                    for word in rules.words_drawn(played, canvas.pen_seat)
                ]
                name = f"round-{number:03}-seat-{canvas.pen_seat}.svg"
                caption = escape(": ".join(filter(None, [sheet["players"][canvas.pen_seat], ", ".join(words)])))
                files[name] = _svg(strokes)
                figures[number] += f'<figure><img src="{name}" alt=""><figcaption>{caption}</figcaption></figure>\n'
    rounds = "".join(f"<h2>Round {number}</h2>\n<section>\n{shown}</section>\n" for number, shown in figures.items())
    title = escape(f"{sheet['game']} {sheet['game_id']}")
    return files | {"index.html": _PAGE.format(title=title, rounds=rounds or "<p>Nothing was drawn.</p>")}


def _svg(strokes: list[StrokePart]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {limits.CANVAS_WIDTH} {limits.CANVAS_HEIGHT}"'
        ' fill="none" stroke-linecap="round" stroke-linejoin="round">\n'
        f'<rect width="100%" height="100%" fill="#fff"/>\n{"".join(map(_path, strokes))}</svg>\n'
    )


def _path(stroke: StrokePart) -> str:
    """Returns a stroke as an SVG path. The first point is repeated, so that a single point shows as a dot."""
    points = [f"{x} {y}" for x, y in zip(stroke.x, stroke.y, strict=True)]
    colour = 0xFFFFFF if stroke.tool == TOOL_ERASER else stroke.colour
    return f'<path d="M{points[0]}L{" ".join(points)}" stroke="#{colour:06x}" stroke-width="{stroke.width}"/>\n'

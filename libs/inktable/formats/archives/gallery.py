"""A game's drawings as SVG files, and a page that shows them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape

from inktable.formats.archives.archive import Archive, ArchiveError
from inktable.formats.archives.credits import credits_of
from inktable.formats.archives.playback import canvases_of, playing_back
from inktable.formats.archives.sheet import score_sheet
from inktable.games.machine import rules_to_create
from inktable.protocol import limits
from inktable.protocol.ink.drawing import strokes_on
from inktable.protocol.ink.encoded_chunks import checked_points
from inktable.protocol.refusal import Refusal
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
body > img {{ width: auto; max-width: 100%; }}
</style>
<h1>{title}</h1>
{rounds}
"""


@dataclass(frozen=True)
class Figure:
    """A canvas that the gallery shows."""

    round: int
    # The name of its file, without a suffix. It is built from numbers, never from players' text.
    name: str
    caption: str
    # Empty if the canvas is withheld.
    strokes: list[StrokePart]


def gallery(archive: Archive) -> dict[str, str]:
    """Returns the SVG gallery's files, as text by file name."""
    title, figures = figures_of(archive)
    files = {f"{figure.name}.svg": _svg(figure.strokes) for figure in figures if figure.strokes}
    return files | {"index.html": index_page(title, figures, "svg")}


def figures_of(archive: Archive) -> tuple[str, list[Figure]]:
    """Returns the game's title, and its figures in order. Blank canvases are left out."""
    sheet, _ = score_sheet(archive)
    chunks: defaultdict[int, list[InkChunk]] = defaultdict(list)
    for chunk in (chunk for batch in archive.ink for chunk in batch.chunks):
        check_chunk(chunk)
        chunks[chunk.canvas_id].append(chunk)
    figures = []
    with playing_back():
        rules = rules_to_create(archive.commits[0].command.create)
        drawers, canvases = credits_of(archive).drawers, canvases_of(archive)
        last_ids = {(number, canvas.pen_seat): canvas.id for number, canvas in canvases}
        for number, canvas in canvases:
            seat, drawer = canvas.pen_seat, drawers[canvas.id]
            name = f"round-{number:03}-seat-{seat}"
            # A seat that changes hands in mid-drawing has several canvases in one round.
            if canvas.id != last_ids[number, seat]:
                name += f"-canvas-{canvas.id}"
            if canvas.id in archive.header.withheld.canvas_ids:
                figures.append(Figure(number, name, f"{drawer}: withheld by a moderator", []))
            elif strokes := strokes_on(canvas.id, chunks[canvas.id]):
                # A round that was cut off is not on the sheet.
                words = [
                    word for played in sheet["rounds"][number - 1 : number] for word in rules.words_drawn(played, seat)
                ]
                caption = ": ".join(filter(None, [drawer, ", ".join(words)]))
                figures.append(Figure(number, name, caption, strokes))
    return f"{sheet['game']} {sheet['game_id']}", figures


def by_round(figures: Iterable[Figure]) -> dict[int, list[Figure]]:
    rounds: dict[int, list[Figure]] = {}
    for figure in figures:
        rounds.setdefault(figure.round, []).append(figure)
    return rounds


def index_page(title: str, figures: Iterable[Figure], suffix: str) -> str:
    """Returns the page that shows the drawings' files. A withheld drawing has only a caption."""

    def shown(figure: Figure) -> str:
        image = f'<img src="{figure.name}.{suffix}" alt="">' if figure.strokes else ""
        return f"<figure>{image}<figcaption>{escape(figure.caption)}</figcaption></figure>\n"

    rounds = "".join(
        f"<h2>Round {number}</h2>\n<section>\n{''.join(map(shown, drawn))}</section>\n"
        for number, drawn in by_round(figures).items()
    )
    return page_of(title, rounds)


def page_of(title: str, rounds: str) -> str:
    """Returns a gallery's page, around the HTML of its rounds."""
    return _PAGE.format(title=escape(title), rounds=rounds or "<p>Nothing was drawn.</p>")


def check_chunk(chunk: InkChunk) -> None:
    """An edited file can hold a stroke that no server would take, and that no painter expects."""
    if chunk.HasField("stroke"):
        try:
            checked_points(chunk.stroke)
        except Refusal as refusal:
            raise ArchiveError(f"its ink is damaged ({refusal.message.rstrip('.')})") from None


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

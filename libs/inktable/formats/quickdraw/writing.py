"""Writes one line for each drawing. No line names a player."""

import hashlib
import json
from datetime import UTC, datetime

import numpy as np

from inktable.formats.archives.archive import Archive
from inktable.formats.archives.playback import playing_back
from inktable.formats.quickdraw.drawings import Drawing, drawings_in
from inktable.formats.quickdraw.erasing import Line, visible_lines

# The code for an unknown country.
_NOWHERE = "ZZ"
# A reader may turn `key_id` into a double, which holds this much exactly.
_KEY_BYTES = 6


def write_quickdraw(archive: Archive) -> str:
    """Leaves out a drawing of which nothing shows, so the text may be empty."""
    with playing_back():
        drawn = [(drawing, visible_lines(drawing.strokes)) for drawing in drawings_in(archive)]
        return "".join(_record(archive, drawing, lines) for drawing, lines in drawn if lines)


def _record(archive: Archive, drawing: Drawing, lines: list[Line]) -> str:
    header, canvas = archive.header, drawing.canvas
    prompt = canvas.prompts[drawing.prompt]
    key = hashlib.sha256(f"{header.game_id} {canvas.id} {drawing.prompt}".encode()).digest()[:_KEY_BYTES]
    began = datetime.fromtimestamp(canvas.opened_at_ms / 1000, UTC)
    fields = {
        # Readers take a word for a plain label, and a deck's may hold a joiner or a soft hyphen.
        "word": "".join(filter(str.isprintable, " ".join(prompt.word.split()))),
        "countrycode": _NOWHERE,
        "timestamp": f"{began:%Y-%m-%d %H:%M:%S.%f} UTC",
        "recognized": prompt.guessed,
        "key_id": str(int.from_bytes(key)),
        "drawing": _strokes(lines),
        "words": [each.word for each in canvas.prompts],
        "language": header.deck.language,
        "bot": archive.players[canvas.seat].bot,
        "game": header.game,
        "game_id": header.game_id,
        "round": canvas.round,
        "canvas_id": canvas.id,
    }
    return json.dumps(fields, separators=(",", ":")) + "\n"


def _strokes(lines: list[Line]) -> list[list[list[int]]]:
    """Times count from the first point, and a stroke starts no sooner than the one before it ends."""
    strokes, first_ms, ended_ms = [], lines[0][2, 0], 0
    for xs, ys, times in lines:
        shifted = np.maximum.accumulate(times) - min(first_ms, times[0] - ended_ms)
        strokes.append([xs.tolist(), ys.tolist(), shifted.tolist()])
        ended_ms = shifted[-1]
    return strokes

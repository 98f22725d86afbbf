"""Runs the sketchbook's recogniser on a canvas's ink, in a thread of its own."""

import asyncio
import threading
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from inktable.bots.sketches import Sketchbook, Stroke
from inktable.protocol.ink.drawing import strokes_on
from inktable.v1.ink_pb2 import TOOL_ERASER, InkChunk, StrokePart

# Erasing is tracked on a grid of squares this wide, in the canvas's units.
_CELL = 64
_WHITE = 0xFFFFFF


class Vision:
    """A sketchbook and one worker thread.

    It keeps no game state, so bots can share one. They then take turns, and all their recognition uses one core at
    most.
    """

    def __init__(self, sketchbook: Sketchbook) -> None:
        self.sketchbook = sketchbook
        self._thread = ThreadPoolExecutor(1, "bots")

    async def learn(self, folder: Path) -> None:
        """Loads a folder of drawings, or raises SketchesError.

        A large folder takes a while, so it loads in a daemon thread, which does not delay the process's exit.
        """
        loaded: Future[Sketchbook] = Future()
        loaded.set_running_or_notify_cancel()

        def load() -> None:
            try:
                loaded.set_result(Sketchbook.load(folder))
            except Exception as error:
                loaded.set_exception(error)

        threading.Thread(target=load, daemon=True).start()
        self.sketchbook = await asyncio.wrap_future(loaded)

    async def look(
        self, chunks: Sequence[InkChunk], words: Sequence[str], language: str, since: int = 0
    ) -> list[float] | None:
        """Returns each word's probability for one canvas's chunks, or None if the canvas is blank.

        Strokes that were already there after the first `since` chunks are left out.
        """

        def work() -> list[float] | None:
            strokes = _visible(_strokes_since(chunks, since))
            return self.sketchbook.look(strokes, words, language) if strokes else None

        return await asyncio.get_running_loop().run_in_executor(self._thread, work)


def _strokes_since(chunks: Sequence[InkChunk], since: int) -> list[StrokePart]:
    if not chunks:
        return []
    strokes, old = strokes_on(chunks[0].canvas_id, chunks), strokes_on(chunks[0].canvas_id, chunks[:since])
    starts = {(stroke.x[0], stroke.y[0]) for stroke in old}
    return [s for index, s in enumerate(strokes) if index >= len(old) or (s.x[0], s.y[0]) not in starts]


def _visible(strokes: Sequence[StrokePart]) -> list[Stroke]:
    """The lines that no later stroke has rubbed out."""
    rubbed: set[tuple[int, int]] = set()
    lines: list[Stroke] = []
    for stroke in reversed(strokes):
        points = list(zip(stroke.x, stroke.y, strict=True))
        if stroke.tool == TOOL_ERASER or stroke.colour == _WHITE:
            around = range(-(radius := stroke.width // (2 * _CELL)), radius + 1)
            cells = {(x // _CELL, y // _CELL) for x, y in points}
            rubbed.update((x + dx, y + dy) for x, y in cells for dx in around for dy in around)
            continue
        segments: list[list[tuple[float, float]]] = [[]]
        for x, y in points:
            if (x // _CELL, y // _CELL) not in rubbed:
                segments[-1].append((x, y))
            elif segments[-1]:
                segments.append([])
        lines += [segment for segment in reversed(segments) if segment]
    return lines[::-1]

"""Finds a game's drawings, each with its word.

A canvas may serve several words in turn. The log says when each left play, and it gets what was drawn up to then.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from inktable.domain.engine.rules import Prompt
from inktable.formats.archives.archive import Archive
from inktable.games.machine import GAME_MACHINE
from inktable.games.registry import pinned_rules
from inktable.protocol.ink.drawing import strokes_on
from inktable.v1.game_log_pb2 import GameState
from inktable.v1.ink_pb2 import InkChunk, StrokePart

# Ink has only the time at which it was stored, which is up to about this long after it was drawn.
_STORED_WITHIN_MS = 1_100
_LATEST_MS = 2**32 - 1


@dataclass
class PromptedCanvas:
    id: int
    round: int
    seat: int
    opened_at_ms: int
    prompts: list[Prompt] = field(default_factory=list)
    # When each prompt left play, by its index.
    closed_at_ms: dict[int, int] = field(default_factory=dict)


class Drawing(NamedTuple):
    canvas: PromptedCanvas
    # An index into the canvas's prompts.
    prompt: int
    # What was neither undone nor cleared. Times count from the canvas's opening.
    strokes: list[StrokePart]


class _Stored(NamedTuple):
    at_ms: int
    chunk: InkChunk


def drawings_in(archive: Archive) -> Iterator[Drawing]:
    """A drawing may have no strokes, as on a canvas that was left blank, withheld or erased."""
    ink: defaultdict[int, list[_Stored]] = defaultdict(list)
    for batch in archive.ink:
        for chunk in batch.chunks:
            ink[chunk.canvas_id].append(_Stored(batch.at_ms, chunk))
    for canvas in _canvases(archive):
        stored = sorted(ink[canvas.id], key=lambda each: (each.chunk.pen_epoch, each.chunk.sequence))
        chunks, start = _on_one_clock(stored, canvas.opened_at_ms), 0
        closings = sorted((canvas.closed_at_ms.get(index, math.inf), index) for index in range(len(canvas.prompts)))
        for closed_at_ms, index in closings:
            end = len(stored) if index == closings[-1][1] else _end_of_drawing(stored, start, closed_at_ms)
            yield Drawing(canvas, index, strokes_on(canvas.id, chunks[start:end]))
            start = end


def _canvases(archive: Archive) -> list[PromptedCanvas]:
    """Reads the words from the states, not from the score sheet, which lacks a round that was cut off."""
    state = GameState()
    by_round: defaultdict[int, list[PromptedCanvas]] = defaultdict(list)
    for commit in archive.commits:
        GAME_MACHINE.apply(state, commit)
        number = state.public.table.round
        by_round[number] += [
            PromptedCanvas(opened.id, number, opened.pen_seat, commit.at_ms)
            for logged in commit.events
            for opened in logged.event.table.canvases_opened.canvases
        ]
        for canvas in by_round[number]:
            canvas.prompts = pinned_rules(state.public).prompts(state, canvas.seat) or canvas.prompts
            for index, prompt in enumerate(canvas.prompts):
                if prompt.closed:
                    canvas.closed_at_ms.setdefault(index, commit.at_ms)
    return [canvas for canvases in by_round.values() for canvas in canvases]


def _on_one_clock(stored: list[_Stored], opened_at_ms: int) -> list[InkChunk]:
    """Copies the chunks, with times that count from the canvas's opening and not from each stroke's start."""
    chunks, began_ms = [], 0
    for at_ms, chunk in stored:
        chunks.append(copy := InkChunk())
        copy.CopyFrom(chunk)
        if times := chunk.stroke.t_ms:
            if not chunk.stroke.continues:
                began_ms = max(0, at_ms - opened_at_ms)
            copy.stroke.t_ms[:] = [min(began_ms + each, _LATEST_MS) for each in times]
    return chunks


def _end_of_drawing(stored: list[_Stored], start: int, closed_at_ms: float) -> int:
    """Returns how many chunks had been drawn when a word left play, counting a stroke that was under way as whole."""
    end, stored_by_ms = start, closed_at_ms + _STORED_WITHIN_MS
    while end < len(stored) and (stored[end].at_ms <= stored_by_ms or stored[end].chunk.stroke.continues):
        if stored[end].at_ms > closed_at_ms:  # Any later batch holds only what was drawn afterwards.
            stored_by_ms = min(stored_by_ms, stored[end].at_ms)
        end += 1
    # A drawer who wipes the canvas at once is making room for the next word.
    while end > start and stored[end - 1].at_ms > closed_at_ms and stored[end - 1].chunk.HasField("clear"):
        end -= 1
    return end

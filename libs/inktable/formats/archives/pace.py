"""When each point of a drawing was drawn, and which moments an animation shows. The web app keeps the same pace."""

import itertools
from collections.abc import Iterable
from typing import NamedTuple

from inktable.protocol.ink.chunks import Key, key_of
from inktable.v1.ink_pb2 import InkChunk, StrokePart

FRAME_MS, MOST_FRAMES = 100, 120
# A longer time in which nobody draws, such as a pause, is cut to this.
_LONGEST_LULL_MS = 2000


class Mark(NamedTuple):
    """A stroke with the time of each of its points, or a clear, which has no stroke and one time."""

    stroke: StrokePart | None
    at_ms: list[float]


def timed_marks(stored: Iterable[tuple[InkChunk, int]], opened_ms: int) -> list[Mark]:
    """Returns the strokes and clears that were never undone, from one canvas's chunks and the times they were stored.

    A stroke records its points' pace but not when it began, so it is placed as late as possible: no point comes after
    its chunk was stored, or after the next stroke began.
    """
    first: dict[Key, tuple[InkChunk, int]] = {}
    for chunk, stored_ms in stored:
        first.setdefault(key_of(chunk), (chunk, stored_ms))
    # Each mark has its times from its own start at first, and comes with the latest time that it can have started.
    marks: list[Mark] = []
    latest_starts: list[float] = []
    for chunk, stored_ms in (first[key] for key in sorted(first)):
        part = chunk.stroke
        if chunk.HasField("undo"):
            del marks[-1:], latest_starts[-1:]
        elif chunk.HasField("clear"):
            marks.append(Mark(None, [0]))
            latest_starts.append(stored_ms)
        elif chunk.HasField("stroke"):
            if not part.continues or not marks or (stroke := marks[-1].stroke) is None:
                marks.append(Mark(stroke := StrokePart(colour=part.colour, width=part.width, tool=part.tool), []))
                latest_starts.append(stored_ms)
            stroke.MergeFrom(StrokePart(x=part.x, y=part.y, t_ms=part.t_ms))
            times = marks[-1].at_ms
            for t_ms in part.t_ms:
                times.append(max(t_ms, times[-1]) if times else t_ms)
            latest_starts[-1] = min(latest_starts[-1], stored_ms - times[-1])
    start_ms = float("inf")
    for (_, times), latest_ms in zip(reversed(marks), reversed(latest_starts), strict=True):
        start_ms = min(latest_ms, start_ms - times[-1])
        times[:] = [start_ms + ms for ms in times]
    # A script can send a stroke faster than its points claim, which would date it before its canvas.
    if marks and (first_ms := marks[0].at_ms[0]) < opened_ms:
        last_ms = max(opened_ms, marks[-1].at_ms[-1])
        for _, times in marks:
            times[:] = [last_ms - (last_ms - ms) / (last_ms - first_ms) * (last_ms - opened_ms) for ms in times]
    return marks


def frame_times(point_times: Iterable[float]) -> list[float]:
    """Returns the time that each frame shows, given those of all the points. The last one is the last point's."""
    times = sorted(point_times)
    lulls = [min(_LONGEST_LULL_MS, later - earlier) for earlier, later in itertools.pairwise(times)]
    step_ms = max(FRAME_MS, sum(lulls) / (MOST_FRAMES - 1))
    moments: list[float] = []
    for at_ms, played_ms in zip(times, itertools.accumulate(lulls), strict=False):
        while len(moments) * step_ms < played_ms and len(moments) < MOST_FRAMES - 1:
            moments.append(at_ms)
    return moments + times[-1:]

"""What a bot does in any game: pausing, moving, drawing and watching a canvas."""

import asyncio
import random
import time
from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Sequence
from typing import NamedTuple

from inktable.bots.sketchers import hand
from inktable.bots.sketchers.vision import Vision
from inktable.client import Live, Refusal
from inktable.v1.game_pb2 import Move, View
from inktable.v1.table_pb2 import Canvas

# These refusals are ignored, because a bot may repeat a move when it resumes a game, as after a restart.
_HARMLESS_REFUSALS = ("ALREADY_DONE", "ALREADY_FINISHED", "PILE_ALREADY_GUESSED", "NUMBER_ALREADY_USED", "TOO_FAST")
_LOOK_EVERY_S = 0.5
_SHORTEST_WAIT_S = 0.04


class GuessThreshold(NamedTuple):
    """One set of conditions under which a bot guesses. Times are at a person's pace."""

    confidence: float
    # The time since the pen last moved.
    rested_s: float
    # The time since the canvas first had ink.
    watched_s: float


class Seat(ABC):
    """Plays one activity, such as a phase of a round.

    It starts from the view alone, so it can be cancelled and restarted at any moment.
    """

    def __init__(self, live: Live, vision: Vision, language: str) -> None:
        self.live, self.vision, self.language = live, vision, language
        self.start_view: View = live.view
        self.number = live.view.seat

    @staticmethod
    @abstractmethod
    def activity(view: View) -> Hashable:
        """Returns a value that changes whenever the seat must drop what it is doing."""

    @property
    @abstractmethod
    def pace(self) -> float:
        """The factor for every delay: 1 with time limits that are meant for people, and less with shorter ones."""

    @abstractmethod
    async def play(self) -> None: ...

    @property
    def people(self) -> list[int]:
        """The seats of the people who are present."""
        seats = zip(self.live.view.public.table.seats, self.live.players, strict=False)
        return [number for number, (seat, player) in enumerate(seats) if not (player.bot or seat.away or seat.removed)]

    async def think(self, seconds: float) -> None:
        """Pauses for about `seconds` at a person's pace, but never for more than a quarter of the time left."""
        await asyncio.sleep(min(seconds * self.pace * random.uniform(0.6, 1.4), self.live.time_left_ms / 4000))

    async def until_next_look(self) -> None:
        await asyncio.sleep(max(_LOOK_EVERY_S * self.pace, _SHORTEST_WAIT_S))

    async def move(self, move: Move) -> None:
        try:
            await self.live.try_play(move, self.start_view)
        except Refusal as refusal:
            if refusal.reason not in _HARMLESS_REFUSALS:
                raise

    async def draw(self, word: str, within_ms: float, attempt: int = 0) -> None:
        """Draws a word. The same `attempt` gives the same drawing. Does nothing if the sketchbook lacks the word."""
        canvas_id = self.live.my_canvas
        chance = random.Random(f"{self.start_view.game_id} {canvas_id} {attempt}")
        drawing = self.vision.sketchbook.drawing(word, self.language, chance)
        if canvas_id is not None and drawing:
            await hand.draw(self.live, canvas_id, drawing, self.pace, within_ms)


class CanvasWatcher:
    """Follows one canvas, and looks again only when it has changed."""

    def __init__(self, seat: Seat, canvas: Canvas, words: Sequence[str], head_start_s: tuple[float, float]) -> None:
        """Bots recognise each other's drawings too easily, so on a bot's canvas they give people a head start.

        Its length is picked from the range `head_start_s`.
        """
        # Each word's probability, or None while the canvas is blank.
        self.odds: list[float] | None = None
        self.canvas_id = canvas.id
        self._head_start_s = random.uniform(*head_start_s) if seat.live.players[canvas.pen_seat].bot else 0.0
        self._seat, self._words = seat, words
        self._chunks = self._since = 0
        self._began_at = self._changed_at = time.monotonic()

    def should_guess(
        self, thresholds: Sequence[GuessThreshold], odds: Collection[float], is_a_person_guessing: bool
    ) -> bool:
        """Whether it is time to guess among choices with these odds."""
        now, pace, confidence = time.monotonic(), self._seat.pace, max(odds) / (sum(odds) or 1)
        rested_s, watched_s = (now - self._changed_at) / pace, (now - self._began_at) / pace
        if is_a_person_guessing and watched_s < self._head_start_s:
            return False
        return any(
            confidence >= e.confidence and rested_s >= e.rested_s and watched_s >= e.watched_s for e in thresholds
        )

    def start_over(self) -> None:
        """Ignores everything drawn so far."""
        self._since = self._chunks = sum(chunk.canvas_id == self.canvas_id for chunk in self._seat.live.ink)
        self.odds = None

    async def look(self) -> bool:
        """Updates `odds` if the canvas has changed, and returns whether it had."""
        chunks = [chunk for chunk in self._seat.live.ink if chunk.canvas_id == self.canvas_id]
        if len(chunks) <= self._chunks:
            return False
        was_blank, self._chunks = self.odds is None, len(chunks)
        self.odds = await self._seat.vision.look(chunks, self._words, self._seat.language, self._since)
        self._changed_at = time.monotonic()
        if was_blank:
            self._began_at = self._changed_at
        return True

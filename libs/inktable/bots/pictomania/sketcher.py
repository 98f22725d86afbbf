"""A bot's round of Pictomania."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Hashable

from inktable.bots.sketchers.seat import CanvasWatcher, GuessThreshold, Seat
from inktable.client import pictomania
from inktable.v1.game_pb2 import View

# The drawing time in a game meant for people. With a shorter one, the bot speeds up in proportion.
_HUMAN_DRAW_MS = 120_000
_THRESHOLDS = (
    GuessThreshold(0.97, rested_s=0, watched_s=6),
    GuessThreshold(0.8, rested_s=2, watched_s=3),
    GuessThreshold(0, rested_s=10, watched_s=10),
)
_HEAD_START_S = (10, 40)
# These three are shares of the drawing time. Taking the last bonus token ends the round, so bots leave people most of
# the time.
_DRAWN_WITHIN = 0.3
_WAIT_FOR_PEOPLE_UNTIL = 0.6
_TIME_IS_SHORT = 0.8


class PictomaniaSeat(Seat):
    @staticmethod
    def activity(view: View) -> Hashable:
        return view.public.pictomania.phase

    @property
    def pace(self) -> float:
        return min(self.start_view.public.pictomania.settings.draw_ms / _HUMAN_DRAW_MS, 1)

    async def play(self) -> None:
        public = self.start_view.public.pictomania
        if public.phase != pictomania.DRAW:
            if self.number not in public.ready_seats:
                await self.think(2)
                await self.move(pictomania.ready())
        elif self.number not in public.finished_seats:
            async with asyncio.TaskGroup() as both:
                both.create_task(self._draw_own_word())
                both.create_task(self._guess_all())
            while self._time_used < _WAIT_FOR_PEOPLE_UNTIL and self._is_a_person_guessing():
                await self.until_next_look()
            await self.think(2)
            await self.move(pictomania.finish())

    @property
    def _time_used(self) -> float:
        return 1 - self.live.time_left_ms / self.start_view.public.pictomania.settings.draw_ms

    async def _draw_own_word(self) -> None:
        await self.think(1.5)
        await self.draw(self.start_view.private.pictomania.hand.word, self.live.time_left_ms * _DRAWN_WITHIN)

    async def _guess_all(self) -> None:
        """Watches every other canvas, and places a guess on each pile.

        No two seats share a list or a number, so the bot's own hand rules out 12 of the 42 words.
        """
        hand = self.start_view.private.pictomania.hand
        numbered = [
            ((symbol, number), word)
            for symbol, listed in enumerate(self.start_view.public.pictomania.lists)
            for number, word in enumerate(listed.words, 1)
            if symbol != hand.symbol and number != hand.number
        ]
        others = [canvas for canvas in self.start_view.public.table.canvases if canvas.pen_seat != self.number]
        places, words = [place for place, _ in numbered], [word for _, word in numbered]
        watchers = {canvas.pen_seat: CanvasWatcher(self, canvas, words, _HEAD_START_S) for canvas in others}
        while watchers:
            await self.until_next_look()
            for pile, watcher in list(watchers.items()):
                if await self._try_guess(pile, watcher, places):
                    del watchers[pile]

    async def _try_guess(self, pile: int, watcher: CanvasWatcher, places: list[tuple[int, int]]) -> bool:
        """Guesses at a pile if it is time to, and returns whether the pile is done with.

        `places` has the symbol and number of each of the watcher's words. A blank canvas gets no card.
        """
        view = self.live.view
        placed, table = view.private.pictomania.guesses, view.public.table
        if any(guess.pile == pile for guess in placed):
            return True
        changed = await watcher.look()
        is_drawing = any(c.id == watcher.canvas_id and c.open for c in table.canvases) and not table.seats[pile].away
        is_final = self._time_used >= _TIME_IS_SHORT or not (is_drawing or changed)
        odds: defaultdict[int, float] = defaultdict(float)
        chances = dict(zip(places, watcher.odds or (), strict=False))
        for (_, number), chance in chances.items():
            if chance and all(guess.number != number for guess in placed):
                odds[number] += chance
        if not odds:
            return is_final
        if is_final or watcher.should_guess(_THRESHOLDS, odds.values(), self._is_a_person_guessing()):
            number = max(odds, key=odds.__getitem__)
            symbol, _ = max((place for place in chances if place[1] == number), key=chances.__getitem__)
            await self.move(pictomania.guess(pile, number, symbol))
            return True
        return False

    def _is_a_person_guessing(self) -> bool:
        public, table = self.live.view.public.pictomania, self.live.view.public.table
        placed = Counter(card.seat for card in public.placed)
        return any(seat not in public.finished_seats and placed[seat] < len(table.canvases) - 1 for seat in self.people)

"""A bot's round of No Limite, with typed guesses."""

import asyncio
import itertools
import random
from collections.abc import Hashable

from inktable.bots.sketchers.seat import CanvasWatcher, GuessThreshold, Seat
from inktable.bots.sketches import Sketchbook
from inktable.client import no_limite
from inktable.v1.game_pb2 import View

# The first card's time in a game meant for people. With a shorter one, the bot speeds up in proportion.
_HUMAN_FIRST_FALL_MS = 20_000
_THRESHOLDS = (GuessThreshold(0.8, rested_s=0, watched_s=3), GuessThreshold(0, rested_s=1.5, watched_s=1.5))
_HEAD_START_S = (6, 20)
_TIME_IS_SHORT_S = 4.0
_TYPING_S = 2.0
# The most guesses at a drawing that has not changed. Any more would just be reading out the deck.
_MOST_GUESSES_UNCHANGED = 6
_REDRAW_AFTER_S = 9.0
# The share of the time left within which a drawing must be finished.
_DRAWN_WITHIN = 0.6


def _standing(view: View) -> list[int]:
    cards = view.public.no_limite.cards
    return [slot for slot, card in enumerate(cards) if not card.fallen and not card.HasField("won_by")]


def _cards_won(view: View) -> int:
    return sum(card.HasField("won_by") for card in view.public.no_limite.cards)


class NoLimiteSeat(Seat):
    @staticmethod
    def activity(view: View) -> Hashable:
        public = view.public.no_limite
        if public.phase == no_limite.DRAW:
            is_drawer = view.seat in public.drawer_seats
            return public.phase, tuple(_standing(view)[:1]) if is_drawer else _cards_won(view)
        roles = public.roller_seat, public.lead_seat, *public.drawer_seats
        # A challenge or a ruling can cancel everyone's `ready`.
        disputes = public.HasField("challenger_seat"), len(public.rulings)
        return public.phase, roles, tuple(public.proposed_order), disputes

    @property
    def pace(self) -> float:
        return min(self.start_view.public.no_limite.settings.falls_ms[0] / _HUMAN_FIRST_FALL_MS, 1)

    async def play(self) -> None:
        public, seat = self.start_view.public.no_limite, self.number
        if public.phase != no_limite.DRAW:
            await self.think(1.5)
        match public.phase:
            case no_limite.ROLL if seat == public.roller_seat:
                await self.move(no_limite.roll(random.choice([no_limite.PINK, no_limite.BLUE])))
            case no_limite.WILDCARD if seat == public.lead_seat:
                await self.move(no_limite.choose_line(self._best_known_line()))
            case no_limite.ORDER if seat == public.lead_seat and not public.proposed_order:
                await self.move(no_limite.order(sorted(range(3), key=lambda card: public.cards[card].points)))
            case no_limite.ORDER if seat != public.lead_seat and seat in public.drawer_seats and public.proposed_order:
                await self.move(no_limite.accept_order())
            case no_limite.DRAW if seat in public.drawer_seats:
                await self._draw_next_card()
            case no_limite.DRAW if seat not in self.start_view.public.table.muted_seats and not public.settings.spoken:
                await self._guess()
            case no_limite.REVIEW if seat not in public.ready_seats:
                await self.move(no_limite.ready())

    def _best_known_line(self) -> int:
        lines, knows = self.start_view.private.no_limite.lines, self.vision.sketchbook.knows
        known = [sum(knows(word, self.language) for word in line.words) for line in lines]
        return random.choice([number for number, count in enumerate(known, 1) if count == max(known)])

    async def _draw_next_card(self) -> None:
        """Draws the card that falls first, and redraws it in another way for as long as it stands."""
        await self.think(1)
        for slot in _standing(self.start_view)[:1]:
            for attempt in itertools.count():
                within_ms = max(self.live.time_left_ms, 1) * _DRAWN_WITHIN
                await self.draw(self.start_view.private.no_limite.words[slot], within_ms, attempt)
                await asyncio.sleep(_REDRAW_AFTER_S * self.pace)

    def _does_a_person_play(self) -> bool:
        """Whether a person is on a team that plays for this round's cards."""
        seats = self.start_view.public.table.seats
        playing = {seats[drawer].side for drawer in self.start_view.public.no_limite.drawer_seats}
        return any(seats[person].side in playing for person in self.people)

    async def _guess(self) -> None:
        table = self.start_view.public.table
        team = table.sides[table.seats[self.number].side].seats
        canvas = next((canvas for canvas in table.canvases if canvas.pen_seat in team), None)
        if canvas is None:
            return
        # The deck has only the built-in words, whatever else the sketchbook has learnt.
        words = Sketchbook.built_in().words(self.language)
        watcher, guesses, said = CanvasWatcher(self, canvas, words, _HEAD_START_S), 0, set[str]()
        if _cards_won(self.start_view):
            watcher.start_over()
        interval_s = self.start_view.public.no_limite.settings.guess_interval_ms / 1000
        while True:
            await self.until_next_look()
            if await watcher.look():
                guesses = 0
            view = self.live.view
            said.update(guess.text for guess in (*view.public.no_limite.guesses, *view.private.no_limite.team_guesses))
            odds = {word: chance for word, chance in zip(words, watcher.odds or (), strict=False) if word not in said}
            is_late = self.live.time_left_ms < _TIME_IS_SHORT_S * self.pace * 1000
            if not odds or guesses >= _MOST_GUESSES_UNCHANGED:
                continue
            if is_late or watcher.should_guess(_THRESHOLDS, odds.values(), self._does_a_person_play()):
                guesses += 1
                await self.move(no_limite.guess(max(odds, key=odds.__getitem__)))
                await asyncio.sleep(max(_TYPING_S * self.pace, interval_s))

"""Scripted players who stand in for people.

They cannot read drawings. They pass answers to each other outside the server, and get a share of them wrong.
"""

import asyncio
import math
import random
from abc import ABC, abstractmethod
from collections.abc import Sequence

from inktable.client import Live
from inktable.v1.game_pb2 import Move, View
from inktable.v1.table_pb2 import GAME_STATUS_ENDED, GAME_STATUS_PLAYING

_COLOURS = (0x1B1B1F, 0xD7263D, 0x1B6CD1, 0x1E9E5A, 0xF29E1F)


class StandIn(ABC):
    def __init__(self, live: Live, table: Sequence[Live], think_s: float) -> None:
        """`table` holds every player's channel, by seat. A stand-in thinks for up to `think_s` before each move."""
        self.live = live
        self.random = random.Random()
        # Each acknowledged move, with the version that it made.
        self.acknowledged: list[tuple[int, Move]] = []
        self._table = table
        self.think_s = think_s
        self._drawn_on: set[int] = set()

    @abstractmethod
    async def next_move(self, view: View) -> Move | None:
        """Returns the next move, or None to wait for the game to change."""

    async def play(self, game_id: str) -> View:
        """Plays the game to its end."""
        await self.live.wait_for(lambda: self.live.view.game_id == game_id)
        while (view := self.live.view).public.table.status != GAME_STATUS_ENDED:
            await self._doodle()
            move = await self.next_move(view) if view.public.table.status == GAME_STATUS_PLAYING else None
            if move is None:
                await self.live.wait_for(lambda: self.live.view is not view)
                continue
            await asyncio.sleep(self.random.uniform(0, self.think_s))
            if (answer := await self.live.try_play(move, view)) is not None:
                self.acknowledged.append((answer.version, move))
        return view

    async def ask(self, seat: int, view: View) -> View | None:
        """Returns another seat's view of the same round, or None if that seat is already in the next round."""
        other = self._table[seat]
        await other.wait_for(lambda: other.view.game_id == view.game_id and other.view.version >= view.version)
        return other.view if other.view.public.table.round == view.public.table.round else None

    async def _doodle(self) -> None:
        """Draws a few wobbly loops, once on each canvas."""
        canvas = self.live.my_canvas
        if canvas is None or canvas in self._drawn_on:
            return
        self._drawn_on.add(canvas)
        for _ in range(self.random.randint(2, 4)):
            x, y, size = self.random.randint(900, 3200), self.random.randint(900, 2100), self.random.randint(150, 650)
            lobes, colour = self.random.randint(2, 6), self.random.choice(_COLOURS)
            points = []
            for step in range(41):
                angle = step * math.tau / 40
                radius = size * (1 + 0.25 * math.sin(lobes * angle))
                points.append((round(x + radius * math.cos(angle)), round(y + radius * math.sin(angle)), step * 12))
            await self.live.draw(canvas, points[:20], colour=colour)
            await self.live.draw(canvas, points[20:], colour=colour, continues=True)

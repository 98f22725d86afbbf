"""A bot in a room, for one game after another."""

import asyncio
from collections.abc import Callable, Hashable

from inktable.bots.registry import SKETCHERS
from inktable.bots.sketchers.seat import Seat
from inktable.bots.sketchers.vision import Vision
from inktable.client import Live
from inktable.v1.table_pb2 import GAME_STATUS_PLAYING


class Bot:
    def __init__(self, live: Live, vision: Vision, may_play: Callable[[], bool] = lambda: True) -> None:
        """While `may_play` is false the bot keeps its seat, and does nothing."""
        self._live, self._vision, self._may_play = live, vision, may_play

    async def play(self) -> None:
        """Plays until it is cancelled. Raises the `Refusal` with which the server closes its channel."""
        while True:
            await self._live.wait_for(self._activity)
            await self._play_activity(self._activity())

    def _activity(self) -> Hashable:
        """Identifies what the bot should be doing now, or is None. A change cancels what it was doing."""
        view = self._live.view
        if view.public.table.status != GAME_STATUS_PLAYING or not view.HasField("seat") or not self._may_play():
            return None
        return view.game_id, view.public.table.round, self._kind().activity(view)

    def _kind(self) -> type[Seat]:
        return SKETCHERS[str(self._live.view.public.WhichOneof("game"))]

    async def _play_activity(self, activity: Hashable) -> None:
        language = self._live.room.settings.deck.partition("-sketchbook-")[2] or "en"
        playing = asyncio.create_task(self._kind()(self._live, self._vision, language).play())
        over = asyncio.create_task(self._live.wait_for(lambda: self._activity() != activity))
        try:
            await asyncio.wait([playing, over], return_when=asyncio.FIRST_COMPLETED)
            if not over.done():
                playing.result()
            await over
        finally:
            playing.cancel()
            over.cancel()
            await asyncio.gather(playing, over, return_exceptions=True)

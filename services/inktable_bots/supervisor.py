"""Keeps this replica's share of the hosted bots playing."""

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING

import structlog
from prometheus_client import Gauge

from inktable.client import Client, Refusal
from inktable.infra.rpc.tokens import Tokens
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.people.hosted_bots import HostedBots
from inktable.v1.player_pb2 import Actor
from inktable_bots.sharding import RoomSharding

if TYPE_CHECKING:
    from inktable.bots.sketchers.vision import Vision

log = structlog.get_logger()

PLAYING = Gauge("inktable_bots_playing", "The hosted bots that this replica plays for.")

_OUT_OF_ROOM_REASONS = (
    "ROOM_NOT_FOUND",
    "ROOM_CLOSED",
    "NOT_IN_ROOM",
    "PLAYER_REMOVED",
    "TOKEN_REVOKED",
    "PLAYER_BANNED",
)
_RETRY_AFTER_S = 1.0


class BotSupervisor:
    def __init__(self, url: str, tokens: Tokens, hosted: HostedBots, sharding: RoomSharding, tasks: Tasks) -> None:
        self._url, self._tokens, self._hosted, self._sharding, self._tasks = url, tokens, hosted, sharding, tasks
        self._rooms: dict[str, str] = {}
        self._playing: dict[str, asyncio.Task[None]] = {}
        self._vision: Vision | None = None
        self._loading_vision = asyncio.Lock()
        PLAYING.set_function(lambda: len(self._playing))

    async def follow(self) -> None:
        async def add(player_id: str, room_id: str) -> None:
            self._rooms[player_id] = room_id
            await self.rebalance()

        await self._hosted.follow(add)

    async def rebalance(self) -> None:
        """Starts the bots of the rooms that this replica owns, and stops those of the rooms that it has lost."""
        for player_id, room_id in self._rooms.items():
            if not self._sharding.owns(room_id):
                if player_id in self._playing:
                    self._playing.pop(player_id).cancel()
            elif player_id not in self._playing:
                self._playing[player_id] = self._tasks.spawn(self._play(player_id, room_id))

    async def forget_gone(self) -> None:
        """Forgets the bots that left their rooms while another replica played for them."""
        known = set(self._rooms)
        for player_id in known - set(await self._hosted.ids()) - self._playing.keys():
            self._rooms.pop(player_id, None)

    async def learn(self, folder: Path) -> None:
        """Learns the folder's sketches. Until that is done, the bots play by the built-in sketchbook."""
        vision = await self._load_vision()
        await vision.learn(folder)
        log.info("sketches learnt", words=len(vision.sketchbook.words("en")))

    async def _load_vision(self) -> "Vision":
        """Returns the shared `Vision`. NumPy and the sketchbook are loaded on first use, off the event loop."""

        def load() -> "Vision":
            from inktable.bots.sketchers.vision import Vision
            from inktable.bots.sketches import Sketchbook

            return Vision(Sketchbook.built_in())

        async with self._loading_vision:
            self._vision = self._vision or await asyncio.to_thread(load)
            return self._vision

    async def _play(self, player_id: str, room_id: str) -> None:
        while True:
            try:
                await self._stay(player_id, room_id)
                await self._hosted.forget(player_id)
                del self._rooms[player_id], self._playing[player_id]
                return
            except Refusal as refusal:
                log.warning("a bot was cut off", room_id=room_id, reason=refusal.reason)
            except Exception as error:
                log.error("a bot failed", room_id=room_id, exc_info=error)
            await asyncio.sleep(_RETRY_AFTER_S)

    async def _stay(self, player_id: str, room_id: str) -> None:
        vision = await self._load_vision()
        from inktable_bots.hosted import stay

        try:
            async with Client(self._url, self._tokens.issue(Actor(player_id=player_id))) as client:
                await stay(client, room_id, vision)
        except Refusal as refusal:
            if refusal.reason not in _OUT_OF_ROOM_REASONS:
                raise

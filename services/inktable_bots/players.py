"""Starts a hosted bot, or a practice game's opponents. NumPy and the sketchbook are loaded only when first needed."""

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING

import structlog

from inktable.client import Client, Refusal
from inktable.client.transport import Transport
from inktable.eventlog.router import Router
from inktable.infra.rpc.tokens import Tokens
from inktable.infra.store.people.hosted_bots import player_and_game
from inktable.infra.store.store import Store
from inktable.v1.player_pb2 import Actor

if TYPE_CHECKING:
    from inktable.bots.sketchers.vision import Vision

log = structlog.get_logger()

_OUT_OF_ROOM_REASONS = (
    "ROOM_NOT_FOUND",
    "ROOM_CLOSED",
    "NOT_IN_ROOM",
    "PLAYER_REMOVED",
    "TOKEN_REVOKED",
    "PLAYER_BANNED",
)


class Players:
    def __init__(self, url: str, gateway: Transport, tokens: Tokens, store: Store, games: Router) -> None:
        self._url, self._gateway, self._tokens, self._store, self._games = url, gateway, tokens, store, games
        self._vision: Vision | None = None
        self._loading_vision = asyncio.Lock()

    async def learn(self, folder: Path) -> None:
        """Learns the folder's sketches. Until that is done, the bots play by the built-in sketchbook."""
        vision = await self._load_vision()
        await vision.learn(folder)
        log.info("sketches learnt", words=len(vision.sketchbook.words("en")))

    async def play_hosted_bot(self, player_id: str, room_id: str) -> None:
        vision = await self._load_vision()
        from inktable_bots.hosted import stay

        try:
            async with Client(self._url, self._tokens.issue(Actor(player_id=player_id))) as client:
                await stay(client, room_id, vision)
        except Refusal as refusal:
            if refusal.reason not in _OUT_OF_ROOM_REASONS:
                raise

    async def play_practice(self, assignment_id: str, room_id: str) -> None:
        await self._load_vision()  # The opponents then find the built-in sketchbook loaded.
        from inktable_bots.practice import Opponents, Stage

        _, game_id = player_and_game(assignment_id)
        await Opponents(Stage(self._store, self._games, self._gateway, self._tokens), game_id).play()

    async def _load_vision(self) -> "Vision":
        """Returns the shared `Vision`, which is loaded off the event loop."""

        def load() -> "Vision":
            from inktable.bots.sketchers.vision import Vision
            from inktable.bots.sketches import Sketchbook

            return Vision(Sketchbook.built_in())

        async with self._loading_vision:
            self._vision = self._vision or await asyncio.to_thread(load)
            return self._vision
